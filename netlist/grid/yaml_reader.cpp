#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "netlist/files.hpp"
#include "netlist/grid/grid_limits.hpp"
#include "netlist/grid/yaml.hpp"
#include "netlist/grid/yaml_map.hpp"
#include "netlist/words.hpp"

namespace gridroute {
namespace {

using yaml::Value;

template <class... Words>
constexpr auto words(Words... each) {
  return std::array<std::string_view, sizeof...(Words)>{each...};
}

constexpr auto kDesignKeys = words("grid", "name", "costs", "map", "blockages", "regions", "nets", "routes");

int read_coordinate(const Value& number) {
  return number.integer("a coordinate", -kMaxGridCoordinate, kMaxGridCoordinate);
}

/// Fills in a design section by section, each checked against those before it.
class DesignReader {
 public:
  DesignReader(const yaml::Document& document, GridDesign& design) : document_(document), design_(design) {}

  void read_design() {
    const auto [grid, name, costs, map, blockages, regions, nets, routes] = root().fields("the design", kDesignKeys, 0);
    if (name) design_.name = name.text("the design's name");
    read_grid(grid, map);
    if (costs) read_costs(costs);
    regions.for_each("regions", [&](const Value& entry) {
      const auto [rect, cost, layer] = entry.fields("a region", words("rect", "cost", "layer"), 2);
      design_.regions.push_back({read_rect(rect, layer), cost.number("a region's cost", 1, kMaxGridCost)});
    });
    nets.for_each("nets", [&](const Value& entry) { read_net(entry); });
    check_letters_have_partners(map);
    name_the_rest();
    if (const auto clash = find_pin_clash(design_, std::move(pins_))) document_.fail(clash->place, clash->text);
    blockages.for_each("blockages", [&](const Value& entry) { read_blockage(entry); });
    read_routes(routes, true);
  }

  void read_routes_only() {
    for (GridNet& net : design_.nets) {
      net.wires.clear();
      net_ids_.emplace(net.name, static_cast<NetId>(net_ids_.size()));
    }
    read_routes(root().fields("the design", kDesignKeys, 0).back(), false);
  }

 private:
  [[nodiscard]] Value root() const { return {document_, document_.events.front()}; }
  [[nodiscard]] int layer_count() const { return static_cast<int>(design_.layers.size()); }

  /// A map gives the sides that `grid` leaves out.
  void read_grid(const Value& grid, const Value& map) {
    if (!grid.is_given() && !map) root().fail("the design needs the key 'grid', or a 'map'");
    constexpr auto kKeys = words("width", "height", "layers", "moves");
    const auto [width, height, layers, moves] =
        grid || !map ? grid.fields("grid", kKeys, map ? 0 : 2) : std::array<Value, kKeys.size()>{};
    design_.width = width.is_given() ? width.integer("width", 1, kMaxGridSide) : kMaxGridSide;
    design_.height = height.is_given() ? height.integer("height", 1, kMaxGridSide) : kMaxGridSide;
    if (layers.is_list()) {
      design_.layers.clear();
      layers.for_each("layers", [&](const Value& entry) { add_layer(entry); });
      if (design_.layers.empty()) layers.fail("the grid needs at least one layer");
    } else if (layers) {
      design_.layers.resize(layers.integer("layers", 1, kMaxGridLayers));
    }
    if (moves) design_.moves = static_cast<Moves>(moves.choice("moves", words("4", "8", "any")));
    if (map) {
      yaml::DrawnMap drawn = yaml::read_map(document_, map, design_.width, design_.height);
      if (!width) design_.width = drawn.width;
      if (!height) design_.height = static_cast<int>(drawn.rows.size());
      if (cell_count(design_) == 0) map.fail("the map is empty, so `grid` must give the width and the height");
      design_.map = std::move(drawn.rows);
      add_drawn_nets(std::move(drawn.nets), map);
    }
    if (cell_count(design_) > kMaxGridCells) {
      (grid ? grid : map)
          .fail(fmt::format("the grid has {} cells, more than the limit of {}", cell_count(design_), kMaxGridCells));
    }
  }

