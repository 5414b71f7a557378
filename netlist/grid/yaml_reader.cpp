#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "netlist/files.hpp"
#include "netlist/grid/yaml.hpp"
#include "netlist/grid/yaml_value.hpp"
#include "netlist/words.hpp"

namespace gridroute {
namespace {

using yaml::Value;

template <class... Words>
constexpr auto words(Words... each) {
  return std::array<std::string_view, sizeof...(Words)>{each...};
}

constexpr auto kDesignKeys = words("grid", "name", "costs", "map", "blockages", "regions", "nets", "routes");

/// Reads a list of `least` to N coordinates. Those left out are kAllLayers.
template <std::size_t N>
std::array<int, N> read_coordinates(const Value& list, std::string_view what, std::size_t least,
                                    std::string_view form) {
  constexpr int kFar = 1'000'000;
  std::array<int, N> numbers{};
  numbers.fill(kAllLayers);
  std::size_t count = 0;
  if (list.is_list()) {
    list.for_each(what, [&](const Value& number) {
      const bool is_layer = count >= least;
      if (count < N) numbers[count] = number.integer(is_layer ? "a layer" : "a coordinate", is_layer ? 0 : -kFar, kFar);
      ++count;
    });
  }
  if (count < least || count > N) list.fail(fmt::format("{} must be written {}", what, form));
  return numbers;
}

/// Fills in a design section by section, each checked against those before it.
class DesignReader {
 public:
  DesignReader(const yaml::Document& document, GridDesign& design) : document_(document), design_(design) {}

