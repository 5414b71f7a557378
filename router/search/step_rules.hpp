#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "router/grid/cost_grid.hpp"

namespace gridroute::pathfinding {

/// Costs are whole numbers, so that equal paths tie exactly. 19601 / 13860 is √2 to nine places.
using Ticks = std::int64_t;
inline constexpr Ticks kStraight = 13860;
inline constexpr Ticks kDiagonal = 19601;

inline Ticks to_ticks(double cost) { return std::llround(std::min(cost, 1e9) * kStraight); }

/// Moves 0 to 3 are straight, 4 to 7 diagonal, 8 and 9 vias. `move ^ 1` is the opposite of `move`.
inline constexpr int kMoveCount = 10;
inline constexpr int kFirstVia = 8;
inline constexpr int kTurn = 10;  ///< stays in the cell and changes the axis
inline constexpr std::array<Cell, 11> kShifts{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {-1, 1}, {1, -1}, {0, 0, 1}, {0, 0, -1}, {}}};

inline Cell shifted(Cell cell, int move) {
  return {cell.x + kShifts[move].x, cell.y + kShifts[move].y, cell.layer + kShifts[move].layer};
}

/// A cell and, where bends have a price, the axis along which a path runs in it.
using State = std::uint32_t;

template <class Bits, class Visit>
[[gnu::always_inline]] inline void for_each_bit(Bits bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Which steps a grid allows, and what they cost. Every step has a reverse.
class StepRules {
 public:
  /// Without `price_bends`, a state is just a cell.
  StepRules(const CostGrid& grid, Moves moves, bool price_bends = true);

  [[nodiscard]] const CostGrid& grid() const { return grid_; }
  [[nodiscard]] bool diagonals() const { return diagonals_; }
  /// One layer, on which every step costs just its length.
  [[nodiscard]] bool uniform() const;
  [[nodiscard]] Ticks via() const { return via_; }
  /// The dearest step, turn or via outside regions.
  [[nodiscard]] Ticks dearest_step() const;

  [[nodiscard]] unsigned axis_bits() const { return axis_bits_; }
  [[nodiscard]] unsigned axis_count() const { return 1U << axis_bits_; }
  [[nodiscard]] std::size_t state_count() const { return std::size_t{grid_.size()} << axis_bits_; }
  [[nodiscard]] CellId cell_of(State state) const { return state >> axis_bits_; }
  [[nodiscard]] unsigned axis_of(State state) const { return state & (axis_count() - 1); }
  [[nodiscard]] State state_of(CellId cell, unsigned axis = 0) const { return cell << axis_bits_ | axis; }
  [[nodiscard]] CellId neighbour(CellId cell, int move) const { return cell + offsets_[move]; }

  template <class Visit>
  void for_each_state(CellId cell, Visit visit) const {
    for (unsigned axis = 0; axis < axis_count(); ++axis) visit(state_of(cell, axis));
  }

  /// A bit for each move that may be made from the cell.
  [[nodiscard, gnu::always_inline]] unsigned open_moves(CellId cell, int layer) const {
    unsigned moves = kClearMoves[around(grid_.closed_bits(), cell)];
    if (diagonals_ && grid_.has_owners()) moves |= squeezes(cell);
    moves &= layers_[layer].lateral;
    if (layer + 1 < layer_count_) moves |= unsigned{!grid_.closed(neighbour(cell, kFirstVia))} << kFirstVia;
    if (layer > 0) moves |= unsigned{!grid_.closed(neighbour(cell, kFirstVia + 1))} << (kFirstVia + 1);
    return moves;
  }

  /// The diagonal moves that brush past another net's cell. That is allowed, unless its wire crosses the corner.
  [[nodiscard]] unsigned squeezes(CellId cell) const;

  /// The cost of a move outside regions.
  [[nodiscard]] Ticks base_cost(int move, int layer) const { return layers_[layer].costs[move]; }

  [[nodiscard]] Ticks cost(int move, int layer, CellId into) const {
    const Ticks base = base_cost(move, layer);
    if (!grid_.has_regions() || move >= kFirstVia) return base;
    return base + static_cast<Ticks>((std::min(grid_.weight(into), 1e9F) - 1.0) * (move < 4 ? kStraight : kDiagonal));
  }

  /// Calls `visit(move, next, cost)` for the turns from a state and for those of `moves` that keep to its axis. A via
  /// leads to every axis. With `Backward`, the cost is that of coming from `next`. The moves in `last` come last.
  template <bool Backward = false, class Visit>
  [[gnu::always_inline]] void for_each_edge(State state, int layer, unsigned moves, Visit visit,
                                            unsigned last = 0) const {
    const CellId cell = cell_of(state);
    for (unsigned vias = moves >> kFirstVia; vias != 0; vias &= vias - 1) {
      const int move = kFirstVia + std::countr_zero(vias);
      for_each_state(neighbour(cell, move), [&](State next) { visit(move, next, via_); });
    }
    moves &= 0xFFU;
    if (axis_bits_ != 0) {
      for_each_state(cell, [&](State next) { next != state ? visit(kTurn, next, bend_) : void(); });
      moves &= 3U << (2 * axis_of(state));
    }
    for (moves = (moves & ~last) | (moves & last) << 8; moves != 0; moves &= moves - 1) {
      const int move = std::countr_zero(moves) % 8;
      visit(move, state + (offsets_[move] << axis_bits_), cost(move, layer, Backward ? cell : neighbour(cell, move)));
    }
  }

  /// Whether a straight run within a layer, at any angle, meets nothing. `from` itself is not tested.
  [[nodiscard]] bool in_sight(Cell from, Cell to) const;
  /// The cost of a via or a straight run: its length times the mean weight of the cells that it enters, and
  /// `wrong_way` for each row or column that it moves against the layer's direction.
  [[nodiscard]] double run_cost(Cell from, Cell to) const;
  /// The cost of a wire given by its corner points.
  [[nodiscard]] double wire_cost(std::span<const Cell> wire) const;

 private:
  struct LayerRules {
    std::array<Ticks, kMoveCount> costs{};
    unsigned lateral = 0;
  };

  /// Whether a diagonal may pass the corner at which two cells touch.
  [[nodiscard]] bool may_pass_between(CellId one, CellId other) const;

  /// The 3 x 3 bits round a cell, row by row.
  [[nodiscard]] unsigned around(const BitArray& bits, CellId cell) const {
    const CellId stride = grid_.stride();
    return (bits.from(cell - stride - 1) & 7) | (bits.from(cell - 1) & 7) << 3 |
           (bits.from(cell + stride - 1) & 7) << 6;
  }

  /// For each pattern of obstacles round a cell, the moves that touch none of them.
  static const std::array<std::uint8_t, 512> kClearMoves;

  const CostGrid& grid_;
  bool diagonals_;
  int layer_count_;
  unsigned axis_bits_ = 0;
  Ticks via_;
  Ticks bend_;
  std::array<CellId, kMoveCount + 1> offsets_{};  // modulo 2^32
  std::vector<LayerRules> layers_;
};

}  // namespace gridroute::pathfinding
