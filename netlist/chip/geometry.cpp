#include "netlist/chip/geometry.hpp"

#include <array>
#include <iterator>
#include <tuple>
#include <utility>

namespace gridroute::chip {
namespace {

/// Joins boxes that continue one another along x, so that a rail of many abutting pins becomes one box at once.
void join_rows(std::vector<Box>& boxes) {
  std::ranges::sort(boxes, {}, [](const Box& box) { return std::tuple(box.y0, box.y1, box.x0); });
  std::size_t count = 0;
  for (const Box& box : boxes) {
    Box& last = boxes[count == 0 ? 0 : count - 1];
    if (count > 0 && last.y0 == box.y0 && last.y1 == box.y1 && box.x0 <= last.x1) {
      last.x1 = std::max(last.x1, box.x1);
    } else {
      boxes[count++] = box;
    }
  }
  boxes.resize(count);
}

/// The consensus method: two touching boxes imply the box that runs through both, along either axis. The set that is
/// closed under this step, less the boxes inside others, is the set of maximal rectangles.
std::vector<Box> consensus(std::vector<Box> boxes) {
  std::ranges::sort(boxes, {}, [](const Box& box) { return std::pair(box.area(), box); });
  std::vector<Box> result;
  result.reserve(boxes.size() + 2);
  while (!boxes.empty()) {
    const Box box = boxes.back();
    boxes.pop_back();
    if (std::ranges::any_of(result, [&](const Box& other) { return other.contains(box); })) continue;
    std::erase_if(result, [&](const Box& other) { return box.contains(other); });
    for (const Box& other : result) {
      if (!box.touches(other)) continue;
      const Box shared = common(box, other);
      const Box both = hull(box, other);
      for (const Box bridge :
           {Box{both.x0, shared.y0, both.x1, shared.y1}, Box{shared.x0, both.y0, shared.x1, both.y1}}) {
        if (bridge.has_area() && !box.contains(bridge) && !other.contains(bridge)) boxes.push_back(bridge);
      }
    }
    result.push_back(box);
  }
  return result;
}

}  // namespace

Box turned(const Box& box, Orientation orientation) {
  const auto [x0, y0, x1, y1] = box;
  switch (orientation) {
    case Orientation::n: return box;
    case Orientation::s: return {-x1, -y1, -x0, -y0};
    case Orientation::w: return {-y1, x0, -y0, x1};
    case Orientation::e: return {y0, -x1, y1, -x0};
    case Orientation::fn: return {-x1, y0, -x0, y1};
    case Orientation::fs: return {x0, -y1, x1, -y0};
    case Orientation::fw: return {y0, x0, y1, x1};
    case Orientation::fe: return {-y1, -x1, -y0, -x0};
  }
  return box;
}

std::vector<Box> slabs(std::span<const Point> corners) {
  std::vector<Coord> levels;
  for (const Point corner : corners) levels.push_back(corner.y);
  sort_unique(levels);
  std::vector<Box> result;
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const Coord low = levels[level - 1];
    const Coord high = levels[level];
    std::vector<std::pair<Coord, Coord>> crossings;  // the least and greatest x of each edge within the slab
    for (std::size_t index = 0; index < corners.size(); ++index) {
      const Point p = corners[index];
      const Point q = corners[(index + 1) % corners.size()];
      if (std::min(p.y, q.y) > low || std::max(p.y, q.y) < high) continue;
      const auto x_at = [&](Coord y) { return static_cast<Coord>(p.x + Area{q.x - p.x} * (y - p.y) / (q.y - p.y)); };
      crossings.emplace_back(std::min(x_at(low), x_at(high)), std::max(x_at(low), x_at(high)));
    }
    std::ranges::sort(crossings, {}, [](const auto& edge) { return edge.first + edge.second; });
    for (std::size_t edge = 1; edge < crossings.size(); edge += 2) {
      result.push_back({crossings[edge - 1].first, low, crossings[edge].second, high});
    }
  }
  return result;
}

// A maximal rectangle either keeps clear of a line across the union, and is then maximal on its side, or it follows
// from those of the two sides that touch the line. So a large union is halved, and only the seam takes quadratic time.
std::vector<Box> maximal_boxes(std::vector<Box> boxes) {
  constexpr std::size_t kFew = 48;
  if (boxes.size() < 2) return boxes;
  join_rows(boxes);
  if (boxes.size() <= kFew) return consensus(std::move(boxes));
  const auto transpose = [](std::vector<Box>& all) {
    for (Box& box : all) box = box.transposed();
  };
  Box centres = Box{} + boxes[0].centre();
  for (const Box& box : boxes) centres = hull(centres, Box{} + box.centre());
  const bool tall = centres.height() > centres.width();
  if (tall) transpose(boxes);
  const auto middle = boxes.begin() + std::ssize(boxes) / 2;
  std::ranges::nth_element(boxes, middle, {}, [](const Box& box) { return box.centre().x; });
  const Coord line = middle->centre().x;
  std::array<std::vector<Box>, 2> sides;
  for (const Box& box : boxes) {
    if (box.x0 < line) sides[0].push_back({box.x0, box.y0, std::min(box.x1, line), box.y1});
    if (box.x1 > line) sides[1].push_back({std::max(box.x0, line), box.y0, box.x1, box.y1});
  }
  std::vector<Box> result;
  if (std::max(sides[0].size(), sides[1].size()) < boxes.size() * 7 / 8) {
    boxes.clear();
    for (std::vector<Box>& side : sides) {
      for (const Box& box : maximal_boxes(std::move(side)))
        (box.x0 == line || box.x1 == line ? boxes : result).push_back(box);
    }
    join_rows(boxes);
  }
  std::ranges::copy(consensus(std::move(boxes)), std::back_inserter(result));
  if (tall) transpose(result);
  return result;
}

Area union_area(std::span<const Box> boxes) {
  std::vector<Coord> levels;
  for (const Box& box : boxes) levels.insert(levels.end(), {box.y0, box.y1});
  sort_unique(levels);
  std::vector<Box> sorted(boxes.begin(), boxes.end());
  std::ranges::sort(sorted);
  Area area = 0;
  for (std::size_t level = 1; level < levels.size(); ++level) {
    Coord reached = sorted.front().x0;
    for (const Box& box : sorted) {
      if (box.y0 > levels[level - 1] || box.y1 < levels[level] || box.x1 <= reached) continue;
      area += Area{box.x1 - std::max(box.x0, reached)} * (levels[level] - levels[level - 1]);
      reached = box.x1;
    }
  }
  return area;
}

}  // namespace gridroute::chip
