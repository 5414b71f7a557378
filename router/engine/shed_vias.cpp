// Negotiation settles on one of many ways to cross the nets, and not on the best. So a branch with vias is negotiated
// afresh, with whatever it runs into, and the outcome is kept if it is cheaper.

#include <algorithm>

#include "router/engine/stages.hpp"
#include "router/engine/true_cost.hpp"

namespace gridroute {
namespace {

constexpr double kWorkPerVia = 30'000;
constexpr double kViasNeeded = 2;  // a few usually are, and earn no work
constexpr double kMostWork = 1.5e6;
constexpr std::uint64_t kWorkPerTry = 100;

struct Via {
  NetId net;
  std::size_t branch;
};

std::vector<Via> vias_of(const Wiring& wiring) {
  std::vector<Via> vias;
  for (const NetId net : wiring.nets()) {
    const std::vector<Branch>& branches = wiring.tree(net).branches;
    for (std::size_t branch = 0; branch < branches.size(); ++branch) {
      const std::vector<Node>& nodes = branches[branch].path->nodes;
      for (std::size_t i = 1; i < nodes.size(); ++i) {
        if (nodes[i - 1].layer != nodes[i].layer) vias.push_back({net, branch});
      }
    }
  }
  return vias;
}

std::int64_t saving_of_trial(const Wiring& wiring) {
  std::int64_t sum = 0;
  for (const auto& [net, before] : wiring.trial()) sum += saving(wiring, net, before, wiring.tree(net));
  return sum;
}

bool try_afresh(Job& job, const Via& via) {
  Wiring& wiring = job.wiring();
  wiring.space().clear_history();
  wiring.begin_trial();
  // Costs mostly rise as overlap gets dearer, so a try that has lost its lead is lost.
  const auto leads = [&] { return saving_of_trial(wiring) > 0; };
  const bool gained = renegotiate(job, via.net, via.branch, leads) && leads();
  gained ? wiring.keep_trial() : wiring.roll_back();
  return gained;
}

}  // namespace

void shed_vias(Job& job) {
  std::vector<Via> vias = vias_of(job.wiring());
  const auto start = static_cast<double>(job.work());
  const double earned = kWorkPerVia * (static_cast<double>(vias.size()) - kViasNeeded);
  const double end = start + job.effort() * std::min({earned, start, kMostWork});
  while (!vias.empty() && static_cast<double>(job.work()) < end && !job.must_stop()) {
    job.report("tidy", 1, job.wiring().open());
    job.spend(kWorkPerTry);
    if (try_afresh(job, vias[job.random().below(vias.size())])) vias = vias_of(job.wiring());
  }
}

}  // namespace gridroute
