#include "cli/watch.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>

namespace gridroute::cli {

using namespace std::chrono_literals;

Interrupts::Interrupts() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, &mask_before_);
  waiter_ = std::jthread([this](const std::stop_token& finished) { wait_for_signals(finished); });
}

Interrupts::~Interrupts() {
  waiter_.request_stop();
  pthread_kill(waiter_.native_handle(), SIGINT);
  waiter_.join();
  pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
}

void Interrupts::wait_for_signals(const std::stop_token& finished) {
  // timeout(1) sends one signal twice, to the process and to its group; nobody presses a key that fast.
  constexpr auto kEcho = 200ms;
  std::chrono::steady_clock::time_point first;
  for (int signal = 0; sigwait(&signals_, &signal) == 0 && !finished.stop_requested();) {
    if (interrupted_.request_stop()) first = std::chrono::steady_clock::now();
    if (std::chrono::steady_clock::now() - first > kEcho) std::_Exit(128 + signal);
  }
}

ProgressLine::ProgressLine(bool quiet) : quiet_(quiet), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (drawn_) std::fputs("\r\033[K", stderr);
}

Observer ProgressLine::observer(std::stop_token stop, std::string prefix) {
  Observer observer{.stop = std::move(stop)};
  if (!quiet_) {
    observer.on_progress = [this, prefix = std::move(prefix)](const Progress& progress) { show(prefix, progress); };
  }
  return observer;
}

void ProgressLine::show(const std::string& prefix, const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (now - last_ < (on_terminal_ ? 200ms : 1000ms)) return;
  last_ = now;
  const std::string line = fmt::format("{}{}, pass {}: {} of {} connections settled, {:.1f} s", prefix, progress.stage,
                                       progress.pass, progress.connections - progress.unsettled, progress.connections,
                                       std::chrono::duration<double>(now - start_).count());
  std::fprintf(stderr, on_terminal_ ? "\r%s\033[K" : "%s\n", line.c_str());
  drawn_ = on_terminal_;
}

}  // namespace gridroute::cli
