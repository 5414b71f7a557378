#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "window/editor/grid_edits.hpp"

namespace gridroute {

enum class Tool : std::uint8_t { wall, erase, source, target, pin, move };

/// Turns presses and drags on cells into changes of a grid design. They concern the current net, whose first two pins
/// are the source and the target.
class MazeTools {
 public:
  Tool tool = Tool::wall;

  /// kNoNet if the design has no nets or a new one is about to begin.
  [[nodiscard]] NetId current_net(const GridDesign& design) const;
  void choose_net(NetId net);
  /// The next pin placed begins a new net.
  void begin_net();
  /// The current net's pin, if it is its only one, was placed as the target.
  [[nodiscard]] bool lacks_source() const { return lacks_source_; }

  /// These return the cells at which the obstacles may have changed, or nothing if pins did.
  std::optional<std::vector<Cell>> press(GridDesign& design, Cell cell);
  std::optional<std::vector<Cell>> drag(GridDesign& design, Cell cell);

 private:
  void place(GridDesign& design, Cell cell);

  NetId net_ = 0;
  bool lacks_source_ = false;
  Cell last_;
  std::optional<PinPlace> held_;
};

}  // namespace gridroute
