#pragma once

// Local search on all cores. Most trials are rolled back, so the next ones can be made meanwhile, on replicas of the
// space. The first in order that succeeds is kept, and all after it are forgotten: the outcome is that of one thread.

#include <functional>
#include <memory>
#include <vector>

#include "router/engine/job.hpp"

namespace gridroute {

/// While it lives, the job's wiring and history change only through it, unless width() is 1.
class Trials {
 public:
  /// Changes the wiring of the job that it is given, by that job's dice, and returns whether to keep the change.
  using Trial = std::function<bool(Job&, std::size_t index)>;
  struct Round {
    std::size_t made = 0;
    bool kept = false;  ///< the last of them
  };

  explicit Trials(Job& job) : job_(job), start_(job.work()) {}

  /// The most trials in a round.
  [[nodiscard]] std::size_t width() const;
  /// Makes up to `count` trials, until one is kept.
  Round run(std::size_t count, const Trial& trial);
  void clear_history();

 private:
  struct Replica {
    std::unique_ptr<AnySpace> space;
    std::unique_ptr<Job> job;
    std::vector<Wiring::Saved> trees;  ///< that it has yet to take over,
    Lessons lessons;                   ///< and the same
  };
  struct Record {
    Lessons lessons;
    Job::Clock took;
    std::size_t lane = 0;
  };

  void make_replicas();
  /// The first is the job itself.
  [[nodiscard]] Job& lane(std::size_t index) { return index == 0 ? job_ : *replicas_[index - 1].job; }
  void catch_up(Replica& replica) const;
  void adopt(std::size_t winner);

  Job& job_;
  std::uint64_t start_;
  std::vector<Replica> replicas_;
};

}  // namespace gridroute
