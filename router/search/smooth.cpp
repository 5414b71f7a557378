#include "router/search/smooth.hpp"

#include <optional>

#include "router/grid/wire_cells.hpp"

namespace gridroute::pathfinding {
namespace {

/// The most corners that one shortcut may skip, which keeps the work in proportion to the wire's length.
constexpr std::size_t kReach = 6;

/// The corner of a clear way of two runs between the ends of a stretch, if there is one that costs no more.
std::optional<Cell> shortcut(const StepRules& rules, std::span<const Cell> stretch) {
  const Cell from = stretch.front();
  const Cell to = stretch.back();
  if (from.layer != to.layer || !rules.grid().routable(from.layer)) return std::nullopt;
  int dx = to.x - from.x;
  int dy = 0;
  if (rules.diagonals()) {
    const int steps = std::min(std::abs(dx), std::abs(to.y - from.y));
    dx = dx > 0 ? steps : -steps;
    dy = to.y > from.y ? steps : -steps;
  }
  for (const Cell elbow : {Cell{from.x + dx, from.y + dy, to.layer}, Cell{to.x - dx, to.y - dy, to.layer}}) {
    if (!rules.in_sight(from, elbow) || !rules.in_sight(to, elbow)) continue;
    if (rules.uniform() ||
        rules.wire_cost(corner_points(std::array{from, elbow, to})) <= rules.wire_cost(stretch) + 1e-9) {
      return elbow;
    }
  }
  return std::nullopt;
}

Wire smoothed_once(const StepRules& rules, const Wire& wire) {
  Wire result{wire.front()};
  for (std::size_t first = 0; first + 1 < wire.size();) {
    std::size_t skip = std::min(kReach, wire.size() - 1 - first);
    for (; skip > 1; skip = skip * 2 / 3) {
      if (const auto elbow = shortcut(rules, std::span(wire).subspan(first, skip + 1))) {
        result.push_back(*elbow);
        break;
      }
    }
    first += skip;
    result.push_back(wire[first]);
  }
  return corner_points(result);
}

}  // namespace

Wire smoothed(const StepRules& rules, const Wire& wire) {
  // The second pass runs the other way, so that its shortcuts begin at other corners.
  Wire result = corner_points(wire);
  for (int pass = 0; pass < 2; ++pass) {
    result = smoothed_once(rules, result);
    std::ranges::reverse(result);
  }
  return result;
}

}  // namespace gridroute::pathfinding
