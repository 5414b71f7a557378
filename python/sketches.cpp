#include <fmt/core.h>

#include "api/sketch.hpp"
#include "python/keywords.hpp"

namespace gridroute::python {
namespace {

/// Takes a list of dicts. `fill` stores the keys of one in an item.
template <class Item, class Fill>
void store_dicts(Keywords& keywords, std::string_view name, std::vector<Item>& items, const Fill& fill) {
  keywords.take(name, [&](py::handle list) {
    for (const py::handle entry : list) {
      if (!py::isinstance<py::dict>(entry)) throw py::type_error(fmt::format("`{}` must be a list of dicts", name));
      Keywords keys(py::reinterpret_borrow<py::kwargs>(entry));
      fill(keys, items.emplace_back());
      keys.finish();
    }
  });
}

void fill_pad(Keywords& keys, BoardSketch::Pad& pad) {
  keys.take("name", [&](py::handle name) { pad.name = py::str(name); });
  keys.store("net", pad.net);
  keys.store("at", pad.at);
  keys.store("size", pad.size);
  keys.store("drill", pad.drill);
  keys.store("round", pad.round);
}

HeldDesign build_board(const py::kwargs& arguments) {
  Keywords keywords(arguments);
  BoardSketch sketch;
  keywords.store("name", sketch.name);
  keywords.store("outline", sketch.outline);
  keywords.store("layers", sketch.layers);
  keywords.store("track_width", sketch.track_width);
  keywords.store("clearance", sketch.clearance);
  keywords.store("edge_clearance", sketch.edge_clearance);
  keywords.store("via_diameter", sketch.via_diameter);
  keywords.store("via_drill", sketch.via_drill);
  store_dicts(keywords, "parts", sketch.parts, [](Keywords& keys, BoardSketch::Part& part) {
    keys.store("name", part.name);
    keys.store("at", part.at);
    keys.store("angle", part.angle);
    keys.store("back", part.back);
    store_dicts(keys, "pads", part.pads, fill_pad);
  });
  store_dicts(keywords, "zones", sketch.zones, [](Keywords& keys, BoardSketch::Zone& zone) {
    keys.store("net", zone.net);
    keys.store("layer", zone.layer);
    keys.store("outline", zone.outline);
  });
  store_dicts(keywords, "keepouts", sketch.keepouts, [](Keywords& keys, BoardSketch::Keepout& keepout) {
    keys.store("outline", keepout.outline);
    keys.store("layer", keepout.layer);
  });
  keywords.finish();
  return HeldDesign(unlocked([&] { return build(sketch); }));
}

/// By name, the pins: each a port's name, or a cell's and its pin's.
std::vector<ChipSketch::Net> to_chip_nets(py::handle given) {
  using Pin = std::pair<std::string, std::string>;
  if (!py::isinstance<py::dict>(given)) throw py::cast_error();
  std::vector<ChipSketch::Net> nets;
  for (const auto& [name, pins] : given.cast<py::dict>()) {
    nets.push_back({name.cast<std::string>()});
    for (const py::handle pin : pins)
      nets.back().pins.push_back(py::isinstance<py::str>(pin) ? Pin("", pin.cast<std::string>()) : pin.cast<Pin>());
  }
  return nets;
}

HeldDesign build_chip(const py::kwargs& arguments) {
  Keywords keywords(arguments);
  ChipSketch sketch{.lefs = take_lef_texts(keywords)};
  keywords.store("name", sketch.name);
  keywords.store("units_per_micron", sketch.units_per_micron);
  keywords.store("die", sketch.die);
  store_dicts(keywords, "cells", sketch.cells, [](Keywords& keys, ChipSketch::Cell& cell) {
    keys.store("name", cell.name);
    keys.store("macro", cell.macro);
    keys.store("at", cell.at);
    keys.store("orientation", cell.orientation);
  });
  store_dicts(keywords, "ports", sketch.ports, [](Keywords& keys, ChipSketch::Port& port) {
    keys.store("name", port.name);
    keys.store("layer", port.layer);
    keys.store("rect", port.rect);
  });
  store_dicts(keywords, "blockages", sketch.blockages, [](Keywords& keys, ChipSketch::Blockage& blockage) {
    keys.store("layer", blockage.layer);
    keys.store("rect", blockage.rect);
  });
  keywords.take("nets", [&](py::handle nets) { sketch.nets = to_chip_nets(nets); });
  keywords.finish();
  return HeldDesign(unlocked([&] { return build(sketch); }));
}

}  // namespace

void bind_sketches(py::module_& module) {
  module.def("board", build_board, "A board from its outline, parts and zones. It is saved as a KiCad board.");
  module.def("chip", build_chip, "A chip from its LEFs, cells, ports and nets. It is saved as a DEF.");
}

}  // namespace gridroute::python
