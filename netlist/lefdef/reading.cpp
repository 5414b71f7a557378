#include "netlist/lefdef/reading.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace gridroute::chip {
namespace {

constexpr std::size_t kMaxCorners = 2'000;
constexpr int kMaxUnits = 20'000;

/// The number after "keyword MICRONS" near the top of a file, or 0.
int declared_units(const ChipFile& file, std::string_view keyword) {
  Tokens tokens(file.name, file.text);
  while (!tokens.done() && !tokens.at("MACRO") && !tokens.at("COMPONENTS")) {
    if (tokens.accept("PROPERTYDEFINITIONS")) {
      tokens.skip_block("PROPERTYDEFINITIONS");
    } else if (is(tokens.next(), keyword) && tokens.accept("MICRONS")) {
      const int units = tokens.count(kMaxUnits);
      if (80'000 % units != 0) tokens.fail(fmt::format("LEF and DEF have no unit of 1/{} micron", units));
      return units;
    }
  }
  return 0;
}

/// Twice a multiple of every file's unit, so that half widths are whole.
void choose_units(const ChipFile& def, std::span<const ChipFile> lefs, Chip& chip) {
  const int def_units = declared_units(def, "DISTANCE");
  if (def_units == 0) Tokens(def.name, def.text).fail("UNITS DISTANCE MICRONS is missing: is this a whole DEF file?");
  int units = std::lcm(def_units, 2000);
  for (const ChipFile& lef : lefs) units = std::lcm(units, std::max(1, declared_units(lef, "DATABASE")));
  chip.units_per_micron = 2 * units;
  chip.def_unit = 2 * units / def_units;
}

void add_rule_vias(Reading& reading) {
  std::set<int> served;
  for (const ViaType& via : reading.chip.via_types) {
    if (via.origin == ViaOrigin::lef) served.insert(via.below);
  }
  for (ViaType& via : reading.rule_vias) {
    const bool fits_def = std::ranges::all_of(via.shapes, [&](const Shape& shape) {
      return std::gcd(std::gcd(shape.box.x0, shape.box.y0), std::gcd(shape.box.x1, shape.box.y1)) %
                 reading.chip.def_unit ==
             0;
    });
    if (served.contains(via.below) || !fits_def) continue;
    if (const auto known = reading.vias.find(via.name); known != reading.vias.end()) {
      if (reading.chip.via_types[known->second].shapes == via.shapes) continue;
      while (reading.vias.contains(via.name)) via.name += '_';
    }
    reading.chip.via_types.push_back(std::move(via));
  }
}

/// Reads "x0 y0 x1 y1 layer".
Shape read_box_and_layer(Tokens& tokens, const Chip& chip) {
  const Point corner = tokens.point();
  const Box box = Box::between(corner, tokens.point());
  const auto layer = std::ranges::find(chip.layers, tokens.name(), &Layer::name);
  if (layer == chip.layers.end()) tokens.fail(fmt::format("unknown layer {:.60}", tokens.last()));
  return {static_cast<int>(layer - chip.layers.begin()), box};
}

}  // namespace

Brackets read_brackets(Tokens& tokens) {
  std::string_view pair = tokens.next();
  if (pair.size() == 4 && pair.front() == '"') pair = pair.substr(1, 2);
  if (pair.size() != 2) tokens.fail("BUSBITCHARS takes two characters in quotation marks");
  return {pair[0], pair[1]};
}

int Reading::layer(Tokens& tokens) const {
  const auto found = layers.find(tokens.name());
  if (found == layers.end()) {
    tokens.fail(
        fmt::format("unknown layer {:.60}: give the technology's LEF with `lefs`, before any other", tokens.last()));
  }
  return found->second;
}

int Reading::routing_layer(Tokens& tokens) const {
  const int index = layer(tokens);
  if (index == kOtherLayer || chip.layers[index].cut)
    tokens.fail(fmt::format("{} is not a routing layer", tokens.last()));
  return index;
}

int Reading::via(Tokens& tokens) const {
  const auto found = vias.find(tokens.name());
  if (found == vias.end()) tokens.fail(fmt::format("unknown via {:.60}", tokens.last()));
  return found->second;
}

void Reading::spend(const Tokens& tokens, Area count) {
  shapes += count;
  if (shapes > kMaxShapes) tokens.fail(fmt::format("the design has more than the limit of {} rectangles", kMaxShapes));
}

int Reading::wire_rule(Tokens& tokens) const {
  const auto found = wire_rules.find(tokens.name());
  if (found != wire_rules.end()) return found->second;
  if (!is(tokens.last(), "DEFAULT")) tokens.fail(fmt::format("unknown non-default rule {:.60}", tokens.last()));
  return kDefaultRule;
}

WireRule& Reading::add_wire_rule(Tokens& tokens) {
  const auto [entry, is_new] = wire_rules.try_emplace(tokens.name(), static_cast<int>(chip.wire_rules.size()));
  if (is_new) chip.wire_rules.emplace_back();
  spend(tokens, kMaxLayers);
  return chip.wire_rules[entry->second] = {std::string(entry->first), std::vector<WireRule::OnLayer>(kMaxLayers), {}};
}

bool Reading::read_rule_setting(Tokens& tokens, std::string_view keyword, int layer, WireRule& rule) {
  if (layer == kOtherLayer || !is_any(keyword, {"WIDTH", "SPACING", "WIREEXT", "WIREEXTENSION"})) return false;
  const Coord value = tokens.size();
  WireRule::OnLayer& own = rule.layers[layer];
  if (is(keyword, "WIDTH")) {
    own.width = value;
  } else if (is(keyword, "SPACING")) {
    own.spacing = value;
  } else if (value > std::max(own.width / 2, chip.layers[layer].wire_extension)) {
    unchecked.insert({"WIREEXT", layer});
  }
  return true;
}

bool Reading::read_rule_vias(Tokens& tokens, std::string_view keyword, WireRule& rule) const {
  if (is_any(keyword, {"VIA", "USEVIA"})) {
    rule.vias.push_back(via(tokens));
  } else if (is(keyword, "MINCUTS")) {
    const int cut = layer(tokens);
    const int count = tokens.count(kMaxRepeat);
    if (cut != kOtherLayer) rule.layers[cut].cuts = count;
  } else {
    return false;
  }
  return true;
}

Coord Reading::read_own_spacing(Tokens& tokens, std::string_view keyword, int layer) const {
  const Coord value = tokens.size();
  if (layer == kOtherLayer) return 0;
  const Layer& rules = chip.layers[layer];
  return std::max(0, (is(keyword, "SPACING") ? value : rules.spacing_for(value, kMaxCoord)) - rules.spacing);
}

void Reading::read_outline(Tokens& tokens, int layer, std::vector<Shape>& out, std::vector<Shape>* fringe) {
  std::vector<Point> corners{tokens.point()};
  do {
    corners.push_back(tokens.point(&corners.back()));
    if (corners.size() > kMaxCorners) tokens.fail(fmt::format("a polygon may have up to {} corners", kMaxCorners));
  } while (tokens.at("(") || tokens.at_number());
  if (layer == kOtherLayer) return;
  if (corners.size() == 2) return out.push_back({layer, Box::between(corners[0], corners[1])});
  add_polygon(tokens, layer, corners, out, fringe);
}

void Reading::add_polygon(const Tokens& tokens, int layer, std::span<const Point> corners, std::vector<Shape>& out,
                          std::vector<Shape>* fringe) {
  // Wide metal takes coarser steps, as the ways in which its steps overlap grow with the square of their number.
  constexpr double kStepsAcross = 16;
  double twice_area = 0;
  double perimeter = 0;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Point p = corners[index];
    const Point q = corners[(index + 1) % corners.size()];
    twice_area += 1.0 * p.x * q.y - 1.0 * q.x * p.y;
    perimeter += std::hypot(q.x - p.x, q.y - p.y);
  }
  const auto breadth = static_cast<Coord>(std::abs(twice_area) / std::max(1.0, perimeter) / kStepsAcross);
  const Coord step = std::max({1, breadth, layer < std::ssize(chip.layers) ? chip.layers[layer].width : 0});
  const auto add = [&](const std::vector<Box>& boxes, std::vector<Shape>& shapes) {
    spend(tokens, std::ssize(boxes));
    for (const Box& box : boxes) shapes.push_back({layer, box});
  };
  const std::vector<Box> outer = slabs(corners, {step, false});
  if (fringe == nullptr) return add(outer, out);
  const std::vector<Box> inner = slabs(corners, {step, true});
  add(inner, out);
  if (inner != outer) add(outer, *fringe);
}

