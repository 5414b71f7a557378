#include "router/board/board_space.hpp"

#include "router/board/map_sharing.hpp"

namespace gridroute::pcb {
namespace {

/// Longer runs are indexed in parts, whose boxes are smaller.
constexpr std::size_t kLongestRun = 32;

/// A zone is entered no farther than this from the box round its net's other copper, if it comes that near.
constexpr Coord kZoneReachInPitches = 80;

/// A pad that wants a via to its plane goes about this far for one, and else into the pour on its own layer.
constexpr Coord kPlaneViaReach = 3 * kMillimetre;
constexpr Coord kPlaneViaReachInPitches = 8;

Box box_around(const Board& board, const NetIslands& islands) {
  Box box;
  for (const Island& island : islands) {
    for (const ItemId item : island.items) {
      if (item.kind == ItemId::Kind::pad) box.add(board.pads[item.index].at);
      if (item.kind == ItemId::Kind::track) box.add(bounds(board.tracks[item.index].stroke()));
      if (item.kind == ItemId::Kind::via) box.add(board.vias[item.index].at);
    }
  }
  return box;
}

bool goes_straight_on(Node before, Node node, Node after) {
  return before.layer == after.layer && before.layer == node.layer && before.x + after.x == 2 * node.x &&
         before.y + after.y == 2 * node.y;
}

}  // namespace

BoardSpace::Ground::Ground(Layout from)
    : layout(std::move(from)),
      fixed(Copper::fixed_on(*layout.board, layout.rules)),
      gates(layout.rules.maps().size()),
      accesses(layout.islands.size()),
      vias(layout.islands.size()) {
  for (std::size_t purpose = 0; purpose < kPurposes; ++purpose) {
    for (const int paired : {0, 1})
      costs[paired][purpose] = step_costs(layout, static_cast<Purpose>(purpose), paired == 1);
  }
}

BoardSpace::BoardSpace(std::shared_ptr<Ground> ground)
    : ground_(std::move(ground)),
      layout_(ground_->layout),
      routed_(*layout_.board, layout_.rules),
      maps_(layout_.lattice, layout_.rules, ground_->fixed, layout_.board->outline),
      stamper_(layout_.lattice, layout_.rules, maps_) {}

std::unique_ptr<BoardSpace> BoardSpace::replica() const {
  std::unique_ptr<BoardSpace> replica(new BoardSpace(ground_));
  replica->maps_.take_over(maps_);
  return replica;
}

BoardSpace::BoardSpace(Layout layout, const StopSignal& stop)
    : BoardSpace(std::make_shared<Ground>(std::move(layout))) {
  for (const Profile& map : layout_.rules.maps()) {
    if (!map.is_via())
      ground_->gates[map.map] =
          find_gates(map, layout_.lattice, layout_.rules, ground_->fixed, maps_, layout_.lanes, stop);
  }
  for (NetId net = 0; net < net_count(); ++net) {
    if (layout_.islands[net].size() < 2) continue;
    find_accesses(net, stop);
    ground_->vias[net] = via_choices(net);
  }
  ground_->tuning = tuning_for(layout_);
}

void BoardSpace::find_accesses(NetId net, const StopSignal& stop) {
  const AccessSetting setting{*layout_.board, layout_.rules, layout_.lattice, ground_->fixed, maps_, layout_.stubs};
  const NetIslands& islands = layout_.islands[net];
  LayerMask wanting_vias = 0;
  for (const Island& island : islands)
    wanting_vias |= island.wants_via ? setting.board.pads[island.items[0].index].layers : 0;
  const Cost without_via = setting.cost_of(
      static_cast<double>(std::max(kPlaneViaReach, kPlaneViaReachInPitches * layout_.rules.track_pitch())));
  for (const Island& island : islands) {
    std::vector<Access>& accesses = ground_->accesses[net].emplace_back();
    if (stop.raised()) continue;
    for (const ItemId item : island.items) add_accesses(setting, net, item, layout_.plans[net].troubled, accesses);
    std::erase_if(accesses, [&](const Access& access) {
      return has_layer(layout_.jumper_layers, layout_.lattice.board_layer(access.node.layer));
    });
    for (const Access& access : accesses) maps_.at(layout_.rules.track(net).map, access.node).passed = 0;
    if (island.pours.empty()) continue;
    std::vector<int> other_pads;
    for (const Island& other : islands) {
      for (const ItemId item : other.items) {
        if (&other != &island && item.kind == ItemId::Kind::pad) other_pads.push_back(item.index);
      }
    }
    const Box near = box_around(*layout_.board, islands).grown(kZoneReachInPitches * layout_.rules.track_pitch());
    for (const Pour& pour : island.pours) {
      if (has_layer(layout_.jumper_layers, pour.layer)) continue;
      const std::size_t before = accesses.size();
      add_accesses(setting, pour, other_pads, near, accesses);
      if (accesses.size() == before) add_accesses(setting, pour, other_pads, bounds(pour.core), accesses);
      for (Access& access : std::span(accesses).subspan(before)) {
        if (access.stub == kNoStub && has_layer(wanting_vias, pour.layer)) access.cost += without_via;
      }
    }
  }
}

ViaChoices BoardSpace::via_choices(NetId net) const {
  const NetRules& rules = layout_.rules.of(net);
  ViaChoices choices;
  Coord pitch = 0;
  for (const int index : rules.vias) {
    const Profile& via = layout_.rules.profile(index);
    LayerMask layers = 0;
    layout_.lattice.for_each_layer(rules.layers & via.joins, [&](int layer) { layers |= layer_bit(layer); });
    if (std::popcount(layers) < 2) continue;
    choices.kinds.push_back({maps_.sheet(via.map, 0), layers});
    pitch = std::max(pitch, 2 * via.radii[0] + layout_.rules.gap(via, 0, via, 0, via.layers));
  }
  if (choices.kinds.size() > 1) {
    choices.landing =
        static_cast<int>(std::min<Coord>(pitch / layout_.lattice.pitch() + 1, BoardView::kLongestLanding));
  }
  return choices;
}

Probe BoardSpace::probe_between(NetId net, Node from, Node to) const {
  const BoardLattice& lattice = layout_.lattice;
  if (from.layer != to.layer) {
    return Probe::via(*layout_.rules.via(net, lattice.board_layer(from.layer), lattice.board_layer(to.layer)), net,
                      lattice.point(to));
  }
  return Probe::track(layout_.rules, net, lattice.board_layer(to.layer), lattice.point(from), lattice.point(to));
}

std::array<Probe, 3> BoardSpace::probes_through_gate(NetId net, Node from, Node to) const {
  const int layer = layout_.lattice.board_layer(to.layer);
  const Lanes::Course course = layout_.lanes.course(layer, layout_.lattice.point(from), layout_.lattice.point(to));
  const auto piece = [&](std::size_t i) { return Probe::track(layout_.rules, net, layer, course[i], course[i + 1]); };
  return {piece(0), piece(1), piece(2)};
}

void BoardSpace::change(const Probe& piece, Stamper::Change change) {
  change == Stamper::Change::claim ? routed_.add(piece) : routed_.remove(piece);
  stamper_.stamp_stroke(piece, change);
}

void BoardSpace::change(NetId net, const Path& path, Stamper::Change change) {
  const auto record = [&](const Probe& probe) {
    change == Stamper::Change::claim ? routed_.add(probe) : routed_.remove(probe);
  };
  const std::vector<Node>& nodes = path.nodes;
  stamper_.stamp_track(net, nodes, change);
  for (std::size_t start = 0, end = 1; end < nodes.size(); ++end) {
    if (is_gate(nodes[start], nodes[start + 1])) {
      for (const Probe& probe : probes_through_gate(net, nodes[start], nodes[end])) this->change(probe, change);
      start = end;
      continue;
    }
    const bool goes_on = end + 1 < nodes.size() && goes_straight_on(nodes[end - 1], nodes[end], nodes[end + 1]);
    if (goes_on && end - start < kLongestRun) continue;
    const Probe probe = probe_between(net, nodes[start], nodes[end]);
    record(probe);
    if (probe.profile->is_via()) stamper_.stamp_via(net, *probe.profile, nodes[end], change);
    start = end;
  }
  if (nodes.size() == 1) record(probe_between(net, nodes[0], nodes[0]));

  for (const auto& end : {std::pair(path.first_stub, nodes.front()), std::pair(path.last_stub, nodes.back())}) {
    for_each_probe(parts(), net, end.first, end.second, [&](const Probe& probe) {
      record(probe);
      probe.profile->is_via() ? stamper_.stamp_via(net, *probe.profile, end.second, change)
                              : stamper_.stamp_stroke(probe, change);
    });
  }
}

/// Whether a step into or out of the node conflicts. Claims rule most nodes out at a glance.
bool BoardSpace::conflicts_at(NetId net, std::span<const Node> nodes, std::size_t index) const {
  const Node node = nodes[index];
  const Claim::Key key = Claim::key_of(net);
  const bool claimed = maps_.at(layout_.rules.track(net).map, node).claim.foreign(key);
  const auto step_conflicts = [&](Node other) {
    if (is_gate(node, other)) {
      return std::ranges::any_of(probes_through_gate(net, node, other),
                                 [&](const Probe& probe) { return routed_.conflicts(probe); });
    }
    if (other.layer == node.layer) return claimed && routed_.conflicts(probe_between(net, node, other));
    const Probe via = probe_between(net, node, other);
    return routed_.has_via_too_near(via) ||
           (maps_.at(via.profile->map, node).claim.foreign(key) && routed_.conflicts(via));
  };
  if (nodes.size() == 1) return step_conflicts(node);
  return (index > 0 && step_conflicts(nodes[index - 1])) ||
         (index + 1 < nodes.size() && step_conflicts(nodes[index + 1]));
}

void BoardSpace::for_each_conflict(NetId net, const Path& path, const std::function<void(std::size_t)>& visit) const {
  const auto stub_conflicts = [&](Stub stub, Node node) {
    bool found = false;
    for_each_probe(parts(), net, stub, node, [&](const Probe& probe) { found = found || conflicts(probe); });
    return found;
  };
  const std::vector<Node>& nodes = path.nodes;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (conflicts_at(net, nodes, index) || (index == 0 && stub_conflicts(path.first_stub, nodes.front())) ||
        (index + 1 == nodes.size() && stub_conflicts(path.last_stub, nodes.back()))) {
      visit(index);
    }
  }
}

