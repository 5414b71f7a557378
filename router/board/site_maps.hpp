#pragma once

// For each gauge, a map of who may stand on each node: a track's centre line on each layer, or a via's centre.

#include <cstdint>
#include <vector>

#include "router/board/board_lattice.hpp"
#include "router/board/copper.hpp"
#include "router/board/octilinear.hpp"
#include "router/engine/claim.hpp"
#include "router/engine/zeroed_array.hpp"

namespace gridroute::pcb {

/// Whether a step of a path is the long one through a gate.
inline bool is_gate(Node from, Node to) { return std::abs(from.x - to.x) > 1 || std::abs(from.y - to.y) > 1; }

struct Site {
  using Owner = std::uint16_t;
  static constexpr Owner kFree = 0;
  static constexpr Owner kClosed = 0x1FFF;
  static constexpr Owner owner_of(NetId net) { return net == kNoNet ? kClosed : net % (kClosed - 1) + 1; }

  Claim claim;             ///< the nets whose paths are too near
  Owner owner : 13;        ///< the one net that fixed copper allows here, if not all or none
  Owner marginal : 1;      ///< nearer to an edge or a hole than is preferred
  Owner gate : 1;          ///< one starts here; see gates.hpp
  Owner passed : 1;        ///< a stride goes on through it; see open_ground.hpp
  std::uint8_t cut_edges;  ///< a bit for each heading in which the step grazes a fixed corner
  std::uint8_t history;

  [[nodiscard]] bool admits(Owner net) const { return owner == kFree || owner == net; }
};

class SiteMaps {
 public:
  /// Draws the fixed copper in. The lattice and the rules must outlive the maps.
  SiteMaps(const BoardLattice& lattice, const Rules& rules, const Copper& fixed);

  /// Rows follow each other, then layers. A via's map has one layer.
  [[nodiscard]] const Site* map(int gauge) const { return maps_[gauge].data(); }
  [[nodiscard]] const Site& at(int gauge, Node node) const { return maps_[gauge][index(gauge, node)]; }
  [[nodiscard]] Site& at(int gauge, Node node) { return maps_[gauge][index(gauge, node)]; }

  enum class Change : std::uint8_t { claim, release };
  /// Every site that is too near the nodes of a path, with its steps and its vias.
  void stamp(NetId net, std::span<const Node> nodes, Change change);
  /// The same for a single via, and for a piece of track off the lattice.
  void stamp_via(NetId net, Node node, Change change);
  void stamp_stroke(NetId net, int layer, const Stroke& stroke, Change change);

  void add_history(Node node, unsigned amount);
  void clear_history();

 private:
  /// Offsets of the sites that are too near a node, and of those that each heading's step newly comes near.
  struct Stencil {
    std::vector<std::int32_t> whole;
    std::array<std::vector<std::int32_t>, kHeadings> ahead;
  };

  [[nodiscard]] std::size_t index(int gauge, Node node) const {
    const std::size_t layer = rules_.gauges()[gauge].is_via() ? 0 : node.layer;
    return layer * lattice_.area() + static_cast<std::size_t>(node.y) * lattice_.width() + node.x;
  }
  [[nodiscard]] Stencil make_stencil(const Gauge& laid, const Gauge& other) const;
  [[nodiscard]] const Stencil& stencil(int laid, int other) const { return stencils_[laid * maps_.size() + other]; }

  const BoardLattice& lattice_;
  const Rules& rules_;
  std::vector<ZeroedArray<Site>> maps_;
  std::vector<Stencil> stencils_;
  std::vector<Node> contested_;  ///< the nodes with history
};

/// Closes the sites and steps that fixed copper denies, to all or to all but its own net.
void draw_fixed(const Copper& fixed, const BoardLattice& lattice, const Rules& rules, SiteMaps& maps);

}  // namespace gridroute::pcb
