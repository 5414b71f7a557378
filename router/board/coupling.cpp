// The part of a board attempt that uncouples pairs, to make room or for want of a gateway, and in the end couples them
// again as far as there is room.

#include "router/board/board_attempt.hpp"
#include "router/board/carried_paths.hpp"
#include "router/board/pairs/leads.hpp"
#include "router/engine/draft.hpp"

namespace gridroute::pcb {
namespace {

/// A trunk must couple this share of its length, and may be so much longer than the longer way that it replaces.
constexpr double kLeastCoupledShare = 0.3;
constexpr double kGoodCoupledShare = 0.7;
constexpr std::size_t kMostPadsOfSignal = 16;
constexpr double kLongestRecoupling = 1.3;
constexpr Coord kRecouplingSlackInPitches = 10;

}  // namespace

std::vector<NetId> BoardAttempt::trunks_that(const std::function<bool(NetId)>& test) const {
  const PairedSpace& pairs = *stage_->pairs;
  std::vector<NetId> found;
  for (NetId net = pairs.net_of_trunk(0); net < pairs.net_count(); ++net) {
    if (pairs.trunk_of(net).coupled && test(net)) found.push_back(net);
  }
  return found;
}

std::vector<NetId> BoardAttempt::trunks_of(NetId net) const {
  return trunks_that([&](NetId id) {
    const DiffPair& pair = stage_->pairs->trunk_of(id).pair;
    return net == pair.positive || net == pair.negative;
  });
}

std::vector<NetId> BoardAttempt::open_trunks() const {
  return trunks_that([&](NetId net) { return stage_->router.open_connections(net) > 0; });
}

bool BoardAttempt::uncouple(const std::vector<NetId>& trunks) {
  if (trunks.empty()) return false;
  Snapshot next = snapshot();
  for (const NetId id : trunks) {
    Trunk& trunk = next.trunks[id - std::ssize(board_.nets)];
    trunk.uncouple();
    next.trees[id] = {};
    for (const NetId net : {trunk.pair.positive, trunk.pair.negative}) {
      next.layout.islands[net] = joined_by_trunks(islands_apart_[net], net, next.trunks);
      next.trees[net] = {};
    }
  }
  move_to(std::move(next));
  return true;
}

void BoardAttempt::uncouple_detours() {
  uncouple(trunks_that([&](NetId net) { return !shared_.run.must_stop() && !stage_->pairs->is_worth_coupling(net); }));
}

/// Trunks are stiff, and may cost a connection far from themselves. Plain nets settle among each other much better.
void BoardAttempt::uncouple_for_room() {
  std::vector<Point> spots;
  for (NetId net = 0; net < std::ssize(board_.nets); ++net) {
    if (router().open_connections(net) == 0 || board_.nets[net].pads.size() > kMostPadsOfSignal) continue;
    for (const int pad : board_.nets[net].pads) spots.push_back(board_.pads[pad].at);
  }
  const std::vector<bool> in_trouble = nets_in_trouble();
  std::vector<NetId> trunks = coupled_trunks();
  std::ranges::stable_sort(trunks, {}, [&](NetId id) {
    double least = Copper::kIllegal;
    for (const PadPair& end : stage_->pairs->trunk_of(id).ends) {
      for (const Point spot : spots) least = std::min(least, distance(spot, board_.pads[end[0]].at));
    }
    return std::pair(!in_trouble[id], least);
  });
  const int open = router().open_connections();
  for (std::size_t done = 0; done < trunks.size() && router().open_connections() >= open && !shared_.run.must_stop();) {
    const auto more = std::span(trunks).subspan(done, std::min(std::max<std::size_t>(done, 2), trunks.size() - done));
    done += more.size();
    uncouple({more.begin(), more.end()});
    if (done < trunks.size()) {
      router().settle();
    } else {
      router().negotiate(Reserve::none);
    }
    router().repair(Reserve::cheap);
  }
}

std::optional<Exchange> BoardAttempt::plan_recoupling(NetId id, Trunk& trunk) const {
  const Layout& layout = stage_->space.layout();
  Exchange exchange{id};
  std::array<std::array<Path, 2>, 2> ways;  // by end and side
  double longest = 0;
  for (const int side : {0, 1}) {
    const NetId net = side == 0 ? trunk.pair.positive : trunk.pair.negative;
    if (stage_->router.open_connections(net) > 0) return std::nullopt;
    const Tree& tree = stage_->router.tree(net);
    const std::array ends{island_of(islands(net), trunk.ends[0][side]), island_of(islands(net), trunk.ends[1][side])};
    exchange.spared.push_back({net, ends[0], ends[1]});
    for (const int end : {0, 1})
      ways[end][side] = way_between(tree, static_cast<int>(islands(net).size()), ends[end], ends[1 - end]);
    double length = 0;
    for (const std::size_t branch : branches_between(tree, ends[0], ends[1]))
      length += lead_along(layout, *tree.branches[branch].path).length;
    longest = std::max(longest, length);
  }
  trunk = {.pair = trunk.pair, .ends = trunk.ends, .leads = {find_leads(layout, ways[0]), find_leads(layout, ways[1])}};
  longest = kLongestRecoupling * longest + static_cast<double>(kRecouplingSlackInPitches * layout.rules.track_pitch());
  exchange.merit = [this, id, longest](const Path& path) {
    const CoupledRun run = stage_->pairs->run_of(id, path);
    const double coupled = length_of(run.centre);
    const double whole =
        coupled + std::max(run.first->length(0) + run.last->length(0), run.first->length(1) + run.last->length(1));
    if (coupled < kLeastCoupledShare * whole || whole > longest) return Merit::none;
    return coupled < kGoodCoupledShare * whole ? Merit::fair : Merit::good;
  };
  return exchange;
}

void BoardAttempt::recouple() {
  const NetId first = stage_->pairs->net_of_trunk(0);
  if (shared_.run.must_stop() || std::ranges::all_of(stage_->pairs->trunks(), &Trunk::coupled)) return;
  Snapshot next = snapshot();
  std::vector<Exchange> exchanges;
  for (NetId id = first; id < stage_->pairs->net_count(); ++id) {
    Trunk& trunk = next.trunks[id - first];
    if (auto exchange = trunk.coupled ? std::nullopt : plan_recoupling(id, trunk))
      exchanges.push_back(std::move(*exchange));
  }
  if (exchanges.empty()) return;
  move_to(std::move(next));
  std::vector<NetId> failed;
  for (const Exchange& exchange : exchanges) {
    if (!router().exchange(exchange)) failed.push_back(exchange.net);
  }
  next = snapshot();
  for (const NetId id : failed) next.trunks[id - first].uncouple();
  for (const auto& [net, apart] : islands_apart_) {
    NetIslands joined = joined_by_trunks(apart, net, next.trunks);
    next.trees[net] = on_joined_islands(std::move(next.trees[net]), islands(net), joined);
    next.layout.islands[net] = std::move(joined);
  }
  move_to(std::move(next));
}

}  // namespace gridroute::pcb
