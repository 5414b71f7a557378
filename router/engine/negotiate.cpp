// Negotiated congestion, after McMurchie and Ebeling, "PathFinder" (FPGA 1995). Nets may overlap at a price that rises
// with each pass, and nodes that stay contested remember it.

#include <algorithm>
#include <cmath>

#include "router/engine/conflicts.hpp"
#include "router/engine/stages.hpp"
#include "router/engine/tile_array.hpp"
#include "router/engine/tile_marks.hpp"

namespace gridroute {
namespace {

/// Of a time limit, what negotiation may take. Its wiring is worth little until repair has had a turn.
constexpr double kShareOfTime = 0.6;
/// A design is congested if most nets still conflict after this many times the first pass's work.
constexpr std::uint64_t kCongestedWork = 10;
/// Roaming settles late, so there the overlap must also cost this many times as much as all the wire.
constexpr double kCongestedOverlapCost = 5;
/// On a large design it also takes long and saves few vias. So it ends after this much work, and overlap then costs at
/// least so many times its first price.
constexpr double kRoamingWork = 3e6;
constexpr double kCongestedStart = 3;
/// While this share of all wire overlaps, a rough search will do. It misses narrow channels, and so only up to a share
/// of the top price.
constexpr double kRoughShare = 0.015;
constexpr double kRoughPrice = 0.2;
/// It is overfull if, after a few passes, this share of all wire still overlaps.
constexpr double kOverfullShare = 0.3;
constexpr int kPassesToSpread = 4;
/// With this share, there is no need to wait for them.
constexpr double kHopelessShare = 0.9;
/// A pass of this much work, or more, would double the present factor, were it not for Tuning::present_growth.
constexpr double kWorkPerDoubling = 1e6;
/// Negotiation is jammed if this share of the connections is still in conflict after so many passes. A few are never
/// too many. It is very crowded if the second share of all wire overlaps.
constexpr double kJammedShare = 0.08;
constexpr int kPassesToSettle = 8;
constexpr double kCrowdedShare = 0.36;
/// It drags on after so many times its patience, and in proportion longer with more than so many connections.
constexpr double kDraggingPatience = 10;
constexpr double kLargeDesign = 1000;
/// Crowds are thinned out after a pass that leaves this share of the nets in conflict. On a large design that is slow.
constexpr double kStuck = 0.7;
constexpr double kStuckOnLargeDesign = 0.9;
/// With less overlap than this, conflicts lie at single pins, where more room elsewhere would not help.
constexpr double kScatteredShare = 0.012;
/// A pass that leaves no more than this share of the nets in conflict is no sign of a jam.
constexpr double kClearing = 0.94;
/// Room that is cheap is taken after so many passes, unless only so few nets are in conflict.
constexpr int kPassesToTakeRoom = 2;
constexpr std::size_t kFewestToTakeRoom = 6;
constexpr double kFewOpens = 20;
/// On one layer, repair does more with the work, so negotiation gets only this share of its patience.
constexpr double kPlanarPatience = 0.2;
/// It has stalled after this many passes at the top price without a gain of one net in kLeastGain.
constexpr double kPassesToStall = 4;
constexpr std::size_t kLeastGain = 32;
constexpr double kMostFruitlessStalls = 2;
/// Each reheating lets the present factor rise this many times higher, up to the second multiple of its usual top.
constexpr double kReheatGrowth = 4;
constexpr double kHottest = 16;
constexpr int kRoamingMargins = 4;
constexpr int kPassesToRevisit = 4;
/// Settling may take so many times the patience.
constexpr double kSettlingPatience = 5;
constexpr double kRetryGrowth = 1.6;
constexpr std::size_t kFewNets = 16;
constexpr std::uint64_t kSalvageWork = 1'000'000;

class Negotiation {
 public:
  explicit Negotiation(Job& job)
      : job_(job), wiring_(job.wiring()), tuning_(job.tuning()), present_factor_(tuning_.first_present_factor) {}

