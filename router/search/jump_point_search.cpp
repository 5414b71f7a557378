// A* over jump points. The jumps from each point are scanned once and kept until the grid changes; the last leg, from
// a jump point to a target, is tested apart from them.

#include "router/engine/best_first.hpp"
#include "router/engine/zeroed_array.hpp"
#include "router/search/exact_queue.hpp"
#include "router/search/grid_search.hpp"
#include "router/search/jump_scanner.hpp"

namespace gridroute::pathfinding {
namespace {

class JumpPointSearch final : public GridSearch {
 public:
  using PointId = std::uint32_t;

  JumpPointSearch(const StepRules& rules, const Estimate& estimate)
      : GridSearch(rules, estimate),
        scanner_(rules_),
        distance_(rules.diagonals() ? Heuristic::octile : Heuristic::manhattan, 1, 0),
        point_at_(grid_.size()) {
    forget();
  }

  void cells_changed(std::span<const CellId> cells) override {
    scanner_.cells_changed(cells);
    forget();
  }

  bool close(PointId id) {
    Point& point = points_[id];
    if (point.settled) return false;
    if (recorder_) recorder_.expand(point.cell(), point.cost, estimate_(point.cell()));
    return point.settled = true;
  }

  static bool is_goal(PointId id) { return id == kGoal; }

  void expand(PointId id, ExactQueue& /*open*/) {
    const Cell cell = points_[id].cell();
    const Ticks cost = points_[id].cost;
    for (const Edge* edge = edges_from(id); edge->to != kGoal; ++edge)
      reach(edge->to, id, cost + edge->cost, edge->heading);
    for (const Target& target : targets_) {
      if (in_reach(cell, target)) reach_goal(id, target.cell);
    }
  }

 private:
  static constexpr PointId kGoal = 0;  // stands for whichever target is nearest
  static constexpr std::size_t kMaxEdges = 8'000'000;

  struct Point {
    Ticks cost = 0;
    std::uint32_t run = 0;  // the search to which `cost`, `parent`, `heading` and `settled` belong
    PointId parent = kGoal;
    std::int16_t x = 0;
    std::int16_t y = 0;
    std::uint8_t heading = 0;
    bool settled = false;
    std::array<std::uint32_t, JumpScanner::kEveryWay + 1> first_edge{};  // for each heading; 0: not yet scanned

    [[nodiscard]] Cell cell() const { return {x, y}; }
  };

  /// A list of edges ends with one that leads to kGoal.
  struct Edge {
    PointId to : 29;
    std::uint32_t heading : 3;
    std::uint32_t cost;
  };

  /// A target, and the open stretches of its row and its column.
  struct Target {
    Cell cell;
    CellRect cross;
  };

  void forget() {
    for (const Point& point : points_) point_at_[grid_.id(point.cell())] = kGoal;
    points_.assign(1, {});
    edges_.assign(1, {});
    run_ = 0;
  }

  PointId point_for(Cell cell) {
    PointId& id = point_at_[grid_.id(cell)];
    if (id == kGoal) {
      id = points_.size();
      points_.push_back({.x = static_cast<std::int16_t>(cell.x), .y = static_cast<std::int16_t>(cell.y)});
    }
    return id;
  }

  [[nodiscard]] Ticks distance(Cell a, Cell b) const {
    return distance_.across({std::abs(a.x - b.x), std::abs(a.y - b.y)});
  }

  const Edge* edges_from(PointId id) {
    const int heading = points_[id].heading;
    if (points_[id].first_edge[heading] == 0) scan_edges(id, heading);
    return &edges_[points_[id].first_edge[heading]];
  }

  [[gnu::noinline]] void scan_edges(PointId id, int heading) {
    const Cell cell = points_[id].cell();
    points_[id].first_edge[heading] = edges_.size();
    for (const auto& jump : scanner_.jumps_from(cell, heading)) {
      edges_.push_back({point_for(jump.to), static_cast<std::uint32_t>(jump.heading),
                        static_cast<std::uint32_t>(distance(cell, jump.to))});
    }
    edges_.push_back({});
  }

