#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "netlist/workers.hpp"
#include "router/observer.hpp"
#include "router/options.hpp"
#include "router/stop_signal.hpp"

namespace gridroute {

/// What all stages of one call of route() share: its options, its threads, its clock and its counts.
class Run {
 public:
  /// The time limit counts from here.
  explicit Run(RouteOptions options = {}, Observer observer = {})
      : options_(std::move(options)),
        observer_(std::move(observer)),
        stop_(observer_.stop, options_.time_limit),
        workers_(options_.threads) {}

  [[nodiscard]] const RouteOptions& options() const { return options_; }
  [[nodiscard]] const Observer& observer() const { return observer_; }
  [[nodiscard]] bool negotiates() const { return options_.strategy == Strategy::negotiate; }
  [[nodiscard]] const StopSignal& stop() const { return stop_; }
  [[nodiscard]] bool must_stop() const { return stop_.raised(); }
  Workers& workers() { return workers_; }

  /// Whether any work has been cut short.
  [[nodiscard]] bool was_stopped() const { return was_stopped_ || must_stop(); }

  /// Whether the work so far has taken minutes, so that last resorts that seldom help are no longer worth theirs.
  [[nodiscard]] bool is_long() const { return options_.effort != Effort::high && expanded > kLongWork; }

  /// Calls `work` with only a share of the time that is left, so that some remains for what must follow it.
  template <class Work>
  auto within_share(double share, Work&& work) {
    const StopSignal whole = std::exchange(stop_, stop_.earlier(share));
    auto result = work();
    was_stopped_ = was_stopped();
    stop_ = whole;
    return result;
  }

  /// Passes progress on to the observer, as a part of the whole design's.
  void report(Progress progress) {
    progress.connections = connections_ = std::max(connections_, progress.connections);
    progress.unsettled = std::min(progress.unsettled + open_elsewhere, connections_);
    if (observer_.on_progress) observer_.on_progress(progress);
  }

  int restarts = 0;               ///< each brings another seed
  int open_elsewhere = 0;         ///< open connections that the present attempt does not see
  int rejected = 0;               ///< as in RouteResult
  int avoidable_concessions = 0;  ///< that were not won back, although fixed things leave a better way
  std::uint64_t expanded = 0;
  std::vector<int> priorities;  ///< by net, or empty: in any order of nets, the higher come first

 private:
  static constexpr std::uint64_t kLongWork = 500'000'000;

  RouteOptions options_;
  Observer observer_;
  StopSignal stop_;
  Workers workers_;
  int connections_ = 0;
  bool was_stopped_ = false;
};

}  // namespace gridroute
