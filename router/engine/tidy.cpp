// Tidying by key-path exchange: each branch is taken out and the two halves are joined again, if that is cheaper.

#include <algorithm>
#include <array>

#include "router/engine/conflicts.hpp"
#include "router/engine/eviction.hpp"
#include "router/engine/knob.hpp"
#include "router/engine/stages.hpp"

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

/// How much cheaper `after` is than `before`.
std::int64_t saving(const Wiring& wiring, NetId net, const Tree& before, const Tree& after) {
  std::int64_t sum = 0;
  for_each_branch_not_in(before, after, [&](const Branch& gone) { sum += true_cost(wiring, net, gone); });
  for_each_branch_not_in(after, before, [&](const Branch& fresh) { sum -= true_cost(wiring, net, fresh); });
  return sum;
}

class Tidying {
 public:
  explicit Tidying(Job& job) : job_(job), wiring_(job.wiring()), tuning_(job.tuning()) {}

  void run() {
    const double effort = tuning_.polish * job_.effort();
    const std::uint64_t start = job_.work();
    const double allowance = effort * KNOB("TB", 1e6);
    const auto spent = [&] { return static_cast<double>(job_.work() - start); };
    for (int pass = 1; pass <= 8 && !job_.must_stop(); ++pass) {
      job_.report("tidy", pass, wiring_.open());
      const double before = spent();
      const std::int64_t saved = exchange_branches();
      TRACE("tidy %d saved %.1f work %.2fM\n", pass, (double)saved / tuning_.step, job_.work() * 1e-6);
      // Go on while a step is saved for little work.
      if (static_cast<double>(saved) / tuning_.step * KNOB("TY", 100) * effort <=
              spent() - before - std::max(0.0, allowance - spent()) ||
          saved == 0)
        break;
    }
    shake(allowance);
  }

 private:
  /// One pass over all branches, which returns what it saved.
  std::int64_t exchange_branches() {
    std::vector<NetId> nets = wiring_.nets();
    job_.random().shuffle(nets);
    std::vector<std::int64_t> savings(wiring_.space().net_count());
    std::int64_t total = 0;
    job_.reroute(
        nets, [&](NetId net, Joiner& joiner, Random&) { return tidied(net, joiner, savings[net]); },
        [&](NetId net, const Tree& tree) {
          if (!new_conflicts(wiring_, net, tree, wiring_.tree(net)).empty()) return false;
          total += savings[net];
          return true;
        });
    return total;
  }

  [[nodiscard]] Method method(Cost limit, std::size_t nodes) const {
    return {.prices = {Purpose::tidy, kForbidden, false, job_.weight(KNOB("TW", tuning_.tidy_weight)), limit,
                       static_cast<std::uint64_t>(tuning_.polish * job_.effort() * KNOB("TN", 20) *
                                                  static_cast<double>(nodes + 20))},
            .margin = tuning_.margin,
            .max_margin = 0};
  }

  std::optional<Tree> tidied(NetId net, Joiner& joiner, std::int64_t& saved) const {
    const Tree& original = wiring_.tree(net);
    std::optional<Tree> best;
    for (std::size_t turn = 0, index = 0; turn < original.branches.size(); ++turn) {
      const Tree& tree = best ? *best : original;
      if (index >= tree.branches.size()) break;
      const Branch& branch = tree.branches[index];
      const Cost cost = true_cost(wiring_, net, branch);
      const std::array cut{whole_branch(tree, index)};
      Draft draft(tree, wiring_.terminals(net), cut);
      if (joiner.mend(net, draft, method(cost, branch.path->nodes.size()))) {
        Tree candidate = draft.finish();
        const std::int64_t gain = saving(wiring_, net, tree, candidate);
        if (gain > 0 && new_conflicts(wiring_, net, candidate, tree).empty()) {
          saved += gain;
          best = std::move(candidate);
          continue;  // The next branch has moved up to this index.
        }
      }
      ++index;
    }
    return best;
  }

  /// Lets branches push others aside, where that is cheaper for all of them together.
  void shake(double allowance) {
    std::vector<NetId> nets;
    for (const NetId net : wiring_.nets()) nets.insert(nets.end(), wiring_.tree(net).branches.size(), net);
    const std::uint64_t start = job_.work();
    std::size_t idle = 0;
    int tries = 0;
    std::int64_t total = 0;
    while (idle < KNOB("IDLE", 20) * nets.size() && static_cast<double>(job_.work() - start) < allowance &&
           !job_.must_stop()) {
      wiring_.begin_trial();
      const std::int64_t gain = push_through(nets[job_.random().below(nets.size())]);
      if (gain >= 0 && !trial_has_conflicts(wiring_)) {
        wiring_.keep_trial();
        total += gain;
      } else {
        wiring_.roll_back();
      }
      idle = gain > 0 ? 0 : idle + 1;
      ++tries;
    }
    TRACE("shake tries %d saved %.1f work %.2fM\n", tries, (double)total / tuning_.step, job_.work() * 1e-6);
  }

  /// Reroutes a random part of the net as if others were hardly there, and then those. Returns the saving.
  std::int64_t push_through(NetId net) {
    Random& random = job_.random();
    const Tree& tree = wiring_.tree(net);
    const std::size_t picked = random.below(tree.branches.size());
    const Joint joint = random.below(2) == 0 ? -1 : std::max(tree.branches[picked].from, tree.branches[picked].to);
    std::vector<Draft::Stretch> cuts;
    Cost cost = 0;
    std::size_t nodes = 0;
    for (std::size_t index = 0; index < tree.branches.size(); ++index) {
      const Branch& branch = tree.branches[index];
      if (index != picked && branch.from != joint && branch.to != joint) continue;
      cuts.push_back(whole_branch(tree, index));
      cost += true_cost(wiring_, net, branch);
      nodes += branch.path->nodes.size();
    }
    Method bold = method(cost + 1, 2 * nodes);
    bold.prices.pressure = job_.steps(KNOB("SP", 1) * random.fraction());
    bold.admissible = true;
    Draft draft(tree, wiring_.terminals(net), cuts);
    if (!job_.joiner().mend(net, draft, bold)) return -1;
    Tree pushed = draft.finish();
    const std::vector<Node> contested = new_conflicts(wiring_, net, pushed, tree);
    wiring_.commit(net, std::move(pushed));
    if (!contested.empty() &&
        !evict(job_, net, contested, method(kNoLimit, 200), tuning_.mend << random.below(4), true).empty())
      return -1;
    std::int64_t gain = 0;
    for (const auto& [changed, before] : wiring_.trial())
      gain += saving(wiring_, changed, before, wiring_.tree(changed));
    return gain;
  }

  Job& job_;
  Wiring& wiring_;
  const Tuning& tuning_;
};

}  // namespace

void tidy(Job& job) { Tidying(job).run(); }

}  // namespace gridroute
