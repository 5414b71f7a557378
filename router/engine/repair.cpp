// Repair by ejection chains: a local search over legal wirings that can stop at any moment.

#include <algorithm>
#include <climits>
#include <utility>

#include "router/engine/conflicts.hpp"
#include "router/engine/ejection.hpp"
#include "router/engine/stages.hpp"
#include "router/engine/trials.hpp"

namespace gridroute {
namespace {

constexpr int kLastFew = 4;  // open connections, for which Tuning::endgame holds
constexpr int kPassesToForget = 200;
/// Patience grows by its own measure for each so many open connections, up to a multiple.
constexpr double kOpensPerPatience = 8;
constexpr double kMostPatience = 4;
/// Progress is a gain of one connection, and one more for each so many that are open.
constexpr int kOpensPerGain = 50;
/// With this share of the connections open, and more than a few, there is no finishing. Only quick gains count then.
constexpr double kHopelesslyOpenShare = 0.3;
constexpr double kFewestHopeless = 40;
constexpr int kHopelessOpensPerGain = 10;
/// Of its patience, what it spends then, or where a cheap reserve follows.
constexpr double kHastyShare = 0.15;
/// A connection whose every way costs many others is followed further, once in so many stale attempts.
constexpr std::size_t kAttemptsToDare = 6;
constexpr int kDaring = 4;
constexpr int kJoiningRounds = 3;
constexpr int kLargeTree = 8;  // in connections
/// On one layer a chain does not get far from where it began, so on a stall this share of the nets starts afresh.
constexpr double kPlanarShake = 0.25;

/// In the trial. Such a path is the hardest to find room for again.
bool has_lost_rigid_path(const Wiring& wiring) {
  int lost = 0;
  for (const auto& [net, before] : wiring.trial())
    lost += static_cast<int>(is_rigid(before)) - static_cast<int>(is_rigid(wiring.tree(net)));
  return lost > 0;
}

class Repair {
 public:
  Repair(Job& job, Reserve reserve)
      : job_(job),
        wiring_(job.wiring()),
        trials_(job),
        is_hasty_(reserve == Reserve::cheap),
        was_forced_(wiring_.space().net_count()) {}

  void run() {
    if (wiring_.wanted() == 0 || job_.must_stop()) return;
    job_.report("repair", 1, wiring_.open());
    wiring_.space().clear_history();
    join_where_there_is_room();
    note_progress();
    for (int pass = 1; goes_on(); ++pass) {
      const std::uint64_t work_before = job_.work();
      std::vector<NetId> turns;
      do {
        std::ranges::copy(nets_to_route(job_, Order::random), std::back_inserter(turns));
      } while (!turns.empty() && turns.size() < trials_.width());
      for (std::span<const NetId> rest = turns; !rest.empty() && goes_on();) {
        rest = rest.subspan(attempt(rest));
        job_.report("repair", pass, wiring_.open());
      }
      if (job_.work() == work_before) break;
      if (pass % kPassesToForget == 0 && goes_on()) forget();
      job_.spend(wiring_.nets().size() / 8);
    }
    if (least_wanted_ < wiring_.wanted()) {
      for (const auto& [net, tree] : best_) wiring_.commit(net, tree);
    }
  }

 private:
  [[nodiscard]] bool is_hopeless() const {
    return wiring_.wanted() > std::max(kFewestHopeless, kHopelesslyOpenShare * wiring_.connections());
  }

  /// The more is open, the longer it takes for each to have its chance.
  [[nodiscard]] bool goes_on() const {
    const int open = std::min(wiring_.wanted(), least_wanted_);
    const double patience = job_.patience() * std::min(1 + (open - 1) / kOpensPerPatience, kMostPatience) *
                            (is_hasty_ || is_hopeless() ? kHastyShare : (open <= kLastFew ? job_.tuning().endgame : 1));
    const double most_stale =
        job_.tuning().stale_attempts * job_.tuning().patience * job_.effort() * (is_hasty_ ? kHastyShare : 1);
    if (static_cast<double>(stale_attempts_) > most_stale && wiring_.extent().layers > 1) return false;
    return open > 0 && static_cast<double>(job_.work() - best_work_) < patience && !job_.must_stop();
  }

