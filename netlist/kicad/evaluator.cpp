#include "netlist/kicad/evaluator.hpp"

#include <fmt/core.h>

#include <bit>

#include "netlist/board/pairs.hpp"
#include "netlist/input_error.hpp"
#include "netlist/kicad/net_names.hpp"
#include "netlist/source_record.hpp"
#include "netlist/words.hpp"

namespace gridroute::kicad {

struct Evaluator::Value {
  /// A property that an item lacks is `undefined`: neither equal nor unequal to anything.
  enum class Kind : std::uint8_t { undefined, unknown, number, text };
  Kind kind = Kind::undefined;
  double number = 0;
  std::vector<std::string> names;           ///< a text equals each of these,
  std::vector<std::string> possible_names;  ///< and perhaps one of these
  bool is_pattern = false;

  static Value unknown() { return {Kind::unknown}; }
  static Value of(double number) { return {Kind::number, number}; }
  static Value of(Coord length) { return of(static_cast<double>(length)); }
  static Value of(Truth truth) { return truth == Truth::maybe ? unknown() : of(truth == Truth::yes ? 1.0 : 0.0); }
  static Value text(std::string name) { return {Kind::text, 0, {std::move(name)}}; }
  static Value one_of(std::vector<std::string> names) { return {Kind::text, 0, {}, std::move(names)}; }

  /// Letter case never matters, and only a text on the right may have wildcards.
  [[nodiscard]] Truth equals(const Value& other) const {
    if (kind != other.kind) return Truth::no;
    if (kind == Kind::number) return truth_of(std::abs(number - other.number) < 0.5);
    if (other.names.empty()) return Truth::maybe;
    const auto fits = [&](const std::string& name) {
      return std::ranges::any_of(other.names, [&](const std::string& wanted) {
        return other.is_pattern ? fits_wildcards(name, wanted, true) : same_word(name, wanted);
      });
    };
    if (std::ranges::any_of(names, fits)) return Truth::yes;
    return std::ranges::any_of(possible_names, fits) ? Truth::maybe : Truth::no;
  }

