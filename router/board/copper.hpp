#pragma once

// What new tracks and vias must keep clear of, by exact geometry.

#include <bit>
#include <limits>
#include <vector>

#include "netlist/board/board.hpp"
#include "netlist/geometry/box_index.hpp"
#include "router/board/rules.hpp"

namespace gridroute::pcb {

/// A pad's shape, a straight track, a via, a hole, a keepout or one edge of the outline.
struct Piece {
  /// How it treats the vias of its own net.
  enum class OwnVias : std::uint8_t { may_touch, keep_off_pad, keep_clearance };

  Box box;
  LayerMask layers = 0;
  RuleItem item;
  ItemId id;  ///< none unless it is part of the design
  OwnVias own_vias = OwnVias::may_touch;
  bool bars_tracks = true;
  bool bars_vias = true;
  Stroke stroke;
  const Shape* shape = nullptr;  ///< in place of the stroke; the board owns it
  int trunk = -1;                ///< as in Probe

  [[nodiscard]] bool is_fixed() const { return static_cast<bool>(id); }
  [[nodiscard]] bool is_copper() const { return (kind_bit(item.kind) & kCopperKinds) != 0; }
  [[nodiscard]] double gap_to(const Stroke& other) const { return shape ? gap(other, *shape) : gap(other, stroke); }
};

/// A track or a via to be laid or tested.
struct Probe {
  NetId net = kNoNet;
  const Profile* profile = nullptr;
  LayerMask layers = 0;
  Stroke stroke;
  RegionSet regions = 0;  ///< set only in the parts that for_each_part() gives
  int trunk = -1;         ///< of a pair, if it is part of one. The pieces of one trunk never conflict with each other.

  static Probe track(const Rules& rules, NetId net, int layer, Point from, Point to) {
    return {net, &rules.track(net), layer_bit(layer), {from, to, rules.track(net).radii[layer]}};
  }
  static Probe via(const Profile& profile, NetId net, Point at) {
    return {net, &profile, profile.layers, {at, at, profile.radii[0]}};
  }
};

/// Visits the probe in parts that each lie in one set of regions, at the width that a track has there.
template <class Visit>
void for_each_part(const Rules& rules, const Probe& probe, Visit&& visit) {
  if (!rules.resolver().has_regions()) return visit(probe);
  const auto [from, to] = std::minmax(probe.stroke.a, probe.stroke.b);  // the same cuts from either end
  rules.resolver().for_each_part({from, to, probe.stroke.radius}, [&](Stroke part, RegionSet regions) {
    const int layer = std::countr_zero(probe.layers);
    const Coord usual = rules.radius(*probe.profile, layer);
    const Coord there = rules.radius(*probe.profile, layer, regions);
    const bool is_neck = part.radius < usual - rules.margin();
    part.radius = is_neck ? std::min(part.radius, there) : part.radius + there - usual;
    if (is_neck && rules.resolver().has_minimums()) {
      const Coord least = rules.neck_width(probe.net, layer, regions).required / 2;
      if (part.radius + rules.forgiveness() < least) part.radius = least;
    }
    visit(Probe{probe.net, probe.profile, probe.layers, part, regions, probe.trunk});
  });
}

/// What a profile that lies in `regions` keeps from a piece, of another net or of its `own`. `net` is as for
/// Rules::gap().
Gap gap_from(const Rules& rules, const Profile& profile, RegionSet regions, LayerMask layers, const Piece& piece,
             bool own, NetId net = kNoNet);

/// A changing set of pieces.
class Copper {
 public:
  /// Empty, and sized for the board. The rules must outlive it.
  Copper(const Board& board, const Rules& rules);
  /// The board's pads, wiring, holes, keepouts and outline. The board's pads and keepouts must outlive the result.
  static Copper fixed_on(const Board& board, const Rules& rules);

  void add(const Probe& probe);
  /// Takes out what an equal probe added.
  void remove(const Probe& probe);

  /// Whether the probe is too near another net's piece, among those that add() has put in.
  [[nodiscard]] bool conflicts(const Probe& probe) const;
  /// Whether this via has been added, and so has another of its net so near that their holes would be too close, and
  /// the two cannot be merged.
  [[nodiscard]] bool has_via_too_near(Probe via) const;

  static constexpr double kIllegal = std::numeric_limits<double>::infinity();
  /// 0 if the probe keeps every gap, and `margin` more to fixed pieces; kIllegal if it breaks a rule; otherwise how far
  /// it falls short of a preferred gap. A via is not held to its own net's vias at `ignored` or at its own place.
  [[nodiscard]] double shortfall(const Probe& probe, Coord margin, Point ignored = {Box::kFar, 0}) const;
  /// The shortfall of a legal track, summed over its length outside its own pads. It is an area.
  [[nodiscard]] double encroachment(const Probe& track) const;

  /// Every piece, as long as none was removed.
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  template <class Visit>
  void for_each_near(const Box& box, Visit&& visit) const {
    index_.for_each(box, [&](BoxIndex::Id id) { visit(pieces_[id]); });
  }

 private:
  void insert(Piece piece);
  void insert(Piece piece, const Shape& shape);
  void insert_pads(const Board& board);
  void insert_wiring(const Board& board);
  void insert_limits(const Board& board);
  [[nodiscard]] double shortfall_of_part(const Probe& probe, Coord margin, Point ignored) const;

  const Rules* rules_;
  std::vector<Piece> pieces_;
  std::vector<BoxIndex::Id> free_;
  BoxIndex index_;
};

}  // namespace gridroute::pcb
