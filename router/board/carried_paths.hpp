#pragma once

// Paths that an attempt takes along from one space to the next.

#include "router/board/board_space.hpp"
#include "router/engine/tree.hpp"

namespace gridroute::pcb {

/// The same path on a lattice of half the pitch.
Path on_finer_lattice(const Path& coarse);

/// The same tree, once some of its terminals have become one.
Tree on_joined_islands(Tree tree, const NetIslands& apart, const NetIslands& joined);

/// Of a tree that the net had between `terminals` other islands, the branches that join two of its present ones.
Tree on_present_islands(const Tree& tree, int terminals, const BoardSpace& space, NetId net);

}  // namespace gridroute::pcb
