#include "window/editor/maze_tools.hpp"

#include <algorithm>
#include <array>

#include "router/grid/wire_cells.hpp"

namespace gridroute {

NetId MazeTools::current_net(const GridDesign& design) const {
  return std::min(net_, static_cast<NetId>(design.nets.size()) - 1);
}

void MazeTools::choose_net(NetId net) {
  lacks_source_ = lacks_source_ && net == net_;
  net_ = net;
}

void MazeTools::begin_net() {
  choose_net(kNoNet);
  tool = Tool::pin;
}

std::optional<std::vector<Cell>> MazeTools::press(GridDesign& design, Cell cell) {
  last_ = cell;
  held_.reset();
  const std::optional<PinPlace> pin = pin_at(design, cell);
  if (tool == Tool::wall || (tool == Tool::erase && !pin)) return drag(design, cell);
  if (tool == Tool::erase) {
    remove_pin(design, *pin);
  } else if (pin) {
    held_ = pin;
    choose_net(pin->net);
  } else if (tool != Tool::move && on_grid(design, cell)) {
    place(design, cell);
  }
  return std::nullopt;
}

void MazeTools::place(GridDesign& design, Cell cell) {
  net_ = current_net(design) == kNoNet ? add_net(design) : current_net(design);
  const std::size_t count = design.nets[net_].pins.size();
  const bool lone_target = lacks_source_ && count == 1;
  PinPlace pin{net_, count};
  if (tool == Tool::source || lone_target) pin.pin = 0;
  if (tool == Tool::target && count > 1) pin.pin = 1;
  const bool taken = lone_target ? tool == Tool::target : pin.pin < count;
  taken ? move_pin(design, pin, cell) : add_pin(design, pin, cell);
  lacks_source_ = tool == Tool::target && design.nets[net_].pins.size() == 1;
  held_ = pin;
}

std::optional<std::vector<Cell>> MazeTools::drag(GridDesign& design, Cell cell) {
  if (tool != Tool::wall && tool != Tool::erase) {
    const bool held = held_ && held_->net < std::ssize(design.nets) && held_->pin < design.nets[held_->net].pins.size();
    if (held && on_grid(design, cell) && !pin_at(design, cell)) move_pin(design, *held_, cell);
    return std::nullopt;
  }
  // A quick hand skips cells, and a wall must have no gaps.
  std::vector<Cell> cells{last_};
  for_each_wire_step(std::array{last_, cell}, [&](Cell, Cell to) { cells.push_back(to); });
  last_ = cell;
  tool == Tool::wall ? paint_obstacles(design, cells) : erase_obstacles(design, cells);
  return cells;
}

}  // namespace gridroute
