// Theta* (Nash, Daniel, Koenig and Felner, 2007): A* in which a cell takes its parent's parent if it can see it.

#include "router/engine/best_first.hpp"
#include "router/engine/zeroed_array.hpp"
#include "router/search/exact_queue.hpp"
#include "router/search/grid_search.hpp"

namespace gridroute::pathfinding {
namespace {

class ThetaStar final : public GridSearch {
 public:
  ThetaStar(const StepRules& rules, const Estimate& estimate)
      : GridSearch(rules, estimate), labels_(grid_.size()), open_(2 * rules.dearest_step()) {}

  bool close(CellId id) {
    Label& label = labels_[id];
    if (label.settled) return false;
    if (query_->recorder) query_->recorder.expand(grid_.cell(id), ticks(label.cost), estimate_(grid_.cell(id)));
    return label.settled = true;
  }

  [[nodiscard]] bool is_goal(CellId id) const { return query_->is_target[id]; }

  void expand(CellId id, ExactQueue& /*open*/) {
    const Cell cell = grid_.cell(id);
    const CellId parent_id = labels_[id].parent;
    const Cell parent = grid_.cell(parent_id);
    for_each_bit(rules_.open_moves(id, cell.layer), [&](int move) {
      const Cell next = shifted(cell, move);
      const Label& label = labels_[grid_.id(next)];
      if (label.settled) return;
      const double by_step = cost_through(id, cell, next);
      const bool level = parent_id != id && parent.layer == cell.layer && next.layer == cell.layer;
      if (level && label.parent != parent_id) {
        const double direct = cost_through(parent_id, parent, next);
        if (direct <= by_step + kRounding && improves(direct, label) && rules_.in_sight(parent, next)) {
          return reach(next, parent_id, direct);
        }
      }
      if (improves(by_step, label)) reach(next, id, by_step);
    });
  }

 private:
  static constexpr double kRounding = 1e-9;

  struct Label {
    double cost;
    CellId parent;  // a source is its own; 0, which is on the rim, if the cell has not been reached
    bool settled;
  };

  static Ticks ticks(double cost) { return static_cast<Ticks>(std::min(cost, 1e14) * kStraight); }
  static bool improves(double cost, const Label& label) { return label.parent == 0 || cost < label.cost - kRounding; }

  /// The cost of reaching `to` by turning at a settled cell.
  [[nodiscard]] double cost_through(CellId id, Cell from, Cell to) const {
    const Label& label = labels_[id];
    const double bend = grid_.costs().bend;
    const bool bends =
        bend > 0 && label.parent != id && to.layer == from.layer && grid_.cell(label.parent).layer == to.layer;
    return label.cost + rules_.run_cost(from, to) + (bends ? bend : 0);
  }

  void reach(Cell cell, CellId parent, double cost) {
    const CellId id = grid_.id(cell);
    if (labels_[id].parent == 0) reached_.push_back(id);
    labels_[id] = {cost, parent, false};
    open_.push(ticks(cost) + estimate_(cell), id);
    if (query_->recorder) query_->recorder.open(cell, ticks(cost), estimate_(cell));
  }

  FoundPath search(const Query& query) override {
    query_ = &query;
    for (const CellId id : reached_) labels_[id] = {};
    reached_.clear();
    open_.reset(0);
    for (const CellId source : query.sources) reach(grid_.cell(source), source, 0);
    const auto outcome = best_first(*this, open_);
    FoundPath path{.expanded = outcome.expanded};
    if (outcome.end != SearchEnd::found) return path;
    for (CellId id = outcome.goal, last = 0; id != last; last = id, id = labels_[id].parent) {
      path.wire.push_back(grid_.cell(id));
    }
    std::ranges::reverse(path.wire);
    return path;
  }

  ZeroedArray<Label> labels_;
  std::vector<CellId> reached_;
  ExactQueue open_;
  const Query* query_ = nullptr;
};

}  // namespace

std::unique_ptr<PathSearch> make_theta_star(const StepRules& rules, const Estimate& estimate) {
  return std::make_unique<ThetaStar>(rules, estimate);
}

}  // namespace gridroute::pathfinding
