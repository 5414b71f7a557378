#include "router/engine/job.hpp"

#include <algorithm>
#include <bit>

#include "router/engine/conflicts.hpp"

namespace gridroute {
namespace {

constexpr std::size_t kLargeBatch = 64;
constexpr std::size_t kLargestBatch = 4096;
constexpr std::size_t kCommitsWorthSharing = 16;
constexpr double kPatiencePerConnection = 25'000;
constexpr int kPatientConnections = 160;
constexpr double kHeaviestWeight = 100;
constexpr std::uint64_t kSeedsPerRestart = 1000;  // so that no restart repeats a neighbouring seed's
// What --effort multiplies budgets by.
constexpr double kFastEffort = 0.15;
constexpr double kHighEffort = 8;

std::vector<SketchLine> sketch(const Wiring& wiring) {
  std::vector<SketchLine> lines;
  for (const NetId net : wiring.nets()) {
    for (const Branch& branch : wiring.tree(net).branches) {
      const std::vector<Node>& nodes = branch.path->nodes;
      SketchLine& line = lines.emplace_back(SketchLine{net, {}});
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const bool straight = i > 0 && i + 1 < nodes.size() && nodes[i - 1].x + nodes[i + 1].x == 2 * nodes[i].x &&
                              nodes[i - 1].y + nodes[i + 1].y == 2 * nodes[i].y &&
                              nodes[i - 1].layer == nodes[i + 1].layer;
        if (!straight) line.points.push_back(wiring.space().place(nodes[i]));
      }
    }
  }
  return lines;
}

}  // namespace

Job::Job(AnySpace& space, Run& run)
    : run_(run),
      wiring_(space),
      random_(run.options().seed + kSeedsPerRestart * run.restarts),
      last_work_(space.net_count()) {
  space.set_workers(workers().count());
  for (int worker = 0; worker < workers().count(); ++worker) add_joiner(worker);
  progress_.connections = wiring_.connections();
  progress_.sketch = [this] { return sketch(wiring_); };
}

Job::Job(AnySpace& replica, const Job& original, int worker)
    : run_(original.run_), wiring_(replica), random_(original.random_) {
  add_joiner(worker);
  wiring_.take_over(original.wiring_);
}

void Job::add_joiner(int worker) {
  joiners_.emplace_back(
      wiring_, [&space = wiring_.space(), worker](const Query& query) { return space.search(query, worker); },
      run_.stop());
}

void Job::set_clock(const Clock& clock) {
  other_work_ += clock.work - work();
  other_expanded_ += clock.expanded - expanded();
}

void Job::learn(const Lessons& lessons) {
  if (deferred_ != nullptr) return deferred_->add(lessons);
  for (const auto& [node, amount] : lessons.history) wiring_.space().add_history(node, amount);
  for (const auto& [net, tree] : lessons.fullest) wiring_.give_up_on_opens(net, tree);
}

void Job::speculate(Lessons* lessons, std::function<bool()> is_needless) {
  deferred_ = lessons;
  is_needless_ = std::move(is_needless);
}

double Job::weight(double usual) const {
  switch (options().search.algorithm) {
    case Algorithm::lee:
    case Algorithm::dijkstra: return 0;
    default: return std::min(options().search.weight.value_or(usual), kHeaviestWeight);
  }
}

double Job::effort() const {
  switch (options().effort) {
    case Effort::fast: return kFastEffort;
    case Effort::high: return kHighEffort;
    default: return 1;
  }
}

double Job::patience() const {
  return tuning().patience * effort() * kPatiencePerConnection * std::min(wiring_.connections(), kPatientConnections);
}

void Job::reroute(std::span<const NetId> nets, const Planner& plan, const Referee& referee) {
  const std::size_t least = std::min(nets.size() / 2, tuning().least_batch);
  const std::size_t batch_size =
      std::clamp<std::size_t>(std::max(nets.size() / tuning().batches, least), 1, kLargestBatch);
  std::vector<Task> batch;
  for (std::size_t first = 0; first < nets.size() && !must_stop(); first += batch_size) {
    batch.clear();
    for (const NetId net : nets.subspan(first, std::min(batch_size, nets.size() - first))) batch.push_back({net});
    arrange(batch);
    workers().for_each(batch.size(), [&](std::size_t index, int worker) {
      if (index > 0 && must_stop()) return;
      Task& task = batch[index];
      const std::uint64_t before = joiners_[worker].work();
      task.plan = plan(task.net, joiners_[worker]);
      last_work_[task.net] = joiners_[worker].work() - before;
    });
    commit(batch, referee);
    if (batch_size > 1)
      report(progress_.stage, progress_.pass, progress_.pass == 1 ? wiring_.open() : progress_.unsettled);
  }
}

void Job::group_by_work(std::vector<NetId>& nets) const {
  std::ranges::stable_sort(nets, {}, [&](NetId net) { return std::bit_width(last_work_[net]) / 2; });
}

/// In a large batch, neighbours in turn find the cache warm. In a small one, the slowest should not be the last to
/// start.
void Job::arrange(std::vector<Task>& batch) const {
  for (Task& task : batch) {
    const Window& pin = wiring_.terminal_box(task.net, 0);
    task.rank = batch.size() > kLargeBatch ? std::int64_t{pin.y0 / 128} * (1 << 24) + pin.x0
                                           : -static_cast<std::int64_t>(last_work_[task.net]);
  }
  std::ranges::sort(batch, {}, [](const Task& task) { return std::pair(task.rank, task.net); });
}

void Job::commit(std::vector<Task>& batch, const Referee& referee) {
  const auto commit_one = [&](std::size_t index, int) {
    Task& task = batch[index];
    if (!task.plan) return;
    if (referee) wiring_.begin_trial();
    wiring_.commit(task.net, std::move(*task.plan));
    if (!referee) return;
    const bool legal = !trial_has_conflicts(wiring_);
    legal ? wiring_.keep_trial() : wiring_.roll_back();
    referee(task.net, legal);
  };
  workers().for_each(batch.size(), commit_one, !referee && wiring_.commits_at_once() ? kCommitsWorthSharing : SIZE_MAX);
}

std::uint64_t Job::expanded() const {
  std::uint64_t sum = other_expanded_;
  for (const Joiner& joiner : joiners_) sum += joiner.expanded();
  return sum;
}

std::uint64_t Job::work() const {
  std::uint64_t sum = other_work_;
  for (const Joiner& joiner : joiners_) sum += joiner.work();
  return sum;
}

void Job::report(std::string_view stage, int pass, int unsettled) {
  progress_.stage = stage;
  progress_.pass = pass;
  progress_.unsettled = unsettled;
  run_.report(progress_);
}

}  // namespace gridroute
