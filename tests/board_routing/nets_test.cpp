// Which nets are routed, on what, and with what they already have.

#include <numeric>
#include <stop_token>

#include "router/board/copper.hpp"
#include "tests/board_routing/layered_board.hpp"
#include "tests/board_routing/random_board.hpp"

namespace gridroute::board_tests {
namespace {

/// Net N runs east and net M north, so that they must cross.
DesignText crossing_nets() {
  return {.placement =
              "(component smd (place A 0.8 10 front 0) (place B 19.2 10 front 0)"
              " (place C 10 0.8 front 0) (place D 10 19.2 front 0))",
          .network = "(net N (pins A-1 B-1)) (net M (pins C-1 D-1)) (class upright M)"};
}

std::ptrdiff_t count_tracks(const Board& board, NetId net) {
  return std::ranges::count(board.tracks, net, &Track::net);
}

TEST(BoardNets, NetsAreSelectedByNameOrByClass) {
  for (const RouteOptions& options : {RouteOptions{.nets = {"N"}}, RouteOptions{.skip_nets = {"upright"}}}) {
    const Routed done = routed(crossing_nets(), options);
    EXPECT_EQ(count_tracks(done.board, 0), 1);
    ASSERT_EQ(done.result.verdict.opens.size(), 1U);
    EXPECT_EQ(done.result.verdict.opens[0].cause, "the net was not selected");
  }
}

TEST(BoardNets, OnOneLayerTheNetInTheWayIsNamed) {
  EXPECT_EQ(routed(crossing_nets()).total().vias, 2);
  const Routed done = routed(crossing_nets(), {.layers = {"top"}});
  ASSERT_EQ(done.result.verdict.opens.size(), 1U);
  const Open& open = done.result.verdict.opens[0];
  EXPECT_EQ(open.cause, open.net == 0 ? "blocked by net M" : "blocked by net N");
}

TEST(BoardNets, BadOptionsLeaveTheBoardAsItWas) {
  Board board = DesignText{.wiring = "(wire (path top 0.25 2 10 9 10) (net N))"}.read();
  EXPECT_THROW(route(board, {.layers = {"inner"}, .reroute = true}), InputError);
  EXPECT_THROW(route(board, {.search = {.algorithm = Algorithm::jps}, .reroute = true}), InputError);
  EXPECT_EQ(board.tracks.size(), 1U);
}

TEST(BoardNets, KeptWiringIsBuiltOnAndRerouteRipsUpOnlyWhatIsLoose) {
  const std::string detour = "(wire (path top 0.25 2 10 2 15 13 15) (net N) ";
  const Routed kept = routed({.wiring = detour + ")"});
  EXPECT_EQ(kept.total().unconnected, 0);
  EXPECT_NEAR(kept.total().length, 16 + 5 * std::sqrt(2.0), 0.2);
  EXPECT_NEAR(routed({.wiring = detour + ")"}, {.reroute = true}).total().length, 16, 1e-6);
  for (const char* type : {"(type protect))", "(type fix))"}) {
    EXPECT_EQ(routed({.wiring = detour + type}, {.reroute = true}).total().length, kept.total().length);
  }
}

TEST(BoardNets, MendingRipsUpOnlyWhatBreaksARuleOrLeadsNowhere) {
  // B has moved from (18, 10) onto the track of net M. The branch to E, and K's needless bend, are sound.
  const DesignText design{
      .placement =
          "(component smd (place A 2 10 front 0) (place B 15 14 front 0) (place E 6 6 front 0) (place C 15 18 front 0)"
          " (place D 15 11.5 front 0) (place F 2 2 front 0) (place G 18 2 front 0))",
      .network = "(net N (pins A-1 B-1 E-1)) (net M (pins C-1 D-1)) (net K (pins F-1 G-1))",
      .wiring =
          "(wire (path top 0.25 2 10 6 10 6 6) (net N)) (wire (path top 0.25 6 10 9 7 15 7 18 10) (net N))"
          " (wire (path top 0.25 15 18 15 11.5) (net M)) (wire (path top 0.25 2 2 4 4 16 4 18 2) (net K))"};
  const Routed done = routed(design, {.mend = true});
  EXPECT_EQ(done.total().unconnected, 0);
  EXPECT_THAT(done.result.verdict.violations, IsEmpty());
  EXPECT_EQ(std::ranges::count(done.board.tracks, WiringStatus::given, &Track::status), 2 + 3);
  EXPECT_FALSE(has_track_end(done.board, mm(9, 7)));
  EXPECT_THAT(kinds(routed(design).board), testing::Contains("short"));
}

TEST(BoardNets, ANameThatIsNearlyRightGetsASuggestion) {
  Board board = DesignText{.network = "(net /sheet/DATA (pins A-1 B-1)) (net CLOCK)"}.read();
  EXPECT_THAT(message_of([&] { route(board, {.nets = {"data"}}); }), HasSubstr("did you mean '/sheet/DATA'?"));
  EXPECT_THAT(message_of([&] { route(board, {.nets = {"CLOK"}}); }), HasSubstr("did you mean 'CLOCK'?"));
  EXPECT_THAT(message_of([&] { route(board, {.nets = {"RESET"}}); }), testing::EndsWith("matches 'RESET'"));
}

TEST(BoardNets, RerouteLeavesOtherNetsAlone) {
  DesignText design = crossing_nets();
  design.wiring = "(wire (path top 0.25 10 0.8 12 10 10 19.2) (net M))";
  const Routed done = routed(design, {.nets = {"N"}, .reroute = true});
  EXPECT_EQ(done.total().unconnected, 0);
  EXPECT_EQ(count_tracks(done.board, 1), 2);
}

TEST(BoardPlanes, EachSurfacePadGetsAViaAndNoMore) {
  for (const std::string type : {"signal", "power"}) {
    const Routed done = routed({.layers = "(layer top (type signal)) (layer bottom (type " + type + "))",
                                .structure = "(plane N (rect bottom 0 0 20 20))"});
    EXPECT_EQ(done.total().unconnected, 0);
    EXPECT_EQ(done.total().vias, 2);
    EXPECT_LT(done.total().length, 2.6);
  }
}

TEST(BoardPlanes, APlaneThatATrackCutsIsStitched) {
  DesignText design = crossing_nets();
  design.structure = "(plane N (rect top 0 0 20 20))";
  design.network += "(class upright M (circuit (use_layer top)))";
  const Routed done = routed(design);
  EXPECT_EQ(done.total().unconnected, 0);
  EXPECT_EQ(done.total().vias, 2);
  EXPECT_LT(done.total().length, 18.4 + 6);
}

TEST(BoardPlanes, OnOneSideOtherNetsLeaveThePlaneWholeAndItGetsNoTrack) {
  // The straight way for M would cut the board in two.
  const DesignText design{.layers = "(layer top (type signal))",
                          .structure = "(plane N (rect top 0 0 20 20))",
                          .placement =
                              "(component smd (place A 7 10 front 0) (place B 13 10 front 0)"
                              " (place C 10 0.7 front 0) (place D 10 19.3 front 0))",
                          .network = "(net N (pins A-1 B-1)) (net M (pins C-1 D-1))"};
  const Routed done = routed(design);
  EXPECT_EQ(done.total().unconnected, 0);
  EXPECT_EQ(count_tracks(done.board, 0), 0);
}

TEST(BoardPlanes, OnOneSideAPlaneTakesTheGapsThatItsTracksCannot) {
  // A wall has a door for one track, and a gap that only the plane gets through. M's short way to the door would shut
  // the gap off.
  const DesignText design{.layers = "(layer top (type signal))",
                          .rules = "(rule (width 1) (clearance 0.2))",
                          .structure =
                              "(plane N (rect top 0 0 20 20)) (keepout (rect top 9 0 11 2))"
                              " (keepout (rect top 9 3.6 11 9.6)) (keepout (rect top 9 10.4 11 20))",
                          .placement =
                              "(component smd (place A 2 10 front 0) (place B 18 10 front 0)"
                              " (place C 8 19 front 0) (place D 16 2.8 front 0))",
                          .network = "(net N (pins A-1 B-1)) (net M (pins C-1 D-1))"};
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const Routed done = routed(design, {.seed = seed});
    EXPECT_EQ(done.total().unconnected, 0);
    EXPECT_EQ(count_tracks(done.board, 0), 0);
    EXPECT_EQ(done.board.class_of(0).width, kMillimetre);
  }
}

TEST(BoardNets, ViasOfOneNetMayNotCrowdEachOtherIfItsTracksAreTooWideToMergeThem) {
  Board board = read_dsn(random_dsn(1, 1, false, 1), "random.dsn");
  for (NetClass& net_class : board.rules.classes) net_class.width = kMillimetre;
  const RuleResolver resolver(board);
  const pcb::Rules rules(board, resolver, std::vector<pcb::NetPlan>(board.nets.size(), {.wanted = true}),
                         board.all_layers(), pcb::Preferences::kept);
  const auto via_at = [&](Coord x) { return pcb::Probe::via(*rules.via(0, 0, 1), 0, {x * kMicron, 0}); };
  pcb::Copper copper(board, rules);
  copper.add(via_at(0));
  copper.add(via_at(3000));
  EXPECT_FALSE(copper.has_via_too_near(via_at(0)));
  EXPECT_FALSE(copper.has_via_too_near(via_at(400))) << "it might be about to replace the first";
  copper.add(via_at(400));
  EXPECT_TRUE(copper.has_via_too_near(via_at(0)));
  EXPECT_TRUE(copper.has_via_too_near(via_at(400)));
}

TEST(RandomBoards, AreCompletedLegally) {
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    SCOPED_TRACE(seed);
    const Board board = read_dsn(random_dsn(3, 2, seed % 2 == 0, seed), "random.dsn");
    for (const Effort effort : {Effort::fast, Effort::normal}) {
      EXPECT_EQ(routed(board, {.effort = effort}).total().unconnected, 0);
    }
  }
}

