#pragma once

#include <span>
#include <vector>

#include "router/engine/job.hpp"

namespace gridroute {

/// Clears the way for a net's path that has been committed over others, with conflicts at `contested`. The stretches
/// that it crosses are cut out and mended without overlap; a branch that cannot be mended is dropped. Returns the nets
/// that lost a connection so, or stops at the first of them if `all_or_nothing`.
std::vector<NetId> evict(Job& job, NetId intruder, std::span<const Node> contested, const Method& method, int mend,
                         bool all_or_nothing);

/// Whether the trial that is under way has left any conflict.
bool trial_has_conflicts(const Wiring& wiring);

}  // namespace gridroute
