#include "router/flow/flow.hpp"

#include <map>

#include "netlist/cause_text.hpp"
#include "router/flow/causes.hpp"

namespace gridroute::flow {
namespace {

/// Ripping up a branch moves its neighbours' wiring a little, which may bring a new fault. After so many rounds without
/// routing, a net at fault loses all its wiring, so that the rounds end.
constexpr int kRoundsOfRippingUp = 3;

/// While connections are open, repairs them on ever finer spaces.
void refine(Attempt& attempt, const Run& run) {
  for (int open = attempt.router().open_connections(); open > 0 && !run.must_stop() && attempt.refine();) {
    attempt.router().repair(attempt.refinement_in_reserve());
    if (attempt.router().open_connections() < open) attempt.keep_refinement();
    open = attempt.router().open_connections();
  }
  attempt.end_refining();
}

void complete_paths(Attempt& attempt, const Run& run) {
  attempt.router().repair(attempt.refinement_in_reserve());
  refine(attempt, run);
  attempt.router().reclaim();
  attempt.router().tidy();
}

/// Returns false if it abandoned the attempt.
bool find_paths(Attempt& attempt, const Run& run) {
  if (!run.negotiates()) {
    attempt.router().sequential(attempt.finder());
    attempt.router().reclaim();
    return true;
  }
  while (!attempt.router().negotiate(attempt.has_successor() ? Reserve::costly : attempt.room_in_reserve())) {
    if (attempt.room_in_reserve() == Reserve::none) return false;
    if (run.must_stop()) break;
    attempt.make_room();
  }
  complete_paths(attempt, run);
  return true;
}

/// The branches to rip up, by net.
std::map<NetId, std::vector<std::size_t>> branches_at_fault(Attempt& attempt, const Verdict& verdict, bool whole_nets,
                                                            std::map<NetId, FaultKind>& rejected, Run& run) {
  std::map<NetId, std::vector<std::size_t>> branches;
  for (const Violation& fault : verdict.violations) {
    const std::optional<Blame> blame = fault.in_input ? std::nullopt : attempt.blame(fault);
    const std::size_t count = blame ? attempt.router().tree(blame->net).branches.size() : 0;
    if (count == 0) continue;
    ++run.rejected;
    rejected[blame->net] = fault.kind;
    std::vector<std::size_t>& list = branches[blame->net];
    if (blame->branch && !whole_nets) {
      list.push_back(*blame->branch);
    } else if (list.size() < count || !whole_nets) {
      for (std::size_t branch = 0; branch < count; ++branch) list.push_back(branch);
    }
  }
  return branches;
}

}  // namespace

Flaws flaws_of(const Verdict& verdict) {
  return {verdict.opens.size(), std::ranges::count(verdict.violations, false, &Violation::in_input),
          verdict.concessions.size()};
}

Verdict check_and_mend(Attempt& attempt, Run& run, int rounds) {
  std::map<NetId, FaultKind> rejected;  // the kind of the last fault that cost a net a branch
  for (int round = 0, unmended = 0;; ++round) {
    Verdict verdict = attempt.lay_and_check();
    const auto branches = branches_at_fault(attempt, verdict, unmended >= kRoundsOfRippingUp, rejected, run);
    if (branches.empty()) {
      find_causes(attempt, run, rejected, verdict.opens);
      return verdict;
    }
    for (const auto& [net, of_net] : branches) attempt.router().rip_up(net, of_net);
    if (round >= rounds || run.must_stop()) {
      ++unmended;
    } else if (run.negotiates()) {
      attempt.router().repair();
    } else {
      attempt.router().sequential(attempt.finder());
    }
  }
}

Verdict solve(Attempt& attempt, Run& run) {
  const bool worth_mending = find_paths(attempt, run);
  return check_and_mend(attempt, run, worth_mending ? attempt.router().tuning().mending_rounds : 0);
}

Verdict resume(Attempt& attempt, Run& run) {
  attempt.router().settle();
  complete_paths(attempt, run);
  return check_and_mend(attempt, run, attempt.router().tuning().mending_rounds);
}

RouteResult route(Driver& driver, Run& run) {
  Verdict best = driver.route_once();
  driver.keep_latest();
  while (run.negotiates() && flaws_of(best) > Flaws{} && !run.was_stopped() && driver.prepare_retry(best)) {
    Verdict latest = driver.route_once();
    if (flaws_of(latest) >= flaws_of(best)) continue;
    best = std::move(latest);
    driver.keep_latest();
  }
  const bool stopped = run.was_stopped();
  for (Open& open : best.opens) {
    if (!driver.selected()[open.net]) open.reason = {.kind = Cause::Kind::not_selected};
  }
  driver.finish(best);
  for (Open& open : best.opens) open.cause = describe(open.reason, best);
  return {.verdict = std::move(best),
          .expanded = run.expanded,
          .seconds = run.stop().seconds(),
          .rejected = run.rejected,
          .stopped = stopped};
}

}  // namespace gridroute::flow
