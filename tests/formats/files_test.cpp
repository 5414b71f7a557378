#include "netlist/files.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "tests/formats/error_of.hpp"
#include "tests/scratch_folder.hpp"

namespace gridroute {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class Files : public testing::Test {
 protected:
  std::string read_back(const std::string& bytes, std::size_t limit = kMaxFileBytes) {
    write_file(file, bytes);
    return read_file(file, limit);
  }

  static std::string objection(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs = {}) {
    return error_of([&] { check_outputs(outputs, inputs); });
  }

  /// Writes more than the process may, which fails as on a full disk or, if the signal is not ignored, kills it.
  void write_past_the_size_limit(void (*on_signal)(int)) {
    const rlimit limit{4096, 4096};
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGXFSZ, on_signal);
    std::fputs(error_of([&] { write_file(file, std::string(100'000, 'x')); }).c_str(), stderr);
    std::_Exit(0);
  }

  TestFolder folder;
  fs::path file = folder / "a.txt";
};

TEST_F(Files, ByteOrderMarksGiveUtf8) {
  using namespace std::string_literals;
  EXPECT_EQ(read_back(""), "");
  EXPECT_EQ(read_back("a\r\n\0b"s), "a\r\n\0b"s);
  EXPECT_EQ(read_back("\xEF\xBB\xBFhi"), "hi");
  EXPECT_EQ(read_back("\xFF\xFEh\0\xE9\0"s), "hé");
  EXPECT_EQ(read_back("\xFE\xFF\0h\0\xE9"s), "hé");
  EXPECT_THAT(error_of([&] { read_back("\xFF\xFEh"); }), HasSubstr("UTF-16"));
}

TEST_F(Files, ReadingNamesWhatIsWrong) {
  EXPECT_EQ(read_back("12345", 5), "12345");
  EXPECT_THAT(error_of([&] { read_back("123456", 5); }), HasSubstr("larger than the limit"));
  EXPECT_THAT(error_of([&] { read_file(folder / "none"); }), HasSubstr("none: cannot read: No such file"));
  EXPECT_THAT(error_of([&] { read_file(folder / "."); }), HasSubstr("Is a directory"));
}

TEST_F(Files, APipeIsReadToItsEnd) {
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  const std::string bytes(300'000, 'x');
  const std::jthread writer([&] { std::ofstream(file) << bytes; });
  EXPECT_EQ(read_file(file), bytes);
}

TEST_F(Files, WritingKeepsLinksAndPermissions) {
  write_file(file, "old");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a.txt", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(folder.names(), ElementsAre("a.txt", "link"));
}

TEST_F(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  write_file(file, "old");
  EXPECT_EXIT(write_past_the_size_limit(SIG_IGN), testing::ExitedWithCode(0), "a.txt: cannot write: File too large");
  EXPECT_EQ(read_file(file), "old");
  EXPECT_THAT(folder.names(), ElementsAre("a.txt"));
}

TEST_F(Files, AKillInMidWriteLeavesTheOldFile) {
  write_file(file, "old");
  EXPECT_EXIT(write_past_the_size_limit(SIG_DFL), testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(read_file(file), "old");
}

TEST_F(Files, AnOutputMayNotBeAnInputUnderAnyName) {
  write_file(file, "design");
  fs::create_symlink(file, folder / "soft");
  fs::create_hard_link(file, folder / "hard");
  for (const char* name : {"a.txt", "./a.txt", "soft", "hard"}) {
    EXPECT_THAT(objection({folder / name}, {file}), HasSubstr("would overwrite the input")) << name;
  }
}

TEST_F(Files, BadOutputsAreFoundWithoutWriting) {
  fs::create_directory(folder / "folder");
  fs::create_symlink("loop", folder / "loop");
  EXPECT_EQ(objection({file, folder / "b.txt"}), "no error");
  EXPECT_THAT(objection({folder / "missing/a.txt"}), HasSubstr("cannot write: No such file"));
  EXPECT_THAT(objection({folder / "folder"}), HasSubstr("not a regular file"));
  EXPECT_THAT(objection({folder / "loop"}), HasSubstr("symbolic links"));
  EXPECT_THAT(objection({file, folder / "./a.txt"}), HasSubstr("named twice"));
  EXPECT_THAT(folder.names(), ElementsAre("folder", "loop"));
}

}  // namespace
}  // namespace gridroute
