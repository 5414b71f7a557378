#include "check/chip_notices.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>

#include "netlist/chip/box_index.hpp"

namespace gridroute::chip {
namespace {

/// Some wiring on one of the layers.
std::optional<Shape> first_on(const Chip& chip, const Wiring& wiring, const std::vector<bool>& layers) {
  for (const Shape& shape : shapes_of(chip, wiring)) {
    if (layers[shape.layer]) return shape;
  }
  return std::nullopt;
}

std::optional<Violation> unchecked_rule(const Chip& chip, const std::string& name, const std::vector<bool>& layers) {
  std::optional<Violation> found;
  for (NetId id = 0; id < std::ssize(chip.nets) && (!found || found->in_input); ++id) {
    const Net& net = chip.nets[id];
    for (const Wiring* wiring : {&net.added, &net.given, &net.locked}) {
      const std::optional<Shape> shape = first_on(chip, *wiring, layers);
      if (!shape) continue;
      found = {.kind = FaultKind::unchecked_rule,
               .place = chip.place(shape->box.centre(), shape->layer),
               .in_input = wiring != &net.added,
               .measure = {name}};
      break;
    }
  }
  if (!found) return found;
  // The count tells a routed file's fault from the same one in the design that it was made from.
  std::size_t count = 0;
  for (const Net& net : chip.nets) {
    for (const Wiring* wiring : {&net.added, &net.given, &net.locked})
      count += wiring->segments.size() + wiring->vias.size();
  }
  found->text = fmt::format(
      "{0} is not checked, and may bear on any of {1} wires and vias; naming it in `waive` accepts that", name, count);
  return found;
}

}  // namespace

std::vector<Violation> unchecked_rules(const Chip& chip) {
  std::map<std::string, std::vector<bool>> layers_of;
  for (const auto& [name, layer] : chip.unchecked) {
    std::vector<bool>& layers = layers_of[name];
    layers.resize(chip.layers.size());
    if (layer < 0) {
      layers.assign(layers.size(), true);
    } else {
      layers[layer] = true;
    }
  }
  std::vector<Violation> violations;
  for (const auto& [name, layers] : layers_of) {
    if (auto violation = unchecked_rule(chip, name, layers)) violations.push_back(std::move(*violation));
  }
  return violations;
}

std::vector<std::string> notes_on(const Chip& chip) {
  std::vector<std::string> notes = chip.notes;
  std::vector<Box> outlines;
  std::vector<const Component*> cells;
  for (const Component& cell : chip.components) {
    if (!cell.placed || chip.macros[cell.macro].pins.empty()) continue;
    outlines.push_back(outline(chip, cell));
    cells.push_back(&cell);
  }
  const BoxIndex bins(outlines);
  std::string example;
  int count = 0;
  for (int index = 0; index < std::ssize(cells); ++index) {
    count += static_cast<int>(bins.any_of(outlines[index], [&](int other, const Box& box) {
      if (other == index || !box.overlaps(outlines[index])) return false;
      if (example.empty()) example = fmt::format("{} and {}", cells[index]->name, cells[other]->name);
      return true;
    }));
  }
  if (count > 0) {
    notes.push_back(fmt::format(
        "{} cells overlap, such as {}: shorts between their pins are not the wiring's, and are not reported", count,
        example));
  }
  return notes;
}

}  // namespace gridroute::chip
