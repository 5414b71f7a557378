#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "router/engine/zeroed_array.hpp"

namespace gridroute {

/// Bits, all clear at first, that can be read a word at a time from any position.
class BitArray {
  static_assert(std::endian::native == std::endian::little);

 public:
  /// How many bits `from` and `up_to` are sure to give.
  static constexpr int kWindow = 57;

  BitArray() = default;
  explicit BitArray(std::size_t size) : words_(size / 64 + 4) {}

  bool operator[](std::size_t bit) const { return (word(bit) >> (bit % 64) & 1) != 0; }
  void set(std::size_t bit) { word(bit) |= mask(bit); }
  void clear(std::size_t bit) { word(bit) &= ~mask(bit); }
  void assign(std::size_t bit, bool value) { value ? set(bit) : clear(bit); }

  /// Sets `count` bits from `first` on. `on_new(base, bits)` hears of those that were clear, a word at a time.
  template <class OnNew>
  void set_run(std::size_t first, std::size_t count, OnNew on_new) {
    for (const std::size_t end = first + count; first < end;) {
      const std::size_t here = std::min(end - first, 64 - first % 64);
      const std::uint64_t run = ~std::uint64_t{0} >> (64 - here) << (first % 64);
      on_new(first - first % 64, run & ~word(first));
      word(first) |= run;
      first += here;
    }
  }
  void set_run(std::size_t first, std::size_t count) {
    set_run(first, count, [](std::size_t, std::uint64_t) {});
  }

  /// The bits from `first` upward, `first` lowest. Those past the window may read as clear.
  [[nodiscard]] std::uint64_t from(std::size_t first) const { return load(first / 8 + 8) >> (first % 8); }
  /// The bits from `last` downward, `last` highest. Those past the window may read as clear.
  [[nodiscard]] std::uint64_t up_to(std::size_t last) const { return load(last / 8 + 1) << (7 - last % 8); }

  /// Eight bits from each of eight rows that are `stride` apart, a row to a byte. Rows from `rows` on read as clear.
  [[nodiscard]] std::uint64_t block(std::size_t first, std::size_t stride, int rows) const {
    std::uint64_t bits = 0;
    for (int row = 0; row < std::min(rows, 8); ++row) bits |= (from(first + row * stride) & 0xFF) << (8 * row);
    return bits;
  }
  /// Sets those of the 64 bits from `first` on that are set in `bits`.
  void set_from(std::size_t first, std::uint64_t bits) {
    word(first) |= bits << (first % 64);
    word(first + 64) |= bits >> 1 >> (63 - first % 64);
  }

 private:
  static std::uint64_t mask(std::size_t bit) { return std::uint64_t{1} << (bit % 64); }
  std::uint64_t& word(std::size_t bit) { return words_[bit / 64 + 1]; }
  [[nodiscard]] std::uint64_t word(std::size_t bit) const { return words_[bit / 64 + 1]; }
  [[nodiscard]] std::uint64_t load(std::size_t byte) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(words_.data()) + byte, sizeof bits);
    return bits;
  }

  ZeroedArray<std::uint64_t> words_;  // with a spare word at each end
};

}  // namespace gridroute
