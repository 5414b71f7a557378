#pragma once

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <cmath>
#include <optional>

#include "router/grid/cost_grid.hpp"

namespace gridroute::test {

/// The cheapest paths by Boost.Graph's Dijkstra, on a graph that spells out every cell and heading.
class Oracle {
 public:
  Oracle(const CostGrid& grid, Moves moves)
      : grid_(grid), headings_(grid.costs().bend > 0 ? 9 : 1), graph_(grid.size() * headings_) {
    for (CellId id = 0; id < grid.size(); ++id) {
      if (grid.closed(id)) continue;
      for (int heading = 0; heading < headings_; ++heading) add_steps(grid.cell(id), heading, moves);
    }
  }

  [[nodiscard]] std::optional<double> cost(std::span<const CellId> sources, std::span<const CellId> targets) const {
    std::optional<double> best;
    std::vector<double> costs(boost::num_vertices(graph_));
    for (const CellId source : sources) {
      if (grid_.closed(source)) continue;
      boost::dijkstra_shortest_paths_no_color_map(graph_, vertex(source, kNoHeading),
                                                  boost::distance_map(costs.data()));
      for (const CellId target : targets) {
        for (int heading = 0; heading < headings_; ++heading) {
          if (costs[vertex(target, heading)] < best.value_or(1e300)) best = costs[vertex(target, heading)];
        }
      }
    }
    return best;
  }

 private:
  static constexpr int kNoHeading = 4;

  [[nodiscard]] std::size_t vertex(CellId id, int heading) const { return id * headings_ + heading % headings_; }

  [[nodiscard]] bool may_pass_corner(Cell from, Cell to) const {
    const CellId one = grid_.id({from.x, to.y, to.layer});
    const CellId other = grid_.id({to.x, from.y, to.layer});
    const CellId corner = grid_.id({std::min(from.x, to.x), std::min(from.y, to.y), to.layer});
    return !grid_.blocked(one) && !grid_.blocked(other) && !grid_.crossed(corner);
  }

  void add_steps(Cell from, int heading, Moves moves) {
    const auto add = [&](Cell to, int next_heading, double cost) {
      if (!grid_.contains(to) || grid_.closed(grid_.id(to))) return;
      boost::add_edge(vertex(grid_.id(from), heading), vertex(grid_.id(to), next_heading), cost, graph_);
    };
    for (const int up : {-1, 1}) add({from.x, from.y, from.layer + up}, kNoHeading, grid_.costs().via);
    for (int next = 0; next < 9; ++next) {
      const Cell to{from.x + next % 3 - 1, from.y + next / 3 - 1, from.layer};
      const bool diagonal = to.x != from.x && to.y != from.y;
      if (to == from || (diagonal && (moves == Moves::four || !may_pass_corner(from, to)))) continue;
      const Direction direction = grid_.direction(from.layer);
      const bool wrong = (direction == Direction::horizontal && to.y != from.y) ||
                         (direction == Direction::vertical && to.x != from.x);
      add(to, next,
          (diagonal ? std::sqrt(2.0) : 1.0) * grid_.weight(grid_.id(to)) + (wrong ? grid_.costs().wrong_way : 0) +
              (heading != next && heading != kNoHeading ? grid_.costs().bend : 0));
    }
  }

  const CostGrid& grid_;
  int headings_;
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                        boost::property<boost::edge_weight_t, double>>
      graph_;
};

}  // namespace gridroute::test
