#pragma once

#include "netlist/chip/chip.hpp"
#include "router/observer.hpp"
#include "router/options.hpp"

namespace gridroute {

/// Routes the selected nets on the chip's tracks, and checks the result. What is added breaks no rule.
RouteResult route(Chip& chip, const RouteOptions& options, const Observer& observer = {});

}  // namespace gridroute
