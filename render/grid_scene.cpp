#include "render/grid_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <cmath>
#include <cstdint>
#include <set>

namespace gridroute {
namespace {

// Sizes in cells.
constexpr float kPathWidth = 0.84F;
constexpr float kAnyAnglePathWidth = 0.24F;
constexpr float kProbeWidth = 0.14F;
constexpr float kViaDiameter = 0.72F;
constexpr float kPinSide = 0.76F;
constexpr float kEndDiameter = 0.94F;

ScenePoint centre_of(const Cell& cell) { return {static_cast<float>(cell.x), static_cast<float>(cell.y)}; }

SceneBox cell_box(const CellRect& rect) {
  SceneBox box;
  box.include(centre_of({rect.x0, rect.y0}));
  box.include(centre_of({rect.x1, rect.y1}));
  return box.grown(0.5F);
}

/// How many cells a side one sample of the map stands for: 1, unless its walls would take gigabytes as shapes.
int map_sampling(const std::vector<std::string>& map) {
  constexpr double kMostRuns = 4e6;
  std::size_t runs = 0;
  for (const std::string& row : map) {
    for (std::size_t x = 1; x < row.size(); ++x) runs += static_cast<std::size_t>(row[x] != row[x - 1]);
  }
  return std::max(static_cast<int>(std::ceil(std::sqrt(static_cast<double>(runs) / 2 / kMostRuns))), 1);
}

void add_map(Scene& scene, const std::vector<std::string>& map) {
  const int step = map_sampling(map);
  const int height = static_cast<int>(map.size());
  Sheet& sheet = scene.sheet(Role::blockage);
  for (int y = 0; y < height; y += step) {
    const std::string& row = map[y];
    const int width = static_cast<int>(row.size());
    for (int x = 0; x < width; x += step) {
      const int first = x;
      while (x < width && row[x] == '#') x += step;
      if (x > first) sheet.add_box(cell_box({first, y, std::min(x, width) - 1, std::min(y + step, height) - 1}));
    }
  }
}

/// With one layer, "this layer" and "every layer" should look alike.
int shown_layer(const Scene& scene, int layer) { return scene.layers.size() == 1 ? kAllLayers : layer; }

/// A file under check may name a layer that the design lacks.
int known_layer(const Scene& scene, int layer) {
  return std::clamp(layer, 0, static_cast<int>(scene.layers.size()) - 1);
}

/// Calls `on_layer(layer, corners)` for each stretch of a wire on a layer, and `via(from, to)` between stretches.
template <class OnLayer, class Via>
void for_each_stretch(const Wire& wire, std::vector<ScenePoint>& stretch, OnLayer on_layer, Via via) {
  for (std::size_t index = 0; index < wire.size(); ++index) {
    const bool last = index + 1 == wire.size();
    stretch.push_back(centre_of(wire[index]));
    if (!last && wire[index + 1].layer == wire[index].layer) continue;
    on_layer(wire[index].layer, stretch);
    if (!last) via(wire[index], wire[index + 1]);
    stretch.clear();
  }
}

/// A pale band shows a net's width, and a paler one its spacing.
void add_bands(Scene& scene, const GridNetRules& rules, NetId net, int layer, std::vector<ScenePoint> corners) {
  if (corners.size() == 1) corners.push_back(corners.front());
  const auto width = static_cast<float>(rules.width);
  if (rules.width > 1) scene.sheet(Role::supply, layer).add_line(corners, width, net);
  if (rules.spacing > 0)
    scene.sheet(Role::plane, layer).add_line(corners, width + 2 * static_cast<float>(rules.spacing), net);
}

void add_wire(Scene& scene, const Wire& wire, const GridNetRules& rules, NetId net, std::vector<ScenePoint>& stretch) {
  const auto add_stretch = [&](int named_layer, const std::vector<ScenePoint>& corners) {
    const int layer = known_layer(scene, named_layer);
    if (corners.size() > 1) scene.sheet(Role::wire, layer).add_line(corners, grid_wire_width(scene, layer), net);
    if (rules.width > 1 || rules.spacing > 0) add_bands(scene, rules, net, layer, corners);
  };
  const auto add_via = [&](Cell from, Cell to) {
    if (scene.layers.size() <= 2) return scene.sheet(Role::via).add_disc(centre_of(from), kViaDiameter, net);
    const int last = known_layer(scene, std::max(from.layer, to.layer));
    for (int layer = known_layer(scene, std::min(from.layer, to.layer)); layer <= last; ++layer) {
      scene.sheet(Role::via, layer).add_disc(centre_of(from), kViaDiameter, net);
    }
  };
  for_each_stretch(wire, stretch, add_stretch, add_via);
}

void add_nets(Scene& scene, const GridDesign& design) {
  std::vector<ScenePoint> stretch;
  for (NetId net = 0; net < std::ssize(design.nets); ++net) {
    scene.nets.push_back(design.nets[net].name);
    for (const Wire& wire : design.nets[net].wires) add_wire(scene, wire, design.nets[net].rules, net, stretch);
    for (const Cell& pin : design.nets[net].pins) {
      const SceneBox box = SceneBox::around(centre_of(pin), kPinSide);
      scene.sheet(Role::pin, pin.layer).add_box(box, net);
      scene.labels.push_back({box, net, pin.layer});
    }
  }
}

Scene scene_of(const GridDesign& design, SceneKind kind) {
  Scene scene{.kind = kind, .title = design.name, .bounds = cell_box({0, 0, design.width - 1, design.height - 1})};
  for (const GridLayer& layer : design.layers) {
    scene.layers.push_back(layer.name.empty() ? fmt::format("layer {}", scene.layers.size()) : layer.name);
  }
  scene.sheet(Role::substrate).add_box(scene.bounds);
  for (const Region& region : design.regions) {
    scene.sheet(Role::region, shown_layer(scene, region.rect.layer)).add_box(cell_box(region.rect));
  }
  for (const CellRect& rect : design.blockages)
    scene.sheet(Role::blockage, shown_layer(scene, rect.layer)).add_box(cell_box(rect));
  for (const auto& [rect, nets] : design.keepouts) {
    scene.sheet(Role::keepout, shown_layer(scene, rect.layer))
        .add_box(cell_box(rect), nets.size() == 1 ? nets[0] : kNoNet);
  }
  add_map(scene, design.map);
  add_nets(scene, design);
  return scene;
}

/// Neighbours in a row become one box.
void add_cells(Scene& scene, Role role, std::span<const Cell> cells) {
  constexpr int kShift = 16;
  static_assert(kMaxGridSide < (1 << kShift) - 1);
  std::vector<std::uint64_t> keys;
  keys.reserve(cells.size());
  for (const Cell& cell : cells) keys.push_back((std::uint64_t{1} * cell.layer << kShift | cell.y) << kShift | cell.x);
  boost::sort::spreadsort::integer_sort(keys.begin(), keys.end());
  for (auto first = keys.begin(); first != keys.end();) {
    auto last = first;
    while (last + 1 != keys.end() && last[1] - last[0] <= 1) ++last;
    const int y = static_cast<std::uint16_t>(*first >> kShift);
    scene.sheet(role, shown_layer(scene, static_cast<int>(*first >> 2 * kShift)))
        .add_box(cell_box({static_cast<std::uint16_t>(*first), y, static_cast<std::uint16_t>(*last), y}));
    first = last + 1;
  }
}

void add_path(Scene& scene, const Wire& path) {
  const float width = follows_cells(path) ? kPathWidth : kAnyAnglePathWidth;
  const auto add_stretch = [&](int layer, const std::vector<ScenePoint>& corners) {
    Sheet& sheet = scene.sheet(Role::path, shown_layer(scene, layer));
    corners.size() > 1 ? sheet.add_line(corners, width) : sheet.add_disc(corners.front(), width);
  };
  // A square cell marks a via, on each layer that it passes.
  const auto add_via = [&](Cell from, Cell to) {
    for (int layer = std::min(from.layer, to.layer); layer <= std::max(from.layer, to.layer); ++layer) {
      scene.sheet(Role::path, layer).add_box(SceneBox::around(centre_of(from), 1));
    }
  };
  std::vector<ScenePoint> stretch;
  for_each_stretch(path, stretch, add_stretch, add_via);
}

void add_probe(Scene& scene, const Probe& probe) {
  const Role role = probe.from_target ? Role::target_probe : Role::probe;
  for (int layer = probe.first.layer; layer <= probe.last.layer; ++layer) {
    Sheet& sheet = scene.sheet(role, shown_layer(scene, layer));
    if (probe.first.layer == probe.last.layer) {
      sheet.add_line(centre_of(probe.first), centre_of(probe.last), kProbeWidth);
    } else {
      sheet.add_disc(centre_of(probe.first), 3 * kProbeWidth);
    }
  }
}

/// An end's mark takes the place of a pin on its cell.
void add_ends(Scene& scene, Role role, std::span<const Cell> cells) {
  std::set<Cell> spots;
  for (const Cell& cell : cells) {
    spots.insert({cell.x, cell.y});
    scene.sheet(role, shown_layer(scene, cell.layer)).add_disc(centre_of(cell), kEndDiameter);
  }
  const auto marked = [&](const SceneBox& pin) {
    return spots.contains(
        {static_cast<int>(std::lround(pin.centre().x)), static_cast<int>(std::lround(pin.centre().y))});
  };
  std::erase_if(scene.labels, [&](const SceneLabel& label) { return marked(label.pin); });
  for (Sheet& sheet : scene.sheets) {
    if (sheet.role == Role::pin) std::erase_if(sheet.shapes, [&](const SceneShape& pin) { return marked(pin.bounds); });
  }
}

}  // namespace

bool follows_cells(std::span<const Cell> path) {
  const auto at_odd_angle = [](Cell from, Cell to) {
    return from.x != to.x && from.y != to.y && std::abs(to.x - from.x) != std::abs(to.y - from.y);
  };
  return std::ranges::adjacent_find(path, at_odd_angle) == path.end();
}

float grid_wire_width(const Scene& scene, int layer) {
  const auto above_first = static_cast<float>(scene.layers.size() - 1);
  if (above_first == 0) return 0.42F;
  const float range = std::min(0.18F * above_first, 0.36F);
  return 0.4F + range * (0.5F - std::clamp(static_cast<float>(layer) / above_first, 0.0F, 1.0F));
}

Scene make_scene(const GridDesign& design, const Verdict& verdict) {
  Scene scene = scene_of(design, SceneKind::grid);
  scene.add_verdict(verdict);
  return scene;
}

Scene make_search_scene(const GridDesign& design, const SearchPicture& search) {
  Scene scene = scene_of(design, SceneKind::search);
  if (!search.title.empty()) scene.title = search.title;
  scene.caption = search.caption;
  add_cells(scene, Role::explored, search.explored);
  add_cells(scene, Role::frontier, search.frontier);
  for (const Probe& probe : search.probes) add_probe(scene, probe);
  for (const Wire& path : search.paths) add_path(scene, path);
  scene.numbers = search.numbers;
  add_ends(scene, Role::source, search.sources);
  add_ends(scene, Role::target, search.targets);
  return scene;
}

}  // namespace gridroute
