#include "netlist/board/rule_resolver.hpp"

#include <fmt/core.h>

#include <map>

#include "netlist/source_record.hpp"

namespace gridroute {
namespace {

using Source = Bound::Source;

// KiCad's defaults.
constexpr Coord kEdgeClearance = 500 * kMicron;
constexpr Coord kHoleClearance = 250 * kMicron;
constexpr Coord kMinWidth = 200 * kMicron;
/// No real board has a finer track pitch. Some tools write a board at a tenth of its size.
constexpr Coord kFinestRealPitch = 100 * kMicron;
/// The finest class in common use has, with all finer ones, at least one in so many of the pads.
constexpr std::size_t kCommonShare = 6;
constexpr Coord kCutGrain = 100;
constexpr double kShortestPart = 2 * kMicron;

constexpr std::size_t index_of(ObjectKind kind) { return static_cast<std::size_t>(kind); }

/// The design's own tracks and vias are known by their numbers.
template <class Wiring>
RuleItem identified(RuleItem item, const Wiring& wiring, ItemList list) {
  if (wiring.status == WiringStatus::added || !wiring.source) return item;
  item.list = list;
  item.index = SourceRecord::number_of(wiring.source);
  return item;
}

const char* name_of_minimum(Constraint kind) {
  switch (kind) {
    case Constraint::clearance: return "the minimum clearance";
    case Constraint::neck_width: return "the minimum connection width";
    case Constraint::hole_to_hole: return "the minimum distance between holes";
    case Constraint::min_via_diameter: return "the minimum via diameter";
    case Constraint::min_drill: return "the minimum through hole";
    default: return "the minimum annular width";
  }
}

Coord common_pitch(const Board& board, Coord least_width) {
  std::map<Coord, std::size_t> pads_by_pitch;
  for (const BoardNet& net : board.nets) {
    if (net.pads.size() < 2) continue;
    const NetClass& rules = board.rules.classes[net.net_class];
    const Coord width = std::max(rules.width > 0 ? rules.width : kMinWidth, least_width);
    pads_by_pitch[width + rules.clearances[0][0]] += net.pads.size();
  }
  return finest_in_common_use(pads_by_pitch);
}

Limit given_or_preferred(const std::optional<double>& given, Coord preferred, Source source) {
  const Coord required = given ? from_millimetres(*given) : 0;
  return {{required, source}, {given ? required : preferred, source}};
}

Coord ring_of(const ViaType& type) {
  if (type.drill == 0) return 0;
  auto least = static_cast<double>(type.radius);
  for (const LayerShape& copper : type.shapes) least = std::min(least, depth(copper.shape, {}));
  return std::max<Coord>(std::llround(least) - type.drill / 2, 0);
}

/// Rules that are finer than it are made for fine-pitch parts. There it asks no more than the vias' copper does, or it
/// would close the channels between them.
Coord usual_hole_clearance(const Board& board, Coord track_pitch) {
  Coord usual = std::min(kHoleClearance, 5 * track_pitch / 4);
  for (const NetClass& rules : board.rules.classes) {
    for (const int index : rules.via_types) {
      const ViaType& type = board.via_types[index];
      if (track_pitch < kHoleClearance && type.drill > 0) usual = std::min(usual, ring_of(type) + rules.clearance);
    }
  }
  return usual;
}

Coord widest_stated(const Board& board) {
  Coord widest = 0;
  for (const NetClass& rules : board.rules.classes) {
    widest = std::max(widest, rules.clearance);
    for (const auto& row : rules.clearances) widest = std::max(widest, std::ranges::max(row));
  }
  for (const Rule& rule : board.rules.custom) {
    if (is_between_items(rule.constraint)) widest = std::max(widest, rule.value);
  }
  for (const Pad& pad : board.pads)
    widest = std::max({widest, pad.clearance.value_or(0), std::ranges::max(pad.mask_clearances)});
  for (const ViaType& type : board.via_types) widest = std::max(widest, type.clearance.value_or(0));
  for (const Keepout& keepout : board.keepouts) widest = std::max(widest, keepout.clearance.value_or(0));
  for (const Zone& zone : board.zones) widest = std::max(widest, zone.settings.clearance.value_or(0));
  return widest;
}

}  // namespace

Coord finest_in_common_use(const std::map<Coord, std::size_t>& pads_by_pitch) {
  std::size_t total = 0;
  for (const auto& [pitch, pads] : pads_by_pitch) total += pads;
  std::size_t finer = 0;
  for (const auto& [pitch, pads] : pads_by_pitch) {
    finer += pads;
    if (kCommonShare * finer >= total) return pitch;
  }
  return 2 * kMinWidth;
}

RuleResolver::RuleResolver(const Board& board, const BoardLimits& limits)
    : board_(&board),
      regions_(board.rules.regions.begin(), board.rules.regions.end()),
      has_hole_(board.pads.size()),
      track_pitch_(common_pitch(board, from_millimetres(limits.min_width.value_or(0)))) {
  const Coord edge = track_pitch_ < kFinestRealPitch ? 5 * track_pitch_ / 2 : kEdgeClearance;
  edge_ = given_or_preferred(limits.edge_clearance, edge, Source::edge_clearance);
  hole_ = given_or_preferred(limits.hole_clearance, usual_hole_clearance(board, track_pitch_), Source::hole_clearance);
  neck_ = given_or_preferred(limits.min_width, std::min(kMinWidth, track_pitch_), Source::min_width);
  widest_clearance_ = std::max({widest_stated(board), edge_.preferred.value, hole_.preferred.value});
  for (const Hole& hole : board.holes) {
    if (hole.pad >= 0) has_hole_[hole.pad] = true;
  }
  for (const ViaType& type : board.via_types) rings_.push_back(ring_of(type));
  depends_on_layer_ = std::ranges::any_of(board.rules.custom,
                                          [&](const Rule& rule) { return (~rule.layers & board.all_layers()) != 0; });
  for (const Rule& rule : board.rules.custom) ruled_ |= 1U << static_cast<unsigned>(rule.constraint);
  if (board.rules.minimums) note_minimums(limits);
  sort_nets_into_groups();
}

void RuleResolver::sort_nets_into_groups() {
  const BoardRules& rules = board_->rules;
  std::vector<std::vector<int>> memberships(board_->nets.size() + 1);
  for (int group = 0; group < std::ssize(rules.net_groups); ++group) {
    for (const NetId net : rules.net_groups[group]) memberships[net + 1].push_back(group);
  }
  std::vector<std::vector<int>> rules_naming(rules.net_groups.size() + 1);  // from kAllNets on
  for (int index = 0; index < std::ssize(rules.custom); ++index) {
    const Rule& rule = rules.custom[index];
    rules_naming[rule.a.nets + 1].push_back(index);
    if (is_between_items(rule.constraint) && rule.rank != Rank::net) rules_naming[rule.b.nets + 1].push_back(index);
  }
  std::map<std::vector<int>, int> known;
  for (const std::vector<int>& membership : memberships) {
    const auto [entry, is_new] = known.try_emplace(membership, static_cast<int>(groups_.size()));
    group_of_.push_back(entry->second);
    if (!is_new) continue;
    Group& group = groups_.emplace_back(Group{std::vector<bool>(rules.net_groups.size()), rules_naming[0]});
    for (const int member : membership) {
      group.in[member] = true;
      group.rules.insert(group.rules.end(), rules_naming[member + 1].begin(), rules_naming[member + 1].end());
    }
    std::ranges::sort(group.rules);
    group.rules.erase(std::unique(group.rules.begin(), group.rules.end()), group.rules.end());
  }
}

bool RuleResolver::asks_no_less(NetId net, NetId other, ObjectKind kind) const {
  const NetClass& mine = board_->class_of(net);
  const NetClass& theirs = board_->class_of(other);
  return group_of(net) == group_of(other) && (kind != ObjectKind::wire || mine.width >= theirs.width) &&
         mine.clearance >= theirs.clearance &&
         std::ranges::equal(mine.clearances[index_of(kind)], theirs.clearances[index_of(kind)], std::greater_equal{});
}

bool RuleResolver::matches(const Selector& selector, const RuleItem& item, int layer) const {
  if ((selector.kinds & kind_bit(item.kind)) == 0 ||
      (selector.nets != Selector::kAllNets && !groups_[group_of(item.net)].in[selector.nets]))
    return false;
  const bool is_new = item.list == ItemList::new_tracks || item.list == ItemList::new_vias;
  if (is_new && ((selector.inside & ~item.regions) != 0 || (selector.outside & item.regions) != 0)) return false;
  if (selector.items == Selector::kAllItems) return true;
  const std::vector<bool>& members = board_->rules.item_sets[selector.items][static_cast<std::size_t>(item.list)];
  const int index = item.list == ItemList::new_tracks ? layer : item.index;
  return index < std::ssize(members) && members[index];
}

void RuleResolver::apply(Rank rank, Constraint kind, const RuleItem& a, const RuleItem& b, int layer,
                         Bound& bound) const {
  const std::vector<int>& candidates = groups_[group_of(a.net)].rules;
  for (auto index = candidates.rbegin(); index != candidates.rend(); ++index) {
    const Rule& rule = board_->rules.custom[*index];
    if (rule.rank != rank || rule.constraint != kind || !has_layer(rule.layers, layer)) continue;
    if (rule.region != Rule::kEverywhere && ((a.regions | b.regions) >> rule.region & 1) == 0) continue;
    const bool is_clearance = kind == Constraint::clearance;
    if ((matches(rule.a, a, layer) && (!is_clearance || matches(rule.b, b, layer))) ||
        (is_clearance && rank != Rank::net && matches(rule.a, b, layer) && matches(rule.b, a, layer))) {
      bound = {rule.value, Source::rule, *index};
      return;
    }
  }
}

/// Only copper asks for anything.
Bound RuleResolver::asked_by(const RuleItem& a, const RuleItem& b, int layer) const {
  if (!a.is_copper()) return {};
  const int index = class_index(a.net);
  const NetClass& rules = board_->rules.classes[index];
  Bound bound{rules.clearance, Source::net_class, index};
  if (index_of(a.kind) < kTabledKinds && index_of(b.kind) < kTabledKinds) {
    bound.value = rules.clearances[index_of(a.kind)][index_of(b.kind)];
  } else if (b.kind == ObjectKind::area) {
    bound.value = 0;
  }
  if (!board_->rules.custom.empty()) apply(Rank::net, Constraint::clearance, a, b, layer, bound);
  return bound;
}

Limit RuleResolver::clearance(const RuleItem& a, const RuleItem& b, int layer) const {
  const bool has_rules = !board_->rules.custom.empty();
  Bound bound = asked_by(a, b, layer);
  raise(bound, asked_by(b, a, layer));
  if (has_rules) apply(Rank::pair, Constraint::clearance, a, b, layer, bound);
  // A zone's own clearance only ever adds to the rules.
  const auto own = [](const RuleItem& item) {
    return item.kind == ObjectKind::zone ? RuleItem::kUnset : item.clearance;
  };
  if (a.is_copper() && b.is_copper()) {
    if (const Coord value = std::max(own(a), own(b)); value != RuleItem::kUnset) bound = {value, Source::own};
  } else if (const Coord value = own(a.is_copper() ? b : a); value != RuleItem::kUnset) {
    bound = {value, Source::own};
  }
  if (has_rules) apply(Rank::top, Constraint::clearance, a, b, layer, bound);

  Limit limit{bound, bound};
  const auto add_limits = [&](const RuleItem& item, const RuleItem& other) {
    if (!other.is_copper()) return;
    if (item.kind == ObjectKind::boundary) raise(limit, edge_);
    if (item.kind == ObjectKind::hole) raise(limit, hole_);
    if (item.kind == ObjectKind::zone) raise(limit, {{item.clearance, Source::own}, {item.clearance, Source::own}});
    if (item.ring == RuleItem::kUnset) return;
    const auto from_copper = [&](const Bound& hole) {
      return Bound{hole.value - item.ring, hole.source, 0, item.ring, true};
    };
    raise(limit, {from_copper(hole_.required), from_copper(item.drill_known ? hole_.preferred : hole_.required)});
  };
  add_limits(a, b);
  add_limits(b, a);
  return limit;
}

Limit RuleResolver::limit_on(Constraint kind, const RuleItem& item, int layer) const {
  const int index = class_index(item.net);
  Bound bound =
      kind == Constraint::width ? Bound{board_->rules.classes[index].width, Source::net_class, index} : Bound{};
  for (const Rank rank : {Rank::net, Rank::pair, Rank::top}) apply(rank, kind, item, item, layer, bound);
  if (kind == Constraint::width) raise(bound, neck_.required);
  Limit limit{bound, bound};
  if (kind == Constraint::neck_width) {
    // No default asks for more than the track's own width.
    Limit neck = neck_;
    const Coord full = limit_on(Constraint::width, item, layer).required.value;
    neck.preferred.value = std::min(neck.preferred.value, full);
    raise(limit, neck);
  }
  return limit;
}

Coord RuleResolver::reach_from_pad(const RuleItem& track, int layer) const {
  constexpr Coord kPitches = 3;
  // Towards a zone, a net keeps its general clearance.
  const Coord general = has_minimums()
                            ? board_->class_of(track.net).clearance
                            : clearance(track, {.kind = ObjectKind::zone, .net = track.net}, layer).required.value;
  return kPitches * (constraint(Constraint::width, track, track, layer).required.value + general);
}

std::string RuleResolver::name_of(Constraint kind, const Bound& bound) const {
  switch (bound.source) {
    case Source::rule: return board_->rules.custom[bound.index].name;
    case Source::own: return "the item's own clearance";
    case Source::edge_clearance: return "the edge clearance";
    case Source::hole_clearance: return "the hole clearance";
    case Source::min_width: return "the minimum width";
    case Source::minimum: return name_of_minimum(static_cast<Constraint>(bound.index));
    case Source::solder_mask: return "the opening in the solder mask";
    default: break;
  }
  const std::string& name = board_->rules.classes[bound.index].name;
  const char* const noun = kind == Constraint::clearance ? "clearance" : "width";
  return name.empty() ? fmt::format("the board's {}", noun) : fmt::format("the {} of {}", noun, name);
}

RuleItem RuleResolver::via(NetId net, int type, RegionSet regions) const {
  const ViaType& via = board_->via_types[type];
  return {ObjectKind::via, via.drill > 0, net,  via.clearance.value_or(RuleItem::kUnset),
          rings_[type],    regions,       type, ItemList::new_vias};
}

RuleItem RuleResolver::item(const Track& track, RegionSet regions) {
  return identified(RuleResolver::track(track.net, regions), track, ItemList::given_tracks);
}

RuleItem RuleResolver::item(const Via& via) const {
  return identified(this->via(via.net, via.type, regions_at(via.at)), via, ItemList::given_vias);
}

RuleItem RuleResolver::pad(int index) const {
  const Pad& pad = board_->pads[index];
  const Coord ring = pad.is_surface() || has_hole_[index] ? RuleItem::kUnset : 0;
  return {pad.kind(),         false, pad.net,       pad.clearance.value_or(RuleItem::kUnset), ring,
          regions_at(pad.at), index, ItemList::pads};
}

RuleItem RuleResolver::item(const Hole& hole) const {
  const bool is_bare = hole.pad < 0;
  const bool inherits = has_minimums() && !is_bare;
  return {.kind = ObjectKind::hole,
          .net = is_bare ? kNoNet : board_->pads[hole.pad].net,
          .clearance = hole.presumed ? 0 : (inherits ? pad(hole.pad).clearance : RuleItem::kUnset),
          .index = is_bare ? hole.part + 1 : hole.pad,
          .list = is_bare ? ItemList::bare_holes : ItemList::pads,
          .is_slot = hole.stroke.a != hole.stroke.b};
}

RuleItem RuleResolver::item(const Keepout& keepout) {
  return {.kind = ObjectKind::area, .clearance = keepout.clearance.value_or(RuleItem::kUnset)};
}

RuleItem RuleResolver::item(const Zone& zone) {
  return {.kind = ObjectKind::zone,
          .net = zone.net,
          .clearance = zone.settings.clearance.value_or(RuleItem::kUnset),
          .index = zone.net + 1,
          .list = ItemList::zones};
}

std::vector<std::string> RuleResolver::notes() const {
  std::vector<std::string> notes;
  const auto note_scaled = [&](const Limit& limit, Coord usual, const char* option) {
    if (limit.required.value == limit.preferred.value || limit.preferred.value == usual) return;
    notes.push_back(fmt::format("the tracks are so fine that {} defaults to {:.4g} mm, not {:.4g} mm", option,
                                to_millimetres(limit.preferred.value), to_millimetres(usual)));
  };
  note_scaled(edge_, kEdgeClearance, "the edge clearance");
  note_scaled(hole_, kHoleClearance, "the hole clearance");
  return notes;
}

RegionSet RuleResolver::regions_at(Point point) const {
  RegionSet set = 0;
  for (std::size_t i = 0; i < regions_.size(); ++i) set |= RegionSet{regions_[i].contains(point)} << i;
  return set;
}

RegionSet RuleResolver::borders_near(Point point, Coord reach) const {
  RegionSet set = 0;
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    const bool near = regions_[i].bounds().grown(reach).contains(point) &&
                      regions_[i].edge_gap(Stroke{point, point}, reach) < static_cast<double>(reach);
    set |= RegionSet{near} << i;
  }
  return set;
}

