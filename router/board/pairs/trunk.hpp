#pragma once

// A trunk is the coupled run of a differential pair from two pads to two others. The engine negotiates it as one more
// net, with two terminals, whose path is the centre line. The pair's own nets take those pads for joined, and have only
// their other pads left to route. Begin reading at paired_space.hpp.

#include <array>
#include <vector>

#include "netlist/board/rule.hpp"
#include "router/board/islands.hpp"
#include "router/board/pairs/course.hpp"
#include "router/engine/lattice.hpp"

namespace gridroute::pcb {

/// A pad of the positive net and one of the negative, near each other.
using PadPair = std::array<int, 2>;

/// The start of a way that one of the pair's nets has found for itself, from its pad. It may neck down, and go where
/// there is no room for two.
struct Lead {
  Path path;      ///< empty if the legs start at the pads
  Course course;  ///< the same, without its stub
  double length = 0;
};
using Leads = std::array<Lead, 2>;

/// Where the centre line may begin, with the legs that go there from the pads, or from the ends of two leads.
struct Gateway {
  int end = 0;  ///< of the trunk
  Vertex centre;
  int heading = 0;  ///< away from the pads
  int left = 0;     ///< the side that is then on the left
  Courses legs;
  Leads leads;

  /// Of one net's lead and leg.
  [[nodiscard]] double length(int side) const { return leads[side].length + length_of(legs[side]); }
  /// The side that is on the left on the way from the trunk's first end to its second.
  [[nodiscard]] int hand() const { return end == 0 ? left : 1 - left; }
};

struct Trunk {
  DiffPair pair;
  std::array<PadPair, 2> ends{};
  bool coupled = true;                      ///< if not, the pair's nets join its pads as they do any others
  Coord step = 0;                           ///< of the centre line, a multiple of the lattice's pitch
  std::vector<Gateway> gateways;            ///< a path's stubs are indices into these
  LayerMask served = 0;                     ///< the layers for which they have been sought
  std::array<std::vector<Leads>, 2> leads;  ///< by end, those from which gateways are yet to be sought

  void uncouple() { *this = {.pair = pair, .ends = ends, .coupled = false}; }
};

/// The trunks that chain the pad pairs of each differential pair, where those are far enough apart to be worth
/// coupling. Only pairs whose nets both have islands to join, and no tracks yet, get any.
std::vector<Trunk> plan_trunks(const Board& board, const std::vector<NetIslands>& islands);

/// Where a lead comes too near the other net's course.
std::optional<Point> clash(const PairGeometry& geometry, const Leads& leads, const Courses& courses);

/// The index of the one that holds the pad, or their number.
int island_of(const NetIslands& islands, int pad);

/// Makes one island of those of the net that coupled trunks join.
NetIslands joined_by_trunks(NetIslands islands, NetId net, const std::vector<Trunk>& trunks);

}  // namespace gridroute::pcb
