#include "router/board/easing.hpp"

#include "check/via_kinds.hpp"
#include "netlist/board/pairs.hpp"

namespace gridroute::pcb {
namespace {

/// A width that a rule or an option has set stays as it is.
bool may_narrow(const Board& board, const RuleResolver& resolver, NetId net) {
  const Coord narrow = board.class_of(net).narrow_width;
  if (narrow == 0) return false;
  const RuleItem track = RuleResolver::track(net);
  for (int layer = 0; layer < std::ssize(board.layers); ++layer) {
    if (resolver.constraint(Constraint::width, track, track, layer).required.source != Bound::Source::net_class ||
        resolver.constraint(Constraint::neck_width, track, track, layer).preferred.value > narrow) {
      return false;
    }
  }
  return true;
}

bool is_much_smaller(const ViaType& one, const ViaType& other) { return 10 * one.radius <= 9 * other.radius; }

}  // namespace

LocalVia find_local_via(const Board& board, const RuleResolver& resolver, NetId net) {
  const std::vector<int>& listed = board.class_of(net).via_types;
  LocalVia best;
  if (listed.empty() || !resolver.has_bans()) return best;
  for (int type = 0; type < std::ssize(board.via_types); ++type) {
    const auto is_allowed = [&](RegionSet regions) {
      return !resolver.wrong_size(resolver.via(net, type, regions), type);
    };
    const ViaType& rival = board.via_types[best.regions == 0 ? listed.back() : best.type];
    if (!is_much_smaller(board.via_types[type], rival) || is_allowed(0)) continue;
    LocalVia local{type};
    for (std::size_t region = 0; region < board.rules.regions.size(); ++region) {
      if (is_allowed(RegionSet{1} << region)) local.regions |= RegionSet{1} << region;
    }
    if (local.regions != 0) best = local;
  }
  return best;
}

Easings costly_easings(const Board& board, const BoardOptions& options) {
  ViaKinds present;
  if (!board.vias.empty() && board.rules.minimums) {
    const RuleResolver resolver(board);
    present = board_check::count_via_kinds(CopperIndex(board, resolver));
  }
  return (options.blind_vias || present.blind > 0 ? kBlindVia : 0) |
         (options.vias_in_pads || present.in_pads > 0 ? kViaInPad : 0);
}

std::vector<Easings> find_easings(const Board& board, const RuleResolver& resolver, Easings costly) {
  std::vector<Easings> easings(board.nets.size());
  if (!board.rules.minimums) return easings;
  for (NetId net = 0; net < std::ssize(easings); ++net) {
    const NetClass& sizes = board.class_of(net);
    const std::vector<int>& vias = sizes.via_types;
    if ((!vias.empty() && is_much_smaller(board.via_types[vias.back()], board.via_types[vias.front()])) ||
        find_local_via(board, resolver, net).regions != 0)
      easings[net] |= kSmallVia;
    if (may_narrow(board, resolver, net)) easings[net] |= kNarrowTrack;
    if (std::ranges::any_of(board.nets[net].pads, [&](int pad) { return board_check::is_heat_sink(board.pads[pad]); }))
      easings[net] |= kViaInHeatSink;
    easings[net] |= costly & (sizes.blind_vias.empty() ? kViaInPad : kCostlyEasings);
  }
  for (const auto [positive, negative] : find_pairs(board)) {  // Their widths set their impedance.
    for (const NetId net : {positive, negative}) easings[net] &= ~kNarrowTrack;
  }
  return easings;
}

}  // namespace gridroute::pcb
