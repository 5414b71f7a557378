#include "router/board/shed_vias.hpp"

#include "router/engine/random.hpp"

namespace gridroute::pcb {
namespace {

constexpr int kPassesOfATry = 15;
/// Work is in expansions. A few vias are usually needed, and earn none.
constexpr double kWorkPerVia = 30'000;
constexpr double kViasNeeded = 6;
constexpr double kMostWork = 1.5e6;
constexpr std::array<double, 3> kWorkByEffort{0, 1, 16};

struct Snapshot {
  std::vector<Tree> trees;
  std::vector<std::pair<NetId, Node>> vias;
  double cost = 0;  ///< in steps
};

Snapshot snapshot(const BoardSpace& space, const Router& router, double via_cost) {
  Snapshot taken;
  for (NetId net = 0; net < space.net_count(); ++net) {
    for (const Branch& branch : taken.trees.emplace_back(router.tree(net)).branches) {
      const std::vector<Node>& nodes = branch.path->nodes;
      for (std::size_t i = 1; i < nodes.size(); ++i) {
        taken.cost += octile_distance({nodes[i - 1].x, nodes[i - 1].y}, {nodes[i].x, nodes[i].y});
        if (nodes[i - 1].layer != nodes[i].layer) taken.vias.emplace_back(net, nodes[i]);
      }
    }
  }
  taken.cost += via_cost * static_cast<double>(taken.vias.size());
  return taken;
}

}  // namespace

void shed_vias(BoardSpace& space, Router& router, const RouteOptions& options) {
  // Below the price in searches, as tidying will go on to trade length for vias.
  const double via_cost = 0.7 * step_costs(space.layout(), Purpose::tidy).via / kStep;
  Snapshot best = snapshot(space, router, via_cost);
  const double earned = kWorkPerVia * (static_cast<double>(best.vias.size()) - kViasNeeded);
  const auto start = static_cast<double>(router.expanded());
  const double end =
      start + std::min({earned, start, kMostWork}) * kWorkByEffort[static_cast<std::size_t>(options.effort)];
  Random random(options.seed);
  for (double tries = 0;
       !best.vias.empty() && static_cast<double>(router.expanded()) + tries < end && !router.stopped();
       tries += static_cast<double>(best.trees.size())) {
    const auto [net, node] = best.vias[random.below(best.vias.size())];
    space.clear_history();
    router.rip_up(net, Window::around(node).grown(static_cast<int>(random.below(2)) * space.tuning().mend));
    router.negotiate(kPassesOfATry);
    Snapshot tried = snapshot(space, router, via_cost);
    if (router.open_connections() == 0 && tried.cost < best.cost) {
      best = std::move(tried);
    } else {
      for (NetId other = 0; other < space.net_count(); ++other) router.set_tree(other, best.trees[other]);
    }
  }
}

}  // namespace gridroute::pcb
