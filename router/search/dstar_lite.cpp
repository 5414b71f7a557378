// D* Lite (Koenig and Likhachev, 2002). It searches backward from the targets and keeps its labels, so that after cells
// change or the start moves, only the states whose cost is no longer right are expanded again.
//
// Among equal f, states whose cost has risen come first, and then the newest, so that the search need not expand every
// one of many equally good paths.

#include "router/engine/best_first.hpp"
#include "router/engine/zeroed_array.hpp"
#include "router/search/exact_queue.hpp"
#include "router/search/grid_search.hpp"

namespace gridroute::pathfinding {
namespace {

class DStarLite final : public GridSearch {
 public:
  DStarLite(const StepRules& rules, const Estimate& estimate)
      : GridSearch(rules, estimate),
        labels_(rules.state_count()),
        is_source_(grid_.size()),
        open_(4 * rules.dearest_step()) {}

  void cells_changed(std::span<const CellId> cells) override {
    changed_.insert(changed_.end(), cells.begin(), cells.end());
  }

  /// Entries are never removed from the queue: one that is out of date is dropped or put back here.
  bool close(State entry) {
    const State state = entry & ~kArrival;
    const bool consistent = g(state) == rhs(state);
    if (entry != state ? !consistent || g(state) == kInfinite || !is_source_[rules_.cell_of(state)] : consistent) {
      return false;
    }
    if (open_.last_key() >= key(state)) return true;
    open_.push(key(state), entry);
    return false;
  }

  static bool is_goal(State entry) { return (entry & kArrival) != 0; }

  void expand(State state, ExactQueue& /*open*/) {
    const Ticks old_cost = g(state);
    const Ticks cost = rhs(state);
    if (query_->recorder) query_->recorder.expand(cell(state), std::min(cost, old_cost), estimate_(cell(state)));
    if (cost < old_cost) {
      set_g(state, cost);
      for_each_edge<true>(state, [&](State before, Ticks step) {
        if (cost + step < rhs(before)) set_rhs(before, cost + step);
      });
    } else {
      set_g(state, kInfinite);
      if (query_->recorder) query_->recorder.retract(cell(state));
      for_each_edge<true>(state, [&](State before, Ticks step) {
        if (rhs(before) == old_cost + step) look_ahead(before);
      });
    }
    enqueue(state);
  }

 private:
  static constexpr Ticks kInfinite = Ticks{1} << 60;
  /// Marks the entry of a source whose cost is settled. When it comes up, nothing left in the queue can change that.
  static constexpr State kArrival = State{1} << 31;

  /// Both are stored as their distance below kInfinite, so that fresh memory is right.
  struct Label {
    Ticks g;
    Ticks rhs;
  };

  [[nodiscard]] Ticks g(State state) const { return kInfinite - labels_[state].g; }
  [[nodiscard]] Ticks rhs(State state) const { return kInfinite - labels_[state].rhs; }
  [[nodiscard]] Cell cell(State state) const { return grid_.cell(rules_.cell_of(state)); }
  void set_g(State state, Ticks cost) { labels_[state].g = kInfinite - cost; }

  void set_rhs(State state, Ticks cost) {
    if (cost == rhs(state)) return;
    if (query_->recorder && g(state) != rhs(state)) query_->recorder.retract(cell(state));
    if (rhs(state) == kInfinite) touched_.push_back(state);
    labels_[state].rhs = kInfinite - cost;
    enqueue(state);
  }

  [[nodiscard]] Ticks key(State state) const {
    return 2 * (std::min(g(state), rhs(state)) + estimate_(cell(state)) + drift_) + (g(state) >= rhs(state) ? 1 : 0);
  }

  void enqueue(State state) {
    if (g(state) != rhs(state)) {
      open_.push(key(state), state);
      if (query_->recorder) query_->recorder.open(cell(state), std::min(g(state), rhs(state)), estimate_(cell(state)));
    } else if (g(state) != kInfinite && is_source_[rules_.cell_of(state)]) {
      open_.push(key(state), state | kArrival);
    }
  }

