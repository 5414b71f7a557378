#include "router/engine/trials.hpp"

#include <mutex>

namespace gridroute {
namespace {

constexpr std::size_t kWidestRound = 16;
constexpr std::size_t kMostReplicas = 7;
constexpr std::size_t kMostReplicaBytes = std::size_t{384} << 20U;  // of all together
/// Replicas are made once the trials have taken about twice as long as that does.
constexpr std::uint64_t kWorkBeforeReplicas = 20'000;
constexpr std::size_t kBytesPerWork = 128;

}  // namespace

std::size_t Trials::width() const { return job_.tuning().tries_at_once ? kWidestRound : 1; }

void Trials::make_replicas() {
  const AnySpace& space = job_.wiring().space();
  const std::size_t bytes = space.replica_bytes() + 1;
  if (!replicas_.empty() || job_.work() - start_ < kWorkBeforeReplicas + bytes / kBytesPerWork) return;
  replicas_.resize(
      std::min({static_cast<std::size_t>(job_.workers().count() - 1), kMostReplicas, kMostReplicaBytes / bytes}));
  job_.workers().for_each(replicas_.size(), [&](std::size_t index, int) {
    Replica& replica = replicas_[index];
    replica.space = space.replica();
    replica.job = std::make_unique<Job>(*replica.space, job_, static_cast<int>(index) + 1);
  });
}

void Trials::catch_up(Replica& replica) const {
  for (auto& [net, tree] : std::exchange(replica.trees, {})) replica.job->wiring().commit(net, std::move(tree));
  replica.job->learn(std::exchange(replica.lessons, {}));
}

void Trials::clear_history() {
  for (Replica& replica : replicas_) catch_up(replica);
  for (std::size_t index = 0; index <= replicas_.size(); ++index) lane(index).wiring().space().clear_history();
}

void Trials::adopt(std::size_t winner) {
  Wiring& wiring = lane(winner).wiring();
  for (const auto& [net, before] : wiring.trial()) {
    if (winner != 0) job_.wiring().commit(net, wiring.tree(net));
    for (std::size_t index = 1; index <= replicas_.size(); ++index) {
      if (index != winner) replicas_[index - 1].trees.emplace_back(net, wiring.tree(net));
    }
  }
  wiring.keep_trial();
}

Trials::Round Trials::run(std::size_t count, const Trial& trial) {
  if (width() == 1) {
    job_.wiring().begin_trial();
    const bool kept = trial(job_, 0);
    kept ? job_.wiring().keep_trial() : job_.wiring().roll_back();
    return {1, kept};
  }
  make_replicas();
  Random seeds(job_.random().next());
  const std::uint64_t first_seed = seeds.next();
  Job::Clock clock = job_.clock();
  std::vector<Record> records(count);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> first_kept = count;
  std::mutex mutex;
  job_.workers().for_each(replicas_.size() + 1, [&](std::size_t own, int) {
    if (own > 0) catch_up(replicas_[own - 1]);
    Job& job = lane(own);
    for (std::size_t index = next++; index < first_kept; index = next++) {
      Record& record = records[index];
      record.lane = own;
      const Job::Clock start = job.clock();
      job.random() = Random(Random(first_seed + index).next());
      job.speculate(&record.lessons, [&, index] { return first_kept < index; });
      job.wiring().begin_trial();
      const bool kept = trial(job, index);
      record.took = {job.work() - start.work, job.expanded() - start.expanded};
      if (kept) {
        const std::scoped_lock lock(mutex);
        first_kept = std::min<std::size_t>(first_kept, index);
        break;
      }
      job.wiring().roll_back();
    }
    job.speculate(nullptr, {});
  });
  const Round round{std::min(first_kept + 1, count), first_kept < count};
  for (std::size_t index = 0; index <= replicas_.size(); ++index) {
    if (!round.kept || index != records[first_kept].lane) lane(index).wiring().roll_back();
  }
  if (round.kept) adopt(records[first_kept].lane);
  for (const Record& record : std::span(records).first(round.made)) {
    clock = {clock.work + record.took.work, clock.expanded + record.took.expanded};
    job_.learn(record.lessons);
    for (Replica& replica : replicas_) replica.lessons.add(record.lessons);
  }
  job_.set_clock(clock);
  job_.random() = seeds;
  return round;
}

}  // namespace gridroute
