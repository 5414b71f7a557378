#pragma once

// Most of a board is clear of pads. A search that strides over such ground, two nodes at a time, finds much the same
// ways with a fraction of the work. Its tracks can still lie a track pitch apart.

#include "router/board/site_maps.hpp"

namespace gridroute::pcb {

/// Sets Site::passed in a track's map. The lattice is cut into squares of two steps a side. Of a square that nothing
/// fixed touches, only the corners remain as stops. So every neighbour of a node that is passed is free.
void mark_open_ground(int gauge, const Extent& extent, SiteMaps& maps);

}  // namespace gridroute::pcb
