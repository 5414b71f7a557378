#pragma once

// Where a track only just fits between two pads, the lattice seldom has a line. A gate is a long step through such a
// gap: it leaves the nearest lattice line at 45 degrees, runs down the middle, and returns to the line beyond.

#include <array>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "router/board/site_maps.hpp"
#include "router/stop_signal.hpp"

namespace gridroute::pcb {

/// The courses of gates on the board, which hold on any lattice.
class Lanes {
 public:
  using Course = std::array<Point, 4>;

  /// Sets how far aside the lane between two points lies, unless that is known already.
  void add(int layer, Point from, Point to, Coord aside);
  [[nodiscard]] Course course(int layer, Point from, Point to) const;
  [[nodiscard]] Coord longest() const { return longest_; }

 private:
  std::map<std::tuple<int, Point, Point>, Coord> asides_;
  Coord longest_ = 0;
};

struct NodeHash {
  std::size_t operator()(Node node) const {
    return node.x + (std::size_t{node.y} << 16U) + 977 * std::size_t{node.layer};
  }
};

/// The gates of one map on one lattice: for a node, the length in nodes of the gate in each even heading, or 0.
using Gates = std::unordered_map<Node, std::array<std::uint8_t, kHeadings / 2>, NodeHash>;

/// Finds the gates of a track's map, flags their ends in it and adds their lanes.
Gates find_gates(const Profile& map, const BoardLattice& lattice, const Rules& rules, const Copper& fixed,
                 SiteMaps& maps, Lanes& lanes, const StopSignal& stop);

}  // namespace gridroute::pcb
