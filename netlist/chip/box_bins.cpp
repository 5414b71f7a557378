#include "netlist/chip/box_bins.hpp"

#include <numeric>

namespace gridroute::chip {

BinGrid::BinGrid(const Box& area, Coord least_side, std::size_t most_bins) : origin_{area.x0, area.y0} {
  for (;; ++shift_) {
    columns_ = (area.width() >> shift_) + 1;
    rows_ = (area.height() >> shift_) + 1;
    if (size() == 1 || ((Area{1} << shift_) >= least_side && size() <= most_bins)) break;
  }
}

BoxBins::BoxBins(std::span<const Box> boxes) {
  constexpr std::size_t kFew = 24;
  constexpr Area kEntriesPerBox = 4;
  if (boxes.size() > kFew) {
    const Box area = std::accumulate(boxes.begin(), boxes.end(), boxes[0], hull);
    for (std::size_t bins = boxes.size();; bins /= 4) {
      grid_ = BinGrid(area, 1, bins);
      Area entries = 0;
      for (const Box& box : boxes) entries += grid_.bins_under(box);
      if (entries <= kEntriesPerBox * std::ssize(boxes)) break;
    }
  }
  starts_.resize(grid_.size() + 1);
  for (const Box& box : boxes) grid_.for_each_bin(box, [&](std::size_t bin) { ++starts_[bin]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for (int index = static_cast<int>(boxes.size()) - 1; index >= 0; --index) {
    grid_.for_each_bin(boxes[index], [&](std::size_t bin) { entries_[--starts_[bin]] = {boxes[index], index}; });
  }
}

}  // namespace gridroute::chip
