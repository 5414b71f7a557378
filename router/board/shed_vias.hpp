#pragma once

#include "router/board/board_space.hpp"
#include "router/engine/router.hpp"

namespace gridroute::pcb {

/// Tidying cannot remove a via that takes several nets to give way. This rips up the path through one via after
/// another, negotiates briefly, and keeps the outcome if it is cheaper in all. For a wiring without open connections.
void shed_vias(BoardSpace& space, Router& router, const RouteOptions& options);

}  // namespace gridroute::pcb
