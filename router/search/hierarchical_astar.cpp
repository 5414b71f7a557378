// Hierarchical A* (after Botea, Müller and Schaeffer, 2004). A vertex of the abstract graph is a cell at which a gate
// enters a cluster, and an edge is the best way from there through one of that cluster's own gates. A vertex gets its
// edges when it is first expanded, and again if its cluster has changed since.

#include <boost/graph/adjacency_list.hpp>
#include <unordered_map>

#include "router/search/cell_search.hpp"
#include "router/search/clusters.hpp"
#include "router/search/smooth.hpp"

namespace gridroute::pathfinding {
namespace {

class HierarchicalAStar final : public GridSearch {
 public:
  using VertexId = std::uint32_t;

  HierarchicalAStar(const StepRules& rules, const Estimate& estimate)
      : GridSearch(rules, estimate),
        clusters_(rules_),
        within_(rules, {.cluster_side = clusters_.side()}),
        from_targets_(rules, {.cluster_side = clusters_.side()}),
        open_(2 * clusters_.side() * rules.dearest_step()) {
    boost::add_vertex(graph_);
    boost::add_vertex(graph_);
  }

  void cells_changed(std::span<const CellId> cells) override { clusters_.cells_changed(cells); }

  bool close(VertexId id) {
    Vertex& vertex = graph_[id];
    if (vertex.settled) return false;
    if (recorder_ && id > kGoal) recorder_.expand(vertex.cell, vertex.cost, estimate_(vertex.cell));
    return vertex.settled = true;
  }

  static bool is_goal(VertexId id) { return id == kGoal; }

  void expand(VertexId id, ExactQueue& /*open*/) {
    if (id != kStart) {
      refresh_edges(id);
      reach_goal(id, grid_.id(graph_[id].cell));
    }
    const Ticks cost = graph_[id].cost;
    std::uint32_t index = 0;
    for (const auto& edge : boost::make_iterator_range(boost::out_edges(id, graph_))) {
      reach(boost::target(edge, graph_), id, cost + graph_[edge].cost, index++);
    }
  }

 private:
  static constexpr VertexId kStart = 0;  // has an edge through each gate that a source can reach
  static constexpr VertexId kGoal = 1;

  struct Edge {
    Ticks cost = 0;
    Wire wire;
  };

  struct Vertex {
    Cell cell;
    int cluster = 0;
    std::uint32_t version = 0;  // of the cluster, when the edges were made
    std::uint32_t run = 0;      // the search to which the rest belongs
    VertexId parent = kStart;
    bool settled = false;
    Ticks cost = 0;
    std::uint32_t edge = 0;  // which of the parent's
  };

  VertexId vertex_for(CellId id) {
    const auto [place, added] = vertex_at_.try_emplace(id, boost::num_vertices(graph_));
    if (added) boost::add_vertex({grid_.cell(id), clusters_.index_of(grid_.cell(id))}, graph_);
    return place->second;
  }

  /// Adds an edge through each of the cluster's gates that `within_` has just reached.
  void add_edges(VertexId from, int cluster) {
    for (const Clusters::Gate& gate : clusters_.gates(cluster)) {
      const auto cost = within_.cost(gate.inside);
      if (!cost) continue;
      Edge edge{*cost + gate.cost, within_.trace(gate.inside)};
      edge.wire.push_back(grid_.cell(gate.outside));
      boost::add_edge(from, vertex_for(gate.outside), edge, graph_);
    }
  }

  void refresh_edges(VertexId id) {
    const int cluster = graph_[id].cluster;
    if (graph_[id].version == clusters_.version(cluster)) return;
    graph_[id].version = clusters_.version(cluster);
    boost::clear_out_edges(id, graph_);
    cells_expanded_ += within_.run(std::array{grid_.id(graph_[id].cell)}, nullptr).expanded;
    add_edges(id, cluster);
  }

  void connect_start(std::span<const CellId> sources) {
    std::vector<int> clusters;
    for (const CellId source : sources) clusters.push_back(clusters_.index_of(grid_.cell(source)));
    std::ranges::sort(clusters);
    clusters.erase(std::unique(clusters.begin(), clusters.end()), clusters.end());
    boost::clear_out_edges(kStart, graph_);
    cells_expanded_ += within_.run(sources, nullptr).expanded;
    for (const int cluster : clusters) add_edges(kStart, cluster);
  }

  bool reach(VertexId id, VertexId parent, Ticks cost, std::uint32_t edge) {
    Vertex& vertex = graph_[id];
    if (vertex.run == run_ && (vertex.settled || vertex.cost <= cost)) return false;
    vertex.run = run_;
    vertex.parent = parent;
    vertex.settled = false;
    vertex.cost = cost;
    vertex.edge = edge;
    const Ticks rest = id > kGoal ? estimate_(vertex.cell) : 0;
    open_.push(cost + rest, id);
    if (recorder_ && id > kGoal) recorder_.open(vertex.cell, cost, rest);
    return true;
  }

  /// Joins a vertex to the goal, if its cell has a way to a target within their cluster.
  void reach_goal(VertexId from, CellId cell) {
    const auto rest = from_targets_.cost(cell);
    if (rest && reach(kGoal, from, graph_[from].cost + *rest, 0)) last_leg_ = cell;
  }

  FoundPath search(const Query& query) override {
    ++run_;
    recorder_ = query.recorder;
    cells_expanded_ = from_targets_.run(query.targets, nullptr).expanded;
    connect_start(query.sources);
    open_.reset(0);
    reach(kStart, kStart, 0, 0);
    for (const CellId source : query.sources) reach_goal(kStart, source);
    const auto outcome = best_first(*this, open_);
    return {.wire = outcome.end == SearchEnd::found ? smoothed(rules_, trace()) : Wire{},
            .expanded = outcome.expanded + cells_expanded_};
  }

  [[nodiscard]] Wire trace() const {
    Wire wire = from_targets_.trace(last_leg_);
    for (VertexId id = graph_[kGoal].parent; id != kStart; id = graph_[id].parent) {
      const Wire& leg = graph_[*(boost::out_edges(graph_[id].parent, graph_).first + graph_[id].edge)].wire;
      wire.insert(wire.end(), leg.rbegin(), leg.rend());
    }
    std::ranges::reverse(wire);
    return wire;
  }

  Clusters clusters_;
  CellSearch within_;
  CellSearch from_targets_;
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, Vertex, Edge> graph_;
  std::unordered_map<CellId, VertexId> vertex_at_;
  ExactQueue open_;
  std::uint32_t run_ = 0;
  std::uint64_t cells_expanded_ = 0;
  CellId last_leg_ = 0;  // where the best way to the goal enters its last cluster
  Recorder recorder_;
};

}  // namespace

std::unique_ptr<PathSearch> make_hierarchical_astar(const StepRules& rules, const Estimate& estimate) {
  return std::make_unique<HierarchicalAStar>(rules, estimate);
}

}  // namespace gridroute::pathfinding
