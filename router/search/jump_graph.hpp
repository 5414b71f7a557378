#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "router/search/estimate.hpp"
#include "router/search/jump_scanner.hpp"

namespace gridroute::pathfinding {

/// The jump points met so far and the jumps between them. Each is scanned for once, and kept until clear().
class JumpGraph {
 public:
  /// From 1 up.
  using PointId = std::uint32_t;
  /// A point, and in the low bits the heading with which it is reached.
  using Arrival = std::uint32_t;

  static Arrival arrival(PointId point, int heading) { return point << 3 | heading; }
  static PointId point_of(Arrival arrival) { return arrival >> 3; }

  struct Edge {
    Arrival to;
    std::uint32_t cost;
  };

  /// All that a search reads of a point lies in one cache line.
  struct alignas(32) Point {
    Ticks mark = 0;  ///< this and `parent` are the search's own
    PointId parent = 0;
    std::int16_t x = -1;
    std::int16_t y = -1;
    std::array<std::uint32_t, JumpScanner::kEveryWay> lists{};  ///< by heading; 0: not yet scanned

    [[nodiscard]] Cell cell() const { return {x, y}; }
  };

  JumpGraph(const StepRules& rules, JumpScanner& scanner);

  void clear();

  /// Adds the point if it is new.
  PointId point_at(Cell cell);
  /// Point 0 is spare. A reference lasts until the next point is added.
  Point& operator[](PointId point) { return points_[point]; }

  /// They last until the next call.
  std::span<const Edge> edges_from(Arrival from) {
    std::uint32_t list = list_of(from);
    if (list == 0) list = scan(from);
    return {&edges_[list] + 1, edges_[list].cost};
  }

  /// Whether it is already known that no jump follows.
  [[nodiscard]] bool dead_end(Arrival from) const { return list_of(from) == kEmptyList; }
  void prefetch_edges(Arrival from) const { __builtin_prefetch(&edges_[list_of(from)]); }

  /// The cost of a sweep and a run from one cell to another.
  [[nodiscard]] Ticks distance(Cell a, Cell b) const {
    return distance_.across({std::abs(a.x - b.x), std::abs(a.y - b.y)});
  }

 private:
  static constexpr std::uint32_t kEmptyList = 1;

  [[nodiscard]] std::uint32_t list_of(Arrival from) const {
    return (from & 7) == JumpScanner::kEveryWay ? 0 : points_[point_of(from)].lists[from & 3];
  }
  PointId& slot_for(Cell cell);
  std::uint32_t scan(Arrival from);

  JumpScanner& scanner_;
  Estimate distance_;
  std::vector<Point> points_;
  std::vector<Edge> edges_;     // each list follows an entry whose `cost` is its length
  std::size_t kept_edges_ = 0;  // the jumps in every direction, as from a source, are used once and lie beyond these
  std::vector<PointId> slots_;  // a hash table of the points, at most a quarter full; 0 is an empty slot
};

}  // namespace gridroute::pathfinding
