#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "router/engine/joiner.hpp"
#include "router/run.hpp"

namespace gridroute {

/// What a trial leaves behind even if it is rolled back.
struct Lessons {
  std::vector<std::pair<Node, Cost>> history;
  std::vector<Wiring::Saved> fullest;  ///< for Wiring::give_up_on_opens()

  void add(const Lessons& more) {
    history.insert(history.end(), more.history.begin(), more.history.end());
    fullest.insert(fullest.end(), more.fullest.begin(), more.fullest.end());
  }
};

/// What the stages of one routing job share: the wiring, the threads, the dice, the count of work, and when to stop.
class Job {
 public:
  /// A new tree for a net, or none. It may read the wiring but not change it.
  using Planner = std::function<std::optional<Tree>(NetId, Joiner&)>;
  /// Learns whether a plan was kept, or was undone because it conflicts once it is in place.
  using Referee = std::function<void(NetId, bool kept)>;

  struct Clock {
    std::uint64_t work = 0;
    std::uint64_t expanded = 0;
  };

  Job(AnySpace& space, Run& run);
  /// With the same wiring, on a replica of the original's space, for one worker.
  Job(AnySpace& replica, const Job& original, int worker);

  Wiring& wiring() { return wiring_; }
  [[nodiscard]] const Wiring& wiring() const { return wiring_; }
  [[nodiscard]] const Tuning& tuning() const { return wiring_.tuning(); }
  [[nodiscard]] const RouteOptions& options() const { return run_.options(); }
  [[nodiscard]] const std::vector<int>& priorities() const { return run_.priorities; }
  Workers& workers() { return run_.workers(); }
  Random& random() { return random_; }
  /// For work outside reroute().
  Joiner& joiner() { return joiners_.front(); }

  /// A price in steps as a cost.
  [[nodiscard]] Cost steps(double count) const { return static_cast<Cost>(std::lround(count * tuning().step)); }
  /// The estimate's weight that the options ask for, or else `usual`.
  [[nodiscard]] double weight(double usual) const;
  /// What the effort option multiplies budgets by.
  [[nodiscard]] double effort() const;

  /// The work that a stage may spend on what will not settle. The more connections, the more ways there are to try.
  [[nodiscard]] double patience() const;

  /// Plans and commits each net in turn. Batches of them are planned at once, on all threads, against the same wiring.
  /// A batch is a small share of the nets, so that few plans clash, and does not depend on the number of threads.
  /// Without a referee, plans may overlap.
  void reroute(std::span<const NetId> nets, const Planner& plan, const Referee& referee = {});
  /// Brings the nets together that last took about as long to plan, so that no batch waits for a single slow one.
  void group_by_work(std::vector<NetId>& nets) const;

  [[nodiscard]] std::uint64_t expanded() const;
  /// The clock that stages give up by. It counts expansions and the like, so that runs repeat.
  [[nodiscard]] std::uint64_t work() const;
  [[nodiscard]] bool is_long_run() const { return run_.is_long(); }

  [[nodiscard]] Clock clock() const { return {work(), expanded()}; }
  void set_clock(const Clock& clock);

  /// Takes effect at once, unless the job speculates.
  void learn(const Lessons& lessons);
  /// Begins a trial that may prove needless, or with null ends it. Its lessons are only collected.
  void speculate(Lessons* lessons, std::function<bool()> is_needless);
  [[nodiscard]] bool is_needless() const { return is_needless_ && is_needless_(); }

  /// Counts work that is not a search.
  void spend(std::uint64_t work) { other_work_ += work; }

  [[nodiscard]] const StopSignal& stop() const { return run_.stop(); }
  [[nodiscard]] bool must_stop() const { return run_.must_stop(); }
  /// `unsettled` counts connections.
  void report(std::string_view stage, int pass, int unsettled);

 private:
  struct Task {
    NetId net;
    std::int64_t rank = 0;
    std::optional<Tree> plan{};
  };

  void add_joiner(int worker);
  void arrange(std::vector<Task>& batch) const;
  void commit(std::vector<Task>& batch, const Referee& referee);

  Run& run_;
  Wiring wiring_;
  std::vector<Joiner> joiners_;
  Random random_;
  std::vector<std::uint64_t> last_work_;  // of each net's last plan
  Progress progress_;
  std::uint64_t other_work_ = 0;  // and the next: on top of the joiners', modulo 2^64
  std::uint64_t other_expanded_ = 0;
  Lessons* deferred_ = nullptr;
  std::function<bool()> is_needless_;
};

}  // namespace gridroute
