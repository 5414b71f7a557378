#include "router/board/pairs/trunk_view.hpp"

#include <numbers>

#include "router/board/pairs/gateways.hpp"

namespace gridroute::pcb {
namespace {

/// More than a plain via, so that where the two cross, it is the plain track that changes layers.
constexpr double kViasInPitches = 70;
constexpr Cost kBendFactor = 4;  // of a plain track's
/// A length of two legs costs this many times as much as the same length coupled.
constexpr double kUncoupledPrice = 3;
constexpr double kSkewPrice = 5;  // as the meanders for it uncouple twice its length
/// For leaving away from the other end, by the eighths of a turn. A search does not see the pair's own legs, and would
/// turn back through them.
constexpr std::array<Cost, 5> kTurnBackInPitches{0, 0, 0, 6, 16};
constexpr int kStepsToTurn = 4;
constexpr unsigned kLegOverlap = 2;
constexpr unsigned kViaOverlap = 3;

Coord step_for(const Layout& layout, const PairGeometry& geometry) {
  const Coord pitch = layout.lattice.pitch();
  return (std::max(geometry.shortest_piece(), layout.rules.track_pitch() / 3) + pitch - 1) / pitch * pitch;
}

Coord with_step(Trunk& trunk, const Layout& layout, const PairGeometry& geometry) {
  if (trunk.step == 0) trunk.step = step_for(layout, geometry);
  return trunk.step;
}

Cost cost_of(const Layout& layout, const Trunk& trunk, const Gateway& gateway) {
  const std::array lengths{gateway.length(0), gateway.length(1)};
  const Point onward = layout.board->pads[trunk.ends[1 - gateway.end][0]].at - gateway.centre.at;
  const Point way = towards(gateway.heading, 1);
  const auto turn = static_cast<std::size_t>(
      std::lround(std::abs(std::atan2(cross(way, onward), dot(way, onward))) / (std::numbers::pi / 4)));
  const double length = kUncoupledPrice * (lengths[0] + lengths[1]) / 2 +
                        kSkewPrice * std::abs(lengths[0] - lengths[1]) +
                        static_cast<double>(kTurnBackInPitches[turn] * layout.rules.track_pitch());
  Cost vias = 0;
  for (const Course* course :
       {&gateway.legs[0], &gateway.legs[1], &gateway.leads[0].course, &gateway.leads[1].course}) {
    for (std::size_t i = 1; i < course->size(); ++i)
      vias += static_cast<Cost>((*course)[i - 1].layer != (*course)[i].layer);
  }
  return static_cast<Cost>(length * kStep / static_cast<double>(layout.lattice.pitch())) +
         vias * TrunkCosts::of_vias(layout) / 2;
}

}  // namespace

TrunkSites::TrunkSites(const BoardSpace& space, Trunk& trunk, int index)
    : trunk(trunk),
      geometry(*space.layout().board, space.layout().rules, trunk.pair, index),
      map(space.layout().lattice, geometry, space.fixed(), with_step(trunk, space.layout(), geometry)),
      unit(static_cast<int>(trunk.step / space.layout().lattice.pitch())),
      via_run(static_cast<int>((geometry.via_run() + trunk.step - 1) / trunk.step) * unit) {
  const Layout& layout = space.layout();
  // The claims err on the safe side, so the sites may be a little nearer than the copper.
  const auto aside = [pitch = layout.lattice.pitch()](Coord distance) -> Aside {
    const auto nodes = [&](Coord along_axis) { return static_cast<int>((along_axis + pitch * 7 / 8) / pitch); };
    return {nodes(distance), nodes(distance * 181 / 256)};
  };
  vias_aside = aside(geometry.via_offset());
  for (int layer = 0; layer < layout.lattice.extent().layers; ++layer)
    tracks_aside.push_back(aside(geometry.offset(layout.lattice.board_layer(layer))));
  add_gateways({*layout.board, layout.lattice, geometry, map, space.fixed()}, trunk);
  const auto node_of_gateway = [&](const Gateway& gateway) {
    return *layout.lattice.nearest(gateway.centre.at, layout.lattice.layer_of(gateway.centre.layer));
  };
  for (const Gateway& gateway : trunk.gateways) boxes[gateway.end].add(node_of_gateway(gateway));
  near_ends = {boxes[0].grown(kStepsToTurn * unit), boxes[1].grown(kStepsToTurn * unit)};
  for (Stub stub = 0; stub < std::ssize(trunk.gateways); ++stub) {
    const Gateway& gateway = trunk.gateways[stub];
    const Node node = node_of_gateway(gateway);
    if (gateways.emplace(state_of(node, gateway), &gateway).second)
      accesses[gateway.end].push_back({node, cost_of(layout, trunk, gateway), stub});
  }
}

TrunkCosts::TrunkCosts(const Layout& layout, Purpose purpose)
    : steps(step_costs(layout, purpose)), bend(kBendFactor * steps.bend), vias(of_vias(layout)) {}

Cost TrunkCosts::of_vias(const Layout& layout) {
  if (layout.via_cost) return step_costs(layout, Purpose::tidy).via;
  return static_cast<Cost>(kViasInPitches * kStep * static_cast<double>(layout.rules.track_pitch()) /
                           static_cast<double>(layout.lattice.pitch()));
}

unsigned TrunkView::overlap(const Access& access) const {
  unsigned overlap = 0;
  const Gateway& gateway = sites_.trunk.gateways[access.stub];
  sites_.geometry.for_each_piece(gateway.legs, [&](const Probe& piece) {
    if (space_.conflicts(piece)) overlap += piece.profile->is_via() ? kViaOverlap : kLegOverlap;
  });
  for (const int side : {0, 1})
    space_.for_each_conflict(sites_.geometry.net(side), gateway.leads[side].path, [&](std::size_t) { ++overlap; });
  return overlap;
}

TrunkView::TrunkView(const BoardSpace& space, const TrunkSites& sites, const TrunkCosts& costs)
    : space_(space),
      sites_(sites),
      costs_(costs),
      extent_(space.extent()),
      sheet_(space.maps().sheet(space.layout().rules.track(sites.geometry.net(0)).map, 0)),
      keys_{Claim::key_of(sites.geometry.net(0)), Claim::key_of(sites.geometry.net(1))} {}

unsigned TrunkView::claims_beside(int sheet, Node node, int heading, const TrunkSites::Aside& aside) const {
  unsigned claims = 0;
  for (const int turn : {2, -2}) {
    const Node side = ahead(node, turned(heading, turn), aside[is_diagonal(heading) ? 1 : 0]);
    if (side.x >= extent_.width || side.y >= extent_.height) continue;
    const Claim claim = site_at(sheet, side).claim;
    claims += static_cast<unsigned>(!claim.empty() && claim.foreign(keys_[0], keys_[1]));
  }
  return claims;
}

[[gnu::flatten]] std::optional<Step> TrunkView::step(Node node, int heading) const {
  const Node to = ahead(node, heading, sites_.unit);
  if (!sites_.map.has_room(to)) return std::nullopt;
  return Step{.to = to,
              .cost = sites_.unit * costs_.steps.by_layer[to.layer][heading],
              .history = sites_.unit * history_at(to),
              .overlap = sites_.unit * claims_beside(sheet_ + to.layer, to, heading, sites_.tracks_aside[to.layer])};
}

std::optional<Step> TrunkView::run_by_vias(Step whole, int heading) const {
  for (int run = 0; run < sites_.via_run; run += sites_.unit) {
    const std::optional<Step> part = step(whole.to, heading);
    if (!part) return std::nullopt;
    whole = {part->to, kNoMove, whole.cost + part->cost, whole.history + part->history, whole.overlap + part->overlap};
  }
  return whole;
}

std::optional<Step> TrunkView::via_step(Step approach, int heading, int layer) const {
  const Layout& layout = space_.layout();
  const Node middle = approach.to;
  const int from = layout.lattice.board_layer(middle.layer);
  const int onto = layout.lattice.board_layer(layer);
  if (!sites_.geometry.has_vias(from, onto) || !sites_.map.has_room_for_vias(middle, heading, layer))
    return std::nullopt;
  const int via_map = layout.rules.via(sites_.geometry.net(0), from, onto)->map;
  approach.to = node_at(middle.x, middle.y, layer);
  approach.cost += costs_.vias;
  approach.overlap += kViaOverlap * claims_beside(space_.maps().sheet(via_map, 0), middle, heading, sites_.vias_aside);
  return run_by_vias(approach, heading);
}

}  // namespace gridroute::pcb
