#pragma once

#include "router/board/appraiser.hpp"

namespace gridroute::pcb {

/// Moves each of the net's vias and junctions to where its strands cost less, if there is such a place nearby. Returns
/// whether any moved.
bool shift_knots(NetGraph& graph, const Appraiser& appraiser);

}  // namespace gridroute::pcb
