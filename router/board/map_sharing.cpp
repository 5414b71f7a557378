#include "router/board/map_sharing.hpp"

#include <array>
#include <functional>

namespace gridroute::pcb {
namespace {

/// For tracks, and as many for vias. Troubled nets may have as many again.
constexpr std::size_t kMostMaps = 8;
/// How much coarser a map's pitch may be than that of a profile that uses it. The first holds where there are few
/// different profiles. Of the others, the least is taken that leaves few enough maps.
constexpr double kSlightLoss = 1.05;
constexpr double kAnyLoss = 1e9;
constexpr std::array kGreaterLosses{1.35, 2.0, kAnyLoss};

class Sharing {
 public:
  Sharing(std::vector<Profile>& profiles, const RuleResolver& resolver) : profiles_(profiles), resolver_(resolver) {}

  /// Gives the profiles new maps, unless that takes more than kMostMaps and is `optional`.
  bool share(const std::vector<int>& indices, double loss, bool optional) {
    std::vector<Map> maps;
    std::vector<std::pair<int, int>> choices;
    for (const int index : indices) {
      const Profile& profile = profiles_[index];
      const Map own{profile, pitch_of(profile)};
      std::size_t at = 0;
      while (at < maps.size() && !add_to(maps[at], own, loss)) ++at;
      if (at == maps.size() && at == kMostMaps && optional) return false;
      if (at == maps.size()) maps.push_back(own);
      choices.emplace_back(index, maps_.size() + at);
    }
    for (const auto& [index, map] : choices) profiles_[index].map = map;
    for (Map& map : maps) maps_.push_back(std::move(map.profile));
    return true;
  }

  /// Those that are in use, numbered afresh.
  std::vector<Profile> take_maps() {
    std::vector<Profile> used;
    std::vector<int> numbers(maps_.size(), -1);
    for (Profile& profile : profiles_) {
      int& number = numbers[profile.map];
      if (number < 0) {
        number = static_cast<int>(used.size());
        used.push_back(std::move(maps_[profile.map]));
        used.back().map = number;
      }
      profile.map = number;
    }
    return used;
  }

  [[nodiscard]] Coord pitch_of(const Profile& profile) const { return finest_pitch(profile, kEveryLayer, resolver_); }

 private:
  struct Map {
    Profile profile;
    Coord finest;  ///< the pitch of its smallest user
  };

  [[nodiscard]] bool covers(const RuleItem& one, const RuleItem& other) const {
    return one.clearance == other.clearance && one.drill_known == other.drill_known && one.ring <= other.ring &&
           (one.index == other.index || !resolver_.tells_items_apart()) &&
           resolver_.asks_no_less(one.net, other.net, one.kind);
  }

  /// A loss of 1 admits only an equal.
  bool add_to(Map& map, const Map& joiner, double loss) const {
    const Profile& other = joiner.profile;
    const RuleItem& member = other.members[0];
    Profile both = map.profile;
    if (both.layers != other.layers || both.placeholder != other.placeholder || both.is_narrow != other.is_narrow ||
        both.local != other.local)
      return false;
    if (loss < kAnyLoss && resolver_.group_of(both.members[0].net) != resolver_.group_of(member.net)) return false;
    if (resolver_.has_bans() &&
        (!resolver_.have_same_bans(both.members[0].net, member.net) || both.members[0].index != member.index))
      return false;
    if (loss == 1)
      return both.radii == other.radii && covers(both.members[0], member) && covers(member, both.members[0]);
    std::ranges::transform(both.radii, other.radii, both.radii.begin(),
                           [](Coord a, Coord b) { return std::max(a, b); });
    if (std::ranges::none_of(both.members, [&](const RuleItem& kept) { return covers(kept, member); })) {
      std::erase_if(both.members, [&](const RuleItem& kept) { return covers(member, kept); });
      both.members.push_back(member);
    }
    const Coord finest = std::min(map.finest, joiner.finest);
    if (loss<kAnyLoss&& static_cast<double>(pitch_of(both))> loss * static_cast<double>(finest)) return false;
    map = {std::move(both), finest};
    return true;
  }

  std::vector<Profile>& profiles_;
  const RuleResolver& resolver_;
  std::vector<Profile> maps_;
};

}  // namespace

Coord finest_pitch(const Profile& profile, LayerMask layers, const RuleResolver& resolver) {
  Coord finest = Box::kFar;
  for (int layer = 0; layer < std::ssize(profile.radii); ++layer) {
    if (layers != 0 && !has_layer(layers, layer)) continue;
    Coord clearance = 0;
    for (const RuleItem& member : profile.members) {
      clearance = std::max(clearance, resolver.constraint(Constraint::clearance, member, member, layer).required.value);
    }
    finest = std::min(finest, 2 * profile.radii[layer] + clearance);
  }
  return finest;
}

std::vector<Profile> share_maps(std::vector<Profile>& profiles, const std::vector<bool>& wants_own_map,
                                const RuleResolver& resolver) {
  Sharing sharing(profiles, resolver);
  for (const bool vias : {false, true}) {
    std::vector<std::pair<Coord, int>> by_pitch;
    for (int index = 0; index < std::ssize(profiles); ++index) {
      if (profiles[index].is_via() == vias) by_pitch.emplace_back(-sharing.pitch_of(profiles[index]), index);
    }
    std::ranges::sort(by_pitch);
    std::vector<int> indices;
    indices.reserve(by_pitch.size());
    for (const auto& [pitch, index] : by_pitch) indices.push_back(index);
    const auto is_troubled = [&](int index) -> bool { return wants_own_map[index]; };
    if (sharing.share(indices, 1, true)) {
      if (std::ranges::none_of(indices, is_troubled)) sharing.share(indices, kSlightLoss, false);
      continue;
    }
    for (const double loss : kGreaterLosses) {
      if (sharing.share(indices, loss, loss < kAnyLoss)) break;
    }
    std::erase_if(indices, std::not_fn(is_troubled));
    indices.resize(std::min(indices.size(), kMostMaps));
    sharing.share(indices, 1, false);
  }
  return sharing.take_maps();
}

}  // namespace gridroute::pcb
