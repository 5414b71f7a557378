// What a net falls back on where its class's tracks and vias do not get through.

#include "router/board/route_board.hpp"
#include "tests/kicad_rules/rules_board.hpp"

namespace gridroute::kicad_rules_test {
namespace {

/// Net N runs from a surface pad of that size at (5, 5) to a drilled one at (25, 5).
Board one_net(double pad_size, const std::string& items, const std::string& widths = "") {
  const std::string text = fmt::format(R"((kicad_pcb (version 20241229)
    (layers (0 "F.Cu" signal) (4 "In1.Cu" signal) (6 "In2.Cu" signal) (2 "B.Cu" signal))
    (setup (tenting front back)) (net 0 "") (net 1 "N")
    (footprint "L:A" (layer "F.Cu") (at 5 5) (pad "1" smd rect (at 0 0) (size {0} {0}) (layers "F.Cu") (net 1 "N")))
    (footprint "L:B" (layer "F.Cu") (at 25 5)
      (pad "1" thru_hole circle (at 0 0) (size 1.4 1.4) (drill 0.8) (layers "*.Cu") (net 1 "N")))
    (gr_rect (start 0 0) (end 30 10) (stroke (width 0.1)) (layer "Edge.Cuts")) {1}))",
                                       pad_size, items);
  const std::string project = fmt::format(
      R"({{"board": {{"design_settings": {{"track_widths": [{}], "rules": {{"min_track_width": 0.1}}}}}}}})", widths);
  return kicad::read_board({{"b.kicad_pcb", text}, kicad::TextFile{"b.kicad_pro", project}});
}

std::string barred(std::string_view layers, double x0, double y0, double x1, double y1) {
  return fmt::format(R"((zone (net 0) (layers {0}) (keepout (tracks not_allowed) (vias not_allowed))
    (polygon (pts (xy {1} {2}) (xy {3} {2}) (xy {3} {4}) (xy {1} {4})))))",
                     layers, x0, y0, x1, y1);
}

/// On the front, close round the surface pad.
std::string fence(double pad_size) {
  const double near = 5 - pad_size / 2 - 0.05;
  const double far = 10 - near;
  return barred("F.Cu", 2, 2, near, 8) + barred("F.Cu", far, 2, 8, 8) + barred("F.Cu", 2, 2, 8, near) +
         barred("F.Cu", 2, far, 8, 8);
}

std::vector<Remedy::Kind> remedies_of(const RouteResult& result) {
  std::vector<Remedy::Kind> kinds;
  for (const Remedy& remedy : result.verdict.remedies) kinds.push_back(remedy.kind);
  return kinds;
}

TEST(Easing, ATrackNarrowsToAListedWidthOnlyWhereItMust) {
  const std::string slit = barred("*.Cu", 14, 0, 16, 4.92) + barred("*.Cu", 14, 5.08, 16, 10);
  Board board = one_net(1, slit, "0, 0.05, 0.12, 0.3");
  const RouteResult result = route(board, {}, {});
  EXPECT_THAT(result.verdict.opens, IsEmpty());
  EXPECT_THAT(result.verdict.violations, IsEmpty());
  std::map<Coord, double> lengths;
  for (const Track& laid : board.tracks) lengths[laid.width / kMicron] += to_millimetres(laid.length());
  EXPECT_THAT(lengths, ElementsAre(testing::Pair(120, testing::Lt(4)), testing::Pair(200, testing::Gt(16))));

  for (const char* const list : {"", "0.05"}) {
    Board without = one_net(1, slit, list);
    EXPECT_EQ(route(without, {}, {}).verdict.opens.size(), 1U) << list;
  }
}

