// Repair by ejection chains: a local search over legal wirings that can stop at any moment.

#include <algorithm>
#include <climits>
#include <utility>

#include "router/engine/conflicts.hpp"
#include "router/engine/eviction.hpp"
#include "router/engine/stages.hpp"

namespace gridroute {
namespace {

constexpr int kLongestChain = 16;
constexpr int kMostLosses = 2;  // beyond which a chain is not followed
constexpr int kLastFew = 4;
constexpr int kPassesToForget = 200;

/// How a connection is forced through. Prices are in steps.
struct Forcing {
  double pressure;         ///< up to 16 times as much, at random
  int margins;             ///< up to 8 times as many
  double mends;            ///< of Tuning::mend, cut out of a victim; up to 8 times as many
  double crossing_memory;  ///< history for the nodes at which it crosses another branch
  double branch_memory;    ///< history for the whole of that branch
  double shake;            ///< the share of the nets that start afresh on a stall
};

/// On one layer a crossing cannot be stepped over, and history at one spot only slides it along the same branch. So the
/// whole branch remembers, and it is worth going a long way round. Nor does a chain get far from where it began, so the
/// wiring needs a shake now and then.
Forcing forcing_for(const Wiring& wiring) {
  return wiring.extent().layers == 1 ? Forcing{400, 4, 4, 0.5, 0.3, 0.25}
                                     : Forcing{12, 1, 0.5, wiring.tuning().history, 0, 0};
}

class Repair {
 public:
  explicit Repair(Job& job) : job_(job), wiring_(job.wiring()), tuning_(job.tuning()) {}

  void run() {
    if (wiring_.wanted() == 0) return;
    job_.report("repair", 1, wiring_.open());
    wiring_.space().clear_history();
    join_where_there_is_room();
    note_progress();
    for (int pass = 1; goes_on(); ++pass) {
      const std::uint64_t work_before = job_.work();
      for (const NetId net : nets_to_route(job_, Order::random)) {
        if (!goes_on()) break;
        if (wiring_.wanted(net) > 0) attempt(net);
        job_.report("repair", pass, wiring_.open());
      }
      if (job_.work() == work_before) break;
      if (pass % kPassesToForget == 0 && goes_on()) forget();
      job_.spend(wiring_.nets().size() / 8);
    }
    if (least_wanted_ < wiring_.wanted()) {
      for (const auto& [net, tree] : best_) wiring_.commit(net, tree);
    }
  }

 private:
  /// The more is open, the longer it takes for each to have its chance.
  [[nodiscard]] bool goes_on() const {
    const int open = std::min(wiring_.wanted(), least_wanted_);
    const double patience =
        job_.patience() * std::min(1 + (open - 1) / 8.0, 4.0) * (open <= kLastFew ? tuning_.endgame : 1);
    return open > 0 && static_cast<double>(job_.work() - best_work_) < patience && !job_.must_stop();
  }

  /// Where hundreds are open, one fewer is no reason to go on.
  void note_progress() {
    best_work_ = job_.work();
    next_goal_ = wiring_.wanted() - 1 - wiring_.wanted() / 50;
  }

  /// Shakes the wiring too, if it has gained nothing since the last time.
  void forget() {
    wiring_.space().clear_history();
    if (forcing_.shake == 0 || std::exchange(wanted_before_, wiring_.wanted()) > wiring_.wanted()) return;
    wanted_before_ = INT_MAX;
    if (wiring_.wanted() <= least_wanted_) {
      least_wanted_ = wiring_.wanted();
      best_.clear();
      for (const NetId net : wiring_.nets()) best_.emplace_back(net, wiring_.tree(net));
    }
    for (const NetId net : wiring_.nets()) {
      if (job_.random().fraction() < forcing_.shake) wiring_.commit(net, {});
    }
    join_where_there_is_room();
  }