  template <bool Backward, class Visit>
  void for_each_edge(State state, Visit visit) const {
    const CellId id = rules_.cell_of(state);
    if (grid_.closed(id)) return;
    const int layer = static_cast<int>(id / grid_.plane());
    rules_.for_each_edge<Backward>(state, layer, rules_.open_moves(id, layer),
                                   [&](int, State next, Ticks step) { visit(next, step); });
  }

  /// The least cost to a target by way of a neighbour's label, and that neighbour.
  [[nodiscard]] std::pair<Ticks, State> best_step(State state, State preferred = 0) const {
    std::pair<Ticks, State> best{kInfinite, state};
    for_each_edge<false>(state, [&](State next, Ticks step) {
      if (g(next) + step < best.first + (next == preferred ? 1 : 0)) best = {g(next) + step, next};
    });
    return best;
  }

  void look_ahead(State state) {
    set_rhs(state, query_->is_target[rules_.cell_of(state)] ? 0 : best_step(state).first);
  }

  void look_ahead_at(CellId id) {
    rules_.for_each_state(id, [&](State state) { look_ahead(state); });
  }

  void begin_again() {
    for (const State state : touched_) labels_[state] = {};
    touched_.clear();
    targets_.assign(query_->targets.begin(), query_->targets.end());
    drift_ = 0;
    open_.reset(0);
    for (const CellId target : targets_) look_ahead_at(target);
  }

  void repair(const CellBox& start) {
    // No estimate has fallen by more than this, so the keys in the queue remain lower bounds.
    const auto moved = [&](int Cell::*axis) {
      return std::max(std::abs(start.low.*axis - start_.low.*axis), std::abs(start.high.*axis - start_.high.*axis));
    };
    const Ticks fall = estimate_.across({moved(&Cell::x), moved(&Cell::y), moved(&Cell::layer)});
    if (fall > 0) drift_ += fall + 1;
    for (const CellId id : changed_) {
      for (int move = 0; move <= kTurn; ++move) {
        if (grid_.contains(shifted(grid_.cell(id), move))) look_ahead_at(rules_.neighbour(id, move));
      }
    }
    for (const CellId source : query_->sources) rules_.for_each_state(source, [&](State state) { enqueue(state); });
  }

  FoundPath search(const Query& query) override {
    query_ = &query;
    const CellBox start(grid_, query.sources);
    estimate_.aim_at(start);
    for (const CellId source : query.sources) is_source_.set(source);
    std::ranges::equal(query.targets, targets_) ? repair(start) : begin_again();
    start_ = start;
    changed_.clear();
    const auto outcome = best_first(*this, open_);
    for (const CellId source : query.sources) is_source_.clear(source);
    return {.wire = outcome.end == SearchEnd::found ? descend(outcome.goal & ~kArrival) : Wire{},
            .expanded = outcome.expanded};
  }

  /// Follows the labels down to a target, straight on where that costs no more.
  [[nodiscard]] Wire descend(State state) const {
    Wire wire{cell(state)};
    for (State last = state; !query_->is_target[rules_.cell_of(state)];) {
      const State straight_on = 2 * state - last;
      last = state;
      state = best_step(state, straight_on).second;
      wire.push_back(cell(state));
    }
    return wire;
  }

  ZeroedArray<Label> labels_;
  BitArray is_source_;
  ExactQueue open_;
  std::vector<State> touched_;
  std::vector<CellId> targets_;
  std::vector<CellId> changed_;
  CellBox start_;
  Ticks drift_ = 0;  // the paper's k_m
  const Query* query_ = nullptr;
};

}  // namespace

std::unique_ptr<PathSearch> make_dstar_lite(const StepRules& rules, const Estimate& estimate) {
  return std::make_unique<DStarLite>(rules, estimate);
}

}  // namespace gridroute::pathfinding
