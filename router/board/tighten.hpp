#pragma once

#include <span>

#include "router/board/net_graph.hpp"

namespace gridroute::pcb {

/// The board with the trees, one for each net, as its new wiring. Tracks are pulled tight off the lattice by exact
/// geometry: they end at pad centres, lose their stair steps, and are necked down no more than they must be.
Board with_wiring(const BoardSpace& space, std::span<const Tree> trees);

}  // namespace gridroute::pcb
