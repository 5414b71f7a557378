#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "router/engine/any_space.hpp"
#include "router/engine/lattice_search.hpp"

namespace gridroute {

/// The global stage: how full each coarse tile is, and a search over the tiles for a corridor that goes round blockages
/// and crowds. Inside a corridor, a detailed search takes time in proportion to its length, not to the area around.
class TilePlan {
 public:
  explicit TilePlan(const AnySpace& space);

  /// False if the space does not say how much room its tiles have.
  [[nodiscard]] bool available() const { return !tiles_.empty(); }

  /// Counts a path in (1) or out (-1).
  void count(const Path& path, int sign);

  /// A corridor between two boxes of nodes, if there is one. Adds the search's expansions to `expanded`.
  std::optional<Corridor> corridor(const Window& from, const Window& to, SearchMemory& memory,
                                   std::uint64_t& expanded) const;

 private:
  class View;

  struct Tile {
    mutable std::atomic<int> room = -1;  // asked of the space when a search first comes by
    std::atomic<int> used = 0;
  };

  const AnySpace& space_;
  Window whole_;
  Extent extent_;  // in tiles
  std::vector<Tile> tiles_;
};

}  // namespace gridroute
