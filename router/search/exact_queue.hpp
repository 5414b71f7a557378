#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace gridroute::pathfinding {

/// A priority queue that keeps 64-bit keys in their exact order, and is as quick as a bucket queue while new keys lie
/// a little above the last one popped. Of equal keys the newest mostly comes first.
///
/// Those keys wait in a ring of buckets, and a bucket is sorted when its turn comes. Any others go to a binary heap.
class ExactQueue {
 public:
  /// `span`: how far above the last key popped most new keys lie, at most.
  explicit ExactQueue(std::int64_t span) : shift_(std::bit_width(static_cast<std::uint64_t>(span) / kBuckets)) {}

  [[nodiscard]] bool empty() const { return due_count_ == 0 && filled_words_ == 0 && strays_.empty(); }
  [[nodiscard]] std::int64_t last_key() const { return last_key_; }

  /// Empties the queue for a search whose least key is about `first_key`.
  void reset(std::int64_t first_key) {
    filled_.fill(0);
    strays_.clear();
    filled_words_ = due_count_ = used_ = 0;
    free_ = kEnd;
    turn_ = (first_key >> shift_) - 1;
  }

  [[gnu::always_inline]] void push(std::int64_t key, std::uint32_t state) {
    const std::int64_t ahead = (key >> shift_) - turn_;
    if (static_cast<std::uint64_t>(ahead - 1) < kBuckets - 1) {
      put_in_ring(key, state);
    } else if (ahead <= 0 && (due_count_ == 0 || key <= due_[due_count_ - 1].key)) {
      make_due({key, state});
    } else {
      put_in_heap(key, state);
    }
  }

  [[gnu::always_inline]] std::uint32_t pop() {
    if (due_count_ == 0 && filled_words_ != 0) {
      const std::uint32_t bucket = next_bucket();
      const std::uint32_t head = heads_[bucket];
      const std::int64_t turn = pool_[head].key >> shift_;
      if (!strays_.empty() && (strays_.front().key >> shift_) <= turn) [[unlikely]] {
        if ((strays_.front().key >> shift_) < turn) return pop_heap();
      } else if (pool_[head].next == kEnd) {
        begin_turn(bucket, turn);
        pool_[head].next = std::exchange(free_, head);
        last_key_ = pool_[head].key;
        return pool_[head].state;
      }
      begin_turn(bucket, turn);
      make_list_due(head);
    }
    if (!strays_.empty() && (due_count_ == 0 || strays_.front().key < due_[due_count_ - 1].key)) return pop_heap();
    const Entry& entry = due_[--due_count_];
    last_key_ = entry.key;
    return entry.state;
  }

 private:
  static constexpr std::uint32_t kBuckets = 2048;
  static constexpr std::uint32_t kEnd = ~std::uint32_t{0};

  struct Entry {
    std::int64_t key = 0;
    std::uint32_t state = 0;
    std::uint32_t next = kEnd;  // in the ring; in the heap, a serial number
  };

  void put_in_ring(std::int64_t key, std::uint32_t state) {
    std::uint32_t index = free_;
    if (index != kEnd) {
      free_ = pool_[index].next;
    } else if (index = used_++; index == pool_.size()) {
      grow(pool_);
    }
    const std::uint32_t bucket = static_cast<std::uint64_t>(key >> shift_) % kBuckets;
    const std::uint64_t word = filled_[bucket / 64];
    const auto if_empty = static_cast<std::uint32_t>((word >> (bucket % 64) & 1) - 1);
    pool_[index] = {key, state, heads_[bucket] | if_empty};
    heads_[bucket] = index;
    filled_[bucket / 64] = word | std::uint64_t{1} << (bucket % 64);
    filled_words_ |= 1U << (bucket / 64);
  }

  void make_due(const Entry& entry) {
    if (due_count_ == due_.size()) grow(due_);
    due_[due_count_++] = entry;
  }

  static void grow(std::vector<Entry>& entries);
  static bool later(const Entry& a, const Entry& b) { return a.key != b.key ? a.key > b.key : a.next < b.next; }
  void put_in_heap(std::int64_t key, std::uint32_t state);
  std::uint32_t pop_heap();
  void make_list_due(std::uint32_t head);

  [[nodiscard]] std::uint32_t next_bucket() const {
    const std::uint32_t from = static_cast<std::uint64_t>(turn_ + 1) % kBuckets;
    if (const std::uint64_t rest = filled_[from / 64] >> (from % 64); rest != 0) return from + std::countr_zero(rest);
    const int first_word = static_cast<int>(from / 64 + 1);
    const std::uint32_t word = (first_word + std::countr_zero(std::rotr(filled_words_, first_word))) % filled_.size();
    return word * 64 + std::countr_zero(filled_[word]);
  }

  void begin_turn(std::uint32_t bucket, std::int64_t turn) {
    turn_ = turn;
    filled_[bucket / 64] ^= std::uint64_t{1} << (bucket % 64);
    filled_words_ ^= std::uint32_t{filled_[bucket / 64] == 0} << (bucket / 64);
  }

  int shift_;
  std::int64_t turn_ = 0;  // the ring holds the keys whose `key >> shift_` is above this, by less than kBuckets
  std::int64_t last_key_ = 0;
  std::vector<Entry> due_;  // in falling order
  std::vector<Entry> strays_;
  std::vector<Entry> pool_;
  std::uint32_t due_count_ = 0;
  std::uint32_t used_ = 0;
  std::uint32_t free_ = kEnd;
  std::uint32_t serial_ = 0;
  std::uint32_t filled_words_ = 0;                     // a bit for each word of `filled_`
  std::array<std::uint64_t, kBuckets / 64> filled_{};  // a bit for each bucket
  std::array<std::uint32_t, kBuckets> heads_{};
};

}  // namespace gridroute::pathfinding
