// The flow by itself, on a grid whose checker is the test's to script.

#include "router/flow/flow.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <latch>
#include <set>
#include <thread>

#include "netlist/cause_text.hpp"
#include "netlist/grid/generate.hpp"
#include "router/grid/grid_attempt.hpp"
#include "router/grid/route_grid.hpp"

namespace gridroute {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Net 0 has three pins in a row, and so two branches; net 1 has one.
GridDesign two_nets() {
  return {.width = 21,
          .height = 9,
          .nets = {{"long", {{0, 2, 0}, {10, 2, 0}, {20, 2, 0}}}, {"short", {{0, 6, 0}, {20, 6, 0}}}}};
}

/// A grid's attempt, with a fault wherever net 0 passes the column x = 5 in a round that `is_faulty`.
class Scripted final : public flow::Attempt {
 public:
  Scripted(std::function<bool(int)> is_faulty, const RouteOptions& options = {}, const Observer& observer = {})
      : run(options, observer), grid(design, {true, true}, {true}, run), is_faulty_(std::move(is_faulty)) {}

  Router& router() override { return grid.router(); }
  Finder finder() override { return grid.finder(); }
  Verdict lay_and_check() override {
    Verdict verdict = grid.lay_and_check();
    if (!is_faulty_(checks++)) return verdict;
    for (const Branch& branch : router().tree(0).branches) {
      const auto node = std::ranges::find(branch.path->nodes, 5, &Node::x);
      if (node == branch.path->nodes.end()) continue;
      verdict.violations.push_back(
          {.kind = FaultKind::blockage, .place = {5, 1.0 * node->y, 0}, .net = 0, .in_input = in_input});
    }
    return verdict;
  }
  std::optional<flow::Blame> blame(const Violation& fault) override { return grid.blame(fault); }
  std::vector<flow::OpenEnds> ends_of(std::span<const Open> opens) override { return grid.ends_of(opens); }

  GridDesign design = two_nets();
  Run run;
  GridAttempt grid;
  int checks = 0;
  bool in_input = false;

 private:
  std::function<bool(int)> is_faulty_;
};

TEST(CheckAndMend, CleanWiringIsCheckedOnce) {
  Scripted attempt([](int) { return false; });
  EXPECT_THAT(flow::solve(attempt, attempt.run).opens, IsEmpty());
  EXPECT_EQ(attempt.checks, 1);
  EXPECT_EQ(attempt.run.rejected, 0);
}

TEST(CheckAndMend, OnlyTheBranchAtFaultIsRoutedAgain) {
  Scripted attempt([](int round) { return round == 0; });
  attempt.router().negotiate();
  const auto paths = [&] {
    std::set<std::shared_ptr<const Path>> all;
    for (const NetId net : {0, 1}) {
      for (const Branch& branch : attempt.router().tree(net).branches) all.insert(branch.path);
    }
    return all;
  };
  const auto before = paths();
  const Verdict verdict = flow::check_and_mend(attempt, attempt.run, 2);
  EXPECT_THAT(verdict.opens, IsEmpty());
  EXPECT_THAT(verdict.violations, IsEmpty());
  EXPECT_EQ(attempt.run.rejected, 1);
  EXPECT_EQ(std::ranges::count_if(paths(), [&](const auto& path) { return before.contains(path); }), 2);
}

TEST(CheckAndMend, WiringThatStaysAtFaultIsLeftOutAndSaysWhy) {
  Scripted attempt([](int) { return true; });
  attempt.router().negotiate();
  const Verdict verdict = flow::check_and_mend(attempt, attempt.run, 3);
  EXPECT_THAT(verdict.violations, IsEmpty());
  EXPECT_EQ(attempt.run.rejected, 4);
  ASSERT_EQ(verdict.opens.size(), 1U);
  EXPECT_EQ(describe(verdict.opens[0].reason, verdict), "wiring that broke the blockage rule was left out");
  EXPECT_EQ(attempt.design.nets[0].wires.size(), 1U);
  EXPECT_EQ(attempt.design.nets[1].wires.size(), 1U);
}

TEST(CheckAndMend, ASequentialSearchLosesItsWholeNet) {
  Scripted attempt([](int) { return true; }, {.strategy = Strategy::sequential});
  const Verdict verdict = flow::solve(attempt, attempt.run);
  EXPECT_THAT(verdict.violations, IsEmpty());
  EXPECT_EQ(verdict.opens.size(), 2U);
  EXPECT_THAT(attempt.design.nets[0].wires, IsEmpty());
}

TEST(CheckAndMend, TheInputsFaultsCostNoWiring) {
  Scripted attempt([](int) { return true; });
  attempt.in_input = true;
  const Verdict verdict = flow::solve(attempt, attempt.run);
  EXPECT_THAT(verdict.opens, IsEmpty());
  EXPECT_EQ(verdict.violations.size(), 1U);
  EXPECT_EQ(attempt.run.rejected, 0);
}

TEST(CheckAndMend, AfterAStopFaultsAreStillRippedUpButNotRouted) {
  std::stop_source source;
  Scripted attempt([](int) { return true; }, {}, {.stop = source.get_token()});
  attempt.router().negotiate();
  source.request_stop();
  const Verdict verdict = flow::check_and_mend(attempt, attempt.run, 3);
  EXPECT_THAT(verdict.violations, IsEmpty());
  EXPECT_EQ(attempt.run.rejected, 1);
  ASSERT_EQ(verdict.opens.size(), 1U);
  EXPECT_EQ(verdict.opens[0].reason.kind, Cause::Kind::stopped);
}

/// Each try leaves so many connections open.
struct Tries final : flow::Driver {
  explicit Tries(std::vector<std::size_t> opens) : opens(std::move(opens)) {}
  [[nodiscard]] const std::vector<bool>& selected() const override { return all; }
  Verdict route_once() override { return {.nets = {{"n"}}, .opens = std::vector<Open>(opens.at(made++), Open{0})}; }
  void keep_latest() override { kept.push_back(made); }
  bool prepare_retry(const Verdict&) override { return made < opens.size(); }

