#include "router/engine/eviction.hpp"

#include "router/engine/conflicts.hpp"

namespace gridroute {

std::vector<Victim> cut_victims(Job& job, NetId intruder, std::span<const Node> contested, int mend, std::size_t most) {
  Wiring& wiring = job.wiring();
  std::vector<NetId> nets = nets_in_conflict(wiring, intruder, contested);
  job.spend(wiring.nets().size() / 16);
  if (nets.size() > most) return {};
  job.random().shuffle(nets);
  const Window near = surroundings(wiring, contested);
  std::vector<Victim> victims;
  victims.reserve(nets.size());
  for (const NetId net : nets) {
    const Tree& tree = wiring.tree(net);
    victims.push_back(
        {net, tree, {tree, wiring.terminals(net), stretches_in_conflict(wiring, net, mend, near, false)}});
    // The first to be mended needs the room that the others leave.
    if (victims.size() > 1) wiring.commit(net, {victims.back().draft.branches()});
  }
  return victims;
}

}  // namespace gridroute
