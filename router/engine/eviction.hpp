#pragma once

#include <span>
#include <vector>

#include "router/engine/job.hpp"

namespace gridroute {

/// A net that has had to give way.
struct Victim {
  NetId net;
  Tree before;
  Draft draft;  ///< to be mended, finished and committed
};

/// Clears the way for a net's path that has been committed over others, with conflicts at `contested`: cuts the
/// stretches that it crosses, and `mend` nodes more, out of the other nets. They come in random order. If there are
/// more than `most`, nothing is cut.
std::vector<Victim> cut_victims(Job& job, NetId intruder, std::span<const Node> contested, int mend, std::size_t most);

}  // namespace gridroute
