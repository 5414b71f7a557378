#pragma once

#include <cstdint>
#include <vector>

#include "router/engine/lattice.hpp"

namespace gridroute {

/// Marks coarse tiles, then tells in constant time whether a box touches a marked one.
class TileMarks {
 public:
  explicit TileMarks(const Extent& extent) : whole_(Window::whole(extent)) {
    while ((std::int64_t{extent.width} * extent.height >> (2 * shift_)) > kMostTiles) ++shift_;
    stride_ = (extent.width >> shift_) + 2;
    sums_.resize(static_cast<std::size_t>(stride_) * ((extent.height >> shift_) + 2));
  }

  void mark(Node node) { sums_[((node.y >> shift_) + 1) * stride_ + (node.x >> shift_) + 1] = 1; }

  /// Ends the marking, and turns the marks into a summed-area table.
  void freeze() {
    for (std::size_t row = stride_; row < sums_.size(); row += stride_) {
      int in_row = 0;
      for (std::size_t at = row; at < row + stride_; ++at) {
        in_row += sums_[at];
        sums_[at] = sums_[at - stride_] + in_row;
      }
    }
  }

  [[nodiscard]] bool any_in(const Window& box) const {
    const Window inside = box.clipped(whole_);
    if (inside.empty()) return false;
    const int left = inside.x0 >> shift_;
    const int right = (inside.x1 >> shift_) + 1;
    const int top = (inside.y0 >> shift_) * stride_;
    const int bottom = ((inside.y1 >> shift_) + 1) * stride_;
    return sums_[bottom + right] - sums_[bottom + left] - sums_[top + right] + sums_[top + left] > 0;
  }

 private:
  static constexpr std::int64_t kMostTiles = 1 << 16;

  Window whole_;
  int shift_ = 4;
  int stride_ = 0;
  std::vector<int> sums_;
};

}  // namespace gridroute