  bool run(Reserve reserve) {
    const auto too_many = [&, open = wiring_.open()](int count, double share) {
      return reserve != Reserve::none && count > std::max(kFewOpens, share * open);
    };
    bool jammed = false;
    const Order order = job_.options().order;
    route_open_connections(nets_to_route(job_, order == Order::file ? Order::shortest : order));
    const std::uint64_t first_work = work();
    const std::size_t most = std::max<std::size_t>(suspects_.size() / 2, kFewNets);
    while (!suspects_.empty() && !stop_.raised()) {
      const bool overlap_dominates = !tuning_.roams || overfull(kCongestedOverlapCost / present_factor_);
      congested_ = congested_ || (suspects_.size() > most && work() > kCongestedWork * first_work && overlap_dominates);
      if (roams() && is_tired() && suspects_.size() > kFewNets) {
        congested_ = true;
        present_factor_ = std::max(present_factor_, kCongestedStart * tuning_.first_present_factor);
      }
      ++pass_;
      if (stalled()) {
        if (out_of_patience() || is_fruitless()) break;
        reheat();
      }
      if (out_of_patience() && overfull(pass_ > kPassesToSpread ? kOverfullShare : kHopelessShare)) break;
      raise_present_factor();
      jammed = may_be_jammed() && too_many(static_cast<int>(suspects_.size()) + wiring_.wanted(), kJammedShare);
      jammed = jammed || (reserve == Reserve::cheap && passes_at_top_ >= kPassesToTakeRoom &&
                          suspects_.size() > kFewestToTakeRoom);
      if (jammed) break;
      job_.report("negotiate", pass_, in_conflict_ + wiring_.open());
      if (tuning_.roams && pass_ % kPassesToRevisit == 0 && !is_tired()) revisit_detours();
      if (is_crowded()) thin_out_crowds();
      mend_conflicts();
    }
    // Running out of time is no sign that room is short.
    const bool is_spread = tuning_.passes_at_top_price == 0 || (overfull(kScatteredShare) && !stop_.raised());
    // With so much overlap, the survivors would be a random few, in the way of many shorter paths.
    if (overfull(kOverfullShare)) drop_all_conflicts();
    drop_conflicts(wiring_, suspects_, stop_);
    if (job_.must_stop() && first_work > 0) salvage();
    return !jammed && !(is_spread && too_many(wiring_.wanted(), tuning_.repairable_share));
  }

  /// A short negotiation in which rigid paths stay where they are.
  void settle(std::vector<NetId> nets, double share_of_patience) {
    keeps_rigid_ = congested_ = true;
    present_factor_ *= kCongestedStart;
    route_open_connections(std::move(nets));
    while (!suspects_.empty() && !stop_.raised() && static_cast<double>(work()) < share_of_patience * job_.patience()) {
      ++pass_;
      if (stalled()) break;
      raise_present_factor();
      if (is_crowded()) thin_out_crowds();
      mend_conflicts();
    }
    drop_conflicts(wiring_, suspects_, stop_);
  }

  bool retry(NetId net, std::size_t branch, const std::function<bool()>& is_hopeful) {
    const int open = wiring_.open();
    present_factor_ *= 1.5 + 4 * job_.random().fraction();
    Draft draft(wiring_.tree(net), wiring_.terminals(net), std::array{whole_branch(wiring_.tree(net), branch)});
    if (!job_.joiner().mend(net, draft, method())) return false;
    wiring_.commit(net, draft.finish());
    suspects_ = {net};
    find_conflicts();
    while (!suspects_.empty() && present_factor_ < ceiling_ && is_hopeful() && !job_.must_stop()) {
      mend_conflicts();
      present_factor_ *= kRetryGrowth;
    }
    return suspects_.empty() && wiring_.open() <= open;
  }

 private:
  [[nodiscard]] std::uint64_t work() const { return job_.work() - start_; }
  [[nodiscard]] bool out_of_patience() const {
    return static_cast<double>(work()) > job_.patience() * (wiring_.extent().layers == 1 ? kPlanarPatience : 1);
  }
  [[nodiscard]] bool overfull(double share) const {
    return static_cast<double>(contested_.size()) > share * static_cast<double>(wiring_.nodes());
  }

  [[nodiscard]] bool may_be_jammed() const {
    const bool is_settled = tuning_.passes_at_top_price == 0 ||
                            (passes_at_top_ >= tuning_.passes_at_top_price && overfull(kScatteredShare));
    // Where passes take long, there is no waiting for the top price. Haste is no reason to give up planes.
    const double size = std::max(1.0, wiring_.connections() / kLargeDesign) / std::min(job_.effort(), 1.0);
    const bool drags_on = tuning_.prices_crowds &&
                          static_cast<double>(work()) > kDraggingPatience * size * job_.patience() &&
                          3 * suspects_.size() > wiring_.nets().size();
    return drags_on || (pass_ >= kPassesToSettle && (is_settled || overfull(kCrowdedShare)));
  }

