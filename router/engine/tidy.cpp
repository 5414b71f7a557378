// Tidying by key-path exchange: each branch is taken out and the two halves are joined again, if that is cheaper.

#include <algorithm>
#include <array>
#include <cmath>

#include "router/engine/conflicts.hpp"
#include "router/engine/push.hpp"
#include "router/engine/stages.hpp"
#include "router/engine/trials.hpp"
#include "router/engine/true_cost.hpp"

namespace gridroute {
namespace {

constexpr double kAllowance = 500'000;
constexpr double kAllowancePerNode = 500;  // of wire, where that is less
constexpr double kWorkPerStepSaved = 100;
constexpr std::uint64_t kWorkPerNet = 4'000'000;  // each exchange copies the tree, which tells on a vast net
constexpr std::size_t kTurnsPerBranch = 10;       // of pushing, in a pass
constexpr double kShareForFavour = 0.02;          // of the patience, for each net
constexpr std::size_t kSlice = 1024;              // nets between two looks at the credit

class Tidying {
 public:
  explicit Tidying(Job& job)
      : job_(job), wiring_(job.wiring()), tuning_(job.tuning()), effort_(tuning_.polish * job.effort()) {
    credit_ = allowance_ = effort_ * std::min(kAllowance, kAllowancePerNode * static_cast<double>(wiring_.nodes()));
  }

  void run() {
    for (int pass = 1; goes_on(); ++pass) {
      job_.report("tidy", pass, wiring_.open());
      const std::uint64_t work = job_.work();
      pass % 2 == 0 ? push_branches(pass) : exchange_branches();
      if (job_.work() == work) break;
    }
  }

 private:
  /// Tidying starts with an allowance of work, and earns it back by what it saves.
  bool goes_on() {
    credit_ += effort_ * kWorkPerStepSaved * static_cast<double>(saved_) / tuning_.step;
    credit_ = std::min(allowance_, credit_ - static_cast<double>(job_.work() - paid_));
    saved_ = 0;
    paid_ = job_.work();
    return credit_ > 0 && !job_.must_stop();
  }

  /// The most wasteful nets first, where there are too many for one slice.
  std::vector<NetId> nets_by_waste() {
    std::vector<NetId> nets = wiring_.nets();
    job_.random().shuffle(nets);
    if (nets.size() <= kSlice) return nets;
    std::vector<double> waste(wiring_.space().net_count());
    job_.workers().for_each(nets.size(), [&](std::size_t index, int) {
      const NetId net = wiring_.nets()[index];
      double cost = 1;
      for (const Branch& branch : wiring_.tree(net).branches) {
        const Price price = price_of(wiring_, net, branch);
        waste[net] += price.excess;
        cost += price.cost;
      }
      waste[net] /= cost;
    });
    std::ranges::sort(nets, {}, [&](NetId net) { return std::pair(-waste[net], net); });
    return nets;
  }

  void exchange_branches() {
    const std::vector<NetId> nets = nets_by_waste();
    std::vector<std::int64_t> savings(wiring_.space().net_count());
    for (std::size_t first = 0; first < nets.size(); first += kSlice) {
      job_.reroute(
          std::span(nets).subspan(first, std::min(kSlice, nets.size() - first)),
          [&](NetId net, Joiner& joiner) { return tidied(net, joiner, savings[net]); },
          [&](NetId net, bool kept) { saved_ += kept ? savings[net] : 0; });
      if (!goes_on()) return;
    }
  }

  std::optional<Tree> tidied(NetId net, Joiner& joiner, std::int64_t& saved) const {
    const Tree& original = wiring_.tree(net);
    const std::uint64_t start = joiner.work();
    std::optional<Tree> best;
    for (std::size_t turn = 0, index = 0; turn < original.branches.size(); ++turn) {
      const Tree& tree = best ? *best : original;
      if (index >= tree.branches.size() || joiner.work() - start > kWorkPerNet || job_.must_stop()) break;
      const Price price = price_of(wiring_, net, tree.branches[index]);
      if (tree.branches.size() > 1 || price.excess > 0) {
        const std::array cut{whole_branch(tree, index)};
        Draft draft(tree, wiring_.terminals(net), cut);
        if (joiner.mend(net, draft, tidy_method(job_, price.cost, price.excess))) {
          Tree candidate = draft.finish();
          // Not the search's own figure: a splice can add a bend, and a path can cost more backwards.
          const std::int64_t gain = saving(wiring_, net, tree, candidate);
          if (gain > 0 && new_conflicts(wiring_, net, candidate, tree).empty()) {
            saved += gain;
            best = std::move(candidate);
            continue;  // The next branch has moved up to this index.
          }
        }
      }
      ++index;
    }
    return best;
  }

  /// Lets branches push others aside, where that is cheaper for all together. The wasteful ones get the most turns.
  void push_branches(int pass) {
    const BranchLottery lottery(wiring_,
                                [](const Price& price) { return std::sqrt(price.excess + 0.05 * price.cost); });
    Trials trials(job_);
    std::vector<std::int64_t> gains(trials.width());
    for (std::size_t turn = 0; turn < kTurnsPerBranch * lottery.size() && goes_on();) {
      const Trials::Round round = trials.run(gains.size(), [&](Job& job, std::size_t index) {
        const auto [net, branch] = lottery.draw(job.wiring(), job.random());
        const auto gain = push_through(job, net, branch);
        gains[index] = gain.value_or(0);
        return gain && !trial_has_conflicts(job.wiring());
      });
      turn += round.made;
      saved_ += round.kept ? gains[round.made - 1] : 0;
      job_.report("tidy", pass, wiring_.open());
    }
  }

  Job& job_;
  Wiring& wiring_;
  const Tuning& tuning_;
  double effort_;
  double allowance_;
  double credit_;
  std::uint64_t paid_ = job_.work();  // the work and the saving up to here are in the credit
  std::int64_t saved_ = 0;
};

}  // namespace

void tidy(Job& job) {
  if (job.tuning().roams && job.wiring().wanted() == 0) rework(job);
  Tidying(job).run();
}

void favour(Job& job, std::span<const NetId> nets) {
  Wiring& wiring = job.wiring();
  for (const NetId net : nets) {
    const double end = static_cast<double>(job.work()) + kShareForFavour * job.patience();
    const std::size_t turns = kTurnsPerBranch * wiring.tree(net).branches.size();
    for (std::size_t turn = 0; turn < turns && static_cast<double>(job.work()) < end && !job.must_stop(); ++turn) {
      wiring.begin_trial();
      const bool has_gained = push_through(job, net, turn % wiring.tree(net).branches.size()).value_or(0) > 0;
      has_gained && !trial_has_conflicts(wiring) ? wiring.keep_trial() : wiring.roll_back();
    }
  }
}

}  // namespace gridroute
