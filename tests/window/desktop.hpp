#pragma once

// A display of the test's own, with the real window on it.

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "tests/window/session.hpp"

namespace gridroute::test {

/// A program that is ended, if it has not ended by itself, when this goes.
class Child {
 public:
  Child(std::vector<std::string> words, std::vector<std::string> environment, const fs::path& output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    const int error =
        posix_spawn(&id_, words[0].c_str(), &actions, nullptr, pointers(words).data(), pointers(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::runtime_error("cannot start " + words[0]);
  }
  Child(const Child&) = delete;
  ~Child() {
    if (status()) return;
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
  }

  /// Nothing while it runs.
  std::optional<int> status() {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) status_ = status;
    return status_;
  }

 private:
  static std::vector<char*> pointers(std::vector<std::string>& words) {
    std::vector<char*> list(words.size() + 1);
    std::ranges::transform(words, list.begin(), [](std::string& word) { return word.data(); });
    return list;
  }

  pid_t id_ = 0;
  std::optional<int> status_;
};

class Desktop : public testing::Test {
 public:
  static constexpr int kWidth = 1280;
  static constexpr int kHeight = 860;

  void SetUp() override {
    const fs::path number = folder.path / "display";
    server_.emplace(
        std::vector<std::string>{GRIDROUTE_XVFB, "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor",
                                 "-fbdir", folder.path, "-screen", "0", fmt::format("{}x{}x24", kWidth, kHeight)},
        std::vector<std::string>{}, number);
    ASSERT_TRUE(eventually([&] { return read_file(number).ends_with('\n'); }));
    environment_ = {fmt::format("DISPLAY=:{}", std::stoi(read_file(number))),
                    "HOME=" + folder.path.string(),
                    "LANG=C.UTF-8",
                    "NO_AT_BRIDGE=1",
                    "GSETTINGS_BACKEND=memory",
                    "DBUS_SESSION_BUS_ADDRESS=disabled:"};
  }

  void start(std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), GRIDROUTE_WINDOW);
    window.emplace(arguments, environment_, folder.path / "window.log");
    ASSERT_TRUE(focus(" gridroute$"));
  }

  /// True if it succeeds.
  bool xdotool(std::vector<std::string> words) {
    words.insert(words.begin(), GRIDROUTE_XDOTOOL);
    Child tool(words, environment_, folder.path / "xdotool.log");
    return eventually([&] { return tool.status().has_value(); }) && tool.status() == 0;
  }

  /// Waits for a window with such a title, and gives it the keyboard, as a window manager would.
  bool focus(const std::string& title) {
    return eventually([&] { return xdotool({"search", "--onlyvisible", "--name", title, "windowfocus", "--sync"}); });
  }

  /// The screen's pixels, from the server's dump of it, where they come last.
  std::vector<std::uint32_t> screen() {
    const std::string dump = read_file(folder.path / "Xvfb_screen0");
    std::vector<std::uint32_t> pixels(kWidth * kHeight);
    std::memcpy(pixels.data(), dump.data() + dump.size() - 4 * pixels.size(), 4 * pixels.size());
    for (std::uint32_t& pixel : pixels) pixel &= 0xffffffU;
    return pixels;
  }

  TestFolder folder;

 private:
  std::vector<std::string> environment_;
  std::optional<Child> server_;

 public:
  std::optional<Child> window;  // last, so that it ends before its display
};

}  // namespace gridroute::test
