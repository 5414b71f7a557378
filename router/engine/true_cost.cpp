#include "router/engine/true_cost.hpp"

#include <algorithm>

namespace gridroute {
namespace {

Cost access_cost(const Wiring& wiring, NetId net, Joint joint, Node node, Stub stub) {
  if (joint >= wiring.terminals(net)) return 0;
  for (const Access& access : wiring.space().accesses(net, joint)) {
    if (access.node == node && access.stub == stub) return access.cost;
  }
  return 0;
}

Cost true_cost(const Wiring& wiring, NetId net, const Branch& branch) {
  const Path& path = *branch.path;
  return wiring.space().cost(net, path.nodes) +
         access_cost(wiring, net, branch.from, path.nodes.front(), path.first_stub) +
         access_cost(wiring, net, branch.to, path.nodes.back(), path.last_stub);
}

}  // namespace

Price price_of(const Wiring& wiring, NetId net, const Branch& branch) {
  Aim end;
  end.add(branch.path->nodes.back());
  const Cost cost = true_cost(wiring, net, branch);
  return {cost, cost - std::min(cost, wiring.space().estimate(net, branch.path->nodes.front(), end))};
}

std::int64_t fewer_concessions(const Wiring& wiring, NetId net, const Tree& before, const Tree& after) {
  if (!wiring.tuning().has_preferences) return 0;
  std::int64_t sum = 0;
  const auto count = [&](const Branch& branch) { return std::ssize(wiring.space().concessions(net, *branch.path)); };
  for_each_branch_not_in(before, after, [&](const Branch& gone) { sum += count(gone); });
  for_each_branch_not_in(after, before, [&](const Branch& fresh) { sum -= count(fresh); });
  return sum;
}

std::int64_t saving(const Wiring& wiring, NetId net, const Tree& before, const Tree& after) {
  if (fewer_concessions(wiring, net, before, after) < 0) return -std::int64_t{kNoLimit};
  std::int64_t sum = 0;
  for_each_branch_not_in(before, after, [&](const Branch& gone) { sum += true_cost(wiring, net, gone); });
  for_each_branch_not_in(after, before, [&](const Branch& fresh) { sum -= true_cost(wiring, net, fresh); });
  return sum;
}

BranchLottery::BranchLottery(const Wiring& wiring, const std::function<double(const Price&)>& odds) {
  for (const NetId net : wiring.nets()) {
    for (std::size_t index = 0; index < wiring.tree(net).branches.size(); ++index) {
      branches_.emplace_back(net, index);
      sums_.push_back(total() + odds(price_of(wiring, net, wiring.tree(net).branches[index])));
    }
  }
}

std::pair<NetId, std::size_t> BranchLottery::draw(const Wiring& wiring, Random& random) const {
  const auto [net, index] = branches_[std::ranges::lower_bound(sums_, random.fraction() * total()) - sums_.begin()];
  return {net, index % wiring.tree(net).branches.size()};  // the tree may have changed
}

}  // namespace gridroute
