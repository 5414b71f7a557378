#pragma once

// For each map of the rules, who may stand on each node: a track's centre line on each layer, or a via's centre. The
// maps are a conservative cache of the rule resolver. They are kept in tiles that are made on first use, so empty
// laminate costs nothing.

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "router/board/board_lattice.hpp"
#include "router/board/copper.hpp"
#include "router/board/octilinear.hpp"
#include "router/engine/claim.hpp"
#include "router/engine/tile_array.hpp"
#include "router/engine/zeroed_array.hpp"

namespace gridroute::pcb {

/// Whether a step of a path is the long one through a gate.
inline bool is_gate(Node from, Node to) { return std::abs(from.x - to.x) > 1 || std::abs(from.y - to.y) > 1; }

struct Site {
  using Owner = std::uint32_t;  ///< NetRules::number
  static constexpr Owner kFree = 0;
  static constexpr Owner kClosed = Rules::kMostNets + 1;

  Claim claim;               ///< the nets whose paths are too near
  std::uint32_t owner : 16;  ///< the one net that fixed copper allows here, if not all or none
  std::uint32_t
      marginal : 2;  ///< 1 if nearer to something fixed than is preferred, 3 if by more than half of what may give
  std::uint32_t gate : 1;  ///< one starts here; see gates.hpp
  /// A stride goes on through it. The lattice is cut into squares of two steps a side, and of a square that nothing
  /// fixed touches, only the corners are stops. So every neighbour of a node that is passed is free.
  std::uint32_t passed : 1;
  std::uint32_t cut_edges : 4;  ///< for each of the first four headings, whether that step grazes a fixed corner
  std::uint32_t history : 8;

  [[nodiscard]] bool admits(Owner net) const { return owner == kFree || owner == net; }
};
static_assert(sizeof(Site) == 8 && Site::kClosed == (1U << 16U) - 1);

/// Whether the step in `heading` between two neighbours grazes a fixed corner.
inline bool is_cut(Site from, Site to, int heading) {
  return (from.cut_edges | to.cut_edges) != 0 && ((heading < 4 ? from : to).cut_edges >> (heading & 3) & 1U) != 0;
}

class TilePainter;

class SiteMaps {
 public:
  /// A tile has a sheet of kSide x kSide sites for each layer of each track's map, and one for each via's map.
  static constexpr int kSide = 64;
  /// From one sheet to the next. It is no power of two, so that a via's landings do not share a set of the cache.
  static constexpr int kSheet = kSide * kSide + 8;

  /// All but the outline must outlive the maps.
  SiteMaps(const BoardLattice& lattice, const Rules& rules, const Copper& fixed, const Polygons& outline);
  /// Becomes the same as other maps of the same things, but for their claims. No tile may have been made yet.
  void take_over(const SiteMaps& original);
  ~SiteMaps();
  SiteMaps(const SiteMaps&) = delete;
  SiteMaps& operator=(const SiteMaps&) = delete;

  /// The sheet of a map. `layer` is the lattice's, and does not matter to a via's.
  [[nodiscard]] int sheet(int map, int layer) const {
    return first_sheets_[map] + (rules_.maps()[map].is_via() ? 0 : layer);
  }
  /// The site on the first sheet. Any thread may ask, at any time.
  [[nodiscard]] Site* stack(unsigned x, unsigned y) const {
    Site* tile = tiles_[y / kSide * columns_ + x / kSide].load(std::memory_order_acquire);
    if (tile == nullptr) [[unlikely]] {
      tile = make_tile(x / kSide, y / kSide);
    }
    return tile + (y % kSide * kSide + x % kSide);
  }
  /// Whether all nodes within `reach` of this one are in its tile.
  static bool is_inner(unsigned x, unsigned y, int reach) {
    return static_cast<int>(std::min((x + reach) % kSide, (y + reach) % kSide)) >= 2 * reach;
  }
  [[nodiscard]] const Site& at(int map, Node node) const {
    return stack(node.x, node.y)[sheet(map, node.layer) * kSheet];
  }
  [[nodiscard]] Site& at(int map, Node node) { return stack(node.x, node.y)[sheet(map, node.layer) * kSheet]; }

  /// Makes the node and its neighbours stops for strides, as if something fixed touched it.
  void stop_strides_around(int map, Node node);
  void add_history(Node node, unsigned amount);
  /// Crowding is history that all nodes of one of the engine's tiles have.
  void add_crowding(Node node);
  [[nodiscard]] unsigned crowding(Node node) const { return crowding_[node]; }
  void clear_history();

  /// In the tiles that have been made, on each sheet.
  [[nodiscard]] std::size_t nodes_in_use() const { return made_ * kSide * kSide; }
  [[nodiscard]] int sheets() const { return first_sheets_.back(); }

 private:
  [[nodiscard]] Site* allocate_tile() const;
  [[gnu::noinline]] Site* make_tile(unsigned column, unsigned row) const;

  const Rules& rules_;
  std::vector<int> first_sheets_;  ///< by map, and then their number
  unsigned columns_;
  mutable std::vector<std::atomic<Site*>> tiles_;
  std::vector<Node> contested_;  ///< the nodes with history
  TileArray<std::uint8_t> crowding_;

  mutable std::mutex mutex_;  ///< for all below
  std::unique_ptr<TilePainter> painter_;
  mutable std::vector<ZeroedArray<Site>> blocks_;
  mutable std::size_t used_of_block_ = 0;
  mutable std::size_t made_ = 0;
};

}  // namespace gridroute::pcb
