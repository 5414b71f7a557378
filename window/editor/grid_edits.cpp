#include "window/editor/grid_edits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "netlist/grid/yaml.hpp"
#include "netlist/input_error.hpp"
#include "router/grid/wire_cells.hpp"

namespace gridroute {
namespace {

bool same_spot(Cell one, Cell other) { return one.x == other.x && one.y == other.y; }

/// A diagonal step also needs the two cells beside it to be clear of obstacles.
bool needs(const Wire& wire, Cell cell) {
  bool needed = !wire.empty() && same_spot(wire.front(), cell);
  for_each_wire_step(wire, [&](Cell from, Cell to) {
    needed = needed || ((cell.x == from.x || cell.x == to.x) && (cell.y == from.y || cell.y == to.y));
  });
  return needed;
}

/// A whole net is ripped up, since its other wires would be left hanging.
void rip_up_at(GridDesign& design, Cell cell) {
  for (GridNet& net : design.nets) {
    if (std::ranges::any_of(net.wires, [&](const Wire& wire) { return needs(wire, cell); })) net.wires.clear();
  }
}

void cut_out(std::vector<CellRect>& rects, Cell cell) {
  std::vector<CellRect> kept;
  for (const CellRect& rect : rects) {
    const auto [x0, y0, x1, y1, layer] = rect;
    if (cell.x < x0 || cell.x > x1 || cell.y < y0 || cell.y > y1) {
      kept.push_back(rect);
      continue;
    }
    for (const CellRect piece :
         {CellRect{x0, y0, x1, cell.y - 1, layer}, CellRect{x0, cell.y + 1, x1, y1, layer},
          CellRect{x0, cell.y, cell.x - 1, cell.y, layer}, CellRect{cell.x + 1, cell.y, x1, cell.y, layer}}) {
      if (piece.x0 <= piece.x1 && piece.y0 <= piece.y1) kept.push_back(piece);
    }
  }
  rects = std::move(kept);
}

/// False if nothing of the rectangle is left.
bool clip(CellRect& rect, const GridShape& shape) {
  rect.x1 = std::min(rect.x1, shape.width - 1);
  rect.y1 = std::min(rect.y1, shape.height - 1);
  return rect.x0 <= rect.x1 && rect.y0 <= rect.y1 && rect.layer < shape.layers;
}

}  // namespace

GridDesign empty_maze() { return {.name = "maze", .width = 40, .height = 40}; }

GridShape shape_of(const GridDesign& design) {
  return {design.width, design.height, static_cast<int>(design.layers.size()), design.moves};
}

bool on_grid(const GridDesign& design, Cell cell) {
  return cell.x >= 0 && cell.x < design.width && cell.y >= 0 && cell.y < design.height;
}

std::optional<PinPlace> pin_at(const GridDesign& design, Cell cell) {
  for (NetId net = 0; net < std::ssize(design.nets); ++net) {
    const std::vector<Cell>& pins = design.nets[net].pins;
    const auto pin = std::ranges::find_if(pins, [&](Cell other) { return same_spot(other, cell); });
    if (pin != pins.end()) return PinPlace{net, static_cast<std::size_t>(pin - pins.begin())};
  }
  return std::nullopt;
}

void paint_obstacles(GridDesign& design, std::span<const Cell> cells) {
  for (const Cell cell : cells) {
    if (!on_grid(design, cell) || pin_at(design, cell)) continue;
    // Full rows make a map that is easy to edit by hand.
    while (std::ssize(design.map) <= cell.y) design.map.emplace_back(design.width, '.');
    design.map[cell.y].resize(design.width, '.');
    design.map[cell.y][cell.x] = '#';
    rip_up_at(design, cell);
  }
}

void erase_obstacles(GridDesign& design, std::span<const Cell> cells) {
  for (const Cell cell : cells) {
    if (!on_grid(design, cell)) continue;
    if (cell.y < std::ssize(design.map) && cell.x < std::ssize(design.map[cell.y])) design.map[cell.y][cell.x] = '.';
    cut_out(design.blockages, cell);
  }
}

NetId add_net(GridDesign& design) {
  for (std::size_t number = design.nets.size() + 1;; ++number) {
    const std::string name = fmt::format("n{}", number);
    if (std::ranges::count(design.nets, name, &GridNet::name) > 0) continue;
    design.nets.push_back({.name = name});
    return static_cast<NetId>(design.nets.size()) - 1;
  }
}

void add_pin(GridDesign& design, PinPlace place, Cell cell) {
  rip_up_at(design, cell);
  std::vector<Cell>& pins = design.nets[place.net].pins;
  pins.insert(pins.begin() + static_cast<std::ptrdiff_t>(place.pin), {cell.x, cell.y, kAllLayers});
}

void move_pin(GridDesign& design, PinPlace place, Cell cell) {
  rip_up_at(design, cell);
  GridNet& net = design.nets[place.net];
  net.wires.clear();
  net.pins[place.pin] = {cell.x, cell.y, net.pins[place.pin].layer};
}

void remove_pin(GridDesign& design, PinPlace place) {
  GridNet& net = design.nets[place.net];
  net.wires.clear();
  net.pins.erase(net.pins.begin() + static_cast<std::ptrdiff_t>(place.pin));
  if (net.pins.empty()) design.nets.erase(design.nets.begin() + place.net);
}

GridDesign without_wires(GridDesign design) {
  for (GridNet& net : design.nets) net.wires.clear();
  return design;
}

void reshape(GridDesign& design, const GridShape& shape) {
  if (std::min({shape.width, shape.height, shape.layers}) < 1 || std::max(shape.width, shape.height) > kMaxGridSide ||
      shape.layers > kMaxGridLayers || std::int64_t{shape.width} * shape.height * shape.layers > kMaxGridCells) {
    throw InputError(fmt::format("a grid has 1 to {} cells a side, 1 to {} layers and at most {} cells in all",
                                 kMaxGridSide, kMaxGridLayers, kMaxGridCells));
  }
  const bool fewer_moves = shape.moves < design.moves;
  design.width = shape.width;
  design.height = shape.height;
  design.layers.resize(shape.layers);
  design.moves = shape.moves;
  design.map.resize(std::min<std::size_t>(design.map.size(), shape.height));
  for (std::string& row : design.map) row.resize(std::min<std::size_t>(row.size(), shape.width));

  std::erase_if(design.blockages, [&](CellRect rect) { return !clip(rect, shape); });
  std::erase_if(design.regions, [&](Region region) { return !clip(region.rect, shape); });
  for (CellRect& rect : design.blockages) clip(rect, shape);
  for (Region& region : design.regions) clip(region.rect, shape);

  const auto outside = [&](Cell cell) { return !on_grid(design, cell) || cell.layer >= shape.layers; };
  const auto leaves = [&](const Wire& wire) { return std::ranges::any_of(wire, outside); };
  for (GridNet& net : design.nets) {
    if (std::erase_if(net.pins, outside) > 0 || fewer_moves || std::ranges::any_of(net.wires, leaves))
      net.wires.clear();
  }
  std::erase_if(design.nets, [](const GridNet& net) { return net.pins.empty(); });
}

}  // namespace gridroute
