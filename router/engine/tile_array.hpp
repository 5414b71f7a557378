#pragma once

#include <vector>

#include "router/engine/lattice.hpp"

namespace gridroute {

/// A value for each tile of a lattice, on all its layers.
template <class Value>
class TileArray {
 public:
  explicit TileArray(const Extent& extent)
      : columns_(extent.width / kTileSide + 1), values_(columns_ * (extent.height / kTileSide + 1)) {}

  [[nodiscard]] Value operator[](Node node) const { return values_[index(node)]; }
  Value& operator[](Node node) { return values_[index(node)]; }
  void clear() { std::ranges::fill(values_, Value{}); }

 private:
  [[nodiscard]] std::size_t index(Node node) const { return node.y / kTileSide * columns_ + node.x / kTileSide; }

  std::size_t columns_;
  std::vector<Value> values_;
};

}  // namespace gridroute
