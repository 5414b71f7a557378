#include "netlist/board/board.hpp"

namespace gridroute {

LayerMask Board::all_layers() const { return layers.empty() ? 0 : ~LayerMask{0} >> (kMaxBoardLayers - layers.size()); }

LayerMask Board::track_layers(NetId net) const {
  LayerMask signal = 0;
  for (int layer = 0; layer < std::ssize(layers); ++layer) {
    if (!layers[layer].power) signal |= layer_bit(layer);
  }
  return signal & rules(net).layers;
}

Coord Board::largest_clearance() const {
  Coord largest = 0;
  for (const NetClass& rules : classes) {
    largest = std::max(largest, rules.clearance);
    for (const auto& row : rules.clearances) largest = std::max(largest, std::ranges::max(row));
  }
  return largest;
}

}  // namespace gridroute
