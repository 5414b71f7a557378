#include "router/board/pairs/paired_space.hpp"

namespace gridroute::pcb {
namespace {

/// A search is repeated so often, each time without the gateways that led to a flaw.
constexpr int kMostSearches = 6;
/// Its estimate knows nothing of vias and hands, and the line is straightened later.
constexpr double kLeastWeight = 1.5;
constexpr double kHaste = 1.5;  // on the weight, in congestion
/// A trunk is not worth a way that is longer than this many times the distance, and so many track pitches.
constexpr double kLongestDetour = 1.6;
constexpr Coord kDetourInPitches = 20;
/// A search floods after so many expansions. It is then started again, up to so many times.
constexpr std::uint64_t kFlood = 150'000;
constexpr int kMostHastenings = 3;
constexpr int kFirstMarginInPitches = 30;

/// Every node of a way of long steps between states. Vias are halfway along a step.
std::vector<Node> every_node(std::span<const Node> stops) {
  std::vector<Node> nodes{TrunkSites::node_of(stops[0])};
  for (const Node state : stops.subspan(1)) {
    const Node stop = TrunkSites::node_of(state);
    const Point along{stop.x - nodes.back().x, stop.y - nodes.back().y};
    const Coord count = steps_along(along);
    for (Coord done = 1; done <= count; ++done) {
      const Node next = TrunkView::ahead(nodes.back(), heading_of(along), 1);
      nodes.push_back(next);
      if (2 * done == count && next.layer != stop.layer) nodes.push_back(node_at(next.x, next.y, stop.layer));
    }
  }
  return nodes;
}

/// Before it pays for an overlap, a search floods all that is cheaper, and with twice the weight far less. One that may
/// not overlap gives up instead, unless it tidies.
Answer search_in_haste(const TrunkView& view, Query query, int layers, SearchMemory& memory) {
  Prices& prices = query.prices;
  const std::uint64_t budget = prices.budget;
  std::uint64_t expanded = 0;
  for (int round = 0;; ++round, prices.weight *= 2) {
    prices.budget = round == kMostHastenings || prices.purpose == Purpose::tidy ? budget : std::min(budget, kFlood);
    Answer answer = search_lattice(view, query, layers, kStep, memory);
    const bool has_flooded = answer.nodes.empty() && answer.expanded >= prices.budget && prices.budget < budget;
    answer.expanded = expanded += answer.expanded;
    if (!has_flooded || prices.present_factor == kForbidden) return answer;
  }
}

}  // namespace

Courses CoupledRun::courses() const {
  Courses courses = first->legs;
  geometry->follow(centre, first->left, courses);
  for (const int side : {0, 1}) {
    std::for_each(last->legs[side].rbegin(), last->legs[side].rend(),
                  [&](const Vertex& vertex) { extend(courses[side], vertex); });
  }
  return courses;
}

PairedSpace::PairedSpace(BoardSpace& space, std::vector<Trunk> trunks)
    : Plain(space),
      space_(space),
      first_net_(space.net_count()),
      pairs_(std::make_shared<Pairs>(Pairs{std::move(trunks)})) {
  for (Trunk& trunk : pairs_->trunks) {
    const int index = static_cast<int>(pairs_->sites.size());
    pairs_->sites.push_back(trunk.coupled ? std::make_unique<TrunkSites>(space, trunk, index) : nullptr);
  }
  for (std::size_t purpose = 0; purpose < kPurposes && !pairs_->trunks.empty(); ++purpose)
    pairs_->costs.emplace_back(space.layout(), static_cast<Purpose>(purpose));
}

PairedSpace::PairedSpace(std::unique_ptr<BoardSpace> replica, const PairedSpace& original)
    : Plain(*replica, original),
      space_(*replica),
      first_net_(original.first_net_),
      pairs_(original.pairs_),
      replica_(std::move(replica)) {}

std::unique_ptr<AnySpace> PairedSpace::replica() const {
  return std::unique_ptr<AnySpace>(new PairedSpace(space_.replica(), *this));
}

Tuning PairedSpace::tuning() const {
  double longest = 0;
  for (const Trunk& trunk : pairs_->trunks) {
    for (const Gateway& gateway : trunk.gateways) {
      for (const int side : {0, 1})
        longest = std::max(longest, gateway.leads[side].length + distance(gateway.legs[side][0].at, gateway.centre.at));
    }
  }
  Tuning tuning = Plain::tuning();
  tuning.reach += static_cast<int>(std::ceil(longest / static_cast<double>(space_.layout().lattice.pitch())));
  if (longest > 0) tuning.endgame = 1;  // The last ones open are mostly trunks, which can be uncoupled.
  return tuning;
}

int PairedSpace::terminal_count(NetId net) const {
  if (!is_trunk(net)) return Plain::terminal_count(net);
  return trunk_of(net).coupled ? 2 : 0;
}

std::span<const Access> PairedSpace::accesses(NetId net, int terminal) const {
  return is_trunk(net) ? sites_of(net).accesses[terminal] : Plain::accesses(net, terminal);
}

CoupledRun PairedSpace::run_of(NetId net, const Path& path) const {
  const BoardLattice& lattice = space_.layout().lattice;
  const std::vector<Gateway>& gateways = trunk_of(net).gateways;
  CoupledRun run{&sites_of(net).geometry, &gateways[path.first_stub], &gateways[path.last_stub]};
  for (const Node node : path.nodes) extend(run.centre, {lattice.point(node), lattice.board_layer(node.layer)});
  return run;
}

std::optional<Point> PairedSpace::flaw_of(const CoupledRun& run) const {
  const Courses courses = run.courses();
  std::optional<Point> flaw = run.geometry->clash(courses);
  for (const Gateway* gateway : {run.first, run.last}) {
    if (!flaw) flaw = clash(*run.geometry, gateway->leads, courses);
  }
  run.geometry->for_each_piece(courses, [&](const Probe& piece) {
    if (!flaw && !run.geometry->is_legal(piece, space_.fixed())) flaw = piece.stroke.a;
  });
  return flaw;
}

Answer PairedSpace::search(const Query& query, int worker) {
  return is_trunk(query.net) ? search_trunk(query, worker) : Plain::search(query, worker);
}

Answer PairedSpace::search_trunk(const Query& query, int worker) {
  const TrunkSites& sites = sites_of(query.net);
  const std::vector<Gateway>& gateways = sites.trunk.gateways;
  std::array<std::vector<Access>, 2> ends{{{query.from.begin(), query.from.end()}, {query.to.begin(), query.to.end()}}};
  for (std::vector<Access>& end : ends) {
    for (Access& access : end) access.node = sites.state_of(access.node, gateways[access.stub]);
  }
  const auto original = [&](const Access* access) {
    const auto found = std::ranges::find(query.from, access->stub, &Access::stub);
    return found != query.from.end() ? &*found : &*std::ranges::find(query.to, access->stub, &Access::stub);
  };
  const TrunkView view(space_, sites, pairs_->costs[static_cast<std::size_t>(query.prices.purpose)]);
  Query handed = query;
  handed.prices.weight =
      std::max(query.prices.weight * (query.prices.purpose == Purpose::repair ? kHaste : 1), kLeastWeight);
  std::uint64_t expanded = 0;
  for (int search = 0; search < kMostSearches && !ends[0].empty() && !ends[1].empty(); ++search) {
    handed.from = ends[0];
    handed.to = ends[1];
    Answer answer = search_in_haste(view, handed, TrunkSites::kStatesPerNode * extent().layers, memory(worker));
    answer.expanded = expanded += answer.expanded;
    if (answer.nodes.size() < 2) return {.sealed = answer.sealed, .expanded = expanded};
    answer.nodes = every_node(answer.nodes);
    answer.first = original(answer.first);
    answer.last = original(answer.last);
    answer.rigid = true;
    const CoupledRun run = run_of(query.net, {answer.nodes, answer.first->stub, answer.last->stub});
    const std::optional<Point> flaw = flaw_of(run);
    if (!flaw) return answer;
    const Gateway& culprit =
        *(distance(*flaw, run.first->centre.at) < distance(*flaw, run.last->centre.at) ? run.first : run.last);
    const auto is_alike = [&](const Access& access) {
      const Gateway& other = gateways[access.stub];
      return other.end == culprit.end && other.heading == culprit.heading && other.left == culprit.left &&
             other.centre.layer == culprit.centre.layer;
    };
    for (std::vector<Access>& end : ends) std::erase_if(end, is_alike);
  }
  return {.sealed = Side::from, .expanded = expanded};
}

bool PairedSpace::is_worth_coupling(NetId net) {
  const TrunkSites& sites = sites_of(net);
  if (sites.boxes[0].empty() || sites.boxes[1].empty()) return false;
  const Layout& layout = space_.layout();
  const std::vector<Pad>& pads = layout.board->pads;
  const double direct = octile_distance(pads[sites.trunk.ends[0][0]].at, pads[sites.trunk.ends[1][0]].at);
  Window window = sites.boxes[0];
  window.add(sites.boxes[1]);
  const auto margin =
      (kFirstMarginInPitches * layout.rules.track_pitch() + std::llround(direct) / 3) / layout.lattice.pitch();
  const Answer answer = search_trunk({.net = net,
                                      .prices = {.purpose = Purpose::tidy, .weight = 2},
                                      .window = window.grown(static_cast<int>(margin)).clipped(Window::whole(extent())),
                                      .from = sites.accesses[0],
                                      .to = sites.accesses[1],
                                      .from_aim = {sites.boxes[0]},
                                      .to_aim = {sites.boxes[1]}},
                                     0);
  if (answer.nodes.empty()) return false;
  const Courses courses = run_of(net, {answer.nodes, answer.first->stub, answer.last->stub}).courses();
  return length_of(courses[0]) <=
         kLongestDetour * direct + static_cast<double>(kDetourInPitches * layout.rules.track_pitch());
}

Cost PairedSpace::cost(NetId net, std::span<const Node> nodes) const {
  if (!is_trunk(net)) return Plain::cost(net, nodes);
  const TrunkCosts& costs = pairs_->costs[static_cast<std::size_t>(Purpose::tidy)];
  Cost total = 0;
  int before = -1;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    if (nodes[i].layer != nodes[i - 1].layer) {
      total += costs.vias;
      continue;
    }
    const int heading = heading_of({nodes[i].x - nodes[i - 1].x, nodes[i].y - nodes[i - 1].y});
    total += costs.steps.by_layer[nodes[i].layer][heading] + (before >= 0 && heading != before ? costs.bend : 0);
    before = heading;
  }
  return total;
}

