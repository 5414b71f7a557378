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

std::uint32_t ExactQueue::next_bucket() const {
  const std::uint32_t from = static_cast<std::uint64_t>(turn_ + 1) % kBuckets;
  if (const std::uint64_t rest = filled_[from / 64] >> (from % 64); rest != 0) return from + std::countr_zero(rest);
  const int first_word = static_cast<int>(from / 64 + 1);
  const std::uint32_t word = (first_word + std::countr_zero(std::rotr(filled_words_, first_word))) % filled_.size();
  return word * 64 + std::countr_zero(filled_[word]);
}

void ExactQueue::take_turn() {
  if (filled_words_ == 0) return;
  const std::uint32_t bucket = next_bucket();
  const std::uint32_t head = heads_[bucket];
  const std::int64_t turn = pool_[head].key >> shift_;
  if (!strays_.empty() && (strays_.front().key >> shift_) < turn) return;
  turn_ = turn;
  filled_[bucket / 64] ^= std::uint64_t{1} << (bucket % 64);
  filled_words_ ^= std::uint32_t{filled_[bucket / 64] == 0} << (bucket / 64);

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
