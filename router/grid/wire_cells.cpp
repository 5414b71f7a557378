#include "router/grid/wire_cells.hpp"

#include <algorithm>
#include <cmath>

namespace gridroute {
namespace {

bool goes_straight_on(Cell a, Cell b, Cell c) {
  if (a.layer != b.layer || b.layer != c.layer) return (b.layer - a.layer) * (c.layer - b.layer) > 0;
  const std::int64_t in_x = b.x - a.x, in_y = b.y - a.y, out_x = c.x - b.x, out_y = c.y - b.y;
  return in_x * out_y == in_y * out_x && in_x * out_x + in_y * out_y > 0;
}

}  // namespace

Wire corner_points(std::span<const Cell> path) {
  Wire corners;
  corners.reserve(std::min<std::size_t>(path.size(), 256));
  for (const Cell& cell : path) {
    if (corners.size() >= 2 && goes_straight_on(corners[corners.size() - 2], corners.back(), cell)) {
      corners.back() = cell;
    } else if (corners.empty() || corners.back() != cell) {
      corners.push_back(cell);
    }
  }
  return corners;
}

double wire_length(std::span<const Cell> wire) {
  double length = 0;
  for (std::size_t i = 1; i < wire.size(); ++i) {
    const double across = wire[i].x - wire[i - 1].x;
    const double down = wire[i].y - wire[i - 1].y;
    length += std::sqrt(across * across + down * down);
  }
  return length;
}

}  // namespace gridroute
