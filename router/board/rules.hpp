#pragma once

// What the router keeps of the rule resolver's answers: the sizes of each net's tracks and vias, and their maps.

#include <vector>

#include "netlist/board/rule_resolver.hpp"
#include "router/board/easing.hpp"

namespace gridroute::pcb {

/// All that the router lays is on multiples of this, so that writing it rounds nothing.
inline constexpr Coord kGrain = 100;

constexpr Coord round_to_grain(Coord value) { return (value + (value < 0 ? -kGrain : kGrain) / 2) / kGrain * kGrain; }
constexpr Point round_to_grain(Point point) { return {round_to_grain(point.x), round_to_grain(point.y)}; }

/// A size of track or via, and whose rules it keeps. That of a net has one member. That of a site map may have several,
/// and is as large as the largest.
struct Profile {
  std::vector<RuleItem> members;
  std::vector<Coord> radii;        ///< by the board's layer, outside all regions
  LayerMask layers = kEveryLayer;  ///< on which others must keep clear of it
  LayerMask joins = 0;             ///< by a via's copper
  int via_type = -1;
  LocalVia local{};          ///< which takes this via's place in its regions
  bool placeholder = false;  ///< see NetPlan
  bool is_narrow = false;    ///< see kNarrowTrack
  int map = 0;               ///< an index into Rules::maps()

  [[nodiscard]] bool is_via() const { return members[0].kind == ObjectKind::via; }
  [[nodiscard]] int via_type_in(RegionSet regions) const {
    return (regions & local.regions) != 0 ? local.type : via_type;
  }
};

/// What is asked of the router for one net.
struct NetPlan {
  bool wanted = false;
  /// It has had an open connection, so it gets every way into its pads that there is, and a map that fits it exactly.
  bool troubled = false;
  /// Its tracks are thin and are never laid. They only keep a way free for its zone.
  bool placeholder = false;
  Easings easings = 0;
  bool is_paired = false;  ///< so that a detour would have to be made up for, with meanders in its partner
};

struct NetRules {
  int track = -1;                    ///< an index into the profiles; none for a net that is not to be routed
  std::vector<int> vias;             ///< the same. Each joins some two layers that no earlier one does.
  std::vector<Profile> larger_vias;  ///< than its small or blind ones, the largest first. They have no maps.
  LayerMask layers = 0;              ///< for its tracks
  LayerMask fan_out_layers = 0;
  Easings easings = 0;
  /// Two of its vias that are too near each other become one when they are laid. The track that then takes the place of
  /// one is so much thinner that it has room.
  bool merges_vias = false;
  std::uint32_t number = 0;  ///< among the nets to route, from 1
};

/// Preferences towards the edge and holes have a price in every search. This is about the others: those between copper,
/// and the least width of a neck.
enum class Preferences : std::uint8_t {
  kept,
  waived,  ///< they have a price too, or between two new paths none
  bare,    ///< waived, and most of the margin for rounding too
};

struct Gap {
  static constexpr Coord kNone = -1;  ///< they may even overlap
  Coord required = kNone;
  Coord preferred = kNone;
};

class Rules {
 public:
  static constexpr std::uint32_t kMostNets = 65'534;

  /// `plans` is by net, and tracks may lie on `layers`. The resolver must outlive this. Throws InputError if more than
  /// kMostNets are wanted.
  Rules(const Board& board, const RuleResolver& resolver, const std::vector<NetPlan>& plans, LayerMask layers,
        Preferences preferences);

  [[nodiscard]] const RuleResolver& resolver() const { return *resolver_; }
  [[nodiscard]] Preferences preferences() const { return preferences_; }
  [[nodiscard]] bool keeps_preferences() const { return preferences_ == Preferences::kept; }
  [[nodiscard]] const NetRules& of(NetId net) const { return nets_[net]; }
  [[nodiscard]] const Profile& profile(int index) const { return profiles_[index]; }
  [[nodiscard]] const Profile& track(NetId net) const { return profiles_[nets_[net].track]; }
  /// The net's kind of via for two of the board's layers; null if it has none.
  [[nodiscard]] const Profile* via(NetId net, int one, int other) const;
  [[nodiscard]] const std::vector<Profile>& maps() const { return maps_; }

