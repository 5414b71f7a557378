#include "router/board/rules.hpp"

#include <fmt/core.h>

#include <bit>
#include <map>

#include "netlist/input_error.hpp"
#include "router/board/map_sharing.hpp"

namespace gridroute::pcb {
namespace {

constexpr Coord kRoundingMargin = 2 * kMicron;
constexpr Coord kLeastWidth = 4 * kMicron;          // less is no width at all,
constexpr Coord kUsualWidth = 200 * kMicron;        // and this is taken
constexpr Coord kPlaceholderWidth = 250 * kMicron;  // a little more than the least neck of a zone that conducts

/// The thinnest neck on a board that states no least width, unless the track itself is thinner.
constexpr Coord kThinnestNeck = 100 * kMicron;

RuleItem as_sample(RuleItem item) {
  item.is_sample = true;
  return item;
}

void widen(Gap& gap, const Limit& limit) {
  gap = {std::max(gap.required, limit.required.value), std::max(gap.preferred, limit.preferred.value)};
}

/// First the via that joins the most of the net's layers, then the one that reaches the most layers, then the smallest.
/// After it come those that join a layer for tracks to one that no earlier does.
std::vector<int> choose_vias(const Board& board, std::vector<int> allowed, LayerMask track_layers) {
  std::ranges::stable_sort(allowed, std::greater{}, [&](int index) {
    const ViaType& type = board.via_types[index];
    return std::tuple(std::popcount(type.layers & track_layers), std::popcount(type.layers), -type.radius);
  });
  std::vector<int> chosen;
  std::vector<LayerMask> joined(board.layers.size());  // to each layer
  for (const int index : allowed) {
    const LayerMask layers = board.via_types[index].layers;
    bool adds = false;
    for (LayerMask rest = layers & track_layers; rest != 0; rest &= rest - 1) {
      const int layer = std::countr_zero(rest);
      adds = adds || (layers & ~joined[layer] & ~layer_bit(layer)) != 0;
      joined[layer] |= layers;
    }
    if (adds) chosen.push_back(index);
  }
  return chosen;
}

}  // namespace

Rules::Rules(const Board& board, const RuleResolver& resolver, const std::vector<NetPlan>& plans, LayerMask layers,
             Preferences preferences)
    : board_(&board), resolver_(&resolver), preferences_(preferences), nets_(board.nets.size()) {
  std::map<std::tuple<int, int, bool, Easings>, NetRules> known;
  std::vector<bool> wants_own_map;
  std::uint32_t count = 0;
  for (NetId net = 0; net < std::ssize(board.nets); ++net) {
    if (!plans[net].wanted) continue;
    const auto [entry, is_new] = known.try_emplace(
        {board.nets[net].net_class, resolver.group_of(net), plans[net].placeholder, plans[net].easings});
    if (is_new) entry->second = add_profiles(net, plans[net], board.track_layers(net) & layers);
    NetRules& rules = nets_[net] = entry->second;
    rules.fan_out_layers = board.fan_out_layers(net) & layers;
    rules.merges_vias = rules.vias.size() == 1 && rules.fan_out_layers == 0 &&
                        4 * std::ranges::max(track(net).radii) <= 3 * profile(rules.vias[0]).radii[0];
    rules.number = ++count;
    track_layers_ |= rules.layers;
    wants_own_map.resize(profiles_.size());
    if (!plans[net].troubled) continue;
    wants_own_map[rules.track] = true;
    for (const int via : rules.vias) wants_own_map[via] = true;
  }
  if (count > kMostNets) {
    throw InputError(fmt::format("{}: more than {} nets to route; select some with `nets`", board.name, kMostNets));
  }
  maps_ = share_maps(profiles_, wants_own_map, resolver);
  track_pitch_ = common_pitch();
  margin_ = preferences == Preferences::bare ? kGrain : std::clamp(track_pitch_ / 100, kGrain, kRoundingMargin);
  widest_gap_ = std::max(resolver.widest_clearance(), via_to_own_pad().preferred) + margin_;
  widest_copper_gap_ = resolver.has_regions() ? widest_gap_ : 0;
  for (const Profile& map : maps_) {
    for (const Profile& other : maps_)
      widest_copper_gap_ = std::max(widest_copper_gap_, gap(map, 0, other, 0, kEveryLayer));
    for (int layer = 0; layer < std::ssize(board.layers); ++layer) {
      widest_radius_ = std::max(widest_radius_, radius(map, layer));
      for (std::size_t region = 0; region < board.rules.regions.size(); ++region) {
        widest_radius_ = std::max(widest_radius_, radius(map, layer, RegionSet{1} << region));
      }
    }
  }
  for (const Rule& rule : board.rules.custom) {
    const bool sets_width = rule.constraint == Constraint::width || rule.constraint == Constraint::neck_width;
    if (sets_width && !std::has_single_bit(rule.a.inside) && rule.a.inside != 0)
      widest_radius_ = std::max(widest_radius_, rule.value / 2 + kGrain);
  }
}

NetRules Rules::add_profiles(NetId net, const NetPlan& plan, LayerMask layers) {
  NetRules made{.track = static_cast<int>(profiles_.size()), .layers = layers, .easings = plan.easings};
  const NetClass& sizes = board_->class_of(net);
  Profile track{.members = {as_sample(RuleResolver::track(net))},
                .placeholder = plan.placeholder,
                .is_narrow = (plan.easings & kNarrowTrack) != 0};
  for (int layer = 0; layer < std::ssize(board_->layers); ++layer) track.radii.push_back(radius_in(0, track, layer));
  profiles_.push_back(std::move(track));
  const auto via_profile = [&](int index) -> Profile {
    const ViaType& type = board_->via_types[index];
    return {.members = {as_sample(resolver_->via(net, index))},
            .radii = std::vector(board_->layers.size(), type.radius),
            .layers = type.span(),
            .joins = type.layers,
            .via_type = index};
  };
  std::vector<int> allowed = sizes.via_types;
  const bool blind = (plan.easings & kBlindVia) != 0;
  const bool small = (plan.easings & kSmallVia) != 0;
  if (resolver_->has_minimums() && !allowed.empty()) {
    if (small || blind) std::ranges::transform(allowed, std::back_inserter(made.larger_vias), via_profile);
    allowed = {small ? allowed.back() : allowed.front()};
  }
  allowed = choose_vias(*board_, std::move(allowed), layers);
  if (blind) {
    const auto is_allowed = [&](int index) {
      return !is_banned(via_profile(index), 0, board_->via_types[index].layers);
    };
    std::copy_if(sizes.blind_vias.begin(), sizes.blind_vias.end(), std::inserter(allowed, allowed.begin()), is_allowed);
  }
  for (const int index : allowed) {
    made.vias.push_back(static_cast<int>(profiles_.size()));
    Profile& via = profiles_.emplace_back(via_profile(index));
    if (small && via.layers == board_->all_layers()) via.local = find_local_via(*board_, *resolver_, net);
  }
  return made;
}

Coord Rules::radius_in(RegionSet regions, const Profile& profile, int layer) const {
  Coord width = 0;
  for (RuleItem member : profile.members) {
    member.regions = regions;
    const auto limit_on = [&](Constraint kind) { return resolver_->constraint(kind, member, member, layer); };
    const NetClass& sizes = board_->class_of(member.net);
    Coord own = limit_on(Constraint::width).required.value;
    if (profile.is_narrow && own <= sizes.width)
      own = std::min(own, std::max(sizes.narrow_width, limit_on(Constraint::neck_width).preferred.value));
    width = std::max(width, own);
  }
  if (width < kLeastWidth) width = kUsualWidth;
  if (profile.placeholder) width = std::min(width, kPlaceholderWidth);
  return (width + kGrain - 1) / kGrain * kGrain / 2;
}

RuleItem Rules::local_member(const Profile& profile, const RuleItem& member) const {
  return as_sample(resolver_->via(member.net, profile.local.type, member.regions));
}

Coord Rules::common_pitch() const {
  std::map<Coord, std::size_t> pads_by_pitch;
  std::vector<Coord> pitches;
  pitches.reserve(maps_.size());
  for (const Profile& map : maps_) pitches.push_back(finest_pitch(map, track_layers_, *resolver_));
  for (NetId net = 0; net < std::ssize(nets_); ++net) {
    if (nets_[net].track >= 0) pads_by_pitch[pitches[track(net).map]] += board_->nets[net].pads.size();
  }
  return finest_in_common_use(pads_by_pitch);
}

const Profile* Rules::via(NetId net, int one, int other) const {
  for (const int index : nets_[net].vias) {
    const Profile& via = profiles_[index];
    if (has_layer(via.joins, one) && has_layer(via.joins, other)) return &via;
  }
  return nullptr;
}

Gap Rules::neck_width(NetId net, int layer, RegionSet regions) const {
  const RuleItem item = RuleResolver::track(net, regions);
  const Limit limit = resolver_->constraint(Constraint::neck_width, item, item, layer);
  const auto bounded = [&](const Bound& bound) {
    if (!resolver_->has_minimums()) return std::clamp(bound.value, kLeastWidth, width(net, layer));
    const Coord least = bound.value < kLeastWidth ? kThinnestNeck : bound.value;
    return std::min((least + kGrain - 1) / kGrain * kGrain, 2 * radius(track(net), layer, regions));
  };
  return {bounded(limit.required), bounded(limit.preferred)};
}

Coord Rules::neck_reach(NetId net, int layer, Point pad) const {
  const auto reach_in = [&](RegionSet regions) {
    return resolver_->reach_from_pad(RuleResolver::track(net, regions), layer);
  };
  return std::min(reach_in(0), reach_in(resolver_->regions_at(pad))) - 2 * margin_;
}

Gap Rules::gap(const Profile& profile, RegionSet regions, const RuleItem& other, LayerMask layers, NetId net) const {
  // Copper of two nets never touches, whatever the rules say.
  const Coord least = (kind_bit(other.kind) & kCopperKinds) != 0 ? margin_ : 0;
  Gap gap{least, least};
  if (!resolver_->depends_on_layer()) layers &= -layers;
  for (; layers != 0; layers &= layers - 1) {
    for (RuleItem member : profile.members) {
      member = placed(profile, member, regions);
      if (net >= 0) {
        member.net = net;
        member.is_sample = false;
      }
      widen(gap, resolver_->constraint(Constraint::clearance, member, other, std::countr_zero(layers)));
    }
  }
  return gap;
}

Gap Rules::via_to_own_pad(const Profile& via, RegionSet regions, const RuleItem& pad, int layer) const {
  Gap gap = via_to_own_pad();
  if (!resolver_->has_minimums()) return gap;
  for (const RuleItem& member : via.members)
    widen(gap, resolver_->physical_clearance(placed(via, member, regions), pad, layer));
  return gap;
}

bool Rules::is_banned(const Profile& profile, RegionSet regions, LayerMask layers) const {
  if (!resolver_->has_bans()) return false;
  return std::ranges::any_of(profile.members, [&](RuleItem member) {
    member = placed(profile, member, regions);
    for (LayerMask rest = layers & board_->all_layers(); rest != 0; rest &= rest - 1) {
      const Limit ban = resolver_->constraint(Constraint::disallowed, member, member, std::countr_zero(rest));
      if ((keeps_preferences() ? ban.preferred : ban.required).value > 0) return true;
    }
    return profile.is_via() && resolver_->wrong_size(member, member.index);
  });
}

Coord Rules::gap(const Profile& one, RegionSet regions, const Profile& other, RegionSet others,
                 LayerMask layers) const {
  Coord widest = 0;
  for (const RuleItem& member : other.members) {
    const Gap between = gap(one, regions, placed(other, member, others), layers & board_->all_layers());
    widest = std::max(widest, keeps_preferences() ? between.preferred : between.required);
  }
  return widest;
}

}  // namespace gridroute::pcb
