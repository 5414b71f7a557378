#include "tests/cli/command_line.hpp"

namespace gridroute {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST_F(CommandLine, RoutesADesignToAFileAndAPicture) {
  const Outcome routed = run(R"("$D/demo.yaml")");
  EXPECT_EQ(routed.status, 0);
  EXPECT_THAT(routed.out, StartsWith("demo: 100% complete, 18 of 18 connections made, 12 of 12 nets routed"));
  EXPECT_THAT(folder.names(), ElementsAre("demo.png", "demo.routed.yaml"));
  EXPECT_THAT(read("demo.png"), StartsWith("\x89PNG"));
  EXPECT_EQ(run("check demo.routed.yaml").status, 0);
  EXPECT_EQ(run(R"(check "$D/demo.yaml" demo.routed.yaml)").status, 0);
  EXPECT_EQ(run(R"(check "$D/demo.yaml")").status, 1);
}

TEST_F(CommandLine, RoutesABoardToASession) {
  EXPECT_EQ(run(R"("$D/chaser.dsn" --via-cost 200mil)").status, 0);
  EXPECT_THAT(folder.names(), ElementsAre("chaser.png", "chaser.ses"));
  EXPECT_EQ(run(R"(check "$D/chaser.dsn" chaser.ses)").status, 0);
  EXPECT_THAT(run(R"(check "$D/chaser.dsn" chaser.ses --layers F.Cu)").out, HasSubstr("uses layer B.Cu"));
  run(R"("$D/chaser.dsn" --via-cost 5.08mm -o metric.ses)");
  EXPECT_TRUE(read("metric.ses") == read("chaser.ses"));
}

TEST_F(CommandLine, RoutesAChipToADef) {
  const std::string chip = R"("$D/counter.def" --lef "$D/tiny.lef")";
  EXPECT_EQ(run(chip).status, 0);
  EXPECT_THAT(folder.names(), ElementsAre("counter.png", "counter.routed.def"));
  EXPECT_EQ(run("check " + chip + " counter.routed.def").status, 0);
  EXPECT_EQ(run("check " + chip + " counter.routed.def --layers 1").status, 1);
  EXPECT_EQ(run("check " + chip).status, 1);
}

TEST_F(CommandLine, LayersLimitRoutingAndChecking) {
  run(R"("$D/demo.yaml" -a astar -o both.yaml)");
  run(R"("$D/demo.yaml" -a astar --layers top -o top.yaml)");
  EXPECT_THAT(run("check both.yaml --layers 1").out, HasSubstr("uses layer bottom"));
  EXPECT_EQ(run("check top.yaml --layers 1 --json").json().at("violations"), 0);
}

TEST_F(CommandLine, TheJsonReportAgreesWithTheChecker) {
  const auto routed = run(R"("$D/demo.yaml" -o out.yaml --json)").json();
  const auto checked = run("check out.yaml --json").json();
  for (const char* key : {"nets", "routed_nets", "connections", "unconnected", "length", "vias", "bends", "failures"}) {
    EXPECT_EQ(routed.at(key), checked.at(key)) << key;
  }
  EXPECT_GT(routed.at("expanded"), 0);
  EXPECT_GT(routed.at("seconds"), 0);
}

TEST_F(CommandLine, TheExamplesRouteCompletely) {
  for (const std::string name : {"maze", "two-doors", "terrain", "channel", "four-layer"}) {
    EXPECT_EQ(run("\"$D/" + name + ".yaml\" -o out.yaml").status, 0) << name;
  }
}

TEST_F(CommandLine, NamingAnAlgorithmRoutesSequentially) {
  EXPECT_EQ(run(R"("$D/two-doors.yaml" -o out.yaml -a astar)").status, 1);
  EXPECT_EQ(run(R"("$D/two-doors.yaml" -o out.yaml --strategy negotiate -a astar)").status, 0);
}

TEST_F(CommandLine, OpenConnectionsAreNamedAndTheRestIsWritten) {
  const Outcome routed = run(R"("$D/impossible.yaml" -o out.yaml --json)");
  EXPECT_EQ(routed.status, 1);
  const auto failures = routed.json().at("failures");
  ASSERT_EQ(failures.size(), 2);
  EXPECT_EQ(failures[1].at("net"), "island");
  EXPECT_EQ(failures[1].at("pins"), nlohmann::json::array({"[3, 2]", "[8, 2]"}));
  EXPECT_EQ(failures[1].at("places").at(1).at("x"), 8);
  EXPECT_THAT(failures[1].at("cause").get<std::string>(), HasSubstr("walled in"));
  EXPECT_THAT(read("out.yaml"), HasSubstr("[[13, 1, 0], [17, 1, 0]]"));
  EXPECT_EQ(run("check out.yaml --json").json().at("violations"), 0);
}

TEST_F(CommandLine, SelectsNetsByNameListAndPattern) {
  write("in.yaml",
        "grid: {width: 5, height: 4}\nnets:\n"
        "  - {name: 'op[0]', pins: [[0, 0], [1, 0]]}\n  - {name: op0, pins: [[0, 1], [2, 1]]}\n"
        "  - {name: 'a,b', pins: [[0, 2], [4, 2]]}\n");
  const auto length = [&](const std::string& options) {
    return run("in.yaml -o out.yaml --json " + options).json().at("length");
  };
  EXPECT_EQ(length("--nets 'op[0]'"), 1);
  EXPECT_EQ(length("--nets 'op*'"), 3);
  EXPECT_EQ(length("--nets a,b"), 4);
  EXPECT_EQ(length("--nets 'op0,a*'"), 6);
  EXPECT_EQ(length("--skip-nets op0"), 5);
  EXPECT_THAT(run("in.yaml -o out.yaml --nets op0").out,
              HasSubstr("open: 2 connections of nets that were not selected\nwrote"));
}

TEST_F(CommandLine, TheRoutedFileRecordsItsMoves) {
  ASSERT_EQ(run(R"("$D/two-doors.yaml" --moves 8 -o out.yaml)").status, 0);
  EXPECT_EQ(run("check out.yaml").status, 0);
  EXPECT_THAT(run(R"(check "$D/two-doors.yaml" out.yaml)").out, HasSubstr("a move that is not allowed"));
}

TEST_F(CommandLine, TheSameSeedGivesTheSameBytesOnAnyThreads) {
  run(R"("$D/four-layer.yaml" --seed 3 --threads 1 -o a.yaml -o a.pdf)");
  run(R"("$D/four-layer.yaml" --seed 3 --threads 4 -o b.yaml -o b.pdf)");
  EXPECT_TRUE(read("a.yaml") == read("b.yaml"));
  EXPECT_TRUE(read("a.pdf") == read("b.pdf"));
}

TEST_F(CommandLine, ATimeLimitOrCtrlCWritesALegalResult) {
  ASSERT_EQ(run("generate --size 500 --net-count 4000 -o crowded.yaml").status, 0);
  const std::string at_first_progress = R"sh(interrupt() {
    "$@" 2>progress &
    while [ ! -s progress ] && kill -0 $!; do sleep 0.05; done
    kill -INT $!; wait $!
  }; interrupt)sh";
  for (const Outcome& stopped : {run("crowded.yaml -o timed.yaml --json --time-limit 0.2"),
                                 run("crowded.yaml -o interrupted.yaml --json", at_first_progress)}) {
    EXPECT_EQ(stopped.status, 1);
    EXPECT_EQ(stopped.json().at("stopped"), true);
  }
  EXPECT_THAT(read("progress"), HasSubstr(" of 4000 connections settled, "));
  EXPECT_EQ(run("check timed.yaml --json").json().at("violations"), 0);
  EXPECT_EQ(run("check interrupted.yaml --json").json().at("violations"), 0);

  write("earlier.csv", "kept");
  write("progress", "");
  EXPECT_EQ(run("compare crowded.yaml -a astar --strategy negotiate -o earlier.csv", at_first_progress).status, 1);
  EXPECT_EQ(read("earlier.csv"), "kept");
}