  [[gnu::always_inline]] void reach(PointId id, PointId parent, Ticks cost, int heading) {
    Point& point = points_[id];
    if (point.run == run_ && (point.settled || point.cost <= cost)) return;
    point.cost = cost;
    point.run = run_;
    point.parent = parent;
    point.heading = heading;
    point.settled = false;
    const Ticks rest = estimate_(point.cell());
    open_.push(cost + rest, id);
    if (recorder_) recorder_.open(point.cell(), cost, rest);
  }

  void reach_goal(PointId parent, Cell target) {
    const Ticks cost = points_[parent].cost + distance(points_[parent].cell(), target);
    Point& goal = points_[kGoal];
    if (goal.run == run_ && goal.cost <= cost) return;
    goal.x = static_cast<std::int16_t>(target.x);
    goal.y = static_cast<std::int16_t>(target.y);
    reach(kGoal, parent, cost, 0);
  }

  /// Where the way from one cell to another stops sweeping and runs straight.
  [[nodiscard]] Cell elbow(Cell from, Cell to) const {
    if (!rules_.diagonals()) return {from.x, to.y};
    const int steps = std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
    return {from.x + (to.x > from.x ? steps : -steps), from.y + (to.y > from.y ? steps : -steps)};
  }

  [[nodiscard]] bool in_reach(Cell from, const Target& target) const {
    const Cell turn = elbow(from, target.cell);
    const CellRect& cross = target.cross;
    if ((turn.x < cross.x0) | (turn.x > cross.x1) | (turn.y < cross.y0) | (turn.y > cross.y1)) return false;
    const int dx = (turn.x > from.x) - (turn.x < from.x);
    return scanner_.can_sweep(from, dx, turn.y > from.y ? 1 : -1, std::abs(turn.y - from.y));
  }

  FoundPath search(const Query& query) override {
    if (edges_.size() > kMaxEdges || run_ + 1 == 0) forget();
    ++run_;
    recorder_ = query.recorder;
    targets_.clear();
    for (const CellId target : query.targets) {
      const Cell cell = grid_.cell(target);
      targets_.push_back({cell,
                          {cell.x - scanner_.clearance(cell, 1), cell.y - scanner_.clearance(cell, 3),
                           cell.x + scanner_.clearance(cell, 0), cell.y + scanner_.clearance(cell, 2)}});
    }
    open_.reset(estimate_(grid_.cell(query.sources.front())));
    for (const CellId source : query.sources) reach(point_for(grid_.cell(source)), kGoal, 0, JumpScanner::kEveryWay);
    const auto outcome = best_first(*this, open_);
    return {.wire = outcome.end == SearchEnd::found ? trace() : Wire{}, .expanded = outcome.expanded};
  }

  Wire trace() {
    trail_.assign(1, points_[kGoal].cell());
    for (PointId id = points_[kGoal].parent; id != kGoal; id = points_[id].parent) {
      trail_.push_back(elbow(points_[id].cell(), trail_.back()));
      trail_.push_back(points_[id].cell());
    }
    return {trail_.rbegin(), trail_.rend()};
  }

  JumpScanner scanner_;
  Estimate distance_;
  ZeroedArray<PointId> point_at_;
  std::vector<Point> points_;
  std::vector<Edge> edges_;
  std::vector<Target> targets_;
  Wire trail_;
  std::uint32_t run_ = 0;
  ExactQueue open_{200 * kStraight};
  Recorder recorder_;
};

}  // namespace

std::unique_ptr<PathSearch> make_jump_point_search(const StepRules& rules, const Estimate& estimate) {
  return std::make_unique<JumpPointSearch>(rules, estimate);
}

}  // namespace gridroute::pathfinding