  /// Where hundreds are open, one fewer is no reason to go on.
  void note_progress() {
    best_work_ = job_.work();
    stale_attempts_ = 0;
    next_goal_ = wiring_.wanted() - 1 - wiring_.wanted() / (is_hopeless() ? kHopelessOpensPerGain : kOpensPerGain);
  }

  /// Shakes the wiring too, if it has gained nothing since the last time.
  void forget() {
    trials_.clear_history();
    if (wiring_.extent().layers > 1 || std::exchange(wanted_before_, wiring_.wanted()) > wiring_.wanted()) return;
    wanted_before_ = INT_MAX;
    if (wiring_.wanted() <= least_wanted_) {
      least_wanted_ = wiring_.wanted();
      best_.clear();
      for (const NetId net : wiring_.nets()) best_.emplace_back(net, wiring_.tree(net));
    }
    for (const NetId net : wiring_.nets()) {
      if (job_.random().fraction() < kPlanarShake) wiring_.commit(net, {});
    }
    join_where_there_is_room();
  }

  void join_where_there_is_room() {
    Method method = Ejector(job_, Purpose::repair).legal();
    method.max_margin = kAnyMargin;
    method.prices.rough = false;
    const auto plan = [&](NetId net, Joiner& joiner) { return joined_tree(wiring_, joiner, net, method); };
    std::vector<NetId> clashed = nets_to_route(job_, Order::shortest);
    for (int round = 0; round < kJoiningRounds; ++round) {
      job_.reroute(std::exchange(clashed, {}), plan, [&](NetId net, bool kept) {
        if (!kept) clashed.push_back(net);
      });
    }
    // A large tree is likely to clash with itself, and would take long to grow by one connection at a time.
    for (const NetId net : clashed) {
      if (!wiring_.tree(net).branches.empty() || wiring_.wanted(net) < kLargeTree || job_.must_stop()) continue;
      wiring_.commit(net, plan(net, job_.joiner()));
      drop_conflicts(wiring_, {&net, 1}, job_.stop());
    }
  }

  /// Forces a connection of each net in turn, then those that it costs, until an outcome has no more open than before,
  /// and keeps that. Returns how many of the nets have had their turn.
  std::size_t attempt(std::span<const NetId> nets) {
    std::vector<std::size_t> wanted;
    std::size_t next = 0;
    for (; next < nets.size() && wanted.size() < trials_.width(); ++next) {
      if (wiring_.wanted(nets[next]) > 0) wanted.push_back(next);
    }
    if (wanted.empty()) return next;
    const int before = wiring_.wanted();
    std::vector<std::vector<NetId>> forced(wanted.size());
    const Trials::Round round = trials_.run(wanted.size(), [&](Job& job, std::size_t index) {
      const bool is_cornered =
          !is_hasty_ && before <= kLastFew && (stale_attempts_ + index) % kAttemptsToDare == kAttemptsToDare - 1;
      Ejector ejector(job, Purpose::repair);
      const bool is_no_worse = ejector.follow_chain({nets[wanted[index]]}, before, is_cornered ? kDaring : 1);
      forced[index] = ejector.nets_forced();
      return is_no_worse && (job.wiring().wanted() < before || !has_lost_rigid_path(job.wiring()));
    });
    for (const std::vector<NetId>& chain : std::span(forced).first(round.made)) {
      ++stale_attempts_;
      for (const NetId net : chain) {
        if (!was_forced_[net]) stale_attempts_ = 0;
        was_forced_[net] = true;
      }
    }
    if (round.kept && wiring_.wanted() <= next_goal_) note_progress();
    return wanted[round.made - 1] + 1;
  }

  Job& job_;
  Wiring& wiring_;
  Trials trials_;
  bool is_hasty_;
  std::vector<bool> was_forced_;
  std::uint64_t best_work_ = 0;  // when the last goal was met
  int next_goal_ = 0;
  std::size_t stale_attempts_ = 0;   // since then, or since a net was forced for the first time
  int wanted_before_ = INT_MAX;      // when the history was last forgotten
  std::vector<Wiring::Saved> best_;  // of the wirings that were shaken
  int least_wanted_ = INT_MAX;
};

}  // namespace

void repair(Job& job, Reserve reserve) { Repair(job, reserve).run(); }

}  // namespace gridroute