void Reading::add_slanting_wire(const Tokens& tokens, const Segment& wire, std::vector<Shape>& out,
                                std::vector<Shape>* fringe) {
  const Point run = wire.to - wire.from;
  const double scale = wire.width / 2.0 / std::hypot(run.x, run.y);
  const Point ahead{tokens.checked(run.x * scale), tokens.checked(run.y * scale)};
  const Point aside{-ahead.y, ahead.x};
  const Point from = wire.from_extension > 0 ? wire.from - ahead : wire.from;
  const Point to = wire.to_extension > 0 ? wire.to + ahead : wire.to;
  add_polygon(tokens, wire.layer, std::array{from - aside, to - aside, to + aside, from + aside}, out, fringe);
}

bool Reading::read_via_parameter(Tokens& tokens, std::string_view keyword, ViaArray& array) {
  if (is_any(keyword, {"VIARULE", "PATTERN"})) {
    tokens.name();  // every cut counts as present, which can only keep wires farther away
  } else if (is(keyword, "CUTSIZE")) {
    array.cut_size = {tokens.size(), tokens.size()};
  } else if (is(keyword, "LAYERS")) {
    array.layers = {layer(tokens), layer(tokens), layer(tokens)};
  } else if (is(keyword, "CUTSPACING")) {
    array.cut_spacing = {tokens.size(), tokens.size()};
  } else if (is(keyword, "ENCLOSURE")) {
    array.enclosures = {tokens.point(), tokens.point()};
  } else if (is(keyword, "ROWCOL")) {
    array.rows = tokens.count(kMaxRepeat);
    array.columns = tokens.count(kMaxRepeat / array.rows);
  } else if (is(keyword, "ORIGIN")) {
    array.origin = tokens.point();
  } else if (is(keyword, "OFFSET")) {
    array.offsets = {tokens.point(), tokens.point()};
  } else {
    return false;
  }
  return true;
}

