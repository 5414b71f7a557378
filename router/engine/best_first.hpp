#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

namespace gridroute {

enum class SearchEnd : std::uint8_t { found, exhausted, paused };

template <class State>
struct SearchOutcome {
  SearchEnd end = SearchEnd::exhausted;
  State goal{};
  std::uint64_t expanded = 0;
};

/// The best-first loop behind Lee's expansion by cost, Dijkstra, A* and their relatives. After `budget` expansions it
/// pauses, and a further call goes on. `open` holds the sources. The problem keeps the labels and answers:
///   close(state)         false if the entry is stale; otherwise the state is now settled
///   is_goal(state)
///   expand(state, open)  labels and pushes each neighbour that this state improves
template <class Problem, class Queue>
auto best_first(Problem& problem, Queue& open, std::uint64_t budget = std::numeric_limits<std::uint64_t>::max()) {
  using Outcome = SearchOutcome<decltype(open.pop())>;
  std::uint64_t expanded = 0;
  while (!open.empty()) {
    if (expanded == budget) return Outcome{SearchEnd::paused, {}, expanded};
    const auto state = open.pop();
    if (!problem.close(state)) continue;
    if (problem.is_goal(state)) return Outcome{SearchEnd::found, state, expanded};
    ++expanded;
    problem.expand(state, open);
  }
  return Outcome{SearchEnd::exhausted, {}, expanded};
}

/// A priority queue for small integer keys, which need not rise. Of equal keys the newest comes first, so that a search
/// follows one of many equally good paths to its end. Keys above kMaxKey count as kMaxKey.
template <class State>
class BucketQueue {
 public:
  static constexpr std::uint32_t kMaxKey = (1U << 22U) - 1;

  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// The key of the entry that was popped last, unless a lower one has been pushed since.
  [[nodiscard]] std::uint32_t level() const { return lowest_; }

  void push(std::uint32_t key, State state) {
    if (key >= keys_ || free_ == slots_) [[unlikely]] {
      key = make_room(key);
    }
    const std::uint32_t slot = free_;
    free_ = entries_[slot].next;
    entries_[slot] = {state, heads_[key]};
    heads_[key] = slot;
    filled_[key / 64] |= std::uint64_t{1} << (key % 64);
    lowest_ = std::min(lowest_, key);
    ++size_;
  }

  State pop() {
    std::uint32_t word = lowest_ / 64;
    while (filled_[word] == 0) ++word;
    lowest_ = word * 64 + std::countr_zero(filled_[word]);
    const std::uint32_t slot = heads_[lowest_];
    Entry& entry = entries_[slot];
    heads_[lowest_] = entry.next;
    filled_[word] ^= std::uint64_t{entry.next == kEnd} << (lowest_ % 64);
    entry.next = free_;
    free_ = slot;
    --size_;
    return entry.state;
  }

  void clear() {
    while (!empty()) pop();
    lowest_ = kMaxKey;
  }

 private:
  static constexpr std::uint32_t kEnd = std::numeric_limits<std::uint32_t>::max();

  struct Entry {
    State state;
    std::uint32_t next;
  };

  [[gnu::noinline]] std::uint32_t make_room(std::uint32_t key) {
    key = std::min(key, kMaxKey);
    keys_ = std::max({keys_, std::bit_ceil(key + 1), 64U});
    heads_.resize(keys_, kEnd);
    filled_.resize(keys_ / 64);
    if (free_ == slots_) {
      for (int added = 0; added < 1024; ++added) entries_.push_back({{}, ++slots_});
    }
    return key;
  }

  std::vector<Entry> entries_;         // a list for each key, and one of free slots
  std::vector<std::uint32_t> heads_;   // by key
  std::vector<std::uint64_t> filled_;  // a bit for each key
  std::uint32_t keys_ = 0;
  std::uint32_t slots_ = 0;
  std::uint32_t free_ = 0;  // popped entries are used again while they are in the cache
  std::uint32_t lowest_ = kMaxKey;
  std::uint32_t size_ = 0;
};

}  // namespace gridroute
