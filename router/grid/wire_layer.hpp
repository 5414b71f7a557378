#pragma once

#include <memory>
#include <span>
#include <vector>

#include "router/engine/query.hpp"
#include "router/search/path_search.hpp"
#include "router/search/reachability.hpp"

namespace gridroute {

/// Sequential routing's Finder on a cost grid: it answers each query with the chosen search, and lays the wire there as
/// an obstacle to later nets. A net's queries must come together.
class WireLayer {
 public:
  /// Throws InputError if the algorithm cannot serve the grid.
  WireLayer(CostGrid& grid, const SearchOptions& options, Moves moves, std::size_t net_count);

  Answer connect(const Query& query);

  /// Hands over the wires that were laid, by net.
  std::vector<std::vector<Wire>> take_wires() { return std::move(wires_); }
  /// Whether a search for the net met its work limit.
  [[nodiscard]] bool gave_up(NetId net) const { return gave_up_[net]; }

 private:
  [[nodiscard]] CellId id_of(const Access& access) const {
    return grid_.id({access.node.x, access.node.y, access.node.layer});
  }
  void let_in(const Query& query);
  [[nodiscard]] const Access* access_at(std::span<const Access> accesses, Cell cell) const;
  void lay(NetId net, Wire wire, std::vector<Node>& nodes);

  CostGrid& grid_;
  std::unique_ptr<PathSearch> search_;
  pathfinding::Reachability reachability_;
  std::vector<std::vector<Wire>> wires_;
  std::vector<bool> gave_up_;
  NetId net_ = kNoNet;
  std::vector<CellId> opened_;   // the cells of `net_`
  std::vector<CellId> changed_;  // since the last search
  std::vector<CellId> sources_;
  std::vector<CellId> targets_;
};

}  // namespace gridroute
