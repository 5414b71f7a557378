#include "router/engine/draft.hpp"

#include <gmock/gmock.h>

#include <array>

namespace gridroute {
namespace {

/// A straight run on layer 0, ends included.
Path run_between(int x0, int y0, int x1, int y1) {
  Path path;
  const int steps = std::max(std::abs(x1 - x0), std::abs(y1 - y0));
  for (int i = 0; i <= steps; ++i)
    path.nodes.push_back(node_at(x0 + i * (x1 - x0) / steps, y0 + i * (y1 - y0) / steps, 0));
  return path;
}

/// Terminals 0 and 1 at the ends of a bar from (0,0) to (10,0), and 2 at the foot of a stem from its middle.
Tree tee() {
  Draft draft({}, 3);
  draft.attach(run_between(0, 0, 10, 0), {.terminal = 0}, {.terminal = 1}, 0);
  draft.attach(run_between(5, 0, 5, 4), {.branch = 0, .index = 5}, {.terminal = 2}, 0);
  return draft.finish();
}

std::vector<std::size_t> branch_sizes(const Tree& tree) {
  std::vector<std::size_t> sizes;
  sizes.reserve(tree.branches.size());
  for (const Branch& branch : tree.branches) sizes.push_back(branch.path->nodes.size());
  return sizes;
}

TEST(Draft, SplitsABranchWhereAnotherMeetsIt) {
  EXPECT_THAT(branch_sizes(tee()), testing::ElementsAre(6, 6, 5));
  EXPECT_EQ(open_connections(tee(), 3), 0);
  EXPECT_EQ(open_connections({}, 3), 2);
}

TEST(Draft, FindsTheWayBetweenTwoTerminals) {
  EXPECT_EQ(branches_between(tee(), 0, 2).size(), 2U);
  const Path way = way_between(tee(), 3, 2, 1);
  EXPECT_EQ(way.nodes.size(), 10U);
  EXPECT_EQ(way.nodes.front(), node_at(5, 4, 0));
  EXPECT_EQ(way.nodes.back(), node_at(10, 0, 0));
  EXPECT_THAT(branches_between({}, 0, 2), testing::IsEmpty());
}

TEST(Draft, PrunesWhatACutLeavesHangingAndSplicesTheRest) {
  const std::array cut{Draft::Stretch{2, 2, 2}};
  const Tree tree = Draft(tee(), 3, cut).finish();
  ASSERT_THAT(branch_sizes(tree), testing::ElementsAre(11));
  EXPECT_EQ(tree.branches[0].path->nodes, run_between(0, 0, 10, 0).nodes);
  EXPECT_EQ(open_connections(tree, 3), 1);
}

TEST(Draft, ACutThroughAJunctionLeavesThreeLooseEnds) {
  const std::array cuts{Draft::Stretch{0, 4, 5}, Draft::Stretch{1, 0, 1}, Draft::Stretch{2, 0, 1}};
  Draft draft(tee(), 3, cuts);
  EXPECT_EQ(draft.loose_ends().size(), 3);
  EXPECT_NE(draft.island(0), draft.island(1));
  EXPECT_TRUE(draft.finish().branches.empty());
}

TEST(Draft, SharesThePathsThatItDoesNotTouch) {
  const Tree before = tee();
  const Tree after = Draft(before, 3).finish();
  for (std::size_t index = 0; index < 3; ++index) EXPECT_EQ(after.branches[index].path, before.branches[index].path);
}

TEST(Draft, AStubOutlivesTheBranchThatBroughtIt) {
  Draft draft({}, 3);
  Path bar = run_between(0, 0, 10, 0);
  bar.first_stub = 7;
  draft.attach(bar, {.terminal = 0}, {.terminal = 1}, 0);
  draft.attach(run_between(0, 0, 0, 4), {.branch = 0, .index = 0}, {.terminal = 2}, 0);
  const std::array cut{Draft::Stretch{1, 0, 10}};
  const Tree tree = Draft(draft.finish(), 3, cut).finish();
  ASSERT_THAT(branch_sizes(tree), testing::ElementsAre(5));
  EXPECT_EQ(tree.branches[0].path->first_stub, 7);
}

}  // namespace
}  // namespace gridroute
