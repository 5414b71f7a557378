#include "netlist/chip/chip.hpp"

#include <utility>

namespace gridroute::chip {
namespace {

/// Who owns each pin of each cell and each design pin: a net and an index in it, or nobody.
class PinOwners {
 public:
  explicit PinOwners(const Chip& chip) {
    std::size_t count = chip.ports.size();
    for (const Component& component : chip.components) {
      first_.push_back(count);
      count += chip.macros[component.macro].pins.size();
    }
    owners_.resize(count, {kNoNet, -1});
    for (NetId id = 0; id < std::ssize(chip.nets); ++id) {
      const Net& net = chip.nets[id];
      for (const PinRef pin : net.supply_pins) (*this)[pin] = {id, static_cast<int>(net.pins.size())};
      for (int index = 0; index < std::ssize(net.pins); ++index) (*this)[net.pins[index]] = {id, index};
    }
  }

  std::pair<NetId, int>& operator[](PinRef pin) {
    return owners_[(pin.component == kPort ? 0 : first_[pin.component]) + pin.pin];
  }

 private:
  std::vector<std::size_t> first_;
  std::vector<std::pair<NetId, int>> owners_;
};

std::size_t count_cell_shapes(const Chip& chip) {
  std::size_t count = 0;
  for (const Component& component : chip.components) {
    const Macro& macro = chip.macros[component.macro];
    count += macro.obstructions.size();
    for (const MacroPin& pin : macro.pins) count += pin.shapes.size();
  }
  return count;
}

}  // namespace

Coord Layer::spacing_for(Coord thickness, Coord run) const {
  if (spacing_table.empty()) return spacing;
  std::size_t row = 0;
  while (row + 1 < spacing_table.size() && spacing_table[row + 1].width < thickness) ++row;
  std::size_t column = 0;
  while (column + 1 < run_lengths.size() && run_lengths[column + 1] < run) ++column;
  return std::max(spacing, spacing_table[row].spacings[column]);
}

Box Segment::box() const {
  const Box line = Box::between(from, to);
  const Coord half = width / 2;
  const auto [before, after] =
      from <= to ? std::pair(from_extension, to_extension) : std::pair(to_extension, from_extension);
  if (from.y == to.y) return {line.x0 - before, line.y0 - half, line.x1 + after, line.y1 + half};
  if (from.x == to.x) return {line.x0 - half, line.y0 - before, line.x1 + half, line.y1 + after};
  return line.grown(half);
}

std::vector<FixedShape> fixed_shapes(const Chip& chip) {
  PinOwners owners(chip);
  std::vector<FixedShape> result;
  int spare_owner = static_cast<int>(chip.nets.size());
  const auto add = [&](const std::vector<Shape>& shapes, FixedShape tag) {
    for (const Shape& shape : shapes) {
      tag.layer = shape.layer;
      tag.box = tag.component < 0 ? shape.box : placed(chip, chip.components[tag.component], shape.box);
      if (tag.box.has_area()) result.push_back(tag);
    }
  };
  const auto add_pin = [&](PinRef pin, const std::vector<Shape>& shapes) {
    const auto [net, index] = owners[pin];
    const bool supply = net != kNoNet && index == std::ssize(chip.nets[net].pins);
    add(shapes, {.role = supply ? Role::supply : Role::pin,
                 .owner = net == kNoNet ? spare_owner++ : net,
                 .pin = index,
                 .component = pin.component});
  };

  for (int port = 0; port < std::ssize(chip.ports); ++port) add_pin({kPort, port}, chip.ports[port].shapes);
  add(chip.blockages, {.role = Role::blockage, .owner = spare_owner++});
  for (NetId id = 0; id < std::ssize(chip.nets); ++id) {
    const Net& net = chip.nets[id];
    add(shapes_of(chip, net.special), {.role = Role::supply, .owner = id, .pin = static_cast<int>(net.pins.size())});
  }
  result.reserve(result.size() + count_cell_shapes(chip));
  for (int cell = 0; cell < std::ssize(chip.components); ++cell) {
    if (!chip.components[cell].placed) continue;
    const Macro& macro = chip.macros[chip.components[cell].macro];
    for (int pin = 0; pin < std::ssize(macro.pins); ++pin) add_pin({cell, pin}, macro.pins[pin].shapes);
    add(macro.obstructions, {.role = Role::obstruction, .owner = spare_owner++, .component = cell});
  }
  return result;
}

std::vector<Shape> shapes_of(const Chip& chip, const Wiring& wiring) {
  std::vector<Shape> shapes;
  shapes.reserve(wiring.patches.size() + wiring.segments.size() + 3 * wiring.vias.size());
  shapes.assign(wiring.patches.begin(), wiring.patches.end());
  for (const Segment& segment : wiring.segments) shapes.push_back({segment.layer, segment.box()});
  for (const Via& via : wiring.vias) {
    for (const Shape& shape : chip.via_types[via.type].shapes) {
      shapes.push_back({shape.layer, turned(shape.box, via.orientation) + via.at});
    }
  }
  return shapes;
}

Box placed(const Chip& chip, const Component& component, const Box& box) {
  const Box frame = turned(Box::between({}, chip.macros[component.macro].size), component.orientation);
  return turned(box, component.orientation) + (component.at - Point{frame.x0, frame.y0});
}

Box outline(const Chip& chip, const Component& component) {
  return placed(chip, component, Box::between({}, chip.macros[component.macro].size));
}

Box routing_area(const Chip& chip) {
  Box area = chip.die;
  for (const Port& port : chip.ports) {
    for (const Shape& shape : port.shapes) area = hull(area, shape.box);
  }
  return area;
}

std::string pin_name(const Chip& chip, PinRef pin) {
  if (pin.component == kPort) return chip.ports[pin.pin].name;
  const Component& component = chip.components[pin.component];
  return component.name + "/" + chip.macros[component.macro].pins[pin.pin].name;
}

}  // namespace gridroute::chip
