#include "router/board/copper.hpp"

#include "check/via_kinds.hpp"
#include "router/board/connectors.hpp"

namespace gridroute::pcb {
namespace {

using Kind = ItemId::Kind;
using OwnVias = Piece::OwnVias;

/// A quick proof that the piece is at least `needed` from the stroke, whose bounds are `box`.
bool surely_apart(const Piece& piece, const Stroke& stroke, const Box& box, Coord needed) {
  if (!piece.box.meets(box.grown(needed - 1))) return true;
  const Point along = stroke.b - stroke.a;
  if (along.x == 0 || std::abs(along.x) != std::abs(along.y)) return false;
  // A diagonal has a large box, but a thin one when turned by 45 degrees.
  const Point offset = piece.box.centre() - stroke.a;
  const Coord across = std::abs(along.x == along.y ? offset.x - offset.y : offset.x + offset.y);
  return across - (piece.box.width() + piece.box.height()) / 2 - 2 > (stroke.radius + needed) * 1415 / 1000;
}

/// Where the copper is. Empty laminate needs no buckets.
Box populated_area(const Board& board) {
  Box box;
  for (const Pad& pad : board.pads) box.add(pad.at);
  for (const Track& track : board.tracks) box.add(bounds(track.stroke()));
  return box.empty() ? box : box.grown((box.width() + box.height()) / 16);
}

}  // namespace

Gap gap_from(const Rules& rules, const Profile& profile, RegionSet regions, LayerMask layers, const Piece& piece,
             bool own, NetId net) {
  if (!(profile.is_via() ? piece.bars_vias : piece.bars_tracks)) return {};
  if (own && (!profile.is_via() || piece.own_vias == OwnVias::may_touch)) return {};
  if (own && piece.own_vias == OwnVias::keep_off_pad)
    return rules.via_to_own_pad(profile, regions, piece.item, std::countr_zero(piece.layers));
  return rules.gap(profile, regions, piece.item, layers & piece.layers, net);
}

Copper::Copper(const Board& board, const Rules& rules)
    : rules_(&rules), index_(populated_area(board), 3 * board.pads.size() + board.tracks.size() + 32) {}

Copper Copper::fixed_on(const Board& board, const Rules& rules) {
  Copper copper(board, rules);
  copper.insert_pads(board);
  copper.insert_wiring(board);
  copper.insert_limits(board);
  return copper;
}

void Copper::insert(Piece piece) {
  piece.box = piece.shape ? bounds(*piece.shape) : bounds(piece.stroke);
  if (free_.empty()) {
    free_.push_back(static_cast<BoxIndex::Id>(pieces_.size()));
    pieces_.emplace_back();
  }
  pieces_[free_.back()] = piece;
  index_.insert(free_.back(), piece.box);
  free_.pop_back();
}

void Copper::insert(Piece piece, const Shape& shape) {
  piece.stroke = shape.stroke();
  piece.shape = shape.is_stroke() ? nullptr : &shape;
  insert(piece);
}

void Copper::insert_pads(const Board& board) {
  for (int index = 0; index < std::ssize(board.pads); ++index) {
    const Pad& pad = board.pads[index];
    Piece piece{.item = rules_->resolver().pad(index), .id = {Kind::pad, index}, .own_vias = OwnVias::keep_clearance};
    if (pad.is_surface() && pad.net != kNoNet) {
      const auto attaches = [&](int via) { return board.via_types[rules_->profile(via).via_type].attach; };
      const Easings easings = rules_->of(pad.net).easings;
      const bool allowed = board.rules.vias_in_pads || pad.attach || (easings & kViaInPad) != 0 ||
                           ((easings & kViaInHeatSink) != 0 && board_check::is_heat_sink(pad)) ||
                           std::ranges::all_of(rules_->of(pad.net).vias, attaches);
      piece.own_vias = allowed ? OwnVias::may_touch : OwnVias::keep_off_pad;
    }
    for (const auto& [layers, shape] : pad.shapes) {
      piece.layers = layers;
      insert(piece, shape);
    }
  }
}

void Copper::insert_wiring(const Board& board) {
  const RuleResolver& resolver = rules_->resolver();
  for (int index = 0; index < std::ssize(board.tracks); ++index) {
    const Track& track = board.tracks[index];
    const auto insert_part = [&](const Stroke& part, RegionSet regions) {
      insert({.layers = layer_bit(track.layer),
              .item = RuleResolver::item(track, regions),
              .id = {Kind::track, index},
              .stroke = part});
    };
    for_each_edge(track.shape(), [&](Point a, Point b) {
      resolver.for_each_part({a, b, track.width / 2}, insert_part);
    });
  }
  for (int index = 0; index < std::ssize(board.vias); ++index) {
    const Via& via = board.vias[index];
    const ViaType& type = board.via_types[via.type];
    insert({.layers = type.span(),
            .item = resolver.item(via),
            .id = {Kind::via, index},
            .own_vias = OwnVias::keep_clearance,
            .stroke = {via.at, via.at, type.radius}});
  }
}

void Copper::insert_limits(const Board& board) {
  for (int index = 0; index < std::ssize(board.holes); ++index) {
    const Hole& hole = board.holes[index];
    insert({.layers = hole.layers & board.all_layers(),
            .item = rules_->resolver().item(hole),
            .id = {Kind::hole, index},
            .own_vias = OwnVias::keep_clearance,
            .stroke = hole.stroke});
  }
  for (int index = 0; index < std::ssize(board.keepouts); ++index) {
    const Keepout& keepout = board.keepouts[index];
    RuleItem item = RuleResolver::item(keepout);
    item.net = keepout.exempt_net;
    insert({.layers = keepout.layers,
            .item = item,
            .id = {Kind::keepout, index},
            .bars_tracks = keepout.bars_tracks,
            .bars_vias = keepout.bars_vias},
           keepout.shape);
  }
  for (const auto& [pad, strip] : rules_->keeps_preferences() ? find_contact_gaps(board) : std::vector<ContactGap>{}) {
    insert({.layers = board.pads[pad].layers,
            .item = RuleResolver::item(Keepout{}),
            .id = {Kind::pad, pad},
            .bars_tracks = false,
            .stroke = strip});
  }
  for (const Ring& ring : board.outline) {
    for_each_edge(ring, [&](Point a, Point b) {
      insert({.layers = board.all_layers(), .item = RuleResolver::edge(), .id = {Kind::edge}, .stroke = {a, b}});
    });
  }
}

void Copper::add(const Probe& probe) {
  for_each_part(*rules_, probe, [&](const Probe& part) {
    RuleItem item = rules_->placed(*part.profile, part.profile->members[0], part.regions);
    item.net = part.net;
    item.is_sample = false;
    insert({.layers = part.layers,
            .item = item,
            .own_vias = part.profile->is_via() ? OwnVias::keep_clearance : OwnVias::may_touch,
            .stroke = part.stroke,
            .trunk = part.trunk});
  });
}

void Copper::remove(const Probe& probe) {
  for_each_part(*rules_, probe, [&](const Probe& part) {
    const Stroke& stroke = part.stroke;
    BoxIndex::Id found = 0;
    const bool present = index_.any_of({stroke.a, stroke.a}, [&](BoxIndex::Id id) {
      const Piece& piece = pieces_[found = id];
      return !piece.is_fixed() && piece.item.net == part.net && piece.layers == part.layers &&
             piece.trunk == part.trunk && piece.item.kind == part.profile->members[0].kind &&
             piece.stroke.radius == stroke.radius &&
             std::minmax(piece.stroke.a, piece.stroke.b) == std::minmax(stroke.a, stroke.b);
    });
    if (!present) return;
    index_.erase(found);
    free_.push_back(found);
  });
}

bool Copper::conflicts(const Probe& probe) const {
  bool found = false;
  for_each_part(*rules_, probe, [&](const Probe& part) {
    const Box box = bounds(part.stroke);
    found = found || index_.any_of(box.grown(rules_->widest_copper_gap()), [&](BoxIndex::Id id) {
      const Piece& piece = pieces_[id];
      if (piece.item.net == part.net || (piece.layers & part.layers) == 0) return false;
      if (part.trunk >= 0 && piece.trunk == part.trunk) return false;
      if (surely_apart(piece, part.stroke, box, rules_->widest_copper_gap())) return false;
      const Gap gap = gap_from(*rules_, *part.profile, part.regions, part.layers, piece, false, part.net);
      const Coord needed = rules_->keeps_preferences() ? gap.preferred : gap.required;
      return needed != Gap::kNone && !surely_apart(piece, part.stroke, box, needed) &&
             piece.gap_to(part.stroke) < static_cast<double>(needed) - 1;
    });
  });
  return found;
}

bool Copper::has_via_too_near(Probe via) const {
  if (via.profile->local.regions != 0) for_each_part(*rules_, Probe(via), [&](const Probe& there) { via = there; });
  bool added = false;
  bool too_near = false;
  const bool merges = via.trunk < 0 && rules_->of(via.net).merges_vias;
  for_each_near(bounds(via.stroke).grown(rules_->widest_copper_gap()), [&](const Piece& piece) {
    if (piece.item.net != via.net || piece.item.kind != ObjectKind::via || (piece.layers & via.layers) == 0) return;
    const bool same = piece.stroke.a == via.stroke.a && piece.layers == via.layers;
    added = added || same;
    if (same || (merges && piece.trunk < 0)) return;
    const Gap gap = gap_from(*rules_, *via.profile, via.regions, via.layers, piece, true, via.net);
    const Coord needed = rules_->keeps_preferences() ? gap.preferred : gap.required;
    too_near = too_near || piece.gap_to(via.stroke) < static_cast<double>(needed) - 1;
  });
  return added && too_near;
}

double Copper::shortfall(const Probe& probe, Coord margin, Point ignored) const {
  double worst = 0;
  for_each_part(*rules_, probe,
                [&](const Probe& part) { worst = std::max(worst, shortfall_of_part(part, margin, ignored)); });
  return worst;
}

double Copper::shortfall_of_part(const Probe& probe, Coord margin, Point ignored) const {
  if (rules_->is_banned(*probe.profile, probe.regions, probe.layers)) return kIllegal;
  const Box box = bounds(probe.stroke);
  const bool is_via = probe.profile->is_via();
  double worst = 0;
  const bool illegal = index_.any_of(box.grown(rules_->widest_gap()), [&](BoxIndex::Id id) {
    const Piece& piece = pieces_[id];
    if ((piece.layers & probe.layers) == 0) return false;
    const bool own = piece.item.net == probe.net;
    if (own && !is_via) return false;
    if (own && !piece.is_fixed() && (piece.stroke.a == ignored || piece.stroke.a == probe.stroke.a)) return false;
    if (surely_apart(piece, probe.stroke, box, rules_->widest_gap())) return false;
    const Gap needed = gap_from(*rules_, *probe.profile, probe.regions, probe.layers, piece, own, probe.net);
    const Coord extra = piece.is_fixed() ? margin : -1;
    if (needed.required == Gap::kNone || surely_apart(piece, probe.stroke, box, needed.preferred + extra)) return false;
    const double gap = piece.gap_to(probe.stroke);
    worst = std::max(worst, static_cast<double>(needed.preferred + extra) - gap);
    return gap < static_cast<double>(needed.required + extra);
  });
  return illegal ? kIllegal : worst;
}

double Copper::encroachment(const Probe& track) const {
  constexpr int kMostSamples = 256;
  const auto [a, b, radius] = track.stroke;
  const double length = distance(a, b);
  const int samples = static_cast<int>(std::min<double>(length / static_cast<double>(radius + 1), kMostSamples)) + 1;
  double sum = 0;
  for (int i = 0; i < samples; ++i) {
    const Point at = a + Point{(b.x - a.x) * (2 * i + 1) / (2 * samples), (b.y - a.y) * (2 * i + 1) / (2 * samples)};
    Probe spot = track;
    spot.stroke = {at, at, radius};
    const double short_by = shortfall(spot, 0);
    if (short_by == 0) continue;
    bool in_pad = false;
    for_each_near({at, at}, [&](const Piece& piece) {
      if (piece.id.kind != Kind::pad || piece.item.net != track.net || (piece.layers & track.layers) == 0) return;
      in_pad = in_pad || depth(piece.shape ? *piece.shape : to_shape(piece.stroke), at) >=
                             static_cast<double>(track.stroke.radius);
    });
    if (!in_pad) sum += std::min(short_by, static_cast<double>(rules_->widest_gap()));
  }
  return sum * length / samples;
}

}  // namespace gridroute::pcb
