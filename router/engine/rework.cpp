// Negotiation settles on one of many ways to cross the nets, and not on the best. So a branch that pays for vias or a
// detour is negotiated afresh, with whatever it runs into, and the outcome is kept if it is cheaper.

#include <algorithm>

#include "router/engine/stages.hpp"
#include "router/engine/true_cost.hpp"

namespace gridroute {
namespace {

constexpr double kWorkPerStepWasted = 1000;
constexpr double kSlightWaste = 30;      // in steps; left to tidying
constexpr double kShareOfRouting = 1.5;  // of the work so far
constexpr double kMostWork = 1.5e6;
/// Where routing took more work than this, each try costs more than it saves, so the budget shrinks.
constexpr double kLongRouting = 4e6;
constexpr int kTriesPerLottery = 4;
constexpr std::uint64_t kWorkPerTry = 100;  // beside its searches

std::int64_t saving_of_trial(const Wiring& wiring) {
  std::int64_t sum = 0;
  for (const auto& [net, before] : wiring.trial()) sum += saving(wiring, net, before, wiring.tree(net));
  return sum;
}

void try_afresh(Job& job, NetId net, std::size_t branch) {
  Wiring& wiring = job.wiring();
  wiring.space().clear_history();
  wiring.begin_trial();
  // Costs mostly rise as overlap costs more, so a try that has lost its lead is lost.
  const auto leads = [&] { return saving_of_trial(wiring) > 0; };
  renegotiate(job, net, branch, leads) && leads() ? wiring.keep_trial() : wiring.roll_back();
}

}  // namespace

void rework(Job& job) {
  const Cost slight = job.steps(kSlightWaste);
  const auto waste = [&](const Price& price) { return price.excess < slight ? 0.0 : price.excess; };
  BranchLottery lottery(job.wiring(), waste);
  const auto start = static_cast<double>(job.work());
  const double earned = kWorkPerStepWasted * lottery.total() / job.tuning().step;
  const double most = kMostWork * std::min(1.0, kLongRouting / start);
  const double end = start + job.effort() * std::min({earned, kShareOfRouting * start, most});
  for (int tries = 1; lottery.total() > 0 && static_cast<double>(job.work()) < end && !job.must_stop(); ++tries) {
    job.report("tidy", 1, job.wiring().open());
    job.spend(kWorkPerTry);
    const auto [net, branch] = lottery.draw(job.wiring(), job.random());
    try_afresh(job, net, branch);
    if (tries % kTriesPerLottery == 0) {
      lottery = BranchLottery(job.wiring(), waste);
      job.spend(job.wiring().nodes() / 4);
    }
  }
}

}  // namespace gridroute
