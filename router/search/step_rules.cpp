#include "router/search/step_rules.hpp"

#include <cmath>

#include "router/grid/wire_cells.hpp"

namespace gridroute::pathfinding {
namespace {

constexpr unsigned pattern_bit(int dx, int dy) { return 1U << (3 * (dy + 1) + dx + 1); }
constexpr unsigned end_bit(int move) { return pattern_bit(kShifts[move].x, kShifts[move].y); }
constexpr unsigned side_bits(int move) { return pattern_bit(kShifts[move].x, 0) | pattern_bit(0, kShifts[move].y); }

constexpr std::array<std::uint8_t, 512> clear_moves() {
  std::array<std::uint8_t, 512> table{};
  for (unsigned pattern = 0; pattern < table.size(); ++pattern) {
    for (int move = 0; move < kFirstVia; ++move) {
      if ((pattern & (end_bit(move) | (move < 4 ? 0 : side_bits(move)))) == 0) table[pattern] |= 1U << move;
    }
  }
  return table;
}

int against(Direction direction, int dx, int dy) {
  if (direction == Direction::none) return 0;
  return std::abs(direction == Direction::horizontal ? dy : dx);
}

}  // namespace

constinit const std::array<std::uint8_t, 512> StepRules::kClearMoves = clear_moves();

StepRules::StepRules(const CostGrid& grid, Moves moves, bool price_bends)
    : grid_(grid),
      diagonals_(moves != Moves::four),
      layer_count_(grid.layer_count()),
      via_(std::max<Ticks>(to_ticks(grid.costs().via), 1)),  // a cycle of free steps would trap D* Lite
      bend_(price_bends ? to_ticks(grid.costs().bend) : 0),
      layers_(grid.layer_count()) {
  if (bend_ > 0) axis_bits_ = diagonals_ ? 2 : 1;
  for (int move = 0; move < kMoveCount; ++move) offsets_[move] = grid.id(kShifts[move]) - grid.id({});
  for (int layer = 0; layer < layer_count_; ++layer) {
    LayerRules& rules = layers_[layer];
    if (grid.routable(layer)) rules.lateral = diagonals_ ? 0xFF : 0x0F;
    rules.costs.fill(via_);
    for (int move = 0; move < kFirstVia; ++move) {
      const int wrong = against(grid.direction(layer), kShifts[move].x, kShifts[move].y);
      rules.costs[move] = (move < 4 ? kStraight : kDiagonal) + wrong * to_ticks(grid.costs().wrong_way);
    }
  }
}

bool StepRules::uniform() const {
  return layer_count_ == 1 && grid_.routable(0) && !grid_.has_regions() && bend_ == 0 &&
         base_cost(0, 0) == base_cost(2, 0);
}

Ticks StepRules::dearest_step() const {
  Ticks dearest = std::max(bend_, layer_count_ > 1 ? via_ : 0);
  for (const LayerRules& rules : layers_) dearest = std::max(dearest, rules.costs[4]);
  return dearest;
}

unsigned StepRules::squeezes(CellId cell) const {
  const unsigned closed = around(grid_.closed_bits(), cell);
  const unsigned candidates = kClearMoves[around(grid_.blocked_bits(), cell)] & ~kClearMoves[closed] & 0xF0U;
  unsigned moves = 0;
  for_each_bit(candidates, [&](int move) {
    if ((closed & end_bit(move)) == 0 && !grid_.crossed(grid_.corner(cell, neighbour(cell, move)))) moves |= 1U << move;
  });
  return moves;
}

inline bool StepRules::may_pass_between(CellId one, CellId other) const {
  if (!grid_.closed(one) && !grid_.closed(other)) return true;
  return !grid_.blocked(one) && !grid_.blocked(other) && !grid_.crossed(grid_.corner(one, other));
}

bool StepRules::in_sight(Cell from, Cell to) const {
  const int dx = to.x - from.x;
  const int dy = to.y - from.y;
  const CellId across = (dx > 0) - (dx < 0);
  const CellId down = ((dy > 0) - (dy < 0)) * grid_.stride();
  const auto clear = [&](CellId last, CellId next, bool diagonal) {
    return !grid_.closed(next) && (!diagonal || may_pass_between(last + across, last + down));
  };
  if (dx != 0 && dy != 0 && std::abs(dx) != std::abs(dy)) {
    return walk_run(from, to, [&](Cell last, Cell next) {
      return clear(grid_.id(last), grid_.id(next), last.x != next.x && last.y != next.y);
    });
  }
  const CellId end = grid_.id(to);
  CellId id = grid_.id(from);
  while (id != end && clear(id, id + across + down, dx != 0 && dy != 0)) id += across + down;
  return id == end;
}

double StepRules::run_cost(Cell from, Cell to) const {
  if (from.layer != to.layer) return grid_.costs().via * std::abs(to.layer - from.layer);
  const int dx = to.x - from.x;
  const int dy = to.y - from.y;
  double length = std::sqrt(1.0 * dx * dx + 1.0 * dy * dy);
  if (grid_.has_regions() && from != to) {
    double weights = 0;
    int cells = 0;
    for_each_wire_step(std::array{from, to},
                       [&](Cell, Cell next) { weights += grid_.weight(grid_.id(next)), ++cells; });
    length *= weights / cells;
  }
  return length + grid_.costs().wrong_way * against(grid_.direction(from.layer), dx, dy);
}

double StepRules::wire_cost(std::span<const Cell> wire) const {
  double cost = 0;
  for (std::size_t i = 1; i < wire.size(); ++i) {
    cost += run_cost(wire[i - 1], wire[i]);
    if (i > 1 && wire[i - 2].layer == wire[i - 1].layer && wire[i - 1].layer == wire[i].layer)
      cost += grid_.costs().bend;
  }
  return cost;
}

}  // namespace gridroute::pathfinding
