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
        within_(rules, {.cluster_side = Clusters::kSide}),
        from_targets_(rules, {.cluster_side = Clusters::kSide}),
        near_targets_(clusters_.count()),
        open_(2 * Clusters::kSide * rules.dearest_step()) {
    boost::add_vertex(graph_);
    boost::add_vertex(graph_);
  }

  void cells_changed(std::span<const CellId> cells) override { clusters_.cells_changed(cells); }

  bool close(VertexId id) {
    Label& label = labels_[id];
    if (label.settled) return false;
    if (recorder_ && id > kGoal) recorder_.expand(graph_[id].cell, label.cost, rest_from(id));
    return label.settled = true;
  }

  static bool is_goal(VertexId id) { return id == kGoal; }

  void expand(VertexId id, ExactQueue& /*open*/) {
    if (id != kStart) {
      refresh_edges(id);
      if (near_targets_[graph_[id].cluster]) reach_goal(id, grid_.id(graph_[id].cell));
    }
    const Ticks cost = labels_[id].cost;
    const std::vector<Ticks>& steps = graph_[id].edge_costs;
    std::uint32_t edge = 0;
    for (const VertexId next : boost::make_iterator_range(boost::adjacent_vertices(id, graph_))) {
      reach(next, {cost + steps[edge], run_, id, edge});
      ++edge;
    }
  }

 private:
  static constexpr VertexId kStart = 0;  // has an edge through each gate that a source can reach
  static constexpr VertexId kGoal = 1;

  struct Edge {
    Wire wire;
  };

  struct Vertex {
    Cell cell;
    int cluster = 0;
    std::uint32_t version = 0;      // of the cluster, when the edges were made
    std::vector<Ticks> edge_costs;  // here, because the graph scatters its edges' properties over the heap
  };

  struct Label {
    Ticks cost = 0;
    std::uint32_t run = 0;
    VertexId parent = kStart;
    std::uint32_t edge = 0;  // which of the parent's
    bool settled = false;
  };

  /// The estimate counts a seventh more than it should. That shortens the search, and smoothing wins most of the loss
  /// back.
  [[nodiscard]] Ticks rest_from(VertexId id) const { return id > kGoal ? estimate_(graph_[id].cell) / 7 * 8 : 0; }

  void clear_edges(VertexId id) {
    boost::clear_out_edges(id, graph_);
    graph_[id].edge_costs.clear();
  }

  VertexId vertex_for(CellId id) {
    const auto [place, added] = vertex_at_.try_emplace(id, boost::num_vertices(graph_));
    if (added) boost::add_vertex({grid_.cell(id), clusters_.index_of(grid_.cell(id))}, graph_);
    labels_.resize(boost::num_vertices(graph_));
    return place->second;
  }

  /// Adds an edge through each of the cluster's gates that `within_` has just reached.
  void add_edges(VertexId from, int cluster) {
    for (const Clusters::Gate& gate : clusters_.gates(cluster)) {
      const auto cost = within_.cost(gate.inside);
      if (!cost) continue;
      graph_[from].edge_costs.push_back(*cost + gate.cost);
      Edge edge{within_.trace(gate.inside)};
      edge.wire.push_back(grid_.cell(gate.outside));
      boost::add_edge(from, vertex_for(gate.outside), edge, graph_);
    }
  }

  void refresh_edges(VertexId id) {
    const int cluster = graph_[id].cluster;
    if (graph_[id].version == clusters_.version(cluster)) return;
    graph_[id].version = clusters_.version(cluster);
    clear_edges(id);
    cells_expanded_ += within_.run(std::array{grid_.id(graph_[id].cell)}, nullptr).expanded;
    add_edges(id, cluster);
  }

  void connect_start(std::span<const CellId> sources) {
    std::vector<int> clusters;
    for (const CellId source : sources) clusters.push_back(clusters_.index_of(grid_.cell(source)));
    std::ranges::sort(clusters);
    clusters.erase(std::unique(clusters.begin(), clusters.end()), clusters.end());
    clear_edges(kStart);
    cells_expanded_ += within_.run(sources, nullptr).expanded;
    for (const int cluster : clusters) add_edges(kStart, cluster);
  }

  bool reach(VertexId id, const Label& offer) {
    Label& label = labels_[id];
    if (label.run == run_ && (label.settled || label.cost <= offer.cost)) return false;
    label = offer;
    open_.push(offer.cost + rest_from(id), id);
    if (recorder_ && id > kGoal) recorder_.open(graph_[id].cell, offer.cost, rest_from(id));
    return true;
  }

  /// Joins a vertex to the goal, if its cell has a way to a target within their cluster.
  void reach_goal(VertexId from, CellId cell) {
    const auto rest = from_targets_.cost(cell);
    if (rest && reach(kGoal, {labels_[from].cost + *rest, run_, from})) last_leg_ = cell;
  }

  FoundPath search(const Query& query) override {
    ++run_;
    recorder_ = query.recorder;
    cells_expanded_ = from_targets_.run(query.targets, nullptr).expanded;
    connect_start(query.sources);
    open_.reset(0);
    reach(kStart, {.run = run_});
    for (const CellId source : query.sources) reach_goal(kStart, source);
    const auto mark_targets = [&](bool near) {
      for (const CellId target : query.targets) near_targets_[clusters_.index_of(grid_.cell(target))] = near;
    };
    mark_targets(true);
    const auto outcome = best_first(*this, open_);
    mark_targets(false);
    return {.wire = outcome.end == SearchEnd::found ? smoothed(rules_, trace()) : Wire{},
            .expanded = outcome.expanded + cells_expanded_};
  }

  [[nodiscard]] Wire trace() const {
    Wire wire = from_targets_.trace(last_leg_);
    for (VertexId id = labels_[kGoal].parent; id != kStart; id = labels_[id].parent) {
      const Wire& leg = graph_[*(boost::out_edges(labels_[id].parent, graph_).first + labels_[id].edge)].wire;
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
  std::vector<Label> labels_{2};
  std::vector<bool> near_targets_;  // by cluster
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