  [[nodiscard]] Truth compared(Expression::Op op, const Value& other) const {
    using Op = Expression::Op;
    const bool is_equation = op == Op::equal || op == Op::unequal;
    if (is_equation && (kind == Kind::undefined || other.kind == Kind::undefined)) return Truth::no;
    if (kind == Kind::unknown || other.kind == Kind::unknown) return Truth::maybe;
    switch (op) {
      case Op::equal: return equals(other);
      case Op::unequal: return opposite(equals(other));
      // In an ordering, what is no number counts as 0.
      case Op::less: return truth_of(number < other.number);
      case Op::at_most: return truth_of(number <= other.number);
      case Op::greater: return truth_of(number > other.number);
      default: return truth_of(number >= other.number);
    }
  }
};

namespace {

constexpr std::size_t kMostEvaluations = 50'000'000;
constexpr std::size_t kBoxesPerEvaluation = 16;
/// Nearer than this to an area's border, rounding decides.
constexpr double kBorderBlur = 500;

bool is_any(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// Properties that no track or via has.
bool is_of_pads(std::string_view name) {
  return name.starts_with("pad_") || name.starts_with("pin_") || name.starts_with("hole_size_") ||
         is_any(name, {"size_x", "size_y", "hole_shape", "fabrication_property", "corner_radius_ratio"});
}

bool is_of_vias(std::string_view name) {
  return is_any(name, {"via_type", "layer_top", "layer_bottom", "diameter", "hole"});
}

std::vector<std::string> types_of_drawings() {
  return {"Graphic", "Text", "Text Box", "Table", "Table Cell", "Dimension", "Leader", "Target", "Barcode", "Zone"};
}

std::vector<LayerShape> shapes_of(const Subject& item) {
  if (item.track != nullptr) return {{item.layers, item.track->shape()}};
  if (item.via != nullptr) return {{item.layers, disc(item.via->at, item.via_type->radius)}};
  if (item.zone != nullptr) return {{item.layers, item.zone->shape}};
  if (item.pad != nullptr) return item.pad->shapes;
  return {{item.layers, to_shape(item.hole->stroke)}};
}

Truth meets(const Area& area, const Shape& shape, bool must_enclose) {
  const double apart = area.index.edge_gap(shape, kMicron);
  const bool starts_inside = area.index.contains(shape.points[0]);
  if (apart > kBorderBlur) {
    return truth_of(starts_inside || (!must_enclose && shape.filled && contains(shape, area.outline->front()[0])));
  }
  const bool crosses = apart < -kBorderBlur || (shape.radius == 0 && apart <= 0);
  return crosses ? truth_of(!must_enclose) : (starts_inside && !must_enclose ? Truth::yes : Truth::maybe);
}

}  // namespace

std::vector<Subject> list_subjects(const Board& board) {
  std::vector<Subject> subjects{{.list = ItemList::edge, .net = kNoNet}};
  for (int layer = 0; layer < std::ssize(board.layers); ++layer)
    subjects.push_back({.list = ItemList::new_tracks, .index = layer, .layers = layer_bit(layer)});
  for (int index = 0; index < std::ssize(board.via_types); ++index) {
    const ViaType& type = board.via_types[index];
    subjects.push_back({.list = ItemList::new_vias, .index = index, .layers = type.span(), .via_type = &type});
  }
  const std::size_t first_pad = subjects.size();
  for (int index = 0; index < std::ssize(board.pads); ++index) {
    const Pad& pad = board.pads[index];
    subjects.push_back({ItemList::pads, index, pad.net, pad.layers, pad.part, &pad});
  }
  for (const Hole& hole : board.holes) {
    if (hole.pad >= 0) {
      subjects[first_pad + hole.pad].hole = &hole;
    } else {
      subjects.push_back({ItemList::bare_holes, hole.part + 1, kNoNet, hole.layers, hole.part, nullptr, &hole});
    }
  }
  for (const Track& track : board.tracks) {
    if (!track.source) continue;
    subjects.push_back(
        {ItemList::given_tracks, SourceRecord::number_of(track.source), track.net, layer_bit(track.layer)});
    subjects.back().track = &track;
  }
  for (const Via& via : board.vias) {
    if (!via.source) continue;
    subjects.push_back(
        {ItemList::given_vias, SourceRecord::number_of(via.source), via.net, board.via_types[via.type].span()});
    subjects.back().via = &via;
    subjects.back().via_type = &board.via_types[via.type];
  }
  for (const Zone& zone : board.zones) {
    subjects.push_back({ItemList::zones, zone.net + 1, zone.net, layer_bit(zone.layer)});
    subjects.back().zone = &zone;
  }
  return subjects;
}

LayerMask layers_named(const Board& board, const RuleContext& context, std::string_view pattern) {
  LayerMask layers = 0;
  for (int layer = 0; layer < std::ssize(board.layers); ++layer) {
    const bool has_own_name = layer < std::ssize(context.user_layer_names);
    if (fits_wildcards(board.layers[layer].name, pattern, false) ||
        (has_own_name && fits_wildcards(context.user_layer_names[layer], pattern, false)))
      layers |= layer_bit(layer);
  }
  return layers;
}

std::vector<std::string> artwork_layers() {
  std::vector<std::string> names;
  for (const char* const use : {"SilkS", "Silkscreen", "Mask", "Paste", "Adhes", "Adhesive"}) {
    for (const char* const side : {"F", "B"}) names.push_back(fmt::format("{}.{}", side, use));
  }
  return names;
}

bool is_about_net(const Expression& reference) {
  return is_any(reference.name, {"net", "netname", "net_name", "netclass", "net_class", "hasnetclass",
                                 "hasexactnetclass", "indiffpair", "fromto"});
}

void Evaluator::spend(std::size_t work) const {
  work_ += work;
  if (work_ <= kMostEvaluations) return;
  throw InputError(file_, fmt::format("on this board the conditions take more than {} million evaluations",
                                      kMostEvaluations / 1'000'000));
}

Truth Evaluator::holds(const Expression& condition, const Case& items) const {
  const Value value = value_of(condition, items);
  return value.kind == Value::Kind::unknown ? Truth::maybe : truth_of(value.number != 0);
}

Truth Evaluator::holds_between(const Expression& condition, const Subject& one, const Subject& other,
                               std::optional<int> layer) const {
  return std::max(holds(condition, {&one, &other, layer}), holds(condition, {&other, &one, layer}));
}

Evaluator::Value Evaluator::value_of(const Expression& expression, const Case& items) const {
  using Op = Expression::Op;
  spend(1);
  const std::vector<Expression>& operands = expression.operands;
  const Subject* const item = expression.object == "A" ? items.a : items.b;
  switch (expression.op) {
    case Op::number: return Value::of(expression.number);
    case Op::text:
      return {Value::Kind::text,
              0,
              {with_slashes(expression.name)},
              {},
              expression.name.find_first_of("*?") != std::string::npos};
    case Op::unknown: return Value::unknown();
    case Op::property:
      if (expression.object == "L") return items.layer ? layer_value(*items.layer) : Value::unknown();
      return item == nullptr ? Value() : property(expression.name, *item);
    case Op::call:
      if (item == nullptr) return Value::of(Truth::no);
      return expression.object == "AB" ? Value::unknown() : Value::of(call(expression, *item));
    case Op::negation: return Value::of(opposite(holds(operands[0], items)));
    case Op::all:
    case Op::any: {
      const Truth decisive = truth_of(expression.op == Op::any);
      Truth result = opposite(decisive);
      for (auto operand = operands.begin(); operand != operands.end() && result != decisive; ++operand) {
        if (const Truth part = holds(*operand, items); part != opposite(decisive)) result = part;
      }
      return Value::of(result);
    }
    default: break;
  }
  const Value left = value_of(operands[0], items);
  const Value right = value_of(operands[1], items);
  if (expression.op < Op::plus) return Value::of(left.compared(expression.op, right));
  if (left.kind == Value::Kind::unknown || right.kind == Value::Kind::unknown) return Value::unknown();
  return Value::of(calculate(expression.op, left.number, right.number));
}

Evaluator::Value Evaluator::layer_value(int layer) const {
  Value value = Value::text(board_.layers[layer].name);
  if (layer < std::ssize(context_.user_layer_names)) value.names.push_back(context_.user_layer_names[layer]);
  return value;
}

Evaluator::Value Evaluator::net_property(const std::string& name, NetId net) const {
  // A net's number is KiCad's own affair, but for that of no net.
  if (name == "net") return net == kNoNet ? Value::of(0.0) : Value::unknown();
  if (name.ends_with("name")) return Value::text(net == kNoNet ? "" : with_slashes(board_.nets[net].name));
  Value value{Value::Kind::text, 0, project_.class_of(net).names};
  value.names.push_back(project_.class_of(net).name());
  return value;
}

Evaluator::Value Evaluator::via_property(const std::string& name, const Subject& via) const {
  if (name == "via_type")
    return via.layers == board_.all_layers() ? Value::text("Through")
                                             : Value::one_of({"Blind/buried", "Blind", "Buried", "Micro"});
  if (name == "layer_top") return layer_value(std::countr_zero(via.layers));
  if (name == "layer_bottom") return layer_value(static_cast<int>(std::bit_width(via.layers)) - 1);
  if (via.via_type == nullptr) return Value::unknown();
  return Value::of(name == "hole" ? via.via_type->drill : 2 * via.via_type->radius);
}

Evaluator::Value Evaluator::pad_property(const std::string& name, const Subject& pad) {
  if (name == "pad_type") {
    if (pad.hole == nullptr) return {Value::Kind::text, 0, {"SMD"}, {"Edge connector"}};
    return Value::text(pad.pad == nullptr ? "NPTH, mechanical" : "Through-hole");
  }
  if (name == "pad_number" && pad.pad != nullptr)
    return Value::text(pad.pad->name.substr(pad.pad->name.rfind('-') + 1));
  if (!name.starts_with("hole_size_")) return Value::unknown();
  if (pad.hole == nullptr) return Value::of(0.0);
  return pad.hole->stroke.a == pad.hole->stroke.b ? Value::of(2 * pad.hole->stroke.radius) : Value::unknown();
}

Evaluator::Value Evaluator::outsider_property(const std::string& name, const Subject& item) const {
  if (is_of_pads(name) || is_of_vias(name)) return {};
  if (item.outsider == Subject::Outsider::footprint) {
    if (name == "type") return Value::text("Footprint");
    if (name == "layer")
      return layer_value(board_.parts[item.part].back ? static_cast<int>(board_.layers.size()) - 1 : 0);
    if (name == "reference") return Value::text(board_.parts[item.part].name);
    return is_about_net({.name = name}) ? Value() : Value::unknown();
  }
  if (name == "type") {
    Value type = Value::one_of(types_of_drawings());
    std::erase(type.possible_names, "Zone");
    return type;
  }
  if (name == "layer") return Value::one_of(artwork_layers());
  return is_about_net({.name = name}) ? net_property(name, kNoNet) : Value::unknown();
}

Truth Evaluator::outsider_call(const Expression& function, const Subject& item) const {
  const std::string& name = function.name;
  if (name.starts_with("is") || name == "indiffpair" || name == "fromto") return Truth::no;
  const bool is_footprint = item.outsider == Subject::Outsider::footprint;
  if (is_footprint && (is_about_net(function) || name == "memberoffootprint")) return Truth::no;
  if (const AreaTest* const test = is_footprint ? area_test(function) : nullptr) {
    const Part& part = board_.parts[item.part];
    Box box{part.at, part.at};
    for (const Polygons& courtyard : part.courtyards) box.add(bounds(courtyard));
    spend(test->areas.size() / kBoxesPerEvaluation);
    const auto is_near = [&](const Area& area) { return area.index.bounds().meets(box); };
    return std::ranges::any_of(test->areas, is_near) ? Truth::maybe : Truth::no;
  }
  if (function.operands.size() != 1 || function.operands[0].op != Expression::Op::text) return Truth::maybe;
  return is_about_net(function) ? net_call(name, function.operands[0].name, kNoNet) : Truth::maybe;
}

Evaluator::Value Evaluator::property(const std::string& name, const Subject& item) const {
  if (item.outsider != Subject::Outsider::none) return outsider_property(name, item);
  const bool is_graphic = item.pad != nullptr && item.pad->is_graphic;
  const bool is_pad = !is_graphic && (item.pad != nullptr || item.hole != nullptr);
  const bool is_wiring = item.is_track() || item.is_via();
  if (name == "type") {
    if (is_graphic) return Value::one_of(types_of_drawings());
    if (is_wiring) return Value::text(item.is_track() ? "Track" : "Via");
    return Value::text(is_pad ? "Pad" : (item.zone != nullptr ? "Zone" : "Graphic"));
  }
  if (is_about_net({.name = name})) return item.net ? net_property(name, *item.net) : Value::unknown();
  if (name == "layer") {
    if (item.list == ItemList::edge) return Value::text("Edge.Cuts");
    if (item.zone != nullptr &&
        context_.zones_on_several_layers.contains(static_cast<int>(item.zone - board_.zones.data())))
      return Value::unknown();
    return std::has_single_bit(item.layers) && !is_pad ? layer_value(std::countr_zero(item.layers)) : Value::unknown();
  }
  if (is_of_vias(name)) return item.is_via() ? via_property(name, item) : Value();
  if (is_of_pads(name)) return is_pad ? pad_property(name, item) : Value();
  if (name == "width" && item.track != nullptr) return Value::of(item.track->width);
  if (name == "width" && (is_pad || item.zone != nullptr)) return {};
  // Versions of KiCad differ in whether a pad has its footprint's reference.
  if (is_any(name, {"reference", "parent.reference"}) && item.part >= 0)
    return Value::one_of({board_.parts[item.part].name});
  if (name == "parent" && is_wiring) return Value::text("");
  const bool is_of_others = name.starts_with("parent.") || is_any(name, {"reference", "value", "library_link", "name",
                                                                         "component_class", "text", "line_width"});
  return is_wiring && is_of_others ? Value() : Value::unknown();
}

Truth Evaluator::net_call(const std::string& name, const std::string& argument, NetId net) const {
  const EffectiveClass& net_class = project_.class_of(net);
  if (name == "hasexactnetclass") return truth_of(net_class.name() == argument);
  if (name == "hasnetclass") {
    return truth_of(std::ranges::any_of(net_class.names,
                                        [&](const std::string& own) { return fits_wildcards(own, argument, false); }));
  }
  if (net == kNoNet || board_.rules.partners[net] == kNoNet) return Truth::no;
  const std::string base = with_slashes(board_.nets[net].name.substr(0, polarity_position(board_.nets[net].name)));
  return truth_of(fits_wildcards(base, argument, false) ||
                  (base.ends_with('_') && fits_wildcards(base.substr(0, base.size() - 1), argument, false)));
}

/// Only a net with both ends has a way between them. Which of its items lie on that way is not worked out.
Truth Evaluator::lies_between(const std::vector<Expression>& ends, NetId net) const {
  if (net == kNoNet) return Truth::no;
  spend(board_.nets[net].pads.size());
  const auto may_be_on_net = [&](const Expression& end) {
    return end.op != Expression::Op::text || std::ranges::any_of(board_.nets[net].pads, [&](int index) {
             const Pad& pad = board_.pads[index];
             return fits_wildcards(pad.name, end.name, true) ||
                    (pad.part >= 0 && fits_wildcards(board_.parts[pad.part].name, end.name, true));
           });
  };
  return std::ranges::all_of(ends, may_be_on_net) ? Truth::maybe : Truth::no;
}

bool Evaluator::is_part(int part, const std::string& pattern) const {
  const Part& found = board_.parts[part];
  return fits_wildcards(found.name, pattern, false) ||
         (pattern.find(':') != std::string::npos && fits_wildcards(found.footprint, pattern, false));
}

Truth Evaluator::call(const Expression& function, const Subject& item) const {
  const std::string& name = function.name;
  if (item.outsider != Subject::Outsider::none) return outsider_call(function, item);
  if (name == "isplated") return truth_of(item.is_via() || (item.pad != nullptr && item.hole != nullptr));
  if (is_any(name, {"ismicrovia", "isblindburiedvia", "isblindvia", "isburiedvia"}))
    return item.is_via() && item.layers != board_.all_layers() ? Truth::maybe : Truth::no;
  // New wiring belongs to nothing.
  if (item.is_new() && (name.starts_with("memberof") || name == "hascomponentclass")) return Truth::no;
  if (const AreaTest* const test = area_test(function)) return lies_in(*test, item);
  if (name == "fromto") return item.net ? lies_between(function.operands, *item.net) : Truth::maybe;
  if (function.operands.size() != 1 || function.operands[0].op != Expression::Op::text) return Truth::maybe;
  const std::string& argument = function.operands[0].name;
  if (is_about_net(function)) return item.net ? net_call(name, with_slashes(argument), *item.net) : Truth::maybe;
  if (name == "memberoffootprint") return truth_of(item.part >= 0 && is_part(item.part, argument));
  if (name != "existsonlayer") return Truth::maybe;
  if (item.list == ItemList::edge) return truth_of(fits_wildcards("Edge.Cuts", argument, false));
  const LayerMask layers = layers_named(board_, context_, argument);
  // Of other layers than the copper ones, nothing is known.
  return layers == 0 && !item.is_track() ? Truth::maybe : truth_of((layers & item.layers) != 0);
}

const AreaTest* Evaluator::area_test(const Expression& call) const {
  if (call.op != Expression::Op::call || call.operands.size() != 1 || call.operands[0].op != Expression::Op::text)
    return nullptr;
  const std::string& pattern = call.operands[0].name;
  const bool of_areas = is_any(call.name, {"intersectsarea", "insidearea", "enclosedbyarea"});
  const bool of_front = is_any(call.name, {"intersectsfrontcourtyard", "insidefrontcourtyard"});
  const bool of_back = is_any(call.name, {"intersectsbackcourtyard", "insidebackcourtyard"});
  const bool of_courtyards = of_front || of_back || is_any(call.name, {"intersectscourtyard", "insidecourtyard"});
  if ((!of_areas && !of_courtyards) || pattern == "A" || pattern == "B") return nullptr;
  const auto [entry, is_new] = area_tests_.try_emplace({call.name, pattern});
  AreaTest& test = entry->second;
  if (!is_new) return &test;
  spend(context_.areas.size() + board_.parts.size());
  test.encloses = call.name == "enclosedbyarea";
  const auto add = [&](const Polygons& outline, LayerMask layers) {
    if (!outline.empty()) test.areas.push_back({&outline, layers, PolygonIndex(outline)});
  };
  for (const NamedArea& area : context_.areas) {
    if (of_areas && (area.id == pattern || fits_wildcards(area.name, pattern, false))) add(area.outline, area.layers);
  }
  for (int part = 0; of_courtyards && part < std::ssize(board_.parts); ++part) {
    if (!is_part(part, pattern)) continue;
    // A footprint's front is the side that it stands on.
    const Part& found = board_.parts[part];
    if (!of_back) add(found.courtyards[found.back ? 1 : 0], kEveryLayer);
    if (!of_front) add(found.courtyards[found.back ? 0 : 1], kEveryLayer);
  }
  return &test;
}

Truth Evaluator::lies_in(const AreaTest& test, const Subject& item) const {
  if (item.is_new()) return test.areas.empty() ? Truth::no : Truth::maybe;
  if (item.list == ItemList::edge) {
    // The edge stands for all the drawings that it is made of.
    const auto meets_edge = [&](const Area& area) {
      return std::ranges::any_of(board_.outline, [&](Ring ring) {
        ring.push_back(ring[0]);
        return area.index.meets({std::move(ring)}, kMicron);
      });
    };
    return std::ranges::any_of(test.areas, meets_edge) ? Truth::maybe : Truth::no;
  }
  const std::vector<LayerShape> shapes = shapes_of(item);
  Box box;
  for (const LayerShape& copper : shapes) box.add(bounds(copper.shape));
  spend(test.areas.size() / kBoxesPerEvaluation);
  Truth in_any = Truth::no;
  for (const Area& area : test.areas) {
    if ((area.layers & item.layers) == 0 || !area.index.bounds().meets(box)) continue;
    Truth in_this = truth_of(test.encloses);
    for (const auto& [layers, shape] : shapes) {
      if ((layers & area.layers) == 0) continue;
      spend(shape.points.size());
      const Truth part = meets(area, shape, test.encloses);
      in_this = test.encloses ? std::min(in_this, part) : std::max(in_this, part);
    }
    in_any = std::max(in_any, in_this);
  }
  return in_any;
}

}  // namespace gridroute::kicad