  [[nodiscard]] bool is_tired() const { return static_cast<double>(work()) > kRoamingWork * job_.effort(); }
  [[nodiscard]] bool is_still_rough() const {
    return tuning_.is_rough_enough && (pass_ == 1 || overfull(kRoughShare)) &&
           present_factor_ < kRoughPrice * tuning_.max_present_factor;
  }
  [[nodiscard]] bool is_crowded() const { return tuning_.prices_crowds && congested_ && is_stuck_; }
  [[nodiscard]] bool stays(NetId net) const { return keeps_rigid_ && is_rigid(wiring_.tree(net)); }
  [[nodiscard]] bool roams() const { return tuning_.roams && !congested_; }

  [[nodiscard]] Method method() const {
    return {.prices = {.purpose = congested_ ? Purpose::repair : Purpose::negotiate,
                       .present_factor = job_.steps(present_factor_),
                       .history = true,
                       .weight = job_.weight(congested_ ? tuning_.congested_weight : tuning_.weight),
                       .rough = roams() || is_still_rough()},
            .margin = (roams() ? kRoamingMargins : 1) * tuning_.margin,
            .margin_per_age = tuning_.margin / 4,
            .admissible = roams(),
            .guided = true};
  }

  void mix(std::vector<NetId>& nets) {
    job_.random().shuffle(nets);
    if (roams() && nets.size() > kFewNets) job_.group_by_work(nets);
  }

  void route_open_connections(std::vector<NetId> nets) {
    suspects_ = std::move(nets);
    job_.report("negotiate", 1, wiring_.open());
    const Method how = method();
    job_.reroute(suspects_, [&](NetId net, Joiner& joiner) -> std::optional<Tree> {
      if (stop_.raised()) return std::nullopt;
      return joined_tree(wiring_, joiner, net, how);
    });
    for (const NetId net : suspects_) {
      if (wiring_.wanted(net) > 0 && !stop_.raised()) wiring_.give_up_on_opens(net, wiring_.tree(net));
    }
    find_conflicts();
  }

  void mend_conflicts() {
    mix(suspects_);
    const Method how = method();
    const Window everywhere = Window::whole(wiring_.extent());
    job_.reroute(suspects_, [&](NetId net, Joiner& joiner) -> std::optional<Tree> {
      if (stop_.raised() || stays(net)) return std::nullopt;
      const auto cuts = stretches_in_conflict(wiring_, net, roams() ? kAnyMargin : tuning_.mend, everywhere);
      if (cuts.empty()) return std::nullopt;
      Draft draft(wiring_.tree(net), wiring_.terminals(net), cuts);
      if (!joiner.mend(net, draft, how) && job_.must_stop()) return std::nullopt;
      return draft.finish();
    });
    find_conflicts();
  }

  /// A branch that has given way may be going round something that has since moved.
  void revisit_detours() {
    const auto gave_way = [](const Branch& branch) { return branch.age > 0; };
    std::vector<NetId> nets = wiring_.nets();
    std::erase_if(nets, [&](NetId net) { return std::ranges::none_of(wiring_.tree(net).branches, gave_way); });
    mix(nets);
    Method how = method();
    how.prices.history = false;
    job_.reroute(nets, [&](NetId net, Joiner& joiner) -> std::optional<Tree> {
      const Tree& tree = wiring_.tree(net);
      Draft draft(tree, wiring_.terminals(net), whole_branches(tree, gave_way));
      if (!joiner.mend(net, draft, how) && job_.must_stop()) return std::nullopt;
      return draft.finish();
    });
    suspects_ = wiring_.nets();
  }

