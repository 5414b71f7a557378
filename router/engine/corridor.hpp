#pragma once

#include <cstdint>
#include <vector>

#include "router/engine/lattice.hpp"

namespace gridroute {

/// The tiles that a search may enter.
class Corridor {
 public:
  /// The tiles of a path over the lattice of tiles, and all within `margin` tiles of them.
  Corridor(const std::vector<Node>& tiles, int margin) {
    for (const Node tile : tiles) box_.add(Window::around(tile).grown(margin));
    inside_.resize(static_cast<std::size_t>(box_.width()) * box_.height());
    for (const Node tile : tiles) {
      for (int y = tile.y - margin; y <= tile.y + margin; ++y) {
        std::fill_n(inside_.begin() + index(tile.x - margin, y), 2 * margin + 1, 1);
      }
    }
  }

  /// The box round it, in nodes. It may reach beyond the lattice.
  [[nodiscard]] Window window() const {
    return {box_.x0 * kTileSide, box_.y0 * kTileSide, (box_.x1 + 1) * kTileSide - 1, (box_.y1 + 1) * kTileSide - 1};
  }
  /// For a point of window().
  [[nodiscard]] bool contains(int x, int y) const { return inside_[index(x / kTileSide, y / kTileSide)] != 0; }

 private:
  [[nodiscard]] std::ptrdiff_t index(int x, int y) const { return (y - box_.y0) * box_.width() + (x - box_.x0); }

  Window box_;
  std::vector<std::uint8_t> inside_;
};

}  // namespace gridroute
