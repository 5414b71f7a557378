// Spells a sketch as a board and a project of KiCad 6, which every later KiCad opens.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "api/sketch.hpp"
#include "api/sketches/parse_spelt.hpp"
#include "netlist/field.hpp"
#include "netlist/words.hpp"

namespace gridroute {
namespace {

constexpr double kFarthestMillimetres = 1000;
constexpr double kFinestMillimetres = 0.01;
constexpr int kMostKicadLayers = 32;

std::string kicad_string(const Field& at, const std::string& text) {
  at.require(text == printable(text), "has a control character");
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
  return quoted + '"';
}

std::string kicad_pair(const Field& at, SketchPoint pair, double least = -kFarthestMillimetres) {
  for (const double value : pair) at.within(value, least, kFarthestMillimetres);
  return fmt::format("{:.6f} {:.6f}", pair[0], pair[1]);
}

std::string kicad_outline(const Field& owner, const std::vector<SketchPoint>& outline) {
  owner["outline"].require(outline.size() >= 3, "needs three corners or more");
  std::string text = "(pts";
  owner.each("outline", outline,
             [&](const Field& at, SketchPoint corner) { text += fmt::format(" (xy {})", kicad_pair(at, corner)); });
  return text + ')';
}

class BoardSpeller {
 public:
  explicit BoardSpeller(const BoardSketch& sketch) : sketch_(sketch) {
    top_["layers"].within(sketch.layers, 2, kMostKicadLayers);
    top_["layers"].require(sketch.layers % 2 == 0, "must be even");
    layers_.emplace_back("F.Cu");
    for (int layer = 1; layer + 1 < sketch.layers; ++layer) layers_.push_back(fmt::format("In{}.Cu", layer));
    layers_.emplace_back("B.Cu");
  }

  std::string spell() && {
    items_ = fmt::format("  (gr_poly {} (layer \"Edge.Cuts\") (width 0.1) (fill none))\n",
                         kicad_outline(top_, sketch_.outline));
    top_.each("parts", sketch_.parts, [&](const Field& at, const auto& part) { add_part(at, part); });
    top_.each("zones", sketch_.zones, [&](const Field& at, const auto& zone) { add_zone(at, zone); });
    top_.each("keepouts", sketch_.keepouts, [&](const Field& at, const auto& area) { add_keepout(at, area); });
    std::string copper;
    for (int layer = 0; layer < sketch_.layers; ++layer) {
      copper +=
          fmt::format("({} \"{}\" signal) ", layer + 1 < sketch_.layers ? layer : kMostKicadLayers - 1, layers_[layer]);
    }
    return fmt::format(R"((kicad_pcb (version 20211014) (generator gridroute)
  (general (thickness 1.6))
  (layers {}(38 "B.Mask" user) (39 "F.Mask" user) (44 "Edge.Cuts" user) (48 "B.Fab" user) (49 "F.Fab" user))
  (setup (pad_to_mask_clearance 0))
  (net 0 "")
{}{})
)",
                       copper, net_table_, items_);
  }

 private:
  int net_number(const Field& at, const std::string& name) {
    const auto [entry, is_new] = nets_.try_emplace(name, static_cast<int>(nets_.size()));
    if (is_new) net_table_ += fmt::format("  (net {} {})\n", entry->second, kicad_string(at, name));
    return entry->second;
  }

  [[nodiscard]] std::string layer_word(const Field& at, const std::string& name) const {
    if (std::ranges::count(layers_, name) == 0) {
      const std::vector<std::string_view> known(layers_.begin(), layers_.end());
      at.fail(fmt::format("is {}; {}", quoted_excerpt(name), suggestion(name, known)));
    }
    return kicad_string(at, name);
  }