Cost PairedSpace::estimate(NetId net, Node from, const Aim& to) const {
  if (!is_trunk(net)) return Plain::estimate(net, from, to);
  // The legs are no waste.
  Cost least = TrunkView::estimate(from, to);
  for (const std::vector<Access>& end : sites_of(net).accesses)
    least += end.empty() ? 0 : std::ranges::min(end, {}, &Access::cost).cost;
  return least;
}

std::vector<std::size_t> PairedSpace::conflicts(NetId net, const Path& path) const {
  if (!is_trunk(net)) return Plain::conflicts(net, path);
  const BoardLattice& lattice = space_.layout().lattice;
  std::vector<std::size_t> found;
  const auto note_node_at = [&](const Probe& part) {
    const auto rank = [&](const Node node) {
      const Point apart = lattice.point(node) - part.stroke.a;
      return dot(apart, apart) * (has_layer(part.layers, lattice.board_layer(node.layer)) ? 1 : 2);
    };
    found.push_back(std::ranges::min_element(path.nodes, {}, rank) - path.nodes.begin());
  };
  const CoupledRun run = run_of(net, path);
  run.geometry->for_each_piece(run.courses(), [&](const Probe& piece) {
    if (!space_.conflicts(piece)) return;
    const auto [from, to, radius] = piece.stroke;
    const Coord parts = std::llround(distance(from, to)) / lattice.pitch() + 1;
    const auto joint = [&, from = from, along = to - from](Coord part) {
      return from + Point{along.x * part / parts, along.y * part / parts};
    };
    const std::size_t before = found.size();
    for (Coord index = 0; index < parts; ++index) {
      Probe part = piece;
      part.stroke = {joint(index), joint(index + 1), radius};
      if (space_.conflicts(part)) note_node_at(part);
    }
    if (found.size() == before) note_node_at(piece);
  });
  run.for_each_lead([&](NetId owner, const Path& lead, bool is_first) {
    if (!Plain::conflicts(owner, lead).empty()) found.push_back(is_first ? 0 : path.nodes.size() - 1);
  });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<std::size_t> PairedSpace::concessions(NetId net, const Path& path) const {
  return is_trunk(net) ? std::vector<std::size_t>{} : Plain::concessions(net, path);
}

void PairedSpace::change(NetId net, const Path& path, Stamper::Change change) {
  if (!is_trunk(net)) return change == Stamper::Change::claim ? Plain::occupy(net, path) : Plain::release(net, path);
  const CoupledRun run = run_of(net, path);
  run.for_each_lead([&](NetId owner, const Path& lead, bool) { this->change(owner, lead, change); });
  run.geometry->for_each_piece(run.courses(), [&](const Probe& piece) { space_.change(piece, change); });
}

}  // namespace gridroute::pcb
