#pragma once

#include <optional>

#include "router/chip/chip_space.hpp"
#include "router/engine/tree.hpp"

namespace gridroute::chip {

/// The part of a net's tree to blame for a violation: a stub, or else the step between two nodes.
struct Culprit {
  NetId net = kNoNet;
  std::size_t branch = 0;
  Stub stub = kNoStub;
  Node from;
  Node to;
  Area score = 0;  ///< the lower, the likelier
};

/// Looks for what lies nearest to the place, and among near things prefers those that can best be done without.
std::optional<Culprit> find_culprit(const Chip& chip, const Tracks& tracks, const Terminals& terminals, NetId net,
                                    const Tree& tree, const Place& place);

}  // namespace gridroute::chip
