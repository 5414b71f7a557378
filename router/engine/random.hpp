#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gridroute {

/// SplitMix64 (Steele, Lea and Flood, 2014). Unlike <random>'s distributions, it gives the same numbers everywhere, and
/// it is cheap enough to seed for each net.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
  }

  std::size_t below(std::size_t bound) { return next() % bound; }
  /// In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t size = items.size(); size > 1; --size) std::swap(items[size - 1], items[below(size)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace gridroute
