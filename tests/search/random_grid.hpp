#pragma once

#include <random>

#include "netlist/grid/grid_design.hpp"

namespace gridroute::test {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(int count) { return static_cast<int>(engine_() % count); }
  bool one_in(int count) { return below(count) == 0; }
  Cell cell(const GridDesign& design) {
    return {below(design.width), below(design.height), below(static_cast<int>(design.layers.size()))};
  }
  CellRect rect(const GridDesign& design, int side) {
    const Cell corner = cell(design);
    return {corner.x, corner.y, std::min(corner.x + below(side), design.width - 1),
            std::min(corner.y + below(side), design.height - 1), corner.layer};
  }

 private:
  std::mt19937 engine_;
};

/// Blockages of mixed sizes and density; unless `uniform`, also layers, directions, regions and costs of every kind.
inline GridDesign random_grid(Dice& dice, int side, bool uniform) {
  GridDesign design{.width = 1 + dice.below(side), .height = 1 + dice.below(side)};
  design.moves = dice.one_in(2) ? Moves::four : Moves::eight;
  if (!uniform) {
    design.layers.resize(1 + dice.below(3));
    for (GridLayer& layer : design.layers) layer.direction = static_cast<Direction>(dice.below(3));
    design.costs = {.via = dice.one_in(8) ? 500 : dice.below(12) / 2.0,
                    .bend = dice.one_in(2) ? 0 : dice.below(20) / 4.0,
                    .wrong_way = dice.below(6) / 2.0};
    for (int count = dice.below(4); count > 0; --count) {
      design.regions.push_back({dice.rect(design, side / 2), 1 + dice.below(10) / 2.0});
    }
  }
  const int size = 1 + dice.below(6);
  const int cells = design.width * design.height * static_cast<int>(design.layers.size());
  for (int count = cells * dice.below(35) * 4 / (100 * (size + 1) * (size + 1)); count > 0; --count) {
    design.blockages.push_back(dice.rect(design, size));
  }
  return design;
}

}  // namespace gridroute::test
