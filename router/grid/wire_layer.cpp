#include "router/grid/wire_layer.hpp"

#include <algorithm>

#include "router/grid/wire_cells.hpp"

namespace gridroute {

WireLayer::WireLayer(CostGrid& grid, const SearchOptions& options, Moves moves, std::size_t net_count)
    : grid_(grid),
      search_(make_search(grid, options, moves)),
      reachability_(grid, moves),
      wires_(net_count),
      gave_up_(net_count) {}

void WireLayer::let_in(const Query& query) {
  if (query.net != net_) {
    for (const CellId cell : opened_) grid_.let_in(cell, false);
    changed_.insert(changed_.end(), opened_.begin(), opened_.end());
    opened_.clear();
    net_ = query.net;
  }
  for (const std::span<const Access> accesses : {query.from, query.to, query.others}) {
    for (const Access& access : accesses) {
      if (!grid_.closed(id_of(access))) continue;
      grid_.let_in(id_of(access), true);
      opened_.push_back(id_of(access));
      changed_.push_back(id_of(access));
    }
  }
  search_->cells_changed(changed_);
  changed_.clear();
}

const Access* WireLayer::access_at(std::span<const Access> accesses, Cell cell) const {
  return &*std::ranges::find(accesses, node_at(cell.x, cell.y, cell.layer), &Access::node);
}

void WireLayer::lay(NetId net, Wire wire, std::vector<Node>& nodes) {
  const auto add = [&](Cell cell) {
    nodes.push_back(node_at(cell.x, cell.y, cell.layer));
    changed_.push_back(grid_.id(cell));
  };
  add(wire.front());
  for_each_wire_step(wire, [&](Cell, Cell to) { add(to); });
  grid_.lay(net, wire);
  if (wire.size() > 1) wires_[net].push_back(std::move(wire));
}

Answer WireLayer::connect(const Query& query) {
  using Finding = pathfinding::Reachability::Finding;
  if (query.from.empty() || query.to.empty()) return {};
  let_in(query);
  sources_.resize(query.from.size());
  targets_.resize(query.to.size());
  std::ranges::transform(query.from, sources_.begin(), [&](const Access& access) { return id_of(access); });
  std::ranges::transform(query.to, targets_.begin(), [&](const Access& access) { return id_of(access); });

  const Finding finding = reachability_.probe(sources_, targets_);
  if (finding != Finding::joined) {
    // An enclosure that holds another island of the net is still worth a search.
    const auto shares = [&](const Access& other) { return reachability_.in_enclosure(finding, id_of(other)); };
    if (std::ranges::any_of(query.others, shares)) return {};
    return {.sealed = finding == Finding::sources_enclosed ? Side::from : Side::to};
  }

  FoundPath path = search_->find(sources_, targets_);
  Answer answer{.expanded = path.expanded};
  if (path.gave_up) gave_up_[query.net] = true;
  if (!path.found()) return answer;
  answer.first = access_at(query.from, path.wire.front());
  answer.last = access_at(query.to, path.wire.back());
  lay(query.net, std::move(path.wire), answer.nodes);
  return answer;
}

}  // namespace gridroute