  void add_drawn_nets(std::vector<GridNet> nets, const Value& map) {
    design_.nets = std::move(nets);
    is_only_drawn_.assign(design_.nets.size(), true);
    for (NetId net = 0; net < std::ssize(design_.nets); ++net) {
      net_ids_.emplace(made_names_.emplace_back(design_.nets[net].name), net);
      for (const Cell pin : design_.nets[net].pins)
        pins_.push_back({pin, net, static_cast<std::uint32_t>(map.place())});
    }
  }

  void check_letters_have_partners(const Value& map) const {
    for (std::size_t net = 0; net < is_only_drawn_.size(); ++net) {
      const GridNet& drawn = design_.nets[net];
      if (!is_only_drawn_[net] || drawn.pins.size() > 1) continue;
      map.fail(
          fmt::format("the letter {} at [{}, {}] has no partner; a net's pins are equal letters, or one S and one T",
                      drawn.name, drawn.pins[0].x, drawn.pins[0].y));
    }
  }

  void add_layer(const Value& entry) {
    if (layer_count() == kMaxGridLayers) entry.fail(fmt::format("more layers than the limit of {}", kMaxGridLayers));
    const auto [name, direction] =
        entry.is_map() ? entry.fields("a layer", words("name", "direction"), 0) : std::array{entry, Value()};
    GridLayer layer;
    if (name || !entry.is_map()) {
      layer.name = name.text("a layer's name");
      if (std::ranges::count(design_.layers, layer.name, &GridLayer::name) > 0) {
        name.fail(fmt::format("there is already a layer named {}", quoted_excerpt(layer.name)));
      }
    }
    if (direction) {
      layer.direction = static_cast<Direction>(direction.choice("direction", words("none", "horizontal", "vertical")));
    }
    design_.layers.push_back(layer);
  }

  [[nodiscard]] bool is_layer_number(const Value& layer) const {
    if (!layer.is_integer()) return false;
    const std::string_view word = layer.text("layer");
    return word.find('.') == std::string_view::npos || std::ranges::count(design_.layers, word, &GridLayer::name) == 0;
  }

  /// By its number, up to `last`, or by its name. A number is never taken for a name, as saved files give numbers.
  [[nodiscard]] int read_layer(const Value& layer, std::string_view what, int last) const {
    std::vector<std::string_view> names;
    if (!is_layer_number(layer)) {
      for (const GridLayer& known : design_.layers) {
        if (!known.name.empty()) names.push_back(known.name);
      }
    }
    if (names.empty()) return layer.integer(what, 0, last);
    const std::string_view word = layer.text(what);
    auto found = std::ranges::find(design_.layers, word, &GridLayer::name);
    if (found == design_.layers.end()) {
      found = std::ranges::find_if(design_.layers, [&](const GridLayer& known) { return same_word(known.name, word); });
    }
    if (found == design_.layers.end()) {
      layer.fail(fmt::format("no layer is named {}; {}", quoted_excerpt(word), suggestion(word, names)));
    }
    return static_cast<int>(found - design_.layers.begin());
  }

  /// From a list or a map. A layer that may be left out, and is, becomes kAllLayers.
  [[nodiscard]] Cell read_point(const Value& point, std::string_view what, bool needs_layer) const {
    const std::size_t least = needs_layer ? 3 : 2;
    if (point.is_map()) {
      const auto [x, y, layer] = point.fields(what, words("x", "y", "layer"), least);
      return {read_coordinate(x), read_coordinate(y),
              layer.is_given() ? read_layer(layer, "a layer", kMaxGridCoordinate) : kAllLayers};
    }
    Cell cell{.layer = kAllLayers};
    std::size_t count = 0;
    if (point.is_list()) {
      point.for_each(what, [&](const Value& number) {
        if (count < 2) (count == 0 ? cell.x : cell.y) = read_coordinate(number);
        // A file under check may leave the grid on any side.
        if (count == 2)
          cell.layer = needs_layer && is_layer_number(number) ? read_coordinate(number)
                                                              : read_layer(number, "a layer", kMaxGridCoordinate);
        ++count;
      });
    }
    if (count < least || count > 3) {
      point.fail(fmt::format("{} must be written {}[x, y, layer]", what, needs_layer ? "" : "[x, y] or "));
    }
    return cell;
  }

  void read_costs(const Value& costs) {
    const auto [via, bend, wrong_way] = costs.fields("costs", words("via", "bend", "wrong_way"), 0);
    if (via) design_.costs.via = via.number("the via cost", 0, kMaxGridCost);
    if (bend) design_.costs.bend = bend.number("the bend cost", 0, kMaxGridCost);
    if (wrong_way) design_.costs.wrong_way = wrong_way.number("the wrong-way cost", 0, kMaxGridCost);
  }