  std::vector<std::size_t> opens;
  std::vector<bool> all{true};
  std::size_t made = 0;
  std::vector<std::size_t> kept;
};

TEST(Retries, KeepTheFirstOfTheBestAndEndWhenNothingIsOpen) {
  Tries uneven({3, 4, 2, 2});
  gridroute::Run run;
  EXPECT_EQ(flow::route(uneven, run).verdict.opens.size(), 2U);
  EXPECT_THAT(uneven.kept, ElementsAre(1, 3));
  Tries finished({1, 0, 5});
  flow::route(finished, run);
  EXPECT_EQ(finished.made, 2U);
}

TEST(Retries, AreNotMadeInSequenceOrAfterAStop) {
  for (const RouteOptions& options : {RouteOptions{.strategy = Strategy::sequential}, RouteOptions{.time_limit = 0}}) {
    Tries tries({3, 0});
    gridroute::Run run(options);
    EXPECT_EQ(flow::route(tries, run).stopped, options.time_limit.has_value());
    EXPECT_EQ(tries.made, 1U);
  }
}

TEST(Causes, ThoseThatManyPinsShareAreSaidOnce) {
  Verdict verdict{.unit = "mm", .nets = {{"a"}, {"b"}}};
  verdict.opens.push_back(
      {.net = 0, .from = "A-1", .to = "B-1", .reason = {.kind = Cause::Kind::blocked, .nets = {1}}});
  for (int pin = 1; pin <= 6; ++pin) {
    const std::string name = "U-" + std::to_string(pin);
    verdict.opens.push_back(
        {.net = 1, .reason = {.kind = Cause::Kind::in_keepout, .pin = name, .obstacles = {"a keepout of H1"}}});
  }
  EXPECT_THAT(describe_opens(verdict),
              ElementsAre(HasSubstr("6 connections: each of U-1, U-2, U-3, U-4 and 2 more lies in a keepout of H1"),
                          "net a, A-1 to B-1: blocked by net b"));
}

TEST(Stopping, ReachesIntoASingleLargeNet) {
  GridDesign design = generate({.width = 300, .height = 300, .nets = 1, .pins = 3000});
  GridDesign whole = design;
  std::stop_source source;
  const RouteResult stopped = route(design, {}, {[&](const Progress&) { source.request_stop(); }, source.get_token()});
  EXPECT_TRUE(stopped.stopped);
  EXPECT_EQ(stopped.expanded, 0U);
  EXPECT_GT(route(whole, {.effort = Effort::fast}).expanded, 3000U);
}

TEST(Stopping, AShareOfTheTimeEndsEarlyAndLeavesTheRest) {
  gridroute::Run run({.time_limit = 1000});
  EXPECT_FALSE(run.within_share(0.5, [&] { return run.must_stop(); }));
  EXPECT_FALSE(run.was_stopped());
  EXPECT_TRUE(run.within_share(0, [&] { return run.must_stop(); }));
  EXPECT_FALSE(run.must_stop());
  EXPECT_TRUE(run.was_stopped());
}

TEST(Stopping, OnlyMinutesOfWorkMakeARunLongAndNeverAtHighEffort) {
  const auto is_long = [](Effort effort, std::uint64_t expanded) {
    gridroute::Run run({.effort = effort});
    run.expanded = expanded;
    return run.is_long();
  };
  EXPECT_FALSE(is_long(Effort::normal, 400'000'000));
  EXPECT_TRUE(is_long(Effort::normal, 600'000'000));
  EXPECT_FALSE(is_long(Effort::high, 600'000'000));
}

TEST(Progress, CountsConnectionsInEveryPass) {
  GridDesign design = generate({.width = 40, .height = 40, .nets = 8, .pins = 12});
  int most_in_conflict = 0;
  const auto watch = [&](const Progress& progress) {
    EXPECT_EQ(progress.connections, 8 * 11);
    EXPECT_THAT(progress.unsettled, testing::AllOf(testing::Ge(0), testing::Le(progress.connections)));
    if (progress.stage == "negotiate" && progress.pass > 1)
      most_in_conflict = std::max(most_in_conflict, progress.unsettled);
  };
  route(design, {.effort = Effort::fast}, {watch});
  EXPECT_GT(most_in_conflict, 8) << "more than there are nets";
}

TEST(Workers, TwoAreReallyTwoOnAnyMachine) {
  Workers workers(2);
  ASSERT_EQ(workers.count(), 2);
  std::latch both_running(2);
  std::array<std::thread::id, 2> threads;
  workers.for_each(2, [&](std::size_t index, int) {
    threads[index] = std::this_thread::get_id();
    both_running.arrive_and_wait();
  });
  EXPECT_NE(threads[0], threads[1]);
}

}  // namespace
}  // namespace gridroute
