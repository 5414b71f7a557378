#include "router/engine/eviction.hpp"

#include <algorithm>

#include "router/engine/conflicts.hpp"

namespace gridroute {

std::vector<NetId> evict(Job& job, NetId intruder, std::span<const Node> contested, const Method& method, int mend,
                         bool all_or_nothing) {
  Wiring& wiring = job.wiring();
  std::vector<NetId> victims = nets_in_conflict(wiring, intruder, contested);
  job.random().shuffle(victims);
  const Window near = surroundings(wiring, contested);
  std::vector<Draft> drafts;
  std::vector<int> open_before;
  for (const NetId net : victims) {
    open_before.push_back(wiring.open(net));
    drafts.emplace_back(wiring.tree(net), wiring.terminals(net), stretches_in_conflict(wiring, net, mend, near, false));
    // The first to be mended needs the room that the others leave.
    if (drafts.size() > 1) wiring.commit(net, {drafts.back().branches()});
  }
  std::vector<NetId> losers;
  for (std::size_t index = 0; index < victims.size(); ++index) {
    const NetId net = victims[index];
    job.joiner().mend(net, drafts[index], method);
    Tree tree = drafts[index].finish();
    if (open_connections(tree, wiring.terminals(net)) > open_before[index]) losers.push_back(net);
    if (all_or_nothing && !losers.empty()) break;
    wiring.commit(net, std::move(tree));
  }
  return losers;
}

bool trial_has_conflicts(const Wiring& wiring) {
  return std::ranges::any_of(wiring.trial(), [&](const Wiring::Saved& saved) {
    return !new_conflicts(wiring, saved.first, wiring.tree(saved.first), saved.second).empty();
  });
}

}  // namespace gridroute