  /// Takes any two opposite corners, and trims what hangs over the grid's edge.
  [[nodiscard]] CellRect read_rect(const Value& rect, const Value& layer) const {
    std::array<int, 4> corners{};
    std::size_t count = 0;
    if (rect.is_list()) {
      rect.for_each("a rect",
                    [&](const Value& number) { corners[count++ % corners.size()] = read_coordinate(number); });
    }
    if (count != corners.size()) rect.fail("a rect must be written [x0, y0, x1, y1]");
    const auto [xa, ya, xb, yb] = corners;
    const CellRect trimmed{std::max(0, std::min(xa, xb)), std::max(0, std::min(ya, yb)),
                           std::min(design_.width - 1, std::max(xa, xb)),
                           std::min(design_.height - 1, std::max(ya, yb)),
                           layer ? read_layer(layer, "layer", layer_count() - 1) : kAllLayers};
    if (trimmed.x0 > trimmed.x1 || trimmed.y0 > trimmed.y1) fail_off_grid(rect, "this rect");
    return trimmed;
  }

  void read_blockage(const Value& entry) {
    const auto [rect, layer, nets] = entry.fields("a blockage", words("rect", "layer", "nets"), 1);
    if (!nets.is_given()) return design_.blockages.push_back(read_rect(rect, layer));
    GridKeepout& keepout = design_.keepouts.emplace_back(GridKeepout{read_rect(rect, layer)});
    for_one_or_each(nets, "nets",
                    [&](const Value& name) { keepout.nets.push_back(net_named(name, "a blockage's net")); });
  }

  template <class Visit>
  static void for_one_or_each(const Value& value, std::string_view what, Visit visit) {
    value.is_list() ? value.for_each(what, visit) : visit(value);
  }

  [[nodiscard]] NetId net_named(const Value& name, std::string_view what) const {
    const std::string_view spelling = name.text(what);
    const auto found = net_ids_.find(spelling);
    if (found == net_ids_.end()) name.fail(fmt::format("the design has no net named {}", quoted_excerpt(spelling)));
    return found->second;
  }

  [[noreturn]] void fail_off_grid(const Value& value, std::string_view what) const {
    value.fail(fmt::format("{} is off the grid: x runs from 0 to {}, y from 0 to {}, and layers from 0 to {}", what,
                           design_.width - 1, design_.height - 1, layer_count() - 1));
  }

  void read_net(const Value& entry) {
    if (entry.is_list()) return add_pins(begin_net({}), entry, {}, {});
    const auto [name, pins, from, to, width, spacing, layers, priority] =
        entry.fields("a net", words("name", "pins", "from", "to", "width", "spacing", "layers", "priority"), 0);
    const NetId net = begin_net(name);
    if (from.is_given() != to.is_given()) entry.fail("a pin pair needs both 'from' and 'to'");
    if (!pins.is_given() && !from.is_given() && design_.nets[net].pins.empty()) {
      entry.fail("a net needs the key 'pins', or 'from' and 'to'");
    }
    add_pins(net, pins, from, to);
    GridNetRules& rules = design_.nets[net].rules;
    if (width) rules.width = width.integer("a net's width", 1, kMaxWireWidth);
    if (rules.width % 2 == 0) width.fail("a net's width must be odd, since a wire runs along the middle of its cells");
    if (spacing) rules.spacing = spacing.integer("a net's spacing", 0, kMaxWireSpacing);
    if (priority) rules.priority = priority.integer("a net's priority", -kMaxGridPriority, kMaxGridPriority);
    if (!layers) return;
    rules.layers = 0;
    for_one_or_each(layers, "layers", [&](const Value& layer) {
      rules.layers |= GridLayerMask{1} << read_layer(layer, "a layer", layer_count() - 1);
    });
    if (rules.layers == 0) layers.fail("a net needs at least one layer");
  }

