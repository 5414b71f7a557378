#pragma once

#include <chrono>
#include <csignal>
#include <stop_token>
#include <string>
#include <thread>

#include "router/observer.hpp"

namespace gridroute::cli {

/// While it lives, Ctrl-C or SIGTERM asks the work to stop, and a second one ends the program.
/// Make it before any other thread, since threads inherit the blocked signals.
class Interrupts {
 public:
  Interrupts();
  ~Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;

  [[nodiscard]] std::stop_token token() const { return interrupted_.get_token(); }

 private:
  void wait_for_signals(const std::stop_token& finished);

  sigset_t signals_{};
  sigset_t mask_before_{};
  std::stop_source interrupted_;
  std::jthread waiter_;
};

/// A status on standard error, once a run has taken long enough to need one. On a terminal it is one line that is
/// redrawn and erased at the end; elsewhere, a line a second.
class ProgressLine {
 public:
  explicit ProgressLine(bool quiet);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  /// Reports to this line, after the `prefix`.
  Observer observer(std::stop_token stop, std::string prefix = {});

 private:
  using Clock = std::chrono::steady_clock;
  void show(const std::string& prefix, const Progress& progress);

  bool quiet_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
};

}  // namespace gridroute::cli
