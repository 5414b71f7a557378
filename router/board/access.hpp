#pragma once

// How paths on the lattice get into pads, kept wiring and planes.

#include <vector>

#include "router/board/islands.hpp"
#include "router/board/site_maps.hpp"

namespace gridroute::pcb {

/// The cost of a step along an axis of the lattice.
inline constexpr Cost kStep = 16;

/// The copper between a terminal and an access node: a track with at most one bend, a via down to a plane, or a
/// dog-bone, which is such a track on another layer with a via at the node.
struct StubShape {
  Point origin;  ///< in the pad
  Point bend;
  Coord width = 0;   ///< 0 if it has no track
  Coord radius = 0;  ///< in tests: a hair under half the width where the pads leave no margin for rounding
  Coord reach = 0;   ///< from the origin to the node

  int via_to = -1;        ///< the board's layer to which a via at the node leads, if there is one
  bool concedes = false;  ///< a preference

  [[nodiscard]] bool has_via() const { return via_to >= 0; }
  [[nodiscard]] bool has_track() const { return width > 0; }
  bool operator==(const StubShape&) const = default;
};

/// What accesses are worked out from. `stubs` grows by those that they need.
struct AccessSetting {
  const Board& board;
  const Rules& rules;
  const BoardLattice& lattice;
  const Copper& fixed;
  const SiteMaps& maps;
  std::vector<StubShape>& stubs;

  /// Whether fixed things let a track of the net stand there.
  [[nodiscard]] bool admits(NetId net, Node node) const {
    return maps.at(rules.track(net).map, node).admits(rules.of(net).number);
  }
  [[nodiscard]] Cost cost_of(double length) const {
    return static_cast<Cost>(length * kStep / static_cast<double>(lattice.pitch()));
  }
  Stub add(const StubShape& stub) const {
    stubs.push_back(stub);
    return static_cast<Stub>(stubs.size() - 1);
  }
};

/// Where tracks should end: the middle of the shape or, if that is not copper, a point well inside it.
Point centre_of(const Shape& shape);

/// Adds the ways into a pad, a track or a via. `thorough` includes the awkward ones even if there are better.
void add_accesses(const AccessSetting& setting, NetId net, ItemId item, bool thorough, std::vector<Access>& accesses);

/// Adds the ways into a piece of plane: close together near the pads of the net's other islands, and sparse in the
/// rest of `area`.
void add_accesses(const AccessSetting& setting, const Pour& pour, const std::vector<int>& other_pads, const Box& area,
                  std::vector<Access>& accesses);

}  // namespace gridroute::pcb
