// What the router says would help, and jumpers.

#include "netlist/cause_text.hpp"
#include "tests/board_routing/routed.hpp"

namespace gridroute::board_tests {
namespace {

std::vector<std::string> advice(const DesignText& design, const RouteOptions& options = {}) {
  const Verdict verdict = routed(design, options).result.verdict;
  std::vector<std::string> lines;
  for (const Remedy& remedy : verdict.remedies) lines.push_back(describe(remedy, verdict));
  return lines;
}

/// Two nets that must cross, as their pads lie at the edges.
DesignText nets_from_edge_to_edge() {
  return {.placement =
              "(component pin (place A 0.9 10 front 0) (place B 19.1 10 front 0) (place C 10 0.9 front 0)"
              " (place D 10 19.1 front 0))",
          .network = "(net N (pins A-1 B-1)) (net M (pins C-1 D-1))"};
}

TEST(Remedies, AFinerClearanceIsNamedIfItOpensTheWay) {
  const DesignText slit{.layers = "(layer top (type signal))",
                        .placement = DesignText{}.placement + "(component wall (place W 10 0 front 0))",
                        .library =
                            "(image wall (pin block low 0 4.7) (pin block high 0 15.3))"
                            " (padstack block (shape (rect top -1 -5 1 5)))"};
  EXPECT_THAT(advice(slit),
              ElementsAre("finer clearances (0.15 mm for the default class) would make the open connection"));
  EXPECT_THAT(advice(slit, {.board = {.advise = false}}), IsEmpty());
}

TEST(Remedies, NothingIsAdvisedThatDoesNotHelp) {
  EXPECT_THAT(advice({.structure = "(keepout (rect signal 9 0 11 20))"}), IsEmpty());
}

TEST(Remedies, LayersAndRippingUpAreTried) {
  EXPECT_THAT(advice(nets_from_edge_to_edge(), {.layers = {"bottom"}}),
              ElementsAre(HasSubstr("`jumpers`"), HasSubstr("tracks on top")));
  DesignText walled{
      .network = "(net N (pins A-1 B-1)) (net W)",
      .wiring = "(wire (path top 0.25 10 0.2 10 19.8) (net W)) (wire (path bottom 0.25 10 0.2 10 19.8) (net W))"};
  EXPECT_THAT(advice(walled), ElementsAre(HasSubstr("two more layers"), HasSubstr("`reroute`")));
}

TEST(Jumpers, AreNotLaidForNetsThatAreNotSelected) {
  DesignText design = nets_from_edge_to_edge();
  design.placement += "(component pin (place E 4 4 front 0) (place F 7 4 front 0))";
  design.network += "(net K (pins E-1 F-1))";
  const Routed done = routed(design, {.skip_nets = {"K"}, .layers = {"bottom"}, .board = {.jumpers = true}});
  ASSERT_EQ(done.result.verdict.opens.size(), 1U);
  EXPECT_EQ(done.result.verdict.opens[0].reason.kind, Cause::Kind::not_selected);
}

TEST(Jumpers, RunFromViaToViaOnTheBareSide) {
  const Routed done = routed(nets_from_edge_to_edge(), {.layers = {"bottom"}, .board = {.jumpers = true}});
  EXPECT_EQ(done.total().unconnected, 0);
  ASSERT_EQ(done.board.vias.size(), 2U);
  std::vector<Track> jumpers;
  std::ranges::copy_if(done.board.tracks, std::back_inserter(jumpers),
                       [](const Track& track) { return track.layer == 0; });
  ASSERT_EQ(jumpers.size(), 1U);
  EXPECT_EQ(std::minmax(jumpers[0].a, jumpers[0].b), std::minmax(done.board.vias[0].at, done.board.vias[1].at));
  EXPECT_THAT(done.result.verdict.notes, testing::Contains(HasSubstr("are jumpers")));
}

}  // namespace
}  // namespace gridroute::board_tests
