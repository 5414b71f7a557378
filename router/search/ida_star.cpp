// IDA* (Korf, 1985): depth-first passes under a rising bound on f. A table of fixed size cuts off transpositions.
//
// With diagonals or uneven costs nearly every path has an f of its own, so the bound rises faster while passes fail to
// grow. A pass that finds a path goes on with the bound just below its cost, which keeps the result optimal.

#include <limits>

#include "router/engine/zeroed_array.hpp"
#include "router/search/grid_search.hpp"

namespace gridroute::pathfinding {
namespace {

class IdaStar final : public GridSearch {
 public:
  IdaStar(const StepRules& rules, const Estimate& estimate)
      : GridSearch(rules, estimate), table_(std::min(std::bit_ceil(rules.state_count()), kTableSize)) {}

 private:
  static constexpr std::size_t kTableSize = std::size_t{1} << 21;
  static constexpr std::uint64_t kWorkLimit = 20'000'000;
  static constexpr std::size_t kMaxDepth = 1'000'000;
  static constexpr Ticks kUnbounded = std::numeric_limits<Ticks>::max();

  /// The least cost at which a state has been seen, and the last pass that saw it so.
  struct Sighting {
    Ticks cost;
    State state;
    std::uint32_t pass;
  };

  struct Branch {
    Ticks cost;
    Ticks total;
    State state;
    std::uint32_t depth;
  };

  FoundPath search(const Query& query) override {
    FoundPath path;
    first_pass_ = pass_ + 1;
    bound_ = kUnbounded;
    for (const CellId source : query.sources) bound_ = std::min(bound_, estimate_(grid_.cell(source)));
    Ticks raise = 0;
    for (std::uint64_t last_work = 0;;) {
      const std::uint64_t before = path.expanded;
      run_pass(query, path);
      if (path.gave_up) path.wire.clear();
      if (path.found() || path.gave_up || next_bound_ == kUnbounded) return path;
      const std::uint64_t work = path.expanded - before;
      raise = work < last_work + last_work / 8 ? std::clamp(2 * raise, kStraight / 4, kMaxRaise) : raise / 2;
      last_work = work;
      bound_ = std::max(next_bound_, bound_ + raise);
    }
  }

  void run_pass(const Query& query, FoundPath& path) {
    ++pass_;
    next_bound_ = kUnbounded;
    if (query.recorder) query.recorder.restart(bound_);
    stack_.clear();
    for (const CellId source : query.sources) {
      rules_.for_each_state(source, [&](State state) { offer(query, state, grid_.cell(source), 0, 0); });
    }
    put_best_on_top(0);
    while (!stack_.empty()) {
      const Branch branch = stack_.back();
      stack_.pop_back();
      const Sighting& seen = sighting(branch.state);
      if (branch.total > bound_ || (seen.state == branch.state && seen.cost < branch.cost)) continue;
      const CellId id = rules_.cell_of(branch.state);
      trail_.resize(branch.depth);
      trail_.push_back(grid_.cell(id));
      if (query.recorder) query.recorder.expand(trail_.back(), branch.cost, branch.total - branch.cost);
      if (query.is_target[id]) {
        path.wire = trail_;
        bound_ = branch.cost - 1;
      } else if (++path.expanded < kWorkLimit && branch.depth < kMaxDepth) {
        expand(query, branch);
      } else {
        path.gave_up = true;
        return;
      }
    }
  }

  void expand(const Query& query, const Branch& branch) {
    const Cell cell = trail_.back();
    const std::size_t first = stack_.size();
    rules_.for_each_edge(branch.state, cell.layer, rules_.open_moves(grid_.id(cell), cell.layer),
                         [&](int move, State next, Ticks step) {
                           offer(query, next, shifted(cell, move), branch.cost + step, branch.depth + 1);
                         });
    put_best_on_top(first);
  }

  void offer(const Query& query, State state, Cell cell, Ticks cost, std::uint32_t depth) {
    Sighting& seen = sighting(state);
    const bool known = seen.state == state && seen.pass >= first_pass_;
    if (known && (seen.cost < cost || (seen.cost == cost && seen.pass == pass_))) return;
    seen = {cost, state, pass_};
    const Ticks rest = estimate_(cell);
    if (query.recorder) query.recorder.open(cell, cost, rest);
    if (cost + rest <= bound_) {
      stack_.push_back({cost, cost + rest, state, depth});
    } else {
      next_bound_ = std::min(next_bound_, cost + rest);
    }
  }

  void put_best_on_top(std::size_t first) {
    std::sort(stack_.begin() + first, stack_.end(), [](const Branch& a, const Branch& b) {
      return a.total != b.total ? a.total > b.total : a.state < b.state;
    });
  }

  Sighting& sighting(State state) { return table_[state & (table_.size() - 1)]; }

  static constexpr Ticks kMaxRaise = Ticks{1} << 40;

  ZeroedArray<Sighting> table_;
  std::vector<Branch> stack_;
  Wire trail_;
  std::uint32_t pass_ = 0;
  std::uint32_t first_pass_ = 0;  // of this query
  Ticks bound_ = 0;
  Ticks next_bound_ = 0;
};

}  // namespace

std::unique_ptr<PathSearch> make_ida_star(const StepRules& rules, const Estimate& estimate) {
  return std::make_unique<IdaStar>(rules, estimate);
}

}  // namespace gridroute::pathfinding
