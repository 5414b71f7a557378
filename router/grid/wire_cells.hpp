#pragma once

#include <cstdint>
#include <cstdlib>
#include <span>

#include "netlist/grid/grid_design.hpp"

namespace gridroute {

/// Calls `step(from, to)` for each cell after `from` whose interior the straight run to `end` passes through, until it
/// returns false. A change of layer comes first. Returns whether the run was walked to its end.
template <class Step>
bool walk_run(Cell from, Cell end, Step step) {
  const std::int64_t across = std::abs(end.x - from.x);
  const std::int64_t down = std::abs(end.y - from.y);
  // Which border the line meets next: below 0 the cell's side, above 0 its top or bottom, at 0 its corner.
  std::int64_t border = down - across;
  for (Cell to = from; from != end; from = to) {
    if (to.layer != end.layer) {
      to.layer += end.layer > to.layer ? 1 : -1;
    } else {
      const std::int64_t met = border;
      if (met <= 0) to.x += end.x > to.x ? 1 : -1, border += 2 * down;
      if (met >= 0) to.y += end.y > to.y ? 1 : -1, border -= 2 * across;
    }
    if (!step(from, to)) return false;
  }
  return true;
}

/// Calls `step(from, to)` for each pair of neighbouring cells along a wire.
template <class Step>
void for_each_wire_step(std::span<const Cell> wire, Step step) {
  for (std::size_t i = 1; i < wire.size(); ++i) {
    walk_run(wire[i - 1], wire[i], [&](Cell from, Cell to) {
      step(from, to);
      return true;
    });
  }
}

/// The ends of a path and the points where it turns.
Wire corner_points(std::span<const Cell> path);

/// In cells; vias add nothing.
double wire_length(std::span<const Cell> wire);

}  // namespace gridroute