  /// Where room is short, those in conflict have the least choice. So the tiles with conflicts cost everyone more, and
  /// all that passes through them is routed again.
  void thin_out_crowds() {
    TileArray<std::uint8_t> is_hot(wiring_.extent());
    for (const Node node : contested_) {
      if (std::exchange(is_hot[node], 1) == 0) wiring_.space().add_crowding(node);
    }
    const auto passes_through = [&](const Branch& branch) {
      return std::ranges::any_of(branch.path->nodes, [&](Node node) { return is_hot[node] != 0; });
    };
    std::vector<NetId> nets = wiring_.nets();
    std::erase_if(nets, [&](NetId net) { return std::ranges::none_of(wiring_.tree(net).branches, passes_through); });
    mix(nets);
    const Method how = method();
    job_.reroute(nets, [&](NetId net, Joiner& joiner) -> std::optional<Tree> {
      if (stop_.raised() || stays(net)) return std::nullopt;
      const Tree& tree = wiring_.tree(net);
      Draft draft(tree, wiring_.terminals(net), whole_branches(tree, passes_through));
      if (!joiner.mend(net, draft, how)) return std::nullopt;
      return draft.finish();
    });
    std::ranges::copy(suspects_, std::back_inserter(nets));
    std::ranges::sort(nets);
    suspects_.assign(nets.begin(), std::unique(nets.begin(), nets.end()));
  }

  /// After a stop there is no repair, so a moment goes into joining what fits as things stand.
  void salvage() {
    const std::uint64_t end = job_.work() + kSalvageWork;
    Method legal{.prices = {.purpose = Purpose::repair, .weight = 2, .budget = kSalvageWork / 50},
                 .margin = tuning_.margin,
                 .max_margin = 0};
    for (const NetId net : nets_to_route(job_, Order::shortest)) {
      if (job_.work() >= end) return;
      legal.allowance = end - job_.work();
      wiring_.commit(net, joined_tree(wiring_, job_.joiner(), net, legal));
      drop_conflicts(wiring_, {&net, 1}, stop_);
    }
  }

  void drop_all_conflicts() {
    std::vector<Tree> remains;
    remains.reserve(suspects_.size());
    for (const NetId net : suspects_) {
      const auto cuts = stretches_in_conflict(wiring_, net, 0, Window::whole(wiring_.extent()));
      remains.push_back(Draft(wiring_.tree(net), wiring_.terminals(net), cuts).finish());
    }
    for (std::size_t index = 0; index < remains.size(); ++index)
      wiring_.commit(suspects_[index], std::move(remains[index]));
  }

  /// Narrows the suspects to those in conflict, adds the nets that they ran into, and adds to the history.
  void find_conflicts() {
    std::vector<NetId> rerouted;
    rerouted.swap(suspects_);
    contested_.clear();
    in_conflict_ = 0;
    TileMarks marks(wiring_.extent());
    const auto anywhere = [](const Window&) { return true; };
    inspect(rerouted, anywhere, &marks);
    // While many conflicts clear quickly, those who caused them can do it alone; finding the others would cost more.
    if (suspects_.empty() || (suspects_.size() > 64 && 4 * suspects_.size() < 3 * rerouted.size())) return;
    marks.freeze();
    job_.spend(wiring_.nets().size() / 8);
    std::ranges::sort(rerouted);
    const auto is_near = [&](const Window& box) { return marks.any_in(box.grown(tuning_.reach)); };
    std::vector<NetId> others;
    std::ranges::set_difference(wiring_.nets(), rerouted, std::back_inserter(others));
    std::erase_if(others, [&](NetId net) { return !is_near(wiring_.box(net)); });
    inspect(others, is_near, nullptr);
  }

  template <class Filter>
  void inspect(const std::vector<NetId>& nets, const Filter& worth_a_look, TileMarks* marks) {
    std::vector<std::vector<Node>> found(nets.size());
    std::vector<int> branches(nets.size());
    const auto look = [&](std::size_t index, int) {
      for (const Branch& branch : wiring_.tree(nets[index]).branches) {
        if (!worth_a_look(branch.box)) continue;
        const std::vector<std::size_t> conflicts = wiring_.space().conflicts(nets[index], *branch.path);
        for (const std::size_t at : conflicts) found[index].push_back(branch.path->nodes[at]);
        branches[index] += static_cast<int>(!conflicts.empty());
      }
    };
    job_.workers().for_each(nets.size(), look, kFewNets);
    const Cost history = job_.steps(tuning_.history);
    for (std::size_t index = 0; index < nets.size(); ++index) {
      if (!found[index].empty()) suspects_.push_back(nets[index]);
      std::ranges::copy(found[index], std::back_inserter(contested_));
      in_conflict_ += std::min(branches[index], wiring_.terminals(nets[index]) - 1 - wiring_.open(nets[index]));
      for (const Node node : found[index]) {
        wiring_.space().add_history(node, history);
        if (marks != nullptr) marks->mark(node);
      }
    }
  }

