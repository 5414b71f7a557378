// Boards on which autorouters are known to crash, hang or break rules, taken from the design to the session and back.

#include "router/board/route_board.hpp"
#include "tests/board_files/design_text.hpp"

namespace gridroute::board_tests {
namespace {

/// The design with its routed session imported. The router must stop by itself and tell the truth.
Board through_session(const std::string& text, RouteOptions options = {}) {
  options.threads = 1;
  options.time_limit = 120;
  Board board = read_dsn(text, "test.dsn");
  const RouteResult result = route(board, options);
  EXPECT_FALSE(result.stopped);
  for (const Open& open : result.verdict.opens) EXPECT_NE(open.cause, "");
  Board imported = read_ses(write_ses(board), "test.ses", read_dsn(text, "test.dsn"));
  const BoardInspection inspection = inspect(imported);
  EXPECT_EQ(inspection.verdict.total().unconnected, result.verdict.total().unconnected);
  for (const Violation& violation : inspection.verdict.violations) EXPECT_TRUE(violation.in_input) << violation.text;
  EXPECT_THAT(inspection.dangling, IsEmpty());
  return imported;
}

int left_open(const DesignText& design) { return opens(through_session(design.text())); }

TEST(HardBoards, TheExampleIsCompleted) { EXPECT_EQ(opens(through_session(example("designs/chaser.dsn"))), 0); }

TEST(HardBoards, AKeepoutWhoseCornersAreOnePoint) {
  EXPECT_EQ(
      left_open({.structure = "(keepout \"\" (polygon signal 0 10 10 10 10 10 10)) (keepout (rect top 7 10 7 10))"}),
      0);
}

TEST(HardBoards, ATwoPointPad) {
  const DesignText design{.library = "(padstack square (shape (polygon top 0.6 -0.5 0 0.5 0)))"};
  EXPECT_DOUBLE_EQ(breadth(design.read().pads[0].shapes[0].shape), 600'000);
  EXPECT_EQ(left_open(design), 0);
}

TEST(HardBoards, ATwoPointPadWithoutWidthIsStillAnObstacle) {
  EXPECT_EQ(left_open({.placement = DesignText{}.placement + "(component line (place C 10 10 front 0))",
                       .library = "(image line (pin line 1 0 0)) (padstack line (shape (polygon top 0 0 -2 0 2)))"}),
            0);
}

TEST(HardBoards, NothingToRouteIsASuccess) {
  for (const std::string& text :
       {DesignText{.placement = "", .network = ""}.text(),
        DesignText{.network = "(net none) (net empty (pins)) (net one (pins A-1)) (net)"}.text(),
        std::string("(pcb bare (unit mm) (structure (layer top) (boundary (rect pcb 0 0 9 9))))"),
        std::string("(pcb hollow (parser) (structure (layer top) (via) (rule) (boundary (rect pcb 0 0 1 1)))"
                    " (placement) (library) (network) (wiring))")}) {
    const Board board = through_session(text);
    EXPECT_EQ(check(board).total().completion(), 1);
    EXPECT_THAT(board.tracks, IsEmpty());
  }
}

TEST(HardBoards, ThousandsOfTouchingWires) {
  DesignText design;
  for (int piece = 0; piece < 5000; ++piece) {
    design.wiring += "(wire (path top 0.25 " + std::to_string(2 + piece * 0.002) + " 10 " +
                     std::to_string(2.002 + piece * 0.002) + " 10) (net N))";
  }
  const Board board = through_session(design.text());
  EXPECT_EQ(opens(board), 0);
  EXPECT_GT(board.tracks.size(), 5000U);
  EXPECT_LT(check(board).total().length, 16.5);
}

TEST(HardBoards, CheapViasPutNoTrackOnAPowerLayer) {
  const DesignText design{.layers = "(layer top) (layer inner (type power)) (layer bottom)",
                          .structure = "(keepout (rect top 9 0 11 20)) (wire_keepout (rect bottom 9 0 11 17))"};
  const Board board = through_session(design.text(), {.board = {.via_cost = 0.001}});
  EXPECT_EQ(opens(board), 0);
  EXPECT_EQ(std::ranges::count(board.tracks, 1, &Track::layer), 0);
}

TEST(HardBoards, StopsWhenKeepoutsWallAPadIn) {
  EXPECT_EQ(left_open({.structure = "(keepout (path signal 0.3 16 8 19.9 8 19.9 12 16 12 16 8))"}), 1);
  EXPECT_EQ(left_open({.structure = "(keepout (circle signal 3 18 10))"}), 1);
}

TEST(HardBoards, RoutesRightBesideAKeepout) {
  EXPECT_EQ(left_open({.structure = "(keepout (rect top 2.5 5 17.5 15)) (keepout (rect bottom 0 0 20 20))"}), 0);
}

TEST(HardBoards, StopsInATightOutline) {
  const auto waisted = [](const std::string& low, const std::string& high) {
    return DesignText{.boundary = "(boundary (path pcb 0 0 8 5 8 5 " + low + " 15 " + low +
                                  " 15 8 20 8 20 12 15 12 15 " + high + " 5 " + high + " 5 12 0 12))"};
  };
  EXPECT_EQ(left_open(waisted("9.55", "10.45")), 0);
  EXPECT_EQ(left_open(waisted("9.7", "10.3")), 1);
  EXPECT_EQ(left_open({.boundary = "(boundary (rect pcb 0 0 10 20))"}), 1);
}

TEST(HardBoards, OneSidedWithoutVias) {
  const DesignText design{
      .layers = "(layer top)",
      .rules = "(rule (width 0.25) (clearance 0.2))",
      .placement = DesignText{}.placement + "(component pin (place C 10 5 front 0) (place D 10 15 front 0))",
      .network = "(net N (pins A-1 B-1)) (net M (pins C-1 D-1))"};
  EXPECT_EQ(left_open(design), 0);
}

TEST(HardBoards, ADesignWithoutRulesGetsNoCopperThatBreaksOne) {
  const Board board = through_session(DesignText{.rules = ""}.text());
  EXPECT_EQ(opens(board), 0);
}

TEST(HardBoards, EveryFeatureOfTheFormatAtOnce) {
  EXPECT_EQ(opens(through_session(example("fuzz/seeds/features.dsn"))), 0);
}

}  // namespace
}  // namespace gridroute::board_tests