  /// A new net, or the one that the map has drawn under this name.
  NetId begin_net(const Value& name) {
    const auto id = static_cast<NetId>(design_.nets.size());
    const std::string_view spelling = name.is_given() ? name.text("a net's name") : "";
    if (name.is_given()) {
      if (spelling.empty()) name.fail("a net's name cannot be empty");
      if (const auto [known, is_new] = net_ids_.emplace(spelling, id); !is_new) {
        if (known->second >= std::ssize(is_only_drawn_) || !is_only_drawn_[known->second]) {
          name.fail(fmt::format("there is already a net named {}", quoted_excerpt(spelling)));
        }
        is_only_drawn_[known->second] = false;
        return known->second;
      }
    }
    design_.nets.push_back({.name = std::string(spelling)});
    return id;
  }

  void add_pins(NetId id, const Value& pins, const Value& from, const Value& to) {
    GridNet& net = design_.nets[id];
    cells_ = net.pins;
    const auto add = [&](const Value& pin) {
      const Cell cell = read_point(pin, "a pin", false);
      if (!is_on_grid(design_, cell, kAllLayers)) {
        fail_off_grid(pin, net.name.empty() ? "this pin" : "this pin of net " + quoted_excerpt(net.name));
      }
      cells_.push_back(cell);
      pins_.push_back({cell, id, static_cast<std::uint32_t>(pin.place())});
    };
    if (from.is_given()) {
      add(from);
      add(to);
    }
    pins.for_each("pins", add);
    net.pins = cells_;
  }

  void name_the_rest() {
    name_the_nameless(design_.nets);
    for (NetId net = 0; net < std::ssize(design_.nets) && net_ids_.size() < design_.nets.size(); ++net) {
      net_ids_.emplace(design_.nets[net].name, net);
    }
  }

  /// Only the design's own routes must be on the grid, and can be fixed.
  void read_routes(const Value& routes, bool are_own) {
    routes.for_each("routes", [&](const Value& entry) {
      const auto [name, paths, fixed] = entry.fields("a route", words("net", "paths", "fixed"), 2);
      GridNet& net = design_.nets[net_named(name, "a route's net")];
      const bool is_fixed = fixed && fixed.choice("fixed", words("false", "true", "no", "yes")) % 2 == 1 && are_own;
      paths.for_each("paths", [&](const Value& path) {
        net.wires.push_back(read_wire(path, are_own));
        if (is_fixed) net.fixed.push_back(net.wires.back());
      });
    });
  }

  const Wire& read_wire(const Value& path, bool must_be_on_grid) {
    cells_.clear();
    path.for_each("a path", [&](const Value& point) {
      const Cell cell = read_point(point, "a point of a path", true);
      if (must_be_on_grid && !is_on_grid(design_, cell, 0)) fail_off_grid(point, "this point");
      if (!cells_.empty()) wire_budget_.add_run(design_, cells_.back(), cell);
      cells_.push_back(cell);
    });
    if (cells_.empty()) path.fail("a path needs at least one point");
    if (wire_budget_.is_spent(design_)) path.fail("the routes so far are several times longer than the grid can hold");
    return cells_;
  }

  const yaml::Document& document_;
  GridDesign& design_;
  std::unordered_map<std::string_view, NetId> net_ids_;
  std::deque<std::string> made_names_;  ///< those keys of `net_ids_` that are not in the document
  std::vector<bool> is_only_drawn_;     ///< for each net of the map, whether `nets` has not named it
  std::vector<PlacedPin> pins_;
  std::vector<Cell> cells_;  ///< scratch, so that each list is allocated once, at its size
  WireBudget wire_budget_;
};

}  // namespace

GridDesign parse_grid_design(std::string text, std::string file) {
  const yaml::Document document = yaml::parse(std::move(text), std::move(file));
  GridDesign design;
  DesignReader(document, design).read_design();
  return design;
}

bool is_grid_design_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".yaml" || extension == ".yml" || extension == ".json" || is_standard_stream(path);
}

GridDesign read_grid_design(const std::filesystem::path& path) {
  GridDesign design = parse_grid_design(read_file(path, kMaxYamlBytes), input_name(path).string());
  if (design.name.empty()) design.name = input_name(path).stem().string();
  return design;
}

void parse_grid_routes(GridDesign& design, std::string text, std::string file) {
  const yaml::Document document = yaml::parse(std::move(text), std::move(file));
  DesignReader(document, design).read_routes_only();
}

void read_grid_routes(GridDesign& design, const std::filesystem::path& path) {
  parse_grid_routes(design, read_file(path, kMaxYamlBytes), input_name(path).string());
}

}  // namespace gridroute
