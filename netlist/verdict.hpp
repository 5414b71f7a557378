#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "netlist/fault.hpp"

namespace gridroute {

/// A connection that is missing, between the two nearest pins of two islands of a net.
struct Open {
  NetId net = kNoNet;
  std::string from;  ///< the pins' names
  std::string to;
  Place from_place;
  Place to_place;
  std::string cause;  ///< `reason` in words; empty if there is none
  Cause reason;       ///< from the router. A plain check knows only of a pin without copper.
  ItemId from_item;   ///< on boards: pads, except on an island that has none
  ItemId to_item;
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

/// A differential pair of a board.
struct PairVerdict {
  NetId positive = kNoNet;
  NetId negative = kNoNet;
  double skew = 0;     ///< by how much the positive net is the longer
  double coupled = 0;  ///< the share of their track that has its partner beside it
};

/// How many of a board's vias are of the kinds that cost more to make. A via may be of several.
struct ViaKinds {
  int small = 0;  ///< smaller than its class's
  int blind = 0;  ///< blind, buried or micro
  int in_pads = 0;
};

/// A change to a board that the router has tried, and that leaves fewer connections open.
struct Remedy {
  enum class Kind : std::uint8_t {
    clearance,    ///< all clearances finer, the default class's being `size`
    via,          ///< all vias smaller, the default class's being `size`
    layer,        ///< tracks on `layer`, which takes none now
    more_layers,  ///< two
    reroute,      ///< the input's wiring ripped up
    blind_vias,
    vias_in_pads,
    jumpers,
    all_together,  ///< two more layers, and all clearances and vias at half their size
  };

  Kind kind = Kind::clearance;
  int gain = 0;     ///< connections
  double size = 0;  ///< in millimetres
  std::string layer;
};

/// What a checker finds in a design of any kind.
struct Verdict {
  std::string unit;              ///< "cells", "mm" or "um"
  std::vector<NetVerdict> nets;  ///< indexed by NetId
  std::vector<Open> opens;
  std::vector<Violation> violations;
  std::vector<Violation> concessions;  ///< where new wiring falls short of a preference, which breaks no rule
  std::vector<std::string> notes;      ///< what a user should know, such as rules that are not enforced
  std::vector<PairVerdict> pairs;
  ViaKinds via_kinds;
  std::vector<Remedy> remedies;  ///< from the router, the best first

  [[nodiscard]] Tally total() const;
  [[nodiscard]] int routed_nets() const;
};

}  // namespace gridroute
