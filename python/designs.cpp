#include <fmt/core.h>

#include <array>
#include <bit>

#include "netlist/files.hpp"
#include "netlist/grid/yaml.hpp"
#include "python/arrays.hpp"
#include "python/keywords.hpp"

namespace gridroute::python {

const GridDesign& HeldDesign::grid() const {
  const auto* found = std::get_if<GridDesign>(value.get());
  if (found == nullptr) throw InputError("this is only for grid designs");
  return *found;
}

void HeldDesign::replace(Design design, std::shared_ptr<const Verdict> judged) {
  value = std::make_shared<const Design>(std::move(design));
  nets = std::make_shared<NetFinder>(value);
  verdict = std::move(judged);
}

namespace {

using Held = std::shared_ptr<HeldDesign>;

/// Python's Nets.
struct NetList {
  Held design;
};

py::list pins_of(const GridDesign& design, NetId net) { return list_of(design.nets[net].pins, from_cell); }

py::list pins_of(const Board& board, NetId net) {
  return list_of(board.nets[net].pads, [&](int index) {
    const Pad& pad = board.pads[index];
    return from_place(board.to_place(pad.at, pad.is_surface() ? std::countr_zero(pad.layers) : -1));
  });
}

py::list pins_of(const Chip& chip, NetId net) {
  py::list pins;
  for (const chip::PinRef pin : chip.nets[net].pins) {
    const std::vector<chip::Shape> shapes = chip::shapes_of(chip, pin);
    if (!shapes.empty()) pins.append(from_place(chip.place(shapes.front().box.centre(), shapes.front().layer)));
  }
  return pins;
}

py::list wires_of(const GridDesign& design, NetId net) { return from_wires(design.nets[net].wires); }

py::list wire_between(const Place& one, const Place& other) { return list_of(std::array{one, other}, from_place); }

py::list wires_of(const Board& board, const NetFinder::Wiring& wiring) {
  py::list wires;
  for (const Track* track : wiring.tracks) {
    wires.append(
        list_of(track->shape().points, [&](Point at) { return from_place(board.to_place(at, track->layer)); }));
  }
  for (const Via* via : wiring.vias) {
    const LayerMask span = board.via_types[via->type].span();
    wires.append(wire_between(board.to_place(via->at, std::countr_zero(span)),
                              board.to_place(via->at, static_cast<int>(std::bit_width(span)) - 1)));
  }
  return wires;
}

py::list wires_of(const Chip& chip, NetId net) {
  py::list wires;
  for (const chip::Wiring* wiring : {&chip.nets[net].locked, &chip.nets[net].given, &chip.nets[net].added}) {
    for (const chip::Segment& segment : wiring->segments) {
      wires.append(wire_between(chip.place(segment.from, segment.layer), chip.place(segment.to, segment.layer)));
    }
    for (const chip::Via& via : wiring->vias) {
      const chip::ViaType& type = chip.via_types[via.type];
      wires.append(wire_between(chip.place(via.at, type.below), chip.place(via.at, type.above)));
    }
  }
  return wires;
}

py::list wires_of(const NetView& net) {
  const auto design = net.design->value;
  const auto finder = net.design->nets;
  if (const auto* board = std::get_if<Board>(design.get())) return wires_of(*board, finder->board_wiring(net.id));
  const auto* grid = std::get_if<GridDesign>(design.get());
  return grid != nullptr ? wires_of(*grid, net.id) : wires_of(std::get<Chip>(*design), net.id);
}

py::object net_at(const NetList& nets, py::handle key) {
  const auto finder = nets.design->nets;
  if (!py::isinstance<py::slice>(key)) return py::cast(NetView{nets.design, (*finder)(key)});
  const py::object indices = py::module_::import("builtins").attr("range")(net_count(*nets.design->value))[key];
  return list_of(indices, [&](py::handle index) { return NetView{nets.design, index.cast<NetId>()}; });
}

void bind_nets(py::module_& module) {
  py::class_<NetView>(module, "Net", "A net of a design, as the design is now.")
      .def_readonly("index", &NetView::id)
      .def_property_readonly("name", [](const NetView& net) { return text(net_name(*net.design->value, net.id)); })
      .def_property_readonly("pins",
                             [](const NetView& net) {
                               const auto design = net.design->value;
                               return std::visit([&](const auto& kind) { return pins_of(kind, net.id); }, *design);
                             })
      .def_property_readonly("wires", [](const NetView& net) { return wires_of(net); })
      .def("__repr__",
           [](const NetView& net) { return text(fmt::format("<Net {}>", net_name(*net.design->value, net.id))); });
  py::class_<NetList>(module, "Nets", "A design's nets, by index or by name.")
      .def("__len__", [](const NetList& nets) { return net_count(*nets.design->value); })
      .def("__getitem__", net_at)
      .def("__contains__",
           [](const NetList& nets, const std::string& name) { return nets.design->nets->named(name) != kNoNet; })
      .def("__iter__",
           [](const NetList& nets) { return py::iter(net_at(nets, py::slice(0, net_count(*nets.design->value), 1))); });
}

PictureOptions picture_options(const py::kwargs& arguments) {
  Keywords keywords(arguments);
  PictureOptions options = take_picture_options(keywords);
  keywords.finish();
  return options;
}

/// It takes a copy, which nobody changes while the lock is released.
std::string picture_of(HeldDesign design, PictureFormat format, const PictureOptions& options) {
  return unlocked([&] {
    const Design& value = *design.value;
    return draw_picture(framed(make_scene(value, design.verdict ? *design.verdict : check(value)), options), format,
                        options.size);
  });
}

void save_design(const HeldDesign& design, const std::filesystem::path& path, const py::kwargs& arguments) {
  const PictureOptions options = picture_options(arguments);
  const std::shared_ptr<const Design> value = design.value;
  check_outputs({&path, 1}, design.inputs);
  if (const auto format = picture_format(path.string())) return write_file(path, picture_of(design, *format, options));
  if (!arguments.empty()) throw py::type_error("these options are only for a .png, .svg or .pdf");
  for (const std::string& warning : unlocked([&] { return save(*value, {}, path); })) {
    py::module_::import("warnings").attr("warn")(text(warning));
  }
}

template <void (*kSet)(GridDesign&, py::handle)>
void change_grid(HeldDesign& design, py::handle values) {
  GridDesign changed = design.grid();
  kSet(changed, values);
  design.replace(std::move(changed));
}

template <py::object (*kGet)(const GridDesign&)>
py::object read_grid(
    HeldDesign design) {  // NOLINT(performance-unnecessary-value-param): importing may release the lock
  return kGet(design.grid());
}

const char* kind_of(const HeldDesign& design) { return std::array{"grid", "board", "chip"}[design.value->index()]; }

const std::string& name_of(const HeldDesign& design) {
  return std::visit([](const auto& kind) -> const std::string& { return kind.name; }, *design.value);
}

}  // namespace

void bind_designs(py::module_& module) {
  bind_nets(module);
  const auto copy = [](const HeldDesign& design) { return design; };
  py::class_<HeldDesign, Held>(module, "Design", "A grid, a board or a chip, with its wiring.")
      .def_property_readonly("name", [](const HeldDesign& design) { return text(name_of(design)); })
      .def_property_readonly("kind", kind_of)
      .def_property_readonly("layers",
                             [](const HeldDesign& design) {
                               return std::visit(
                                   [](const auto& kind) {
                                     return list_of(kind.layers, [](const auto& layer) { return text(layer.name); });
                                   },
                                   *design.value);
                             })
      .def_property_readonly("nets", py::cpp_function([](const Held& design) { return NetList{design}; }))
      .def_property("blocked", read_grid<blocked_array>, change_grid<set_blocked_from>)
      .def_property("costs", read_grid<costs_array>, change_grid<set_costs_from>)
      .def_property_readonly("owners", read_grid<owners_array>)
      .def("copy", copy, "A design that routing this one leaves as it is.")
      .def("__copy__", copy)
      .def(py::pickle([](const HeldDesign& design) { return to_yaml(design.grid()); },
                      [](std::string yaml) { return HeldDesign(parse_grid_design(std::move(yaml), "pickle")); }))
      .def("__deepcopy__", [](const HeldDesign& design, py::handle) { return design; })
      .def(
          "to_text",
          [](const HeldDesign& design) { return text(unlocked([value = design.value] { return to_text(*value); })); },
          "The routed file: YAML, a KiCad board, a Specctra session or a DEF.")
      .def("save", save_design, py::arg("path"), "Writes the routed file or a picture, as the extension says.")
      .def(
          "draw",
          [](const HeldDesign& design, const std::string& format, const py::kwargs& arguments) {
            return py::bytes(picture_of(design, to_picture_format(format), picture_options(arguments)));
          },
          py::arg("format") = "png", "The bytes of a picture: png, svg or pdf.")
      .def("_repr_png_",
           [](const HeldDesign& design) {
             return py::bytes(picture_of(design, PictureFormat::png, {.size = {.width = 900}}));
           })
      .def("__repr__", [](const HeldDesign& design) {
        return text(fmt::format("<Design {}: a {} with {}>", name_of(design), kind_of(design),
                                count_text(net_count(*design.value), "net")));
      });
}

}  // namespace gridroute::python
