// Sets a routed board against its design.

#include <fmt/core.h>

#include <map>
#include <set>
#include <tuple>

#include "netlist/geometry/polygons.hpp"
#include "netlist/kicad/wiring.hpp"

namespace gridroute::kicad {
namespace {

constexpr std::size_t kMaxDifferences = 1000;

auto identity_of(const Track& track) {
  const auto [a, b] = std::minmax(track.a, track.b);
  return std::tuple(track.net, track.layer, a, b, track.mid, track.width);
}
auto identity_of(const Via& via) { return std::tuple(via.net, via.at, via.type); }

class RoutedReader {
 public:
  RoutedReader(Board design, Board routed) : board_(std::move(design)), routed_(std::move(routed)) {}

  Board read() && {
    compare_parts();
    compare_areas();
    adopt_nets();
    adopt_via_types();
    replace(board_.tracks, std::move(routed_.tracks), [&](const Track& lost) {
      fault(FaultKind::lost_wiring, "a locked track is missing from the routed board", lost.a, lost.net);
    });
    replace(board_.vias, std::move(routed_.vias), [&](const Via& lost) {
      fault(FaultKind::lost_wiring, "a locked via is missing from the routed board", lost.at, lost.net);
    });
    return std::move(board_);
  }

 private:
  void fault(FaultKind kind, std::string text, Point at, NetId net = kNoNet) {
    if (board_.import_faults.size() < kMaxDifferences) {
      board_.import_faults.push_back({kind, std::move(text), board_.to_place(at), net});
    }
  }

  static std::string_view net_name(const Board& board, NetId net) {
    return net == kNoNet ? std::string_view() : board.nets[net].name;
  }

  /// Reports each part that is elsewhere, new or gone, or whose pins are, once.
  void compare_parts() {
    std::map<std::tuple<std::string_view, Point, LayerMask, std::string_view>, int> balance;
    for (const auto& [board, sign] : {std::pair{&board_, 1}, {&routed_, -1}}) {
      for (const Part& part : board->parts) balance[{part.name, part.at, layer_bit(part.back ? 1 : 0), {}}] += sign;
      for (const Pad& pad : board->pads) {
        if (!pad.is_graphic)
          balance[{board->parts[pad.part].name, pad.at, pad.layers, net_name(*board, pad.net)}] += sign;
      }
    }
    std::set<std::string_view> reported;
    for (const auto& [key, count] : balance) {
      const std::string_view name = std::get<0>(key);
      if (count == 0 || !reported.insert(name).second) continue;
      fault(FaultKind::placement, fmt::format("the routed board moves, changes, adds or lacks part {}", name),
            std::get<1>(key));
    }
  }

  /// The design's outline, zones and rule areas are what the wiring is checked against.
  void compare_areas() {
    const auto zones_of = [](const Board& board) {
      std::multiset<std::tuple<std::string_view, int, Point, Point>> zones;
      for (const Zone& zone : board.zones) {
        const Box box = bounds(zone.shape);
        zones.emplace(net_name(board, zone.net), zone.layer, box.low, box.high);
      }
      return zones;
    };
    std::vector<std::tuple<std::string_view, int, Point, Point>> changed;
    std::ranges::set_symmetric_difference(zones_of(board_), zones_of(routed_), std::back_inserter(changed));
    if (!changed.empty())
      fault(FaultKind::shape, "the routed board has other zones than the design", std::get<2>(changed[0]));
    constexpr Coord kRounding = 10 * kMicron;
    if (board_.outline == routed_.outline) return;
    const Polygons lost = offset(difference(board_.outline, routed_.outline), -kRounding, Arcs::coarse);
    if (!lost.empty())
      fault(FaultKind::shape, "the routed board's outline leaves out part of the design's", lost[0][0]);
  }

  void adopt_nets() {
    std::map<std::string_view, NetId> known;
    for (NetId net = 0; net < std::ssize(board_.nets); ++net) known.emplace(board_.nets[net].name, net);
    std::set<NetId> reported;
    const auto adopt = [&](NetId& net, Point at) {
      if (net == kNoNet) return;
      const std::string& name = routed_.nets[net].name;
      const auto found = known.find(name);
      if (found == known.end() && reported.insert(net).second) {
        fault(FaultKind::net, fmt::format("the design has no net {}", name), at);
      }
      net = found == known.end() ? kNoNet : found->second;
    };
    for (Track& track : routed_.tracks) adopt(track.net, track.a);
    for (Via& via : routed_.vias) adopt(via.net, via.at);
  }

  void adopt_via_types() {
    std::map<std::vector<Coord>, int> known;
    for (int type = 0; type < std::ssize(board_.via_types); ++type)
      known.emplace(measures_of(board_.via_types[type]), type);
    for (Via& via : routed_.vias) {
      const ViaType& type = routed_.via_types[via.type];
      const auto [entry, is_new] = known.try_emplace(measures_of(type), static_cast<int>(board_.via_types.size()));
      if (is_new) board_.via_types.push_back(type);
      via.type = entry->second;
    }
  }

  /// What repeats the design's wiring stays the design's, and comes first.
  template <class Item, class Report>
  static void replace(std::vector<Item>& own, std::vector<Item> routed, Report&& report_lost) {
    std::map<decltype(identity_of(Item())), int> unmatched;
    for (const Item& item : routed) ++unmatched[identity_of(item)];
    const auto take = [&](const Item& item) { return unmatched[identity_of(item)]-- > 0; };
    std::vector<Item> wiring;
    for (const Item& item : own) {
      if (take(item)) {
        wiring.push_back(item);
      } else if (item.status == WiringStatus::locked) {
        report_lost(item);
      }
    }
    for (Item& item : routed) {
      item.status = WiringStatus::added;
      item.source = {};
      if (take(item)) wiring.push_back(item);
    }
    own = std::move(wiring);
  }

  Board board_;
  Board routed_;
};

}  // namespace

Board read_routed(TextFile routed, Board design) {
  Board other = read_board({.board = std::move(routed)});
  if (!std::ranges::equal(other.layers, design.layers, {}, &BoardLayer::name, &BoardLayer::name)) {
    file_of(other)->document.root().list("layers").fail("the routed board has other copper layers than the design");
  }
  return RoutedReader(std::move(design), std::move(other)).read();
}

}  // namespace gridroute::kicad
