#pragma once

#include <cstdint>
#include <vector>

#include "netlist/chip/geometry.hpp"

namespace gridroute::chip {

/// Square bins over an area. What lies outside falls into the outermost ones.
class BinGrid {
 public:
  BinGrid() = default;
  /// The smallest bins that are at least `least_side` wide and at most `most_bins` in number.
  BinGrid(const Box& area, Coord least_side, std::size_t most_bins);

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(columns_) * rows_; }
  [[nodiscard]] std::size_t bin_of(Point point) const {
    return std::size_t{1} * row(point.y) * columns_ + column(point.x);
  }
  [[nodiscard]] Area bins_under(const Box& box) const {
    return Area{column(box.x1) - column(box.x0) + 1} * (row(box.y1) - row(box.y0) + 1);
  }

  /// Whether `test(bin)` holds for any bin that the box touches.
  template <class Test>
  bool any_bin(const Box& box, Test&& test) const {
    const int first = column(box.x0);
    const int last = column(box.x1);
    for (int y = row(box.y0), top = row(box.y1); y <= top; ++y) {
      for (int x = first; x <= last; ++x) {
        if (test(std::size_t{1} * y * columns_ + x)) return true;
      }
    }
    return false;
  }

  template <class Visit>
  void for_each_bin(const Box& box, Visit&& visit) const {
    any_bin(box, [&](std::size_t bin) { return visit(bin), false; });
  }

 private:
  [[nodiscard]] int column(Coord x) const { return std::clamp((x - origin_.x) >> shift_, 0, columns_ - 1); }
  [[nodiscard]] int row(Coord y) const { return std::clamp((y - origin_.y) >> shift_, 0, rows_ - 1); }

  Point origin_;
  int shift_ = 0;
  int columns_ = 1;
  int rows_ = 1;
};

/// Finds which of a fixed list of boxes touch a given one. Each bin's boxes lie side by side in memory, and a rail that
/// crosses the die costs a query no more than any other box.
class BoxBins {
 public:
  BoxBins() : starts_(2) {}
  explicit BoxBins(std::span<const Box> boxes);

  /// Whether `test(index, box)` holds for any box that touches `probe`. Each is tried at most once.
  template <class Test>
  bool any_touching(const Box& probe, Test&& test) const {
    return grid_.any_bin(probe, [&](std::size_t bin) {
      for (std::size_t at = starts_[bin]; at < starts_[bin + 1]; ++at) {
        const auto& [box, index] = entries_[at];
        if (!box.touches(probe)) continue;
        const Point corner{std::max(box.x0, probe.x0), std::max(box.y0, probe.y0)};
        if (grid_.bin_of(corner) == bin && test(index, box)) return true;
      }
      return false;
    });
  }

  template <class Visit>
  void for_each_touching(const Box& probe, Visit&& visit) const {
    any_touching(probe, [&](int index, const Box& box) { return visit(index, box), false; });
  }

 private:
  struct Entry {
    Box box;
    int index = 0;
  };

  BinGrid grid_;
  std::vector<std::uint32_t> starts_;
  std::vector<Entry> entries_;
};

}  // namespace gridroute::chip
