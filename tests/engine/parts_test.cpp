#include <gtest/gtest.h>

#include <map>
#include <set>

#include "router/engine/best_first.hpp"
#include "router/engine/claim.hpp"
#include "router/engine/random.hpp"
#include "router/engine/tile_marks.hpp"

namespace gridroute {
namespace {

TEST(BucketQueue, PopsTheLowestKeyAndOfThoseTheNewest) {
  Random random(1);
  BucketQueue<int> queue;
  std::multimap<std::uint32_t, int> model;
  for (int turn = 0; turn < 20'000; ++turn) {
    if (turn % 5000 == 0) {
      queue.clear();
      model.clear();
    }
    if (model.empty() || random.below(5) < 3) {
      const auto key = static_cast<std::uint32_t>(random.below(turn % 7 == 0 ? 100'000 : 50));
      queue.push(key, turn);
      model.emplace(key, turn);
    } else {
      const auto newest = std::prev(model.upper_bound(model.begin()->first));
      ASSERT_EQ(queue.pop(), newest->second);
      model.erase(newest);
    }
    ASSERT_EQ(queue.empty(), model.empty());
  }
}

TEST(Claim, IsForeignOnlyWhileAnotherNetHoldsIt) {
  const Claim::Key mine = Claim::key_of(5);
  Claim claim;
  claim.add(mine);
  claim.add(mine);
  EXPECT_FALSE(claim.foreign(mine));
  claim.add(Claim::key_of(4));
  claim.add(Claim::key_of(6));
  EXPECT_TRUE(claim.foreign(mine));
  claim.remove(Claim::key_of(4));
  claim.remove(Claim::key_of(6));
  EXPECT_FALSE(claim.foreign(mine));
  EXPECT_TRUE(claim.foreign(Claim::key_of(kNoNet)));
}

TEST(Claim, GivesEachNetItsOwnKey) {
  std::set<Claim::Key> keys;
  for (NetId net = kNoNet; net < 99'999; ++net) keys.insert(Claim::key_of(net));
  EXPECT_EQ(keys.size(), 100'000);
}

TEST(TileMarks, FindsMarksInABoxAndNoneFarFromIt) {
  TileMarks marks({500, 300, 1});
  marks.mark(node_at(499, 299, 0));
  marks.mark(node_at(100, 40, 0));
  marks.freeze();
  EXPECT_TRUE(marks.any_in({100, 40, 100, 40}));
  EXPECT_TRUE(marks.any_in({480, 280, 900, 900}));
  EXPECT_FALSE(marks.any_in({-10, -10, 60, 299}));
  EXPECT_FALSE(marks.any_in({150, 0, 499, 250}));
}

}  // namespace
}  // namespace gridroute
