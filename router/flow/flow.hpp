#pragma once

// The order of work for grids, boards and chips. Begin reading here: route() makes attempts and keeps the best, and
// solve() takes one attempt through the stages.

#include <tuple>
#include <vector>

#include "router/flow/attempt.hpp"

namespace gridroute::flow {

/// A design of some kind while it is routed.
class Driver {
 public:
  virtual ~Driver() = default;

  /// By net.
  [[nodiscard]] virtual const std::vector<bool>& selected() const = 0;
  /// Routes the design from its start, by one or more calls of solve().
  virtual Verdict route_once() = 0;
  /// Holds on to the wiring of the latest route_once(), which is the best so far.
  virtual void keep_latest() {}
  /// Changes something that might leave less open than `best`, or concede less. False if nothing is worth the time.
  virtual bool prepare_retry(const Verdict& /*best*/) { return false; }
  /// Leaves the kept wiring in the design. It may add to that wiring's verdict.
  virtual void finish(Verdict& /*best*/) {}
};

/// Open connections count first, then the faults that no ripping up has removed, then concessions.
using Flaws = std::tuple<std::size_t, std::ptrdiff_t, std::size_t>;
Flaws flaws_of(const Verdict& verdict);

RouteResult route(Driver& driver, Run& run);

/// Routes, checks and mends. No path of the attempt is to blame for a fault in the verdict, and each open connection
/// has a reason.
Verdict solve(Attempt& attempt, Run& run);
/// The same for an attempt that has been solved, and has some connections open again. Rigid paths move only in repair.
Verdict resume(Attempt& attempt, Run& run);

/// Lays the attempt's paths and rips up the branches that the checker rejects, until it rejects none. In the first
/// `rounds`, what was ripped up is routed again.
Verdict check_and_mend(Attempt& attempt, Run& run, int rounds);

}  // namespace gridroute::flow
