#include "router/board/pairs/trunk.hpp"

#include <numeric>
#include <set>

#include "netlist/board/pairs.hpp"

namespace gridroute::pcb {
namespace {

constexpr double kFarthestPartner = 4 * kMillimetre;  // of a pad
constexpr double kShortestTrunk = 3 * kMillimetre;
constexpr double kSameDistance = 10 * kMicron;
/// A net with more is no signal from one place to a few others.
constexpr std::size_t kMostPads = 64;

/// The nearest first, and those of one part before those of two, such as series resistors. A row is taken from
/// one end: a USB-C socket's middle pads would leave its outer ones no way to join them without vias.
std::vector<PadPair> match_pads(const Board& board, const DiffPair& pair, const std::vector<NetIslands>& islands) {
  std::vector<std::tuple<bool, Coord, Point, PadPair>> candidates;
  const auto is_routed = [&](int pad) {
    const NetIslands& of_net = islands[board.pads[pad].net];
    return !board.pads[pad].is_graphic && island_of(of_net, pad) < std::ssize(of_net);
  };
  for (const int positive : board.nets[pair.positive].pads) {
    for (const int negative : board.nets[pair.negative].pads) {
      const Pad& one = board.pads[positive];
      const Pad& other = board.pads[negative];
      const double apart = distance(one.at, other.at);
      if (apart <= kFarthestPartner && (one.layers & other.layers) != 0 && is_routed(positive) && is_routed(negative))
        candidates.emplace_back(one.part != other.part, std::llround(apart / kSameDistance), one.at + other.at,
                                PadPair{positive, negative});
    }
  }
  std::ranges::sort(candidates);
  std::set<int> taken;
  std::vector<PadPair> matched;
  for (const auto& [two_parts, apart, place, pads] : candidates) {
    if (taken.contains(pads[0]) || taken.contains(pads[1])) continue;
    taken.insert(pads.begin(), pads.end());
    matched.push_back(pads);
  }
  return matched;
}

/// The long edges of a minimum spanning tree of the pad pairs.
void add_trunks(const Board& board, const DiffPair& pair, const std::vector<NetIslands>& islands,
                std::vector<Trunk>& trunks) {
  const std::vector<PadPair> sites = match_pads(board, pair, islands);
  std::vector<std::pair<double, std::array<PadPair, 2>>> edges;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const auto twice_middle = [&](const PadPair& pads) { return board.pads[pads[0]].at + board.pads[pads[1]].at; };
      edges.emplace_back(distance(twice_middle(sites[i]), twice_middle(sites[j])) / 2, std::array{sites[j], sites[i]});
    }
  }
  std::ranges::sort(edges);
  std::array<NetIslands, 2> joined{islands[pair.positive], islands[pair.negative]};
  for (const auto& [length, ends] : edges) {
    const auto is_joined = [&, &ends = ends](int side) {
      return island_of(joined[side], ends[0][side]) == island_of(joined[side], ends[1][side]);
    };
    if (is_joined(0) || is_joined(1)) continue;
    const Trunk trunk{.pair = pair, .ends = ends};
    joined = {joined_by_trunks(joined[0], pair.positive, {trunk}), joined_by_trunks(joined[1], pair.negative, {trunk})};
    if (length >= kShortestTrunk) trunks.push_back(trunk);
  }
}

}  // namespace

std::optional<Point> clash(const PairGeometry& geometry, const Leads& leads, const Courses& courses) {
  if (leads[0].course.empty()) return std::nullopt;
  const std::optional<Point> first = geometry.clash({leads[0].course, courses[1]});
  return first ? first : geometry.clash({courses[0], leads[1].course});
}

int island_of(const NetIslands& islands, int pad) {
  const auto holds = [&](const Island& island) {
    return std::ranges::count(island.items, ItemId{ItemId::Kind::pad, pad}) > 0;
  };
  return static_cast<int>(std::ranges::find_if(islands, holds) - islands.begin());
}

std::vector<Trunk> plan_trunks(const Board& board, const std::vector<NetIslands>& islands) {
  const auto is_bare = [](const Island& island) {
    return island.pours.empty() && std::ranges::count(island.items, ItemId::Kind::track, &ItemId::kind) == 0;
  };
  const auto may_couple = [&](NetId net) {
    return islands[net].size() > 1 && board.nets[net].pads.size() <= kMostPads &&
           std::ranges::all_of(islands[net], is_bare);
  };
  std::vector<Trunk> trunks;
  for (const DiffPair& pair : find_pairs(board)) {
    if (may_couple(pair.positive) && may_couple(pair.negative)) add_trunks(board, pair, islands, trunks);
  }
  return trunks;
}

NetIslands joined_by_trunks(NetIslands islands, NetId net, const std::vector<Trunk>& trunks) {
  for (const Trunk& trunk : trunks) {
    if (!trunk.coupled || (net != trunk.pair.positive && net != trunk.pair.negative)) continue;
    const int side = net == trunk.pair.positive ? 0 : 1;
    const auto [kept, gone] =
        std::minmax({island_of(islands, trunk.ends[0][side]), island_of(islands, trunk.ends[1][side])});
    std::ranges::copy(islands[gone].items, std::back_inserter(islands[kept].items));
    islands.erase(islands.begin() + gone);
  }
  return islands;
}

}  // namespace gridroute::pcb