  void read_design() {
    const auto [grid, name, costs, map, blockages, regions, nets, routes] = root().fields("the design", kDesignKeys, 1);
    if (name) design_.name = name.text("the design's name");
    read_grid(grid);
    if (costs) read_costs(costs);
    if (map) read_map(map);
    blockages.for_each("blockages", [&](const Value& entry) {
      const auto [rect, layer] = entry.fields("a blockage", words("rect", "layer"), 1);
      design_.blockages.push_back(read_rect(rect, layer));
    });
    regions.for_each("regions", [&](const Value& entry) {
      const auto [rect, cost, layer] = entry.fields("a region", words("rect", "cost", "layer"), 2);
      design_.regions.push_back({read_rect(rect, layer), cost.number("a region's cost", 1, kMaxGridCost)});
    });
    nets.for_each("nets", [&](const Value& entry) { read_net(entry); });
    check_pins_are_apart();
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
  struct PlacedPin {
    Cell cell;
    NetId net = kNoNet;
    std::uint32_t place = 0;
  };

  [[nodiscard]] Value root() const { return {document_, document_.events.front()}; }
  [[nodiscard]] int layer_count() const { return static_cast<int>(design_.layers.size()); }
  [[nodiscard]] std::int64_t cell_count() const { return std::int64_t{design_.width} * design_.height * layer_count(); }

  void read_grid(const Value& grid) {
    const auto [width, height, layers, moves] = grid.fields("grid", words("width", "height", "layers", "moves"), 2);
    design_.width = width.integer("width", 1, kMaxGridSide);
    design_.height = height.integer("height", 1, kMaxGridSide);
    if (layers.is_list()) {
      design_.layers.clear();
      layers.for_each("layers", [&](const Value& entry) { read_layer(entry); });
      if (design_.layers.empty()) layers.fail("the grid needs at least one layer");
    } else if (layers) {
      design_.layers.resize(layers.integer("layers", 1, kMaxGridLayers));
    }
    if (moves) design_.moves = static_cast<Moves>(moves.choice("moves", words("4", "8", "any")));
    if (cell_count() > kMaxGridCells) {
      grid.fail(fmt::format("the grid has {} cells, more than the limit of {}", cell_count(), kMaxGridCells));
    }
  }

  void read_layer(const Value& entry) {
    if (layer_count() == kMaxGridLayers) entry.fail(fmt::format("more layers than the limit of {}", kMaxGridLayers));
    const auto [name, direction] = entry.fields("a layer", words("name", "direction"), 0);
    GridLayer layer;
    if (name) {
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

  void read_costs(const Value& costs) {
    const auto [via, bend, wrong_way] = costs.fields("costs", words("via", "bend", "wrong_way"), 0);
    if (via) design_.costs.via = via.number("the via cost", 0, kMaxGridCost);
    if (bend) design_.costs.bend = bend.number("the bend cost", 0, kMaxGridCost);
    if (wrong_way) design_.costs.wrong_way = wrong_way.number("the wrong-way cost", 0, kMaxGridCost);
  }

  void read_map(const Value& map) {
    // In any other style YAML joins the rows, or takes those that start with '#' for comments.
    const char style = document_.text[map.place()];
    if (std::string_view("|\"'&*!").find(style) == std::string_view::npos) {
      map.fail("write the map as `map: |`, with its rows indented below");
    }
    std::string_view rest = map.text("the map");
    rest = rest.substr(0, rest.find_last_not_of(" \t\r\n") + 1);
    while (!rest.empty()) {
      std::string_view row = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(rest.size(), row.size() + 1));
      row = row.substr(0, row.find_last_not_of(" \t\r") + 1);
      if (std::ssize(design_.map) == design_.height) {
        fail_in_map(map, row, 0, fmt::format("the map has more rows than the grid's height of {}", design_.height));
      }
      const auto odd = std::ranges::find_if(row, [](char c) { return c != '.' && c != '#' && c != ' '; });
      if (odd != row.end())
        fail_in_map(map, row, odd - row.begin(), "a map holds only '#' (blocked), and '.' or spaces (free)");
      if (std::ssize(row) > design_.width) {
        fail_in_map(map, row, design_.width,
                    fmt::format("this row of the map is longer than the grid's width of {}", design_.width));
      }
      std::ranges::replace(design_.map.emplace_back(row), ' ', '.');
    }
  }

  /// Points at a column of the row that is being read, if the map stands in the file row by row.
  [[noreturn]] void fail_in_map(const Value& map, std::string_view row, std::size_t column,
                                std::string_view cause) const {
    const std::string& text = document_.text;
    if (text[map.place()] != '|') map.fail(cause);
    std::size_t line = map.place();
    for (std::size_t rows = 0; rows <= design_.map.size(); ++rows) line = text.find('\n', line) + 1;
    const std::size_t start = text.find(row, line);
    document_.fail(start == std::string::npos ? map.place() : start + column, cause);
  }

  /// Takes any two opposite corners, and trims what hangs over the grid's edge.
  [[nodiscard]] CellRect read_rect(const Value& rect, const Value& layer) const {
    const auto [xa, ya, xb, yb] = read_coordinates<4>(rect, "a rect", 4, "[x0, y0, x1, y1]");
    const CellRect trimmed{std::max(0, std::min(xa, xb)), std::max(0, std::min(ya, yb)),
                           std::min(design_.width - 1, std::max(xa, xb)),
                           std::min(design_.height - 1, std::max(ya, yb)),
                           layer ? layer.integer("layer", 0, layer_count() - 1) : kAllLayers};
    if (trimmed.x0 > trimmed.x1 || trimmed.y0 > trimmed.y1) fail_off_grid(rect, "this rect");
    return trimmed;
  }

  [[noreturn]] void fail_off_grid(const Value& value, std::string_view what) const {
    value.fail(fmt::format("{} is off the grid: x runs from 0 to {}, y from 0 to {}, and layers from 0 to {}", what,
                           design_.width - 1, design_.height - 1, layer_count() - 1));
  }

  [[nodiscard]] bool on_grid(const Cell& cell, int least_layer) const {
    return cell.x >= 0 && cell.x < design_.width && cell.y >= 0 && cell.y < design_.height &&
           cell.layer >= least_layer && cell.layer < layer_count();
  }

  void read_net(const Value& entry) {
    const auto [name, pins] = entry.fields("a net", words("name", "pins"), 2);
    const auto id = static_cast<NetId>(design_.nets.size());
    const std::string_view spelling = name.text("a net's name");
    if (spelling.empty()) name.fail("a net's name cannot be empty");
    if (!net_ids_.emplace(spelling, id).second) {
      name.fail(fmt::format("there is already a net named {}", quoted_excerpt(spelling)));
    }
    cells_.clear();
    pins.for_each("pins", [&](const Value& pin) {
      const auto [x, y, layer] = read_coordinates<3>(pin, "a pin", 2, "[x, y] or [x, y, layer]");
      const Cell cell{x, y, layer};
      if (!on_grid(cell, kAllLayers)) fail_off_grid(pin, fmt::format("this pin of net {}", quoted_excerpt(spelling)));
      cells_.push_back(cell);
      pins_.push_back({cell, id, static_cast<std::uint32_t>(pin.place())});
    });
    design_.nets.push_back({.name = std::string(spelling), .pins = cells_});
  }

  /// A pin on all layers sorts first in its column, so any clash shows against the first pin or the one before.
  void check_pins_are_apart() {
    std::ranges::sort(pins_, [](const PlacedPin& a, const PlacedPin& b) {
      return std::tie(a.cell.x, a.cell.y, a.cell.layer, a.place) < std::tie(b.cell.x, b.cell.y, b.cell.layer, b.place);
    });
    for (std::size_t i = 1, holder = 0; i < pins_.size(); ++i) {
      const PlacedPin& first = pins_[holder];
      const PlacedPin& pin = pins_[i];
      if (pin.cell.x != first.cell.x || pin.cell.y != first.cell.y ||
          (first.cell.layer != kAllLayers && first.cell.layer != pin.cell.layer)) {
        holder = i;
      } else if (pin.net != first.net) {
        document_.fail(std::max(pin.place, first.place),
                       fmt::format("nets {} and {} both have a pin on the cell [{}, {}]",
                                   quoted_excerpt(design_.nets[first.net].name),
                                   quoted_excerpt(design_.nets[pin.net].name), pin.cell.x, pin.cell.y));
      }
    }
  }

  void read_routes(const Value& routes, bool must_be_on_grid) {
    routes.for_each("routes", [&](const Value& entry) {
      const auto [name, paths] = entry.fields("a route", words("net", "paths"), 2);
      const std::string_view spelling = name.text("a route's net");
      const auto found = net_ids_.find(spelling);
      if (found == net_ids_.end()) name.fail(fmt::format("the design has no net named {}", quoted_excerpt(spelling)));
      std::vector<Wire>& wires = design_.nets[found->second].wires;
      paths.for_each("paths", [&](const Value& path) { wires.push_back(read_wire(path, must_be_on_grid)); });
    });
  }

  const Wire& read_wire(const Value& path, bool must_be_on_grid) {
    cells_.clear();
    path.for_each("a path", [&](const Value& point) {
      const auto [x, y, layer] = read_coordinates<3>(point, "a point of a path", 3, "[x, y, layer]");
      const Cell cell{x, y, layer};
      if (must_be_on_grid && !on_grid(cell, 0)) fail_off_grid(point, "this point");
      if (!cells_.empty() && on_grid(cell, 0) && on_grid(cells_.back(), 0)) {
        wire_steps_ += std::max(std::abs(x - cells_.back().x), std::abs(y - cells_.back().y));
      }
      cells_.push_back(cell);
    });
    if (cells_.empty()) path.fail("a path needs at least one point");
    if (wire_steps_ > 4 * cell_count() + 1'000'000)
      path.fail("the routes so far are several times longer than the grid can hold");
    return cells_;
  }

  const yaml::Document& document_;
  GridDesign& design_;
  std::unordered_map<std::string_view, NetId> net_ids_;
  std::vector<PlacedPin> pins_;
  std::vector<Cell> cells_;  ///< scratch, so that each list is allocated once, at its size
  std::int64_t wire_steps_ = 0;
};

}  // namespace

GridDesign parse_grid_design(std::string text, std::string file) {
  const yaml::Document document = yaml::parse(std::move(text), std::move(file));
  GridDesign design;
  DesignReader(document, design).read_design();
  return design;
}

GridDesign read_grid_design(const std::filesystem::path& path) {
  GridDesign design = parse_grid_design(read_file(path, kMaxYamlBytes), path.string());
  if (design.name.empty()) design.name = path.stem().string();
  return design;
}

void read_grid_routes(GridDesign& design, const std::filesystem::path& path) {
  const yaml::Document document = yaml::parse(read_file(path, kMaxYamlBytes), path.string());
  DesignReader(document, design).read_routes_only();
}

}  // namespace gridroute
