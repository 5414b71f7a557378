#include <gmock/gmock.h>

#include "router/board/board_space.hpp"
#include "router/engine/router.hpp"
#include "tests/board_routing/random_board.hpp"
#include "tests/board_routing/routed.hpp"

namespace gridroute::board_tests {
namespace {

pcb::Layout layout_of(const Board& board) {
  const std::vector<bool> all(board.nets.size(), true);
  pcb::Rules rules(board, {}, all, board.all_layers(), pcb::Preferences::kept);
  pcb::BoardLattice lattice(board, rules, rules.track_pitch() / 2);
  return {.board = &board,
          .rules = std::move(rules),
          .lattice = std::move(lattice),
          .islands = pcb::islands_by_net(board),
          .troubled = std::vector<bool>(all.size())};
}

int vias_in(const Router& router, int nets) {
  int vias = 0;
  for (NetId net = 0; net < nets; ++net) {
    for (const Branch& branch : router.tree(net).branches) {
      const std::vector<Node>& nodes = branch.path->nodes;
      for (std::size_t i = 1; i < nodes.size(); ++i) vias += static_cast<int>(nodes[i - 1].layer != nodes[i].layer);
    }
  }
  return vias;
}

TEST(BoardSpace, EveryStrideIsTwoStepsThatFixedCopperAllows) {
  const Board board = read_dsn(random_dsn(2, 2, false, 5), "random.dsn");
  const pcb::BoardSpace space(layout_of(board));
  int strides = 0;
  for (const NetId net : {0, 3}) {
    const pcb::BoardView fine = space.view(net, Purpose::tidy);
    const auto can_step = [&](Node from, Node to) {
      bool found = false;
      fine.for_each_step(from, kNoMove, [&](const Step& step) { found = found || step.to == to; });
      return found;
    };
    const pcb::StridingView rough = space.rough_view(net, Purpose::tidy);
    pcb::for_each_in(Window::whole(space.extent()).grown(-2), [&](int x, int y) {
      const Node from = node_at(x, y, 0);
      rough.for_each_step(from, kNoMove, [&](const Step& step) {
        if (pcb::StridingView::steps_in(step.move) == 1) return;
        ++strides;
        const Node middle = rough.step_back(step.to, step.move);
        ASSERT_TRUE(can_step(from, middle) && can_step(middle, step.to)) << x << ", " << y;
      });
    });
  }
  EXPECT_GT(strides, 1000);
}

TEST(BoardSpace, TidyingShedsViasAndOpensNothing) {
  int before = 0;
  int after = 0;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const Board board = read_dsn(random_dsn(4, 3, false, seed), "random.dsn");
    pcb::BoardSpace space(layout_of(board));
    Router router(space, {.threads = 1}, {});
    router.sequential();
    router.repair();
    const int open = router.open_connections();
    before += vias_in(router, space.net_count());
    router.tidy();
    after += vias_in(router, space.net_count());
    EXPECT_EQ(router.open_connections(), open);
    for (NetId net = 0; net < space.net_count(); ++net) {
      for (const Branch& branch : router.tree(net).branches) {
        space.for_each_conflict(net, *branch.path, [&](std::size_t) { ADD_FAILURE() << "net " << net; });
      }
    }
  }
  EXPECT_LT(after, before);
}

}  // namespace
}  // namespace gridroute::board_tests
