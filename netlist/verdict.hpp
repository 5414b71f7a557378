#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridroute {

/// An index into a design's nets.
using NetId = std::int32_t;
inline constexpr NetId kNoNet = -1;

/// A point in the units that users see: cells, millimetres (boards) or microns (chips).
struct Place {
  double x = 0;
  double y = 0;
  int layer = -1;  ///< -1: no layer in particular
};

/// A connection that is missing, between the two nearest pins of two islands of a net.
struct Open {
  NetId net = kNoNet;
  std::string from;  ///< the pins' names
  std::string to;
  Place from_place;
  Place to_place;
  std::string cause;  ///< filled in by the router; empty after a plain check
};

struct Violation {
  std::string kind;  ///< one word, such as "short" or "clearance"
  std::string text;  ///< a sentence that names what is involved
  Place place;
  NetId net = kNoNet;
  NetId other_net = kNoNet;
  bool in_input = false;  ///< involves nothing that the router laid
};

/// Counts for one net or for a whole design.
struct Tally {
  int connections = 0;  ///< the islands that the pins start as, less one
  int unconnected = 0;  ///< the same count with the wiring in place
  double length = 0;
  int vias = 0;
  int bends = 0;

  /// The share of connections made; 1 if there are none to make.
  [[nodiscard]] double completion() const;
};

struct NetVerdict {
  std::string name;
  Tally tally;
};

/// What a checker finds in a design of any kind.
struct Verdict {
  std::string unit;              ///< "cells", "mm" or "um"
  std::vector<NetVerdict> nets;  ///< indexed by NetId
  std::vector<Open> opens;
  std::vector<Violation> violations;
  std::vector<std::string> notes;  ///< what a user should know, such as rules that are not enforced

  [[nodiscard]] Tally total() const;
  [[nodiscard]] int routed_nets() const;
};

}  // namespace gridroute
