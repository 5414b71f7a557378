#include "router/search/cell_search.hpp"

namespace gridroute::pathfinding {
namespace {

/// Lee's algorithm where steps differ in cost: the wave spreads in order of cost.
class LeeByCost final : public GridSearch {
 public:
  explicit LeeByCost(const StepRules& rules) : GridSearch(rules, {}), wave_(rules, {}), traced_(grid_.size()) {}

 private:
  /// A cell on a cheapest path, and the cell at which the straight run to it began.
  struct Stop {
    CellId cell;
    std::uint32_t corner;
  };

  FoundPath search(const Query& query) override {
    const auto outcome = wave_.run(query.sources, &query.is_target, {}, query.recorder);
    if (outcome.end != SearchEnd::found) return {.expanded = outcome.expanded};
    const bool bends_priced = rules_.axis_bits() != 0;
    return {.wire = bends_priced ? wave_.trace(outcome.goal) : straightest_path(outcome.goal),
            .expanded = outcome.expanded};
  }

  /// Whether the cheapest way to `cell` can come from the neighbour at `move`.
  [[nodiscard]] bool leads_back(CellId cell, int move) const {
    const int layer = static_cast<int>(cell / grid_.plane());
    if ((rules_.open_moves(cell, layer) >> move & 1) == 0) return false;
    const auto before = wave_.cost(rules_.neighbour(cell, move));
    return before && *before + rules_.cost(move, layer, cell) == wave_.cost(cell);
  }

  /// Runs back from a stop in one direction, as far as a cell that an earlier round reached.
  void cast_ray(std::uint32_t from, int move) {
    for (CellId cell = stops_[from].cell; leads_back(cell, move);) {
      cell = rules_.neighbour(cell, move);
      if (traced_[cell]) return;
      stops_.push_back({cell, from});
    }
  }

  /// Breadth-first search over the cheapest paths, a straight run to a round, so that the first source met is the one
  /// with the fewest corners.
  Wire straightest_path(CellId goal) {
    stops_.assign(1, {goal, 0});
    traced_.set(goal);
    std::uint32_t next = 0;
    for (std::uint32_t round_end = 1; next < round_end && wave_.cost(stops_[next].cell) != 0;) {
      for (int move = 0; move < kMoveCount; ++move) cast_ray(next, move);
      if (++next < round_end) continue;
      for (std::uint32_t found = next; found < stops_.size(); ++found) {
        if (!traced_[stops_[found].cell]) stops_[round_end++] = stops_[found];
        traced_.set(stops_[found].cell);
      }
      stops_.resize(round_end);
    }
    for (const Stop& stop : stops_) traced_.clear(stop.cell);
    if (next == stops_.size()) return wave_.trace(goal);  // the costs were too great to tell apart

    Wire wire{grid_.cell(stops_[next].cell)};
    while (next != 0) {
      next = stops_[next].corner;
      wire.push_back(grid_.cell(stops_[next].cell));
    }
    return wire;
  }

  CellSearch wave_;
  BitArray traced_;
  std::vector<Stop> stops_;
};

}  // namespace

std::unique_ptr<PathSearch> make_lee_by_cost(const StepRules& rules) { return std::make_unique<LeeByCost>(rules); }

}  // namespace gridroute::pathfinding