TEST(Easing, AViaLiesInASmallPadOnlyIfThatIsAllowed) {
  Board board = one_net(1, fence(1));
  const RouteResult refused = route(board, {}, {});
  EXPECT_EQ(refused.verdict.opens.size(), 1U);
  EXPECT_THAT(remedies_of(refused), ElementsAre(Remedy::Kind::vias_in_pads));

  const RouteResult allowed = route(board, {.board = {.vias_in_pads = true}}, {});
  EXPECT_THAT(allowed.verdict.opens, IsEmpty());
  EXPECT_EQ(allowed.verdict.via_kinds.in_pads, 1);

  // The board now has one, so the option is no longer needed.
  Board again = kicad::read_board({{"b.kicad_pcb", kicad::write_board(board)}});
  EXPECT_THAT(route(again, {.reroute = true}, {}).verdict.opens, IsEmpty());
}

TEST(Easing, AnExposedPadTakesAViaIfItIsWalledIn) {
  Board board = one_net(2.5, fence(2.5));
  const Verdict verdict = route(board, {}, {}).verdict;
  EXPECT_THAT(verdict.opens, IsEmpty());
  EXPECT_EQ(verdict.total().vias, 1);
  EXPECT_EQ(verdict.via_kinds.in_pads, 0);
}

TEST(Easing, AViaIsBlindOnlyIfThatIsAllowedAndNeeded) {
  const std::string wall = barred("F.Cu", 10, 0, 11, 10);
  Board board = one_net(1, wall + barred("B.Cu", 0, 0, 11, 10));
  EXPECT_THAT(remedies_of(route(board, {}, {})), ElementsAre(Remedy::Kind::blind_vias));
  const Verdict verdict = route(board, {.board = {.blind_vias = true}}, {}).verdict;
  EXPECT_THAT(verdict.opens, IsEmpty());
  EXPECT_THAT(verdict.violations, IsEmpty());
  EXPECT_EQ(verdict.via_kinds.blind, 1);
  EXPECT_THAT(kicad::write_board(board), HasSubstr("via blind"));

  Board roomy = one_net(1, wall);
  const Verdict plain = route(roomy, {.board = {.blind_vias = true, .vias_in_pads = true}}, {}).verdict;
  EXPECT_EQ(plain.total().vias, 1);
  EXPECT_EQ(plain.via_kinds.blind + plain.via_kinds.in_pads, 0);
}

TEST(Easing, AViaIsAsSmallAsAnAreasRuleAllowsOnlyThereAndOnlyIfItMust) {
  // The front is cut at x = 15, and the only places for a via before it are in a strip that is 0.5 mm wide.
  const auto no_vias = [](double x0, double x1) {
    return fmt::format(R"((zone (net 0) (layers "*.Cu") (keepout (tracks allowed) (vias not_allowed))
      (polygon (pts (xy {0} 0) (xy {1} 0) (xy {1} 20) (xy {0} 20)))))",
                       x0, x1);
  };
  Files files{.minimums = R"("min_through_hole_diameter": 0.3, "min_via_diameter": 0.4)",
              .rules = rule("hole_size (min 0.2mm)", "A.intersectsArea('MIDDLE')"),
              .items = barred("F.Cu", 15, 0, 16, 20) + no_vias(0, 13.2) + no_vias(13.75, 20)};
  const auto sizes_laid = [&] {
    Board board = read(files);
    const Verdict verdict = route(board, {.nets = {"HV1"}}, {}).verdict;
    EXPECT_THAT(verdict.violations, IsEmpty());
    std::vector<std::pair<Coord, Coord>> sizes;
    for (const Via& laid : board.vias)
      sizes.emplace_back(2 * board.via_types[laid.type].radius / kMicron, board.via_types[laid.type].drill / kMicron);
    return sizes;
  };
  EXPECT_THAT(sizes_laid(), ElementsAre(testing::Pair(400, 200)));
  files.items = barred("F.Cu", 15, 0, 16, 20) + no_vias(0, 12.2) + no_vias(14.5, 20);
  EXPECT_THAT(sizes_laid(), ElementsAre(testing::Pair(600, 300)));
  files.items = barred("F.Cu", 15, 0, 16, 20) + no_vias(0, 9.2) + no_vias(9.75, 20);
  EXPECT_THAT(sizes_laid(), IsEmpty());
}

}  // namespace
}  // namespace gridroute::kicad_rules_test
