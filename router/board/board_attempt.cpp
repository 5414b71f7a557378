#include "router/board/board_attempt.hpp"

#include <set>

#include "check/board_check.hpp"
#include "router/board/carried_paths.hpp"
#include "router/board/tighten.hpp"
#include "router/engine/draft.hpp"
#include "router/flow/flow.hpp"

namespace gridroute::pcb {
namespace {

/// A lattice is refined only if its sites and a search's labels, at 8 bytes each, then come to no more than this.
constexpr double kMostRefinedSites = 36e6;
/// So many balls get out only if each layer keeps to its direction and vias are cheap.
constexpr std::size_t kLargeGrid = 100;
constexpr int kFewOpens = 8;
/// So many open trunks get their chance on a finer lattice before they are uncoupled.
constexpr std::size_t kFewTrunks = 3;
/// A plane that is given up for a few connections costs so many times its usual price, lest the others spread onto it.
constexpr double kLastResortPrice = 4;
constexpr int kMostEasings = 4;
constexpr int kEasingsBeforeHalving = 2;
constexpr Coord kNodesPerPitch = 2;  // and one more on every second restart, unless there is only one layer

}  // namespace

void carry_reasons(const Verdict& earlier, Verdict& later) {
  std::map<std::pair<ItemId, ItemId>, const Cause*> by_ends;
  for (const Open& open : earlier.opens) {
    for (const auto& ends : {std::pair(open.from_item, open.to_item), {open.from_item, {}}, {{}, open.to_item}}) {
      by_ends.emplace(ends, &open.reason);
    }
  }
  for (Open& open : later.opens) {
    if (open.reason.kind == Cause::Kind::no_copper) continue;
    open.reason = {.kind = Cause::Kind::zone_cut};
    for (const auto& ends : {std::pair(open.from_item, ItemId{}), {{}, open.to_item}, {open.from_item, open.to_item}}) {
      if (const auto found = by_ends.find(ends); found != by_ends.end()) open.reason = *found->second;
    }
  }
}

void Outcome::check_again(const BoardRun& shared) {
  BoardInspection inspection = inspect(board, shared.zones);
  carry_reasons(verdict, inspection.verdict);
  verdict = std::move(inspection.verdict);
  dangling = std::move(inspection.dangling);
}

BoardAttempt::BoardAttempt(const Board& board, std::vector<NetIslands> islands, BoardRun& shared,
                           const AttemptOptions& options)
    : board_(board),
      shared_(shared),
      refinements_(options.refinements),
      routes_all_(options.routes_all),
      on_plane_lost_(options.on_plane_lost) {
  const Run& run = shared.run;
  const bool fine = options.pitch != 0;
  std::vector<NetPlan> plans;
  plans.reserve(islands.size());
  shared.easings.resize(islands.size());
  shared.first_easings.resize(islands.size());
  for (NetId net = 0; net < std::ssize(islands); ++net)
    plans.push_back({.wanted = !islands[net].empty(), .troubled = fine, .easings = shared.first_easings[net]});
  for (const NetId net : options.placeholders) plans[net].placeholder = true;
  Rules rules = rules_for(plans, fine ? Preferences::bare : Preferences::kept, shared.planes_given_up);
  BoardLattice lattice = fine ? BoardLattice(board, rules, {options.pitch}, options.area) : lattice_for(rules);
  const bool has_large_grid = routes_all_ && shared.ball_grid && shared.ball_grid->balls.size() >= kLargeGrid;
  const bool couples = routes_all_ && run.negotiates() && run.options().board.couple_pairs;
  std::vector<Trunk> trunks = couples ? plan_trunks(board, islands) : std::vector<Trunk>{};
  for (const Trunk& trunk : trunks) {
    for (const NetId net : {trunk.pair.positive, trunk.pair.negative}) islands_apart_[net] = islands[net];
  }
  for (const auto& [net, apart] : islands_apart_) {
    islands[net] = joined_by_trunks(apart, net, trunks);
    plans[net].is_paired = true;
  }
  move_to({.layout = {.board = &board,
                      .plans = std::move(plans),
                      .rules = std::move(rules),
                      .lattice = std::move(lattice),
                      .islands = std::move(islands),
                      .via_cost = run.options().board.via_cost,
                      .layer_prices = shared.layer_plan.prices,
                      .jumper_layers = shared.jumper_layers,
                      .strict = shared.strict,
                      .congested = has_large_grid || run.restarts > 0 || run.options().effort == Effort::fast},
           .trunks = std::move(trunks),
           .planes_given_up = shared.planes_given_up});
  uncouple_detours();
}

BoardLattice BoardAttempt::lattice_for(const Rules& rules) const {
  const Coord nodes = kNodesPerPitch + (std::popcount(rules.track_layers()) == 1 ? 0 : shared_.run.restarts % 2);
  const auto fit =
      shared_.ball_grid ? fit_lattice(board_, *shared_.ball_grid, rules.track_pitch(), nodes) : std::nullopt;
  return {board_, rules, fit.value_or(LatticeFit{(rules.track_pitch() - 1) / nodes + 1})};
}

Rules BoardAttempt::rules_for(const std::vector<NetPlan>& plans, Preferences preferences,
                              std::size_t planes_given_up) const {
  LayerMask layers = shared_.layers;
  for (const int plane : std::span(shared_.layer_plan.planes).subspan(planes_given_up)) layers &= ~layer_bit(plane);
  return {board_, shared_.resolver, plans, layers, preferences};
}

void BoardAttempt::Snapshot::carry_paths(const std::function<Path(const Path&)>& carry) {
  for (Tree& tree : trees) {
    for (Branch& branch : tree.branches) branch = {carry(*branch.path), branch.from, branch.to};
  }
  for (Trunk& trunk : trunks) {
    for (Gateway& gateway : trunk.gateways) {
      for (Lead& lead : gateway.leads) lead.path = carry(lead.path);
    }
  }
}

BoardAttempt::Snapshot BoardAttempt::snapshot() const {
  Snapshot now{stage_->space.layout(), stage_->pairs->trunks(), stage_->planes_given_up};
  now.trees.reserve(stage_->pairs->net_count());
  for (NetId net = 0; net < stage_->pairs->net_count(); ++net) now.trees.push_back(stage_->router.tree(net));
  return now;
}

void BoardAttempt::move_to(Snapshot snapshot) {
  stage_.reset();  // first, as each may take much memory
  stage_ = std::make_unique<Stage>(snapshot, shared_.run);
  for (NetId net = 0; net < std::ssize(snapshot.trees); ++net) {
    if (!snapshot.trees[net].branches.empty()) router().set_tree(net, std::move(snapshot.trees[net]));
  }
}

Outcome BoardAttempt::solve() { return conclude(flow::solve(*this, shared_.run)); }

Outcome BoardAttempt::solve_again(const std::map<NetId, NetIslands>& islands) {
  replace_islands(islands);
  return stage_->pairs->trunks().empty() ? solve() : conclude(flow::resume(*this, shared_.run));
}

Outcome BoardAttempt::repair_again(const std::map<NetId, NetIslands>& islands) {
  replace_islands(islands);
  router().settle();
  router().repair();
  return conclude(flow::check_and_mend(*this, shared_.run, router().tuning().mending_rounds));
}

void BoardAttempt::replace_islands(const std::map<NetId, NetIslands>& islands) {
  Snapshot next = snapshot();
  std::map<NetId, std::pair<Tree, int>> before;
  for (const auto& [net, terminals] : islands) {
    before[net] = {std::exchange(next.trees[net], {}), stage_->space.terminal_count(net)};
    next.layout.islands[net] = terminals;
  }
  move_to(std::move(next));
  for (const auto& [net, old] : before)
    router().set_tree(net, on_present_islands(old.first, old.second, stage_->space, net));
}

std::vector<bool> BoardAttempt::nets_in_trouble() {
  std::vector<bool> nets(stage_->pairs->net_count());
  for (NetId net = 0; net < std::ssize(board_.nets); ++net) {
    for (const StrayIsland& stray : router().strays(net)) {
      nets[net] = true;
      for (const NetId other : stray.in_the_way) nets[other] = true;
    }
  }
  return nets;
}

Outcome BoardAttempt::conclude(Verdict verdict) {
  while (!shared_.run.must_stop() && uncouple(open_trunks())) {
    router().repair();
    verdict = flow::check_and_mend(*this, shared_.run, router().tuning().mending_rounds);
  }
  shared_.planes_given_up = stage_->planes_given_up;
  outcome_.verdict = std::move(verdict);
  for (NetId net = 0; net < std::ssize(board_.nets); ++net) outcome_.strays.push_back(count_strays(net));
  return std::exchange(outcome_, {});
}

/// A coupled pair's vias lie too close together to be enlarged again, so they stay as they are.
Easings BoardAttempt::easings_left(NetId net) const {
  const NetPlan& plan = stage_->space.layout().plans[net];
  const bool is_coupled = islands_apart_.contains(net) && !trunks_of(net).empty();
  return !plan.wanted || is_coupled ? 0 : shared_.easings[net] & ~plan.easings;
}

/// A class that is wider than the default has its reasons, which a mere lack of room does not outweigh.
Easings BoardAttempt::easings_for_room(NetId net) const {
  const bool is_wide = board_.class_of(net).width > board_.class_of(kNoNet).width;
  return easings_left(net) & ~(kViaInPad | kViaInHeatSink | (is_wide ? kNarrowTrack : 0));
}

bool BoardAttempt::ease(Snapshot& next, Easings easings, const std::function<Easings(NetId)>& wanted) const {
  Layout& layout = next.layout;
  bool any = false;
  for (NetId net = 0; net < std::ssize(layout.plans); ++net) {
    const Easings more = easings & wanted(net);
    layout.plans[net].easings |= more;
    // Its vias are of other kinds now.
    if ((more & kBlindVia) != 0) next.trees[net] = {};
    any = any || more != 0;
  }
  if (any) layout.rules = rules_for(layout.plans, layout.rules.preferences(), next.planes_given_up);
  return any;
}

bool BoardAttempt::has_plane_left() const {
  return routes_all_ && planes_help_ && stage_->planes_given_up < shared_.layer_plan.planes.size();
}

Reserve BoardAttempt::room_in_reserve() const {
  Easings left = 0;
  for (NetId net = 0; routes_all_ && net < std::ssize(board_.nets); ++net) left |= easings_for_room(net);
  if ((left & kFreeEasings) != 0) return Reserve::cheap;
  return left != 0 || has_plane_left() ? Reserve::costly : Reserve::none;
}

/// An attempt on a few nets is followed by one in which the others make way.
Reserve BoardAttempt::refinement_in_reserve() {
  if (!routes_all_ || is_overfull_) return Reserve::cheap;
  for (NetId net = 0; easings_ < kMostEasings && net < std::ssize(board_.nets); ++net) {
    if (router().open_connections(net) > 0 && (easings_left(net) & kFreeEasings) != 0) return Reserve::cheap;
  }
  return Reserve::none;
}

/// Takes smaller vias and narrower tracks, or else gives up the next plane, or else takes blind vias.
void BoardAttempt::make_room() {
  Snapshot next = snapshot();
  Layout& layout = next.layout;
  layout.congested = true;
  const Coord track_pitch = layout.rules.track_pitch();
  const auto wanted = [&](NetId net) { return easings_for_room(net); };
  if (!ease(next, kFreeEasings, wanted)) {
    if (has_plane_left()) {
      const int layer = shared_.layer_plan.planes[next.planes_given_up];
      give_up_plane(std::move(next));
      replace_islands(on_plane_lost_(layer));
      return;
    }
    ease(next, kCostlyEasings, wanted);
  }
  if (layout.rules.track_pitch() == track_pitch || halvings_ > 0) return move_to(std::move(next));
  // Tracks can lie closer together only on another lattice.
  layout.lattice = lattice_for(layout.rules);
  layout.lanes = {};
  next.trees.clear();
  for (Trunk& trunk : next.trunks) trunk = {.pair = trunk.pair, .ends = trunk.ends, .coupled = trunk.coupled};
  move_to(std::move(next));
  uncouple_detours();
}

void BoardAttempt::give_up_plane(Snapshot next) {
  Layout& layout = next.layout;
  layout.rules = rules_for(layout.plans, layout.rules.preferences(), ++next.planes_given_up);
  const BoardLattice before = std::exchange(layout.lattice, layout.lattice.on_layers_of(layout.rules));
  next.carry_paths([&](Path path) {
    for (Node& node : path.nodes)
      node = node_at(node.x, node.y, layout.lattice.layer_of(before.board_layer(node.layer)));
    return path;
  });
  move_to(std::move(next));
}

bool BoardAttempt::is_coarse() const {
  const Layout& layout = stage_->space.layout();
  return halvings_ == 0 &&
         (!routes_all_ || shared_.run.restarts > 0 || 5 * layout.lattice.pitch() > 2 * layout.rules.track_pitch());
}

bool BoardAttempt::ease_nets_in_trouble(Easings easings) {
  if (easings_ >= kMostEasings ||
      std::ranges::none_of(shared_.easings, [&](Easings own) { return (own & easings) != 0; }))
    return false;
  const std::vector<bool> in_trouble = nets_in_trouble();
  Snapshot next = snapshot();
  if (!ease(next, easings, [&](NetId net) -> Easings { return in_trouble[net] ? easings_left(net) : 0; })) return false;
  ++easings_;
  move_to(std::move(next));
  return true;
}

/// Completion comes first. So where a finer lattice does not help, planes and coupling give way, and at last vias that
/// cost money are laid.
bool BoardAttempt::yield() {
  if (has_plane_left()) {
    on_trial_ = {snapshot(), &planes_help_};
    Snapshot next = on_trial_->before;
    next.layout.layer_prices[shared_.layer_plan.planes[next.planes_given_up]] *= kLastResortPrice;
    give_up_plane(std::move(next));
    return true;
  }
  if (uncoupling_helps_ && router().possible_connections() > 0 && !coupled_trunks().empty()) {
    on_trial_ = {snapshot(), &uncoupling_helps_};
    uncouple_for_room();
    return true;
  }
  return ease_nets_in_trouble(kViaInPad) || ease_nets_in_trouble(kBlindVia);
}

void BoardAttempt::take_back_sacrifice() {
  if (std::optional<Sacrifice> fruitless = std::exchange(on_trial_, {})) {
    *fruitless->helps = false;
    move_to(std::move(fruitless->before));
  }
}

bool BoardAttempt::refine() {
  take_back_sacrifice();
  auto strays = std::ssize(open_trunks());
  for (NetId net = 0; net < std::ssize(board_.nets); ++net) strays += count_strays(net);
  if (strays == 0) return false;
  if (!unrefined_) {
    unrefined_ = snapshot();
    unrefined_open_ = router().open_connections();
  }
  const bool is_first = is_coarse() && refinements_ > 0;
  const bool uncoupled = (!is_first || open_trunks().size() > kFewTrunks) && uncouple(open_trunks());
  if (uncoupled) unrefined_.reset();
  const bool eased = (!is_first || easings_ < kEasingsBeforeHalving || uncoupled) && ease_nets_in_trouble(kFreeEasings);
  if (uncoupled || eased) {
    if (routes_all_ && halvings_ == 0) router().settle();  // On a finer lattice it takes longer than repair.
    return true;
  }
  // On one layer, only a coarse lattice lets negotiation find the long ways round that single tracks need.
  if ((!is_first || (stage_->space.extent().layers == 1 && !coupled_trunks().empty())) && yield()) return true;
  if (refinements_ == 0) return false;
  // A finer lattice is slow, and no cure for many.
  is_overfull_ = router().possible_connections() > kFewOpens;
  if (halvings_ > 0 && is_overfull_) refinements_ = 0;
  halve_pitch();
  uncoupling_helps_ = uncoupling_helps_ || (refinements_ == 0 && !is_overfull_);  // Single tracks may fit now.
  return true;
}

/// In the last step it waives the preferences too.
void BoardAttempt::halve_pitch() {
  ++halvings_;
  Snapshot next = snapshot();
  Layout& layout = next.layout;
  for (NetId net = 0; net < std::ssize(layout.plans); ++net)
    layout.plans[net].troubled = router().open_connections(net) > 0;
  const SiteMaps& maps = stage_->space.maps();
  const auto nodes = static_cast<double>(std::min(maps.nodes_in_use(), layout.lattice.area()));
  const bool fits =
      refinements_ > 0 && 4 * nodes * (maps.sheets() + layout.lattice.extent().layers) <= kMostRefinedSites;
  if (auto finer = fits ? layout.lattice.refined() : std::nullopt) {
    layout.lattice = std::move(*finer);
    next.carry_paths(on_finer_lattice);
    --refinements_;
  } else {
    refinements_ = 0;
  }
  layout.rules =
      rules_for(layout.plans, refinements_ == 0 ? Preferences::waived : Preferences::kept, next.planes_given_up);
  move_to(std::move(next));
}

void BoardAttempt::end_refining() {
  is_overfull_ = false;
  take_back_sacrifice();
  std::optional<Snapshot> last = std::exchange(unrefined_, {});
  if (shared_.run.must_stop()) return;  // The paths are legal as they are.
  if (!last && stage_->space.layout().rules.preferences() == Preferences::waived) {
    last = snapshot();
    last->layout.rules = rules_for(last->layout.plans, Preferences::kept, last->planes_given_up);
  }
  if (last) move_to(std::move(*last));
  recouple();
  std::vector<NetId> paired;
  for (const auto& [net, apart] : islands_apart_) paired.push_back(net);
  router().favour(paired);
}

Verdict BoardAttempt::lay_and_check() {
  outcome_.board = with_wiring(stage_->space, *stage_->pairs, stage_->router, shared_.run);
  BoardInspection inspection = inspect(outcome_.board, shared_.zones);
  outcome_.dangling = std::move(inspection.dangling);
  return std::move(inspection.verdict);
}

/// Tracks are pulled tight after routing, so the branch is the one that passes nearest to the fault.
std::optional<flow::Blame> BoardAttempt::blame(const Violation& fault) {
  const auto is_new = [&](ItemId item) {
    return (item.kind == ItemId::Kind::via && item.index >= std::ssize(board_.vias)) ||
           (item.kind == ItemId::Kind::track && item.index >= std::ssize(board_.tracks));
  };
  const ItemId item = is_new(fault.item) ? fault.item : fault.other_item;
  if (!is_new(item)) return std::nullopt;
  const bool is_via = item.kind == ItemId::Kind::via;
  const NetId net = outcome_.board.net_of(item);
  const Point spot = is_via ? outcome_.board.vias[item.index].at : board_.to_point(fault.place);
  const BoardLattice& lattice = stage_->space.layout().lattice;
  std::vector<NetId> owners = trunks_of(net);
  owners.push_back(net);
  // Whether it is on another layer, how far off it is, whose it is, the branch, and the node.
  std::tuple<bool, double, NetId, std::size_t, std::size_t> nearest{true, Copper::kIllegal, kNoNet, 0, 0};
  for (const NetId owner : owners) {
    const std::vector<Branch>& branches = router().tree(owner).branches;
    for (std::size_t branch = 0; branch < branches.size(); ++branch) {
      const std::vector<Node>& nodes = branches[branch].path->nodes;
      for (std::size_t at = 0; at < nodes.size(); ++at) {
        const bool elsewhere =
            !is_via && lattice.board_layer(nodes[at].layer) != outcome_.board.tracks[item.index].layer;
        nearest = std::min(nearest, {elsewhere, distance(lattice.point(nodes[at]), spot), owner, branch, at});
      }
    }
  }
  const auto [elsewhere, gap, owner, branch, at] = nearest;
  if (owner == kNoNet) return std::nullopt;
  if (owner == net) {
    stage_->space.forbid(net, *router().tree(net).branches[branch].path, at, is_via);
  } else {
    stage_->pairs->forbid(owner);
  }
  return flow::Blame{owner, branch};
}

std::vector<flow::OpenEnds> BoardAttempt::ends_of(std::span<const Open> opens) {
  std::map<ItemId, int> terminals;
  const NetIslands& of_net = islands(opens.front().net);
  for (int terminal = 0; terminal < std::ssize(of_net); ++terminal) {
    for (const ItemId item : of_net[terminal].items) terminals[item] = terminal;
  }
  const auto terminal_of = [&](ItemId item) { return terminals.try_emplace(item, flow::kNoTerminal).first->second; };
  std::vector<flow::OpenEnds> ends;
  for (const Open& open : opens) ends.push_back({terminal_of(open.from_item), terminal_of(open.to_item)});
  return ends;
}

void BoardAttempt::explain(Open& open, const flow::OpenEnds& ends) {
  std::set<NetId> in_the_way;
  for (const NetId net : open.reason.nets) {
    const DiffPair nets = stage_->pairs->is_trunk(net) ? stage_->pairs->trunk_of(net).pair : DiffPair{net, net};
    in_the_way.insert({nets.positive, nets.negative});
  }
  open.reason.nets.assign(in_the_way.begin(), in_the_way.end());
  for (const ItemId item : {open.to_item, open.from_item}) {
    const auto stranded = shared_.stranded.find(item.index);
    const bool was_left_out = ends[item == open.to_item ? 1 : 0] == flow::kNoTerminal;
    if (item.kind == ItemId::Kind::pad && was_left_out && stranded != shared_.stranded.end()) {
      open.reason = stranded->second;
      return;
    }
  }
  if (open.reason.kind != Cause::Kind::no_path || !open.reason.pin.empty()) return;
  // The engine took the two for joined.
  if (!board_.nets[open.net].fixed_pairs.empty()) {
    open.reason.kind = Cause::Kind::fixed_by_design;
  } else if (std::ranges::count(board_.zones, open.net, &Zone::net) > 0) {
    open.reason.kind = Cause::Kind::zone_cut;
  }
}

/// A zone that was of no use is no stray, nor is a pad that only has no via.
int BoardAttempt::count_strays(NetId net) const {
  if (stage_->router.open_connections(net) == 0) return 0;
  const NetIslands& terminals = islands(net);
  Draft draft(stage_->router.tree(net), static_cast<int>(terminals.size()));
  std::set<int> parts;
  for (int terminal = 0; terminal < draft.terminals(); ++terminal) {
    if (!terminals[terminal].items.empty() && !terminals[terminal].wants_via) parts.insert(draft.island(terminal));
  }
  return std::max(0, static_cast<int>(parts.size()) - 1);
}

}  // namespace gridroute::pcb
