// The search family on grids made here. Each benchmark runs both sides of its comparison and reports their ratio.

#include <benchmark/benchmark.h>

#include <boost/graph/astar_search.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cmath>
#include <ctime>
#include <random>

#include "router/grid/wire_cells.hpp"
#include "router/search/path_search.hpp"

namespace gridroute {
namespace {

using Ends = std::array<CellId, 2>;

constexpr int kSide = 512;

/// Blocks of many sizes, as in a town or on a board.
GridDesign town() {
  GridDesign design{.width = kSide, .height = kSide};
  std::mt19937 dice(1);
  const auto below = [&](int count) { return static_cast<int>(dice() % count); };
  for (int count = 0; count < 330; ++count) {
    const int x = below(kSide);
    const int y = below(kSide);
    design.blockages.push_back({x, y, x + 2 + below(30), y + 2 + below(30)});
  }
  return design;
}

/// Rooms of 20 x 20 cells, with a door in most walls.
GridDesign rooms() {
  constexpr int kRoom = 20;
  GridDesign design{.width = kSide, .height = kSide};
  std::mt19937 dice(2);
  for (int y = 0; y < kSide; y += kRoom) {
    for (int x = 0; x < kSide; x += kRoom) {
      const int across = static_cast<int>(1 + dice() % (kRoom + 4));
      const int down = static_cast<int>(1 + dice() % (kRoom + 4));
      design.blockages.insert(design.blockages.end(), {{x, y, x + std::min(across, kRoom) - 1, y},
                                                       {x + across + 2, y, x + kRoom, y},
                                                       {x, y, x, y + std::min(down, kRoom) - 1},
                                                       {x, y + down + 2, x, y + kRoom}});
    }
  }
  return design;
}

FoundPath find(PathSearch& search, const Ends& ends) { return search.find({&ends[0], 1}, {&ends[1], 1}); }

/// Seeded queries whose shortest path is at least `least` long.
std::vector<Ends> queries_on(const CostGrid& grid, double least) {
  const auto search = make_search(grid, {Algorithm::jps}, Moves::eight);
  std::mt19937 dice(3);
  std::vector<Ends> queries;
  while (queries.size() < 100) {
    const Ends ends{static_cast<CellId>(dice() % grid.size()), static_cast<CellId>(dice() % grid.size())};
    if (find(*search, ends).length >= least) queries.push_back(ends);
  }
  return queries;
}

template <class Work>
double seconds_of(Work work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double total_length(PathSearch& search, const std::vector<Ends>& queries) {
  double length = 0;
  for (const Ends& ends : queries) length += find(search, ends).length;
  return length;
}

/// Boost.Graph's searches on its fastest kind of graph, stopped at the goal.
class BoostSearch {
 public:
  BoostSearch(const CostGrid& grid, Moves moves) : grid_(grid), diagonals_(moves != Moves::four), costs_(grid.size()) {
    std::vector<std::pair<CellId, CellId>> edges;
    std::vector<double> lengths;
    for (CellId from = 0; from < grid.size(); ++from) {
      for (int way = 0; way < 9 && !grid.closed(from); ++way) {
        const CellId beside = from + way % 3 - 1;
        const CellId to = beside + (way / 3 - 1) * grid.stride();
        const bool diagonal = way % 2 == 0;
        if (to == from || grid.closed(to)) continue;
        if (diagonal && (!diagonals_ || grid.closed(beside) || grid.closed(from + to - beside))) continue;
        edges.emplace_back(from, to);
        lengths.push_back(diagonal ? std::sqrt(2.0) : 1);
      }
    }
    graph_ = Graph(boost::edges_are_sorted, edges.begin(), edges.end(), lengths.begin(), grid.size());
  }

  double length(const Ends& ends, bool breadth_first) {
    const Cell goal = grid_.cell(ends[1]);
    const auto estimate = [&](CellId id) {
      const int dx = std::abs(grid_.cell(id).x - goal.x);
      const int dy = std::abs(grid_.cell(id).y - goal.y);
      return dx + dy - (diagonals_ ? (2 - std::sqrt(2.0)) * std::min(dx, dy) : 0);
    };
    costs_[ends[0]] = 0;
    try {
      if (breadth_first) {
        const auto label = boost::record_distances(costs_.data(), boost::on_tree_edge());
        boost::breadth_first_search(graph_, ends[0],
                                    boost::visitor(boost::make_bfs_visitor(std::pair(label, StopAt{ends[1]}))));
      } else {
        boost::astar_search(graph_, ends[0], estimate,
                            boost::visitor(boost::make_astar_visitor(StopAt{ends[1]}))
                                .distance_map(costs_.data())
                                .weight_map(boost::get(boost::edge_bundle, graph_)));
      }
    } catch (const StopAt&) {
      return costs_[ends[1]];
    }
    return 0;
  }

 private:
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double, boost::no_property,
                                                   CellId, CellId>;

  struct StopAt {
    using event_filter = boost::on_examine_vertex;
    CellId goal;
    void operator()(CellId vertex, const Graph& /*graph*/) const {
      if (vertex == goal) throw StopAt{goal};
    }
  };

  const CostGrid& grid_;
  bool diagonals_;
  std::vector<double> costs_;
  Graph graph_;
};

void against_boost(benchmark::State& state, GridDesign (*map)(), Algorithm algorithm, Moves moves) {
  const CostGrid grid(map());
  const std::vector<Ends> queries = queries_on(grid, 1);
  BoostSearch boost_search(grid, moves);
  double ours = 0, theirs = 0, difference = 0;
  while (state.KeepRunning()) {
    ours += seconds_of([&] { difference += total_length(*make_search(grid, {algorithm}, moves), queries); });
    theirs += seconds_of([&] {
      for (const Ends& ends : queries) difference -= boost_search.length(ends, algorithm == Algorithm::lee);
    });
  }
  if (std::abs(difference) > 1e-3) state.SkipWithError("the lengths differ from Boost's");
  state.counters["times_boost"] = theirs / ours;
  state.counters["us_per_query"] = 1e6 * ours / (queries.size() * state.iterations());
}
BENCHMARK_CAPTURE(against_boost, lee_4_town, town, Algorithm::lee, Moves::four);
BENCHMARK_CAPTURE(against_boost, astar_4_town, town, Algorithm::astar, Moves::four);
BENCHMARK_CAPTURE(against_boost, astar_8_town, town, Algorithm::astar, Moves::eight);
BENCHMARK_CAPTURE(against_boost, jps_8_town, town, Algorithm::jps, Moves::eight);
BENCHMARK_CAPTURE(against_boost, jps_8_rooms, rooms, Algorithm::jps, Moves::eight);

/// The abstract graph is built as queries come to need it: "cold" counts that work, and "warm" finds it done.
void hierarchical_on_long_queries(benchmark::State& state, GridDesign (*map)()) {
  const CostGrid grid(map());
  const std::vector<Ends> queries = queries_on(grid, kSide);
  const auto astar = make_search(grid, {Algorithm::astar}, Moves::eight);
  double flat = 0, cold = 0, warm = 0, excess = 0;
  while (state.KeepRunning()) {
    const auto hpa = make_search(grid, {Algorithm::hpa}, Moves::eight);
    flat += seconds_of([&] { total_length(*astar, queries); });
    cold += seconds_of([&] { total_length(*hpa, queries); });
    warm += seconds_of([&] { total_length(*hpa, queries); });
    for (const Ends& ends : queries) excess += find(*hpa, ends).length / find(*astar, ends).length - 1;
  }
  state.counters["times_astar_warm"] = flat / warm;
  state.counters["times_astar_cold"] = flat / cold;
  state.counters["percent_longer"] = 100 * excess / (queries.size() * state.iterations());
}
BENCHMARK_CAPTURE(hierarchical_on_long_queries, town, town);
BENCHMARK_CAPTURE(hierarchical_on_long_queries, rooms, rooms);

/// A traveller finds the cell that lies some steps ahead on its path blocked; with 0, a cell anywhere on its path.
void dstar_replanning(benchmark::State& state, GridDesign (*map)(), std::size_t ahead) {
  CostGrid grid(map());
  const auto astar = make_search(grid, {Algorithm::astar}, Moves::eight);
  const auto dstar = make_search(grid, {Algorithm::dstar}, Moves::eight);
  const std::vector<Ends> queries = queries_on(grid, kSide / 2.0);
  std::mt19937 dice(4);
  double repaired = 0, fresh = 0;
  while (state.KeepRunning()) {
    for (const Ends& ends : queries) {
      std::vector<CellId> path;
      for_each_wire_step(find(*dstar, ends).wire, [&](Cell, Cell to) { path.push_back(grid.id(to)); });
      const CellId cell = path[ahead != 0 ? ahead : dice() % (path.size() - 1)];
      grid.set_blocked(cell, true);
      dstar->cells_changed({&cell, 1});
      repaired += find(*dstar, ends).expanded;
      fresh += find(*astar, ends).expanded;
      grid.set_blocked(cell, false);
      dstar->cells_changed({&cell, 1});
    }
  }
  state.counters["share_of_astar_expansions"] = repaired / fresh;
}
BENCHMARK_CAPTURE(dstar_replanning, town_10_ahead, town, 10);
BENCHMARK_CAPTURE(dstar_replanning, rooms_10_ahead, rooms, 10);
BENCHMARK_CAPTURE(dstar_replanning, town_anywhere, town, 0);
BENCHMARK_CAPTURE(dstar_replanning, rooms_anywhere, rooms, 0);

/// The same way round a wall, in the middle of an empty grid of 100 x 100 cells and of 10,000 x 10,000.
void short_query_on_a_vast_grid(benchmark::State& state, Algorithm algorithm) {
  const auto time_on = [&](int side) {
    const int middle = side / 2;
    const CostGrid grid({.width = side, .height = side, .blockages = {{middle, middle - 8, middle, middle + 8}}});
    const auto search = make_search(grid, {algorithm}, moves_for({algorithm}, Moves::four));
    const Ends ends{grid.id({middle - 10, middle}), grid.id({middle + 10, middle})};
    find(*search, ends);
    return seconds_of([&] { total_length(*search, std::vector(400, ends)); });
  };
  double small = 0, vast = 0;
  while (state.KeepRunning()) {
    small += time_on(100);
    vast += time_on(10'000);
  }
  state.counters["times_small_grid"] = vast / small;
}
BENCHMARK_CAPTURE(short_query_on_a_vast_grid, lee, Algorithm::lee);
BENCHMARK_CAPTURE(short_query_on_a_vast_grid, astar, Algorithm::astar);
BENCHMARK_CAPTURE(short_query_on_a_vast_grid, theta, Algorithm::theta);

}  // namespace
}  // namespace gridroute