/// A site that is closed to a path which stands on it was open while the preferences were waived.
void BoardSpace::for_each_concession(NetId net, const Path& path, const std::function<void(std::size_t)>& visit) const {
  const std::vector<Node>& nodes = path.nodes;
  const auto concedes_at = [&](const Profile& profile, Node node) {
    const Site& site = maps_.at(profile.map, node);
    return site.marginal != 0 || !site.admits(layout_.rules.of(net).number);
  };
  const auto step_concedes = [&](Node from, Node to) {
    if (from.layer != to.layer) return concedes_at(*probe_between(net, from, to).profile, to);
    return is_gate(from, to) && std::ranges::any_of(probes_through_gate(net, from, to), [&](const Probe& probe) {
             return ground_->fixed.shortfall(probe, -layout_.rules.margin()) > 0;
           });
  };
  const auto stub_concedes = [&](Stub stub) { return stub != kNoStub && layout_.stubs[stub].concedes; };
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (concedes_at(layout_.rules.track(net), nodes[index]) ||
        (index > 0 && step_concedes(nodes[index - 1], nodes[index])) ||
        (index == 0 && stub_concedes(path.first_stub)) ||
        (index + 1 == nodes.size() && stub_concedes(path.last_stub))) {
      visit(index);
    }
  }
}

