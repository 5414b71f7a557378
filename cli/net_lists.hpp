#pragma once

#include "api/gridroute.hpp"

namespace gridroute::cli {

/// Splits the values of --nets and --skip-nets at commas, except for one that is a net's name as it stands.
RouteOptions with_net_lists_split(RouteOptions options, const Design& design);

}  // namespace gridroute::cli