  /// Most searches for a legal way fail, so they should be quick to.
  [[nodiscard]] Method legal() const {
    return {.prices = {.purpose = Purpose::repair,
                       .history = forcing_.branch_memory > 0,
                       .weight = job_.weight(tuning_.crowded_weight),
                       .rough = true},
            .margin = 2 * tuning_.margin,
            .max_margin = 0};
  }

  void join_where_there_is_room() {
    Method method = legal();
    method.max_margin = kAnyMargin;
    method.prices.rough = false;
    const auto plan = [&](NetId net, Joiner& joiner) { return joined_tree(wiring_, joiner, net, method); };
    std::vector<NetId> clashed = nets_to_route(job_, Order::shortest);
    for (int round = 0; round < 3; ++round) {
      job_.reroute(std::exchange(clashed, {}), plan, [&](NetId net, bool kept) {
        if (!kept) clashed.push_back(net);
      });
    }
  }

  /// Forces a connection of the net, then those that it costs, and keeps the outcome unless more is open than before.
  void attempt(NetId net) {
    const int before = wiring_.wanted();
    wiring_.begin_trial();
    std::vector<NetId> losers{net};
    for (int link = 0; link < kLongestChain && !losers.empty(); ++link) {
      const NetId next = losers.back();
      losers.pop_back();
      const std::vector<NetId> more = force(next);
      losers.insert(losers.end(), more.begin(), more.end());
      if (wiring_.wanted() <= before || wiring_.wanted() > before + kMostLosses) break;
    }
    if (wiring_.wanted() <= before && !trial_has_conflicts(wiring_)) {
      if (wiring_.wanted() <= next_goal_) note_progress();
      wiring_.keep_trial();
    } else {
      wiring_.roll_back();
    }
  }

  std::vector<NetId> force(NetId net) {
    Random& random = job_.random();
    const double pressure = forcing_.pressure * (1 + random.fraction()) * static_cast<double>(1U << random.below(4));
    const Method method{.prices = {Purpose::repair, job_.steps(pressure), true, job_.weight(tuning_.crowded_weight)},
                        .margin = forcing_.margins * tuning_.margin << random.below(4)};
    Draft draft(wiring_.tree(net), wiring_.terminals(net));
    if (!job_.joiner().join_one(net, draft, method, random)) {
      wiring_.give_up_on_opens(net, joined_tree(wiring_, job_.joiner(), net, method));
      return {};
    }
    Tree tree = draft.finish();
    const std::vector<Node> contested = new_conflicts(wiring_, net, tree, wiring_.tree(net));
    wiring_.commit(net, std::move(tree));
    if (contested.empty()) return {};
    for (const Node node : contested) wiring_.space().add_history(node, job_.steps(forcing_.crossing_memory));
    std::vector<NetId> losers;
    const int mend = static_cast<int>(forcing_.mends * tuning_.mend) << random.below(4);
    for (Victim& victim : cut_victims(job_, net, contested, mend, SIZE_MAX)) {
      if (forcing_.branch_memory > 0) remember_branches(victim);
      if (!job_.joiner().mend(victim.net, victim.draft, legal())) losers.push_back(victim.net);
      wiring_.commit(victim.net, victim.draft.finish());
    }
    return losers;
  }

  void remember_branches(const Victim& victim) {
    const Cost amount = job_.steps(forcing_.branch_memory);
    for_each_branch_not_in(victim.before, {victim.draft.branches()}, [&](const Branch& branch) {
      for (const Node node : branch.path->nodes) wiring_.space().add_history(node, amount);
    });
  }

  Job& job_;
  Wiring& wiring_;
  const Tuning& tuning_;
  Forcing forcing_ = forcing_for(wiring_);
  std::uint64_t best_work_ = 0;  // when the last goal was met
  int next_goal_ = 0;
  int wanted_before_ = INT_MAX;      // when the history was last forgotten
  std::vector<Wiring::Saved> best_;  // of the wirings that were shaken
  int least_wanted_ = INT_MAX;
};

}  // namespace

void repair(Job& job) { Repair(job).run(); }

}  // namespace gridroute