void BoardSpace::forbid(NetId net, const Path& path, std::size_t index, bool as_via) {
  const Node node = path.nodes[index];
  const Stub stub = index == 0 ? path.first_stub : (index + 1 == path.nodes.size() ? path.last_stub : kNoStub);
  for (std::vector<Access>& accesses : ground_->accesses[net]) {
    std::erase_if(accesses, [&](const Access& access) { return access.node == node && access.stub == stub; });
  }
  if (stub != kNoStub) return;
  const NetRules& rules = layout_.rules.of(net);
  for (const int profile : as_via ? rules.vias : std::vector{rules.track}) {
    const int map = layout_.rules.profile(profile).map;
    maps_.at(map, node).owner = Site::kClosed;
    if (!as_via) maps_.stop_strides_around(map, node);
  }
}

int BoardSpace::room(const Window& tile) const {
  static_assert(SiteMaps::kSide % kTileSide == 0, "a row of the engine's tile must lie in one tile of the maps");
  const std::vector<Profile>& maps = layout_.rules.maps();
  const auto track = std::ranges::find_if_not(maps, &Profile::is_via);
  if (track == maps.end()) return 0;
  int open = 0;
  for (int layer = 0; layer < extent().layers; ++layer) {
    for (int y = tile.y0; y <= tile.y1; ++y) {
      const Site* row = &maps_.at(track->map, node_at(tile.x0, y, layer));
      open += static_cast<int>(
          std::count_if(row, row + tile.width(), [](Site site) { return site.owner != Site::kClosed; }));
    }
  }
  return (open + 1) / 2;  // tracks lie two nodes apart
}

void BoardSpace::add_history(Node node, Cost amount) {
  maps_.add_history(node, (amount + kHistoryUnit - 1) / kHistoryUnit);
}

}  // namespace gridroute::pcb