  [[nodiscard]] Coord radius(const Profile& profile, int layer, RegionSet regions = 0) const {
    if ((regions & profile.local.regions) != 0) return board_->via_types[profile.local.type].radius;
    return regions == 0 || profile.is_via() ? profile.radii[layer] : radius_in(regions, profile, layer);
  }
  /// What a member of the profile is when it lies in these regions.
  [[nodiscard]] RuleItem placed(const Profile& profile, RuleItem member, RegionSet regions) const {
    member.regions = regions;
    return (regions & profile.local.regions) == 0 ? member : local_member(profile, member);
  }
  [[nodiscard]] Via via_at(const Profile& profile, NetId net, Point at) const {
    return {net, profile.via_type_in(profile.local.regions == 0 ? 0 : resolver_->regions_at(at)), at};
  }
  [[nodiscard]] Coord width(NetId net, int layer) const { return 2 * track(net).radii[layer]; }
  /// To which a track may neck down at a pad that is as narrow, and how far from that pad.
  [[nodiscard]] Gap neck_width(NetId net, int layer, RegionSet regions = 0) const;
  [[nodiscard]] Coord neck_reach(NetId net, int layer, Point pad) const;
  /// Between a profile that lies in `regions` and another net's item, on any of some layers. If the profile is one
  /// net's own, `net` may say which, so that a pair's rules count.
  [[nodiscard]] Gap gap(const Profile& profile, RegionSet regions, const RuleItem& other, LayerMask layers,
                        NetId net = kNoNet) const;
  /// Whether a rule forbids the profile to lie there at all.
  [[nodiscard]] bool is_banned(const Profile& profile, RegionSet regions, LayerMask layers) const;
  /// The same between two profiles, as searches must keep it.
  [[nodiscard]] Coord gap(const Profile& one, RegionSet regions, const Profile& other, RegionSet others,
                          LayerMask layers) const;
  /// Between a via and a surface pad of its own net, which would wick solder.
  [[nodiscard]] Gap via_to_own_pad() const { return {track_pitch_ / 20, track_pitch_ / 4}; }
  /// The same, or more if a physical clearance asks for it.
  [[nodiscard]] Gap via_to_own_pad(const Profile& via, RegionSet regions, const RuleItem& pad, int layer) const;

  /// The layers on which any wanted net may lay tracks.
  [[nodiscard]] LayerMask track_layers() const { return track_layers_; }
  /// Width plus clearance of the finest map that is in common use. Lengths without a rule are scaled by it.
  [[nodiscard]] Coord track_pitch() const { return track_pitch_; }
  /// Kept on top of each gap to fixed copper, whose coordinates the file has rounded.
  [[nodiscard]] Coord margin() const { return margin_; }
  /// By how much a track that fits exactly may be taken as thinner, on each side. Two such stay within the tolerance.
  [[nodiscard]] Coord forgiveness() const { return std::min(margin_, resolver_->tolerance()) * 2 / 5; }
  /// No gap is wider, and no profile has a larger radius.
  [[nodiscard]] Coord widest_gap() const { return widest_gap_; }
  [[nodiscard]] Coord widest_radius() const { return widest_radius_; }
  /// No gap between two new paths is wider.
  [[nodiscard]] Coord widest_copper_gap() const { return widest_copper_gap_; }

 private:
  NetRules add_profiles(NetId net, const NetPlan& plan, LayerMask layers);
  [[nodiscard]] Coord radius_in(RegionSet regions, const Profile& profile, int layer) const;
  [[nodiscard]] RuleItem local_member(const Profile& profile, const RuleItem& member) const;
  [[nodiscard]] Coord common_pitch() const;

  const Board* board_;
  const RuleResolver* resolver_;
  Preferences preferences_;
  std::vector<NetRules> nets_;
  std::vector<Profile> profiles_;
  std::vector<Profile> maps_;
  LayerMask track_layers_ = 0;
  Coord track_pitch_ = 0;
  Coord margin_ = 0;
  Coord widest_gap_ = 0;
  Coord widest_copper_gap_ = 0;
  Coord widest_radius_ = 0;
};

}  // namespace gridroute::pcb
