#include "router/engine/exchange.hpp"

#include "router/engine/conflicts.hpp"
#include "router/engine/ejection.hpp"
#include "router/engine/stages.hpp"

namespace gridroute {
namespace {

/// The first tries take only a good path, and think less of crossing other nets for it.
struct Round {
  int tries;
  double share_of_patience;
  Merit least;
  double boldness;
  bool settles = false;  ///< where a chain would not do
};
constexpr std::array kRounds{Round{5, 0.1, Merit::good, 8}, Round{4, 1, Merit::good, 4, true},
                             Round{12, 0.25, Merit::fair, 1}, Round{3, 1, Merit::fair, 1, true}};
constexpr double kPatienceForLosers = 1.5;
constexpr int kDaringChains = 3;

/// Takes out the longest branch of the link, and sees to it that the two parts are left apart. Returns false if they
/// are apart already.
bool cut(Wiring& wiring, const Exchange::Link& link) {
  const Tree& tree = wiring.tree(link.net);
  const std::vector<std::size_t> way = branches_between(tree, link.from, link.to);
  if (way.empty()) return false;
  const auto size_of = [&](std::size_t branch) { return tree.branches[branch].path->nodes.size(); };
  const std::array longest{whole_branch(tree, std::ranges::max(way, {}, size_of))};
  wiring.commit(link.net, Draft(tree, wiring.terminals(link.net), longest).finish());
  wiring.give_up_on_opens(link.net, wiring.tree(link.net));
  return true;
}

bool try_once(Job& job, const Exchange& exchange, const Round& round) {
  Wiring& wiring = job.wiring();
  if (!std::ranges::all_of(exchange.spared, [&](const Exchange::Link& link) { return cut(wiring, link); }))
    return false;
  const int open = wiring.open();
  const int wanted = wiring.wanted() - 1;
  const auto will_do = [&] {
    return wiring.open(exchange.net) == 0 && exchange.merit(*wiring.tree(exchange.net).branches[0].path) >= round.least;
  };
  Ejector ejector(job, Purpose::negotiate);
  const std::vector<NetId> losers = ejector.force(exchange.net, round.boldness);
  if (!will_do()) return false;
  if (round.settles) {
    settle(job, losers, kPatienceForLosers);
  } else if (!ejector.follow_chain(losers, wanted, kDaringChains)) {
    return false;
  }
  return wiring.open() < open && will_do() && !trial_has_conflicts(wiring);
}

}  // namespace

bool exchange(Job& job, const Exchange& exchange) {
  Wiring& wiring = job.wiring();
  job.report("couple", 1, wiring.open());
  for (const Round& round : kRounds) {
    if (round.settles && job.is_long_run()) continue;
    wiring.space().clear_history();
    const double end = static_cast<double>(job.work()) + round.share_of_patience * job.patience();
    for (int tries = 0; tries < round.tries && static_cast<double>(job.work()) < end; ++tries) {
      if (wiring.wanted(exchange.net) == 0 || job.must_stop()) return false;
      wiring.begin_trial();
      if (try_once(job, exchange, round)) {
        wiring.keep_trial();
        return true;
      }
      wiring.roll_back();
      for (const Exchange::Link& link : exchange.spared) wiring.give_up_on_opens(link.net, wiring.tree(link.net));
    }
  }
  return false;
}

}  // namespace gridroute
