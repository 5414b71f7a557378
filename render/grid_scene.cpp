#include "render/grid_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>

namespace gridroute {
namespace {

// Sizes in cells.
constexpr float kPathWidth = 0.84F;
constexpr float kAnyAnglePathWidth = 0.24F;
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

/// One line for each stretch on a layer, and a via between stretches.
void add_wire(Scene& scene, const Wire& wire, NetId net, std::vector<ScenePoint>& stretch) {
  for (std::size_t index = 0; index < wire.size(); ++index) {
    const Cell& corner = wire[index];
    const bool last = index + 1 == wire.size();
    stretch.push_back(centre_of(corner));
    if (!last && wire[index + 1].layer == corner.layer) continue;
    // A file under check may name a layer that the design lacks.
    const int layer = std::clamp(corner.layer, 0, static_cast<int>(scene.layers.size()) - 1);
    if (stretch.size() > 1) scene.sheet(Role::wire, layer).add_line(stretch, grid_wire_width(scene, layer), net);
    if (!last) scene.sheet(Role::via).add_disc(stretch.back(), kViaDiameter, net);
    stretch.clear();
  }
}

void add_nets(Scene& scene, const GridDesign& design) {
  std::vector<ScenePoint> stretch;
  for (NetId net = 0; net < std::ssize(design.nets); ++net) {
    scene.nets.push_back(design.nets[net].name);
    for (const Wire& wire : design.nets[net].wires) add_wire(scene, wire, net, stretch);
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
  // With one layer, "this layer" and "every layer" should look alike.
  const auto shown_layer = [&](const CellRect& rect) { return design.layers.size() == 1 ? kAllLayers : rect.layer; };
  scene.sheet(Role::substrate).add_box(scene.bounds);
  for (const Region& region : design.regions) {
    scene.sheet(Role::region, shown_layer(region.rect)).add_box(cell_box(region.rect));
  }
  for (const CellRect& rect : design.blockages) scene.sheet(Role::blockage, shown_layer(rect)).add_box(cell_box(rect));
  add_map(scene, design.map);
  add_nets(scene, design);
  return scene;
}

/// Neighbours in a row become one box.
void add_cells(Sheet& sheet, std::span<const Cell> cells) {
  constexpr int kRowShift = 16;
  static_assert(kMaxGridSide < 1 << kRowShift);
  std::vector<std::uint32_t> keys;
  keys.reserve(cells.size());
  for (const Cell& cell : cells) keys.push_back(static_cast<std::uint32_t>(cell.y) << kRowShift | cell.x);
  std::ranges::sort(keys);
  for (auto first = keys.begin(); first != keys.end();) {
    auto last = first;
    while (last + 1 != keys.end() && last[1] - last[0] <= 1) ++last;
    const int y = static_cast<int>(*first >> kRowShift);
    sheet.add_box(cell_box({static_cast<std::uint16_t>(*first), y, static_cast<std::uint16_t>(*last), y}));
    first = last + 1;
  }
}

/// An end's mark takes the place of a pin on its cell.
void add_ends(Scene& scene, Role role, std::span<const Cell> cells) {
  std::set<Cell> spots;
  for (const Cell& cell : cells) {
    if (spots.insert({cell.x, cell.y}).second) scene.sheet(role).add_disc(centre_of(cell), kEndDiameter);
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
  add_cells(scene.sheet(Role::explored), search.explored);
  add_cells(scene.sheet(Role::frontier), search.frontier);
  for (const Wire& path : search.paths) {
    std::vector<ScenePoint> corners(path.size());
    std::ranges::transform(path, corners.begin(), centre_of);
    scene.sheet(Role::path).add_line(corners, follows_cells(path) ? kPathWidth : kAnyAnglePathWidth);
  }
  add_ends(scene, Role::source, search.sources);
  add_ends(scene, Role::target, search.targets);
  return scene;
}

}  // namespace gridroute