TEST(RandomBoards, HaveNoAcuteCornerWhereANeckMeetsItsTrack) {
  for (const int seed : {25, 211, 287}) {
    const Board board = read_dsn(random_dsn(2 + seed % 3, 3, false, seed), "random.dsn");
    EXPECT_EQ(acute_corners(routed(board).board), 0) << seed;
  }
}

TEST(RandomBoards, StayLegalWhenTheyCannotBeCompleted) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    const Board board = read_dsn(random_dsn(2, 2, seed % 2 == 0, seed), "random.dsn");
    const Strategy strategy = seed > 2 ? Strategy::sequential : Strategy::negotiate;
    const Routed done = routed(board, {.strategy = strategy, .effort = Effort::fast, .layers = {"top"}});
    EXPECT_LT(done.total().unconnected, done.total().connections);
    for (const Open& open : done.result.verdict.opens) EXPECT_NE(open.cause, "");
  }
}

TEST(RandomBoards, TheThreadsDoNotChangeTheResult) {
  const Board board = read_dsn(random_dsn(6, 4, true, 7), "random.dsn");
  for (const Effort effort : {Effort::fast, Effort::normal}) {
    EXPECT_EQ(write_ses(routed(board, {.effort = effort, .threads = 1}).board),
              write_ses(routed(board, {.effort = effort, .threads = 2}).board));
  }
}