RegionSet RuleResolver::regions_near(const Box& box) const {
  RegionSet set = 0;
  for (std::size_t i = 0; i < regions_.size(); ++i) set |= RegionSet{regions_[i].bounds().meets(box)} << i;
  return set;
}

void RuleResolver::for_each_part(const Stroke& stroke,
                                 const std::function<void(const Stroke&, RegionSet)>& visit) const {
  const Box box = bounds(Stroke{stroke.a, stroke.b});
  if (regions_near(box) == 0) return visit(stroke, 0);
  const Point along = stroke.b - stroke.a;
  const auto span = static_cast<double>(std::max(std::abs(along.x), std::abs(along.y)));
  std::vector<double> cuts{span};  // along the longer axis
  for (const PolygonIndex& region : regions_) {
    if (span == 0 || !region.bounds().meets(box)) continue;
    region.for_each_edge_near(box, [&](const Stroke& edge) {
      const double turn = cross(along, edge.b - edge.a);
      if (turn == 0 || squared_distance(stroke.a, stroke.b, edge.a, edge.b) > 1) return;
      const double cut = std::round(span * cross(edge.a - stroke.a, edge.b - edge.a) / turn / kCutGrain) * kCutGrain;
      if (cut < span - kShortestPart) cuts.push_back(cut);
    });
  }
  std::ranges::sort(cuts);
  Point from = stroke.a;
  double reached = 0;
  for (const double cut : cuts) {
    if (cut < span && cut < reached + kShortestPart) continue;
    const Point to = cut == span
                         ? stroke.b
                         : stroke.a + Point{std::llround(along.x * cut / span), std::llround(along.y * cut / span)};
    visit({from, to, stroke.radius}, regions_at(bounds(Stroke{from, to}).centre()));
    from = to;
    reached = cut;
  }
}

}  // namespace gridroute
