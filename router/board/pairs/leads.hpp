#pragma once

// A pair whose nets have been routed apart can still be coupled between two places at which they come near each other.

#include "router/board/board_space.hpp"
#include "router/board/pairs/trunk.hpp"

namespace gridroute::pcb {

/// The places at which a trunk could take over from the ways of the positive and the negative net, which start at the
/// pads of one of its ends.
std::vector<Leads> find_leads(const Layout& layout, const std::array<Path, 2>& ways);

/// The whole of a path.
Lead lead_along(const Layout& layout, Path path);

}  // namespace gridroute::pcb