TEST(RandomBoards, TheThreadsDoNotChangeTheRepairOfOneThatIsTooFull) {
  LayeredBoard board(2);
  Random random(1);
  std::vector<int> places(144);
  std::iota(places.begin(), places.end(), 0);
  random.shuffle(places);
  for (std::size_t index = 0; index < places.size(); index += 2) {
    const NetId net = board.net("N" + std::to_string(index));
    for (const int place : {places[index], places[index + 1]}) {
      const int row = place / 12;
      board.pad(net, 1.75 + 1.5 * (place % 12), 1.75 + 1.5 * row, 0.8, board.all_layers());
    }
  }
  RouteOptions options{.effort = Effort::fast, .board = {.advise = false}};
  const Routed alone = routed(board, options);
  EXPECT_GT(alone.total().unconnected, 0);
  options.threads = 3;
  const Routed shared = routed(board, options);
  EXPECT_EQ(shared.board.tracks, alone.board.tracks);
  EXPECT_EQ(shared.result.expanded, alone.result.expanded);
}

TEST(RandomBoards, AStoppedRunIsLegalAndSaysSo) {
  Board board = read_dsn(random_dsn(4, 3, true, 3), "random.dsn");
  std::stop_source source;
  const auto stop_in_second_pass = [&](const Progress& progress) {
    if (progress.pass == 2) source.request_stop();
  };
  EXPECT_TRUE(route(board, {.threads = 1}, {stop_in_second_pass, source.get_token()}).stopped);
  EXPECT_THAT(kinds(board), IsEmpty());
  EXPECT_FALSE(board.tracks.empty());
}

}  // namespace
}  // namespace gridroute::board_tests
