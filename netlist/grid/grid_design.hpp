#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "netlist/verdict.hpp"

namespace gridroute {

inline constexpr int kAllLayers = -1;
inline constexpr int kMaxGridSide = 32'000;
inline constexpr int kMaxGridLayers = 64;

/// Row 0 is on top and y grows downward.
struct Cell {
  int x = 0;
  int y = 0;
  int layer = 0;  ///< kAllLayers only for a pin
  auto operator<=>(const Cell&) const = default;
};

/// Corners included.
struct CellRect {
  int x0 = 0;
  int y0 = 0;
  int x1 = 0;
  int y1 = 0;
  int layer = kAllLayers;
  bool operator==(const CellRect&) const = default;
};

enum class Moves : std::uint8_t { four, eight, any };
enum class Direction : std::uint8_t { none, horizontal, vertical };

struct GridLayer {
  std::string name;  ///< may be empty
  Direction direction = Direction::none;
  bool operator==(const GridLayer&) const = default;
};

/// A via costs `via` for each layer that it crosses. The other two are added to a step's length.
struct GridCosts {
  double via = 5;
  double bend = 0;
  double wrong_way = 1;
  bool operator==(const GridCosts&) const = default;
};

/// A step into one of these cells costs its length times `cost`, at least 1. Of overlapping regions the dearest counts.
struct Region {
  CellRect rect;
  double cost = 1;
  bool operator==(const Region&) const = default;
};

/// The corner points of a wire. A change of layer is a via.
using Wire = std::vector<Cell>;

struct GridNet {
  std::string name;
  std::vector<Cell> pins;
  std::vector<Wire> wires;
  bool operator==(const GridNet&) const = default;
};

/// A YAML design, with its routes if it has any.
struct GridDesign {
  std::string name;
  int width = 0;
  int height = 0;
  std::vector<GridLayer> layers{1};
  Moves moves = Moves::four;
  GridCosts costs;
  std::vector<std::string> map;  ///< '#' blocks every layer; rows may be fewer and shorter than the grid
  std::vector<CellRect> blockages;
  std::vector<Region> regions;
  std::vector<GridNet> nets;
  bool operator==(const GridDesign&) const = default;
};

}  // namespace gridroute
