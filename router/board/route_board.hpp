#pragma once

// Routing of circuit boards. Begin reading at route_board.cpp, then board_space.hpp.

#include "netlist/board/board.hpp"
#include "router/observer.hpp"
#include "router/options.hpp"

namespace gridroute {

/// Adds tracks and vias to the board, building on the wiring that it has. What cannot be laid legally is left open,
/// with its cause. Throws InputError for options that do not fit the board, and leaves it unchanged then.
RouteResult route(Board& board, const RouteOptions& options, const Observer& observer = {});

}  // namespace gridroute
