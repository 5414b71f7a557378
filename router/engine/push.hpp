#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "router/engine/job.hpp"

namespace gridroute {

/// For a legal path, at its true cost, that is cheaper than `limit`. `slack` of that is left for detours.
Method tidy_method(const Job& job, Cost limit, Cost slack);

/// Reroutes a branch, or all at one of its joints, across other nets, and then those. Returns the saving, or nothing if
/// it would lose. The caller keeps the change or rolls it back, and must do the latter on nothing.
std::optional<std::int64_t> push_through(Job& job, NetId net, std::size_t branch);

}  // namespace gridroute
