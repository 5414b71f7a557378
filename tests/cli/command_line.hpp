#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "netlist/files.hpp"
#include "tests/scratch_folder.hpp"

namespace gridroute {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs the real program in an empty folder, with no display. $D is the folder of example designs.
class CommandLine : public testing::Test {
 protected:
  /// `before` goes in front of the program on the shell's command line.
  Outcome run(const std::string& arguments, const std::string& before = "") {
    const TestFolder streams;
    const std::string command = "unset DISPLAY WAYLAND_DISPLAY; D='" GRIDROUTE_SOURCE_DIR "/designs'; cd '" +
                                (folder / "").string() + "' && " + before + " '" + program.string() + "' " + arguments +
                                " >'" + (streams / "out").string() + "' 2>'" + (streams / "err").string() + "'";
    const int status = std::system(command.c_str());
    return {WEXITSTATUS(status), read_file(streams / "out"), read_file(streams / "err")};
  }

  void write(const std::string& name, const std::string& text) { write_file(folder / name, text); }
  std::string read(const std::string& name) { return read_file(folder / name); }

  /// scripts/test-systems names a build for another system, which has no window.
  const char* other_program = std::getenv("GRIDROUTE_UNDER_TEST");
  std::filesystem::path program = other_program != nullptr ? other_program : GRIDROUTE_PROGRAM;
  const char* why_no_window = other_program != nullptr ? "has no window" : "needs a display";
  TestFolder folder;
};

}  // namespace gridroute
