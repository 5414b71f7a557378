#pragma once

#include <span>
#include <vector>

#include "router/search/step_rules.hpp"

namespace gridroute::pathfinding {

/// Finds the jump points that follow a cell, a word of cells at a time (Harabor and Grastien, 2014). It knows nothing
/// of the goal, so its answers hold until the grid changes.
///
/// Of equally short paths, only the one that sweeps first and runs straight afterwards is followed. A sweep is
/// diagonal, or vertical where there are four moves. A run ends at a jump point where it passes an obstacle's corner.
class JumpScanner {
 public:
  static constexpr int kEveryWay = 4;

  struct Jump {
    Cell to;
    int heading;  ///< the straight move that arrives there, or kEveryWay
  };

  explicit JumpScanner(const StepRules& rules);

  void cells_changed(std::span<const CellId> cells);

  /// The jumps from a cell that was reached with this heading. They last until the next call.
  std::span<const Jump> jumps_from(Cell cell, int heading);

  /// The number of open cells that follow `cell` in a straight move's direction.
  [[nodiscard]] int clearance(Cell cell, int move) const;
  /// Whether `count` steps of a sweep are clear.
  [[nodiscard]] bool can_sweep(Cell cell, int dx, int dy, int count) const;

 private:
  [[nodiscard]] std::size_t column_bit(Cell cell) const { return (cell.x + 1) * column_stride_ + cell.y + 1; }
  [[nodiscard]] bool closed(int x, int y) const { return grid_.closed(grid_.id({x, y})); }
  [[nodiscard]] bool can_step(Cell cell, int dx, int dy) const;

  void transpose();
  void mark_squeezes_around(CellId cell);
  template <int Move>
  void run(Cell from);
  template <int Dx, int Dy>
  void sweep(Cell from);
  template <int Move>
  void go_on(Cell from);
  template <int Move, int Side>
  void turn_if_forced(Cell from);
  void go_every_way(Cell from);

  const StepRules& rules_;
  const CostGrid& grid_;
  std::size_t column_stride_;
  BitArray columns_;  // the closed cells, transposed
  // Cells from which a diagonal squeezes past another net. The pruning rules know of no such step, so scans stop there
  // and start afresh.
  bool has_stops_ = false;
  BitArray row_stops_;
  BitArray column_stops_;
  std::vector<Jump> jumps_;
};

}  // namespace gridroute::pathfinding
