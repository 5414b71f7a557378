#include "router/engine/ejection.hpp"

#include "router/engine/conflicts.hpp"

namespace gridroute {
namespace {

constexpr int kLongestChain = 16;
constexpr int kMostLosses = 2;      // beyond which a chain is not followed
constexpr std::size_t kScales = 4;  // a value drawn at random is 1, 2, 4 or 8 times its least

/// On one layer a crossing cannot be stepped over, and history at one spot only slides it along the same branch. So the
/// whole branch remembers, and it is worth going a long way round.
Forcing forcing_for(const Wiring& wiring) {
  if (wiring.extent().layers == 1) {
    return {.present_factor = 400, .margins = 4, .mends = 4, .crossing_history = 0.5, .branch_history = 0.3};
  }
  return {.present_factor = 12, .margins = 1, .mends = 0.5, .crossing_history = wiring.tuning().history};
}

}  // namespace

Ejector::Ejector(Job& job, Purpose purpose)
    : job_(job), wiring_(job.wiring()), purpose_(purpose), forcing_(forcing_for(wiring_)) {}

Method Ejector::legal() const {
  return {.prices = {.purpose = purpose_,
                     .history = forcing_.branch_history > 0,
                     .weight = job_.weight(job_.tuning().congested_weight),
                     .rough = true},
          .margin = 2 * job_.tuning().margin,
          .max_margin = 0};
}

Method Ejector::forced() {
  Random& random = job_.random();
  double factor = forcing_.present_factor * (1 + random.fraction());
  factor *= static_cast<double>(1U << random.below(kScales));
  return {.prices = {.purpose = purpose_,
                     .present_factor = job_.steps(factor),
                     .history = true,
                     .weight = job_.weight(job_.tuning().congested_weight)},
          .margin = forcing_.margins * job_.tuning().margin << random.below(kScales)};
}

std::vector<NetId> Ejector::force(NetId net, double boldness) {
  forced_.push_back(net);
  Method method = forced();
  method.prices.present_factor = static_cast<Cost>(method.prices.present_factor / boldness);
  Draft draft(wiring_.tree(net), wiring_.terminals(net));
  if (job_.joiner().join_one(net, draft, method, job_.random())) return intrude(net, draft.finish());
  if (!job_.must_stop()) job_.learn({.fullest = {{net, joined_tree(wiring_, job_.joiner(), net, method)}}});
  return {};
}

std::vector<NetId> Ejector::intrude(NetId net, Tree tree) {
  const std::vector<Node> contested = new_conflicts(wiring_, net, tree, wiring_.tree(net));
  wiring_.commit(net, std::move(tree));
  if (contested.empty()) return {};
  add_history(contested, forcing_.crossing_history);
  std::vector<NetId> losers;
  const int mend = static_cast<int>(forcing_.mends * job_.tuning().mend) << job_.random().below(kScales);
  for (Victim& victim : cut_victims(job_, net, contested, mend, SIZE_MAX)) {
    if (forcing_.branch_history > 0) add_branch_history(victim);
    if (!job_.joiner().mend(victim.net, victim.draft, legal())) losers.push_back(victim.net);
    wiring_.commit(victim.net, victim.draft.finish());
  }
  return losers;
}

bool Ejector::follow_chain(std::vector<NetId> losers, int wanted, int daring) {
  for (int link = 0; link < daring * kLongestChain && !losers.empty() && !job_.is_needless(); ++link) {
    const NetId next = losers.back();
    losers.pop_back();
    const std::vector<NetId> more = force(next);
    losers.insert(losers.end(), more.begin(), more.end());
    if (wiring_.wanted() <= wanted || wiring_.wanted() > wanted + daring * kMostLosses) break;
  }
  return wiring_.wanted() <= wanted && !trial_has_conflicts(wiring_);
}

void Ejector::add_history(std::span<const Node> nodes, double steps) {
  Lessons lessons;
  for (const Node node : nodes) lessons.history.emplace_back(node, job_.steps(steps));
  job_.learn(lessons);
}

void Ejector::add_branch_history(const Victim& victim) {
  for_each_branch_not_in(victim.before, {victim.draft.branches()},
                         [&](const Branch& branch) { add_history(branch.path->nodes, forcing_.branch_history); });
}

}  // namespace gridroute