  void add_part(const Field& at, const BoardSketch::Part& part) {
    at["name"].require(!part.name.empty(), "is empty");
    at["angle"].within(part.angle, -360, 360);
    items_ += fmt::format(R"(  (footprint "" (layer "{0}.Cu") (at {1} {2:.6f})
    (fp_text reference {3} (at 0 0) (layer "{0}.Fab") (effects (font (size 1 1) (thickness 0.15))))
)",
                          part.back ? 'B' : 'F', kicad_pair(at["at"], part.at), part.angle,
                          kicad_string(at["name"], part.name));
    int number = 0;
    at.each("pads", part.pads, [&](const Field& field, const auto& pad) { add_pad(field, part, pad, ++number); });
    items_ += "  )\n";
  }

  void add_pad(const Field& at, const BoardSketch::Part& part, const BoardSketch::Pad& pad, int number) {
    const std::string size = kicad_pair(at["size"], pad.size, kFinestMillimetres);
    at["drill"].within(pad.drill, 0, std::min(pad.size[0], pad.size[1]));
    const char* const shape = !pad.round ? "rect" : (pad.size[0] == pad.size[1] ? "circle" : "oval");
    const std::string layers = pad.drill > 0 ? fmt::format(R"((drill {:.6f}) (layers "*.Cu" "*.Mask"))", pad.drill)
                                             : fmt::format(R"((layers "{0}.Cu" "{0}.Mask"))", part.back ? 'B' : 'F');
    items_ += fmt::format("    (pad {} {} {} (at {} {:.6f}) (size {}) {} (net {} {}))\n",
                          kicad_string(at["name"], pad.name.empty() ? fmt::to_string(number) : pad.name),
                          pad.drill > 0 ? "thru_hole" : "smd", shape, kicad_pair(at["at"], pad.at), part.angle, size,
                          layers, net_number(at["net"], pad.net), kicad_string(at["net"], pad.net));
  }

  void add_zone(const Field& at, const BoardSketch::Zone& zone) {
    at["net"].require(!zone.net.empty() && nets_.contains(zone.net), "is no pad's net");
    items_ +=
        fmt::format(R"(  (zone (net {}) (net_name {}) (layer {}) (hatch edge 0.5) (connect_pads (clearance {:.6f}))
    (min_thickness {:.6f}) (fill yes (thermal_gap 0.3) (thermal_bridge_width {:.6f})) (polygon {}))
)",
                    nets_.at(zone.net), kicad_string(at["net"], zone.net), layer_word(at["layer"], zone.layer),
                    sketch_.clearance, sketch_.track_width, 2 * sketch_.track_width,
                    kicad_outline(at, zone.outline.empty() ? sketch_.outline : zone.outline));
  }

  void add_keepout(const Field& at, const BoardSketch::Keepout& keepout) {
    items_ += fmt::format(R"(  (zone (net 0) (net_name "") (layers {}) (hatch edge 0.5)
    (keepout (tracks not_allowed) (vias not_allowed) (pads allowed) (copperpour not_allowed) (footprints allowed))
    (polygon {}))
)",
                          keepout.layer.empty() ? "\"*.Cu\"" : layer_word(at["layer"], keepout.layer),
                          kicad_outline(at, keepout.outline));
  }

  const BoardSketch& sketch_;
  Field top_;
  std::vector<std::string> layers_;
  std::map<std::string, int> nets_{{"", 0}};
  std::string net_table_;
  std::string items_;
};

/// The sizes that are laid are the board's minimums too.
std::string spell_project(const BoardSketch& sketch) {
  const Field top;
  constexpr double kLargest = 10;
  top["track_width"].within(sketch.track_width, kFinestMillimetres, kLargest);
  top["clearance"].within(sketch.clearance, kFinestMillimetres, kLargest);
  top["edge_clearance"].within(sketch.edge_clearance, 0, kLargest);
  top["via_drill"].within(sketch.via_drill, kFinestMillimetres, kLargest);
  top["via_diameter"].within(sketch.via_diameter, kFinestMillimetres, kLargest);
  top["via_diameter"].require(sketch.via_diameter > sketch.via_drill, "must be more than via_drill");
  double least_drill = sketch.via_drill;
  double least_ring = (sketch.via_diameter - sketch.via_drill) / 2;
  for (const BoardSketch::Part& part : sketch.parts) {
    for (const BoardSketch::Pad& pad : part.pads) {
      if (!(pad.drill > 0)) continue;
      least_drill = std::min(least_drill, pad.drill);
      least_ring = std::min(least_ring, (std::min(pad.size[0], pad.size[1]) - pad.drill) / 2);
    }
  }
  return fmt::format(R"({{
  "board": {{"design_settings": {{"meta": {{"version": 2}}, "rules": {{
    "min_clearance": {0:.6f}, "min_track_width": {1:.6f}, "min_via_diameter": {2:.6f},
    "min_copper_edge_clearance": {4:.6f}, "min_through_hole_diameter": {5:.6f}, "min_via_annular_width": {6:.6f}}}}}}},
  "meta": {{"version": 1}},
  "net_settings": {{"meta": {{"version": 2}}, "classes": [
    {{"name": "Default", "clearance": {0:.6f}, "track_width": {1:.6f}, "via_diameter": {2:.6f}, "via_drill": {3:.6f},
     "diff_pair_width": {1:.6f}, "diff_pair_gap": {0:.6f}}}]}}
}}
)",
                     sketch.clearance, sketch.track_width, sketch.via_diameter, sketch.via_drill, sketch.edge_clearance,
                     least_drill, least_ring);
}

}  // namespace

Design build(const BoardSketch& sketch) {
  Design design = parse_spelt({.design = {"sketch.kicad_pcb", BoardSpeller(sketch).spell()},
                               .project = NamedText{"sketch.kicad_pro", spell_project(sketch)}});
  std::get<Board>(design).name = sketch.name;
  return design;
}

}  // namespace gridroute