std::vector<Shape> Reading::via_shapes(const Tokens& tokens, const ViaArray& array) {
  spend(tokens, array.rows * array.columns);
  const Point step = array.cut_size + array.cut_spacing;
  const Coord half_x = tokens.checked((1.0 * array.columns * step.x - array.cut_spacing.x) / 2);
  const Coord half_y = tokens.checked((1.0 * array.rows * step.y - array.cut_spacing.y) / 2);
  const Box cuts = Box{-half_x, -half_y, half_x, half_y} + array.origin;
  std::vector<Shape> result;
  for (const int side : {0, 1}) {
    const Point enclosure = array.enclosures[side];
    if (enclosure.x < -half_x || enclosure.y < -half_y) tokens.fail("the via's negative ENCLOSURE leaves no metal");
    result.push_back({array.layers[2 * side], cuts.grown(enclosure.x, enclosure.y) + array.offsets[side]});
  }
  for (int row = 0; row < array.rows; ++row) {
    for (int column = 0; column < array.columns; ++column) {
      const Point corner{cuts.x0 + column * step.x, cuts.y0 + row * step.y};
      result.push_back({array.layers[1], Box::between(corner, corner + array.cut_size)});
    }
  }
  std::erase_if(result, [](const Shape& shape) { return shape.layer == kOtherLayer; });
  return result;
}

int Reading::add_via(std::string_view name, ViaType via) {
  via.name = name;
  for (const Shape& shape : via.shapes) {
    if (chip.layers[shape.layer].cut) continue;
    via.below = via.below < 0 ? shape.layer : std::min(via.below, shape.layer);
    via.above = std::max(via.above, shape.layer);
  }
  const auto [entry, is_new] = vias.try_emplace(name, static_cast<int>(chip.via_types.size()));
  if (is_new) chip.via_types.emplace_back();
  chip.via_types[entry->second] = std::move(via);
  return entry->second;
}

void Reading::place_via(const Tokens& tokens, int type, Point at, std::vector<Shape>& out) {
  spend(tokens, std::ssize(chip.via_types[type].shapes));
  for (const Shape& shape : chip.via_types[type].shapes) out.push_back({shape.layer, shape.box + at});
}

std::vector<Point> Reading::read_repeats(Tokens& tokens, std::size_t size) {
  const int columns = tokens.count(kMaxRepeat);
  tokens.expect("BY");
  const int rows = tokens.count(kMaxRepeat / columns);
  tokens.expect("STEP");
  const Point step = tokens.point();
  spend(tokens, Area{columns} * rows * static_cast<Area>(size + 1));
  std::vector<Point> offsets;
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row) {
      offsets.push_back({tokens.checked(1.0 * column * step.x), tokens.checked(1.0 * row * step.y)});
    }
  }
  return offsets;
}

}  // namespace gridroute::chip

namespace gridroute {

Chip read_chip(ChipFile def, std::span<const ChipFile> lefs) {
  chip::Reading reading;
  chip::choose_units(def, lefs, reading.chip);
  for (const ChipFile& lef : lefs) chip::read_lef(lef, reading);
  chip::read_def(def, reading);
  chip::add_rule_vias(reading);
  for (chip::WireRule& rule : reading.chip.wire_rules) rule.layers.resize(reading.chip.layers.size());
  reading.chip.unchecked.assign(reading.unchecked.begin(), reading.unchecked.end());
  reading.source.file = std::move(def.name);
  reading.source.text = std::move(def.text);
  reading.chip.source = SourceRecord::keep(std::make_shared<const chip::DefSource>(std::move(reading.source)));
  return std::move(reading.chip);
}

void read_guides(Chip& chip, const ChipFile& file) {
  chip::NameTable nets;
  for (NetId net = 0; net < std::ssize(chip.nets); ++net) nets.emplace(chip.nets[net].name, net);
  chip::Tokens tokens(file.name, file.text, chip.def_unit);
  while (!tokens.done()) {
    const auto net = nets.find(tokens.name());
    if (net == nets.end()) tokens.fail(fmt::format("the design has no net {:.200}", tokens.last()));
    tokens.expect("(");
    while (!tokens.accept(")")) chip.nets[net->second].guides.push_back(chip::read_box_and_layer(tokens, chip));
  }
}

void read_obstructions(Chip& chip, const ChipFile& file) {
  chip::Tokens tokens(file.name, file.text, chip.units_per_micron);
  while (!tokens.done()) {
    tokens.expect("OBSTRUCTION");
    chip.keep_outs.push_back(chip::read_box_and_layer(tokens, chip));
  }
}

}  // namespace gridroute
