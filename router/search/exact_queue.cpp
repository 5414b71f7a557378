#include "router/search/exact_queue.hpp"

namespace gridroute::pathfinding {

void ExactQueue::grow(std::vector<Entry>& entries) { entries.resize(2 * entries.size() + 256); }

void ExactQueue::put_in_heap(std::int64_t key, std::uint32_t state) {
  strays_.push_back({key, state, serial_++});
  std::ranges::push_heap(strays_, [](const Entry& a, const Entry& b) { return later(a, b); });
}

std::uint32_t ExactQueue::pop_heap() {
  std::ranges::pop_heap(strays_, [](const Entry& a, const Entry& b) { return later(a, b); });
  const Entry entry = strays_.back();
  strays_.pop_back();
  last_key_ = entry.key;
  turn_ = std::max(turn_, entry.key >> shift_);
  return entry.state;
}

void ExactQueue::make_list_due(std::uint32_t head) {
  std::uint32_t last = head;
  std::int64_t differences = 0;
  for (std::uint32_t index = head; index != kEnd; index = pool_[index].next) {
    differences |= pool_[index].key ^ pool_[head].key;
    make_due(pool_[index]);
    last = index;
  }
  pool_[last].next = free_;
  free_ = head;

  const auto begin = due_.begin();
  const auto end = begin + due_count_;
  std::reverse(begin, end);
  if (differences == 0) return;
  const auto falling = [](const Entry& a, const Entry& b) { return a.key > b.key; };
  if (due_count_ > 32) return std::stable_sort(begin, end, falling);
  for (auto next = begin + 1; next != end; ++next) {  // std::stable_sort would allocate
    const Entry entry = *next;
    auto place = next;
    for (; place != begin && falling(entry, place[-1]); --place) *place = place[-1];
    *place = entry;
  }
}

}  // namespace gridroute::pathfinding