TEST_F(CommandLine, BadUsageIsExplainedAndWritesNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "name a design"},
      {"missing.yaml", "missing.yaml: cannot read"},
      {"board.kicad_pro", "name the project's board"},
      {"chip.def", "add --lef"},
      {"chek x.yaml", "did you mean 'check'?"},
      {R"("$D/demo.yaml" --stratgy sequential)", "did you mean '--strategy'?"},
      {R"("$D/demo.yaml" -a astra)", "--algorithm: 'astra' is not known; did you mean 'astar'?"},
      {R"("$D/demo.yaml" --threads -1)", "--threads: '-1' is not a whole number"},
      {R"("$D/demo.yaml" --min-width 3furlongs)", "--min-width: 'furlongs' is not known"},
      {R"("$D/demo.yaml" --min-width 8mil)", "only for boards"},
      {R"("$D/demo.yaml" --nets nope)", "nope"},
      {R"("$D/demo.yaml" -o ok.yaml -o out.ses)", "out.ses: this design can be written as .yaml"},
      {R"("$D/demo.yaml" -o ok.yaml -o nowhere/out.png)", "nowhere/out.png: cannot write"},
      {R"(check "$D/demo.yaml" -o out.yaml)", "check writes"},
      {"view", why_no_window}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_THAT(outcome.out, IsEmpty());
  }
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST_F(CommandLine, ExistingFilesSurviveEveryFailure) {
  const std::string design = read_file(GRIDROUTE_SOURCE_DIR "/designs/four-layer.yaml");
  write("in.yaml", design);
  write("bad.yaml", "grid: {width: 5, heigth: 5}\n");
  write("out.yaml", "old");
  std::filesystem::create_symlink("in.yaml", folder / "in.routed.yaml");
  EXPECT_THAT(run("bad.yaml -o out.yaml").err, HasSubstr("bad.yaml:1:18: unknown key"));
  EXPECT_THAT(run("in.yaml -o in.routed.yaml").err, HasSubstr("would overwrite the input"));
  EXPECT_THAT(run("in.yaml -o out.yaml", "ulimit -f 2;").err, HasSubstr("out.yaml: cannot write"));
  EXPECT_EQ(read("in.yaml"), design);
  EXPECT_EQ(read("out.yaml"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("bad.yaml", "in.routed.yaml", "in.yaml", "out.yaml"));
}

TEST_F(CommandLine, NamesStayTextInEveryOutput) {
  write("in.yaml", R"(grid: {width: 3, height: 1}
nets: [{name: "=A1,\"<b>|\e", pins: [[0, 0], [2, 0]]}]
map: ".#.")");
  const Outcome routed = run("in.yaml -o n.csv -o n.md -o n.json -o n.svg");
  EXPECT_THAT(routed.out, HasSubstr("net =A1,\"<b>|?,"));
  EXPECT_THAT(read("n.csv"), HasSubstr("\n\"'=A1,\"\"<b>|\x1B\",1,1,0,0,0\n"));
  EXPECT_THAT(read("n.md"), HasSubstr(R"(| =A1,"\<b\>\|? | 1 |)"));
  EXPECT_EQ(nlohmann::json::parse(read("n.json")).at("failures").at(0).at("net"), "=A1,\"<b>|\x1B");
  EXPECT_THAT(read("n.svg"), testing::Not(HasSubstr("<b>")));
}

TEST_F(CommandLine, ShowWithoutADisplayStillWritesTheFiles) {
  const Outcome routed = run(R"("$D/maze.yaml" --show -o out.yaml)");
  EXPECT_EQ(routed.status, 0);
  EXPECT_THAT(routed.err, HasSubstr(why_no_window));
  EXPECT_THAT(folder.names(), ElementsAre("out.yaml"));
}

TEST_F(CommandLine, TheManualsNameEveryOption) {
  const std::string manual = read_file(GRIDROUTE_SOURCE_DIR "/docs/command-line.md");
  std::string man_page = read_file(GRIDROUTE_SOURCE_DIR "/packaging/gridroute.1");
  std::erase(man_page, '\\');
  int options = 0;
  for (const std::string command : {"", "check", "compare", "view", "path", "generate"}) {
    const std::string help = run(command + " --help").out;
    for (std::size_t at = help.find("--"); at != std::string::npos; at = help.find("--", at + 2), ++options) {
      const std::string option = help.substr(at, help.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", at) - at);
      EXPECT_NE(manual.find(option), std::string::npos) << option;
      EXPECT_NE(man_page.find(option), std::string::npos) << option;
    }
  }
  EXPECT_GT(options, 70);
  const std::string version = run("--version").out;
  ASSERT_THAT(version, StartsWith("gridroute "));
  EXPECT_THAT(read_file(GRIDROUTE_SOURCE_DIR "/CHANGELOG.md"), HasSubstr("##" + version.substr(version.find(' '))));
}

TEST_F(CommandLine, AGridComesAsJsonOrThroughAPipe) {
  write(
      "d.json",
      R"({"grid":{"width":4,"height":2},"nets":[{"name":"d[0]","from":[0,0],"to":[3,0]},{"name":"d0","pins":[[0,1],[3,1]]}]})");
  const Outcome piped = run("- --nets 'd[*]' -o -", "cat d.json |");
  EXPECT_THAT(piped.out, testing::StartsWith("# Written by gridroute\nname: stdin\n"));
  EXPECT_THAT(piped.err, testing::HasSubstr("1 of 2 nets routed"));
  EXPECT_THAT(piped.out, testing::HasSubstr("{net: \"d[0]\""));
  const nlohmann::json wires = run("d.json -a lee --json --wires").json()["wires"][1];
  EXPECT_EQ(wires,
            nlohmann::json::parse(R"({"net": "d0", "pins": [[0, 1], [3, 1]], "paths": [[[0, 1, 0], [3, 1, 0]]]})"));
  EXPECT_EQ(run("check d.json d.routed.yaml").status, 0);
  EXPECT_EQ(run("d.json -o - --json").status, 2);
}

TEST_F(CommandLine, WatchingARunDoesNotChangeIt) {
  for (const std::string how : {"-a lee", "-a dstar", "--strategy negotiate"}) {
    run("$D/letters.yaml -o plain.yaml " + how);
    run("$D/letters.yaml -o watched.yaml -o run.gif --frames 4 --picture-size 300x300 " + how);
    EXPECT_EQ(read("watched.yaml"), read("plain.yaml")) << how;
    EXPECT_THAT(read("run.gif"), testing::StartsWith("GIF89a\x2c\x01\x2c\x01"));
  }
  EXPECT_THAT(run("$D/chaser.dsn -o b.gif").err, testing::HasSubstr("only a grid's"));
  EXPECT_THAT(run("$D/rules.yaml -o r.png --only-layer mid").err, testing::HasSubstr("the layers are top, bottom"));
  EXPECT_THAT(run("$D/rules.yaml -o r.png --crop 50,0,60,9").err, testing::HasSubstr("within 0,0,35,23"));
}

}  // namespace
}  // namespace gridroute