  /// A slowly rising price settles more than a quick one, but takes more passes. So cheap passes raise it gently.
  void raise_present_factor() {
    const double haste = static_cast<double>(job_.work() - last_work_) / (kWorkPerDoubling * job_.effort());
    last_work_ = job_.work();
    const double paced = std::min(std::max(1 + haste, tuning_.gentle_growth), tuning_.present_growth);
    present_factor_ = std::min(present_factor_ * paced, ceiling_);
    const double stuck_share = wiring_.connections() > kLargeDesign ? kStuckOnLargeDesign : kStuck;
    is_stuck_ = suspects_before_ > 0 &&
                static_cast<double>(suspects_.size()) > stuck_share * static_cast<double>(suspects_before_);
    const bool is_clearing = kClearing * std::exchange(suspects_before_, suspects_.size()) > suspects_.size();
    passes_at_top_ += static_cast<int>(present_factor_ >= ceiling_ && !is_clearing);
  }

  /// While overlap is cheap, conflicts may well spread before they fall. So only the top price can stall.
  bool stalled() {
    if (present_factor_ < ceiling_ || suspects_.size() + least_ / kLeastGain < least_) {
      least_ = suspects_.size();
      best_pass_ = pass_;
    }
    return pass_ - best_pass_ > kPassesToStall * std::sqrt(tuning_.patience * job_.effort());
  }

  /// At a stall: whether the last few have all been as bad as an earlier one.
  bool is_fruitless() {
    fruitless_stalls_ = least_ < least_at_stall_ ? 0 : fruitless_stalls_ + 1;
    least_at_stall_ = std::min(least_at_stall_, least_);
    return fruitless_stalls_ >= kMostFruitlessStalls * tuning_.patience * job_.effort();
  }

  /// Starts the schedule again from the present paths, which lets a tangle come loose, and lets it go higher.
  void reheat() {
    congested_ = true;
    ceiling_ = std::min(kReheatGrowth * ceiling_, kHottest * tuning_.max_present_factor);
    present_factor_ = 2 * tuning_.first_present_factor;
    wiring_.space().clear_history();
  }

  Job& job_;
  Wiring& wiring_;
  const Tuning& tuning_;
  StopSignal stop_ = job_.stop().earlier(kShareOfTime);
  double present_factor_;
  double ceiling_ = tuning_.max_present_factor;
  std::uint64_t start_ = job_.work();
  std::vector<NetId> suspects_;  // the nets that may be in conflict
  std::vector<Node> contested_;  // their nodes in conflict
  int in_conflict_ = 0;          // their connections in conflict
  std::uint64_t last_work_ = start_;
  bool congested_ = false;
  bool keeps_rigid_ = false;
  bool is_stuck_ = false;  // in the last pass
  int pass_ = 1;
  int passes_at_top_ = 0;  // that have not cleared much
  std::size_t suspects_before_ = 0;
  std::size_t least_ = SIZE_MAX;
  int best_pass_ = 0;
  std::size_t least_at_stall_ = SIZE_MAX;
  int fruitless_stalls_ = 0;
};

}  // namespace

bool negotiate(Job& job, Reserve reserve) {
  if (!Negotiation(job).run(reserve)) return false;
  // A rigid path that moves upsets many others, so that the last conflicts never clear.
  const Wiring& wiring = job.wiring();
  const auto has_rigid_path = [&](NetId net) { return is_rigid(wiring.tree(net)); };
  if (wiring.wanted() > 0 && std::ranges::any_of(wiring.nets(), has_rigid_path)) settle(job);
  return true;
}

void settle(Job& job, std::vector<NetId> nets, double share_of_patience) {
  job.wiring().space().clear_history();
  Negotiation(job).settle(std::move(nets), share_of_patience);
}

void settle(Job& job) {
  Wiring& wiring = job.wiring();
  const int open = wiring.open();
  wiring.begin_trial();
  settle(job, nets_to_route(job, Order::shortest), kSettlingPatience);
  wiring.open() <= open ? wiring.keep_trial() : wiring.roll_back();
}

bool renegotiate(Job& job, NetId net, std::size_t branch, const std::function<bool()>& is_hopeful) {
  return Negotiation(job).retry(net, branch, is_hopeful);
}

}  // namespace gridroute
