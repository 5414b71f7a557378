// Tidying by key-path exchange: each branch is taken out and the two halves are joined again, if that is cheaper.

#include <algorithm>
#include <array>

#include "router/engine/conflicts.hpp"
#include "router/engine/eviction.hpp"
#include "router/engine/stages.hpp"
#include "router/engine/true_cost.hpp"

namespace gridroute {
namespace {

constexpr double kAllowance = 500'000;
constexpr double kAllowancePerNode = 500;  // of wire, where that is less
constexpr double kWorkPerStepSaved = 100;
constexpr double kExpansionsPerStep = 20;  // of a search's limit, before it gives up
constexpr double kBoldness = 0.1;  // the share of its excess that a pushing branch pays, at most, to overlap once
constexpr std::size_t kMostVictims = 3;
constexpr std::uint64_t kWorkPerNet = 4'000'000;  // each exchange copies the tree, which tells on a vast net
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
          [&](NetId net, Joiner& joiner, Random&) { return tidied(net, joiner, savings[net]); },
          [&](NetId net, const Tree& tree) {
            if (!new_conflicts(wiring_, net, tree, wiring_.tree(net)).empty()) return false;
            saved_ += savings[net];
            return true;
          });
      if (!goes_on()) return;
    }
  }

  /// For a search that may cost up to `limit`, of which `slack` is left for detours.
  [[nodiscard]] Method method(Cost limit, Cost slack) const {
    const double steps = static_cast<double>(limit) / tuning_.step + 20;
    return {.prices = {Purpose::tidy, kForbidden, false, job_.weight(tuning_.tidy_weight), limit,
                       static_cast<std::uint64_t>(job_.effort() * kExpansionsPerStep * steps)},
            .margin = std::clamp(static_cast<int>(slack / tuning_.step / 2), tuning_.margin, 4 * tuning_.margin),
            .max_margin = 0};
  }

  std::optional<Tree> tidied(NetId net, Joiner& joiner, std::int64_t& saved) const {
    const Tree& original = wiring_.tree(net);
    const std::uint64_t start = joiner.work();
    std::optional<Tree> best;
    for (std::size_t turn = 0, index = 0; turn < original.branches.size(); ++turn) {
      const Tree& tree = best ? *best : original;
      if (index >= tree.branches.size() || joiner.work() - start > kWorkPerNet) break;
      const Price price = price_of(wiring_, net, tree.branches[index]);
      if (tree.branches.size() > 1 || price.excess > 0) {
        const std::array cut{whole_branch(tree, index)};
        Draft draft(tree, wiring_.terminals(net), cut);
        if (joiner.mend(net, draft, method(price.cost, price.excess))) {
          Tree candidate = draft.finish();
          // A splice can add a bend that the search did not see.
          const std::int64_t gain =
              tree.branches.size() == 1 ? joiner.unspent() : saving(wiring_, net, tree, candidate);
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
    std::vector<std::pair<NetId, std::size_t>> branches;
    std::vector<double> odds;
    for (const NetId net : wiring_.nets()) {
      for (std::size_t index = 0; index < wiring_.tree(net).branches.size(); ++index) {
        const Price price = price_of(wiring_, net, wiring_.tree(net).branches[index]);
        branches.emplace_back(net, index);
        odds.push_back((odds.empty() ? 0 : odds.back()) + price.excess + 0.05 * price.cost);
      }
    }
    for (std::size_t turn = 0; turn < 3 * branches.size() && goes_on(); ++turn) {
      const auto [net, index] =
          branches[std::ranges::lower_bound(odds, job_.random().fraction() * odds.back()) - odds.begin()];
      wiring_.begin_trial();
      const std::int64_t gain = push_through(net, index % wiring_.tree(net).branches.size());
      if (gain >= 0 && !trial_has_conflicts(wiring_)) {
        wiring_.keep_trial();
        saved_ += gain;
      } else {
        wiring_.roll_back();
      }
      job_.report("tidy", pass, wiring_.open());
    }
  }

  /// Reroutes a branch, or all at one of its joints, across others, and then those. Returns the saving.
  std::int64_t push_through(NetId net, std::size_t picked) {
    Random& random = job_.random();
    const Tree& tree = wiring_.tree(net);
    const Joint joint =
        random.fraction() < 0.6 ? -1 : (random.below(2) == 0 ? tree.branches[picked].from : tree.branches[picked].to);
    std::vector<Draft::Stretch> cuts;
    Price price;
    for (std::size_t index = 0; index < tree.branches.size(); ++index) {
      const Branch& branch = tree.branches[index];
      if (index != picked && branch.from != joint && branch.to != joint) continue;
      cuts.push_back(whole_branch(tree, index));
      const auto [cost, excess] = price_of(wiring_, net, branch);
      price = {price.cost + cost, price.excess + excess};
    }
    Method bold = method(price.cost + 1, price.excess);
    bold.prices.pressure = static_cast<Cost>(kBoldness * (price.excess + tuning_.step) * random.fraction());
    bold.admissible = random.fraction() < 0.5;
    Draft draft(tree, wiring_.terminals(net), cuts);
    if (!job_.joiner().mend(net, draft, bold)) return -1;
    Tree pushed = draft.finish();
    const std::vector<Node> contested = new_conflicts(wiring_, net, pushed, tree);
    std::int64_t gain = saving(wiring_, net, tree, pushed);
    if (gain < 0 || contested.empty()) {
      if (gain >= 0) wiring_.commit(net, std::move(pushed));
      return gain;
    }
    wiring_.commit(net, std::move(pushed));
    std::vector<Victim> victims = cut_victims(job_, net, contested, tuning_.mend << random.below(8), kMostVictims);
    if (victims.empty()) return -1;
    for (Victim& victim : victims) {
      const std::int64_t freed = saving(wiring_, victim.net, victim.before, {victim.draft.branches()});
      if (!job_.joiner().mend(victim.net, victim.draft,
                              method(static_cast<Cost>(std::max<std::int64_t>(0, freed + gain + 1)), gain)))
        return -1;
      Tree mended = victim.draft.finish();
      gain += saving(wiring_, victim.net, victim.before, mended);
      wiring_.commit(victim.net, std::move(mended));
      if (gain < 0) break;
    }
    return gain;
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

void tidy(Job& job) { Tidying(job).run(); }

}  // namespace gridroute
