#pragma once

#include "api/reports.hpp"
#include "cli/commands.hpp"
#include "replay/replay.hpp"

namespace gridroute::cli {

/// What there is to say of a design that has been routed or checked.
struct Report {
  const Design& design;
  const Verdict& verdict;
  const RouteResult* routing = nullptr;  ///< none after a plain check
  Replay* replay = nullptr;              ///< if an output is an animation

  /// Writes each output, then prints the summary or the JSON.
  void deliver(const Reporting& reporting) const;
};

}  // namespace gridroute::cli
