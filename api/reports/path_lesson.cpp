#include "api/reports/path_lesson.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "api/cell_arrays.hpp"
#include "router/grid/wire_cells.hpp"
#include "router/option_names.hpp"

namespace gridroute {
namespace {

using EventKind = SearchEvent::Kind;

constexpr std::size_t kMaxTraceSteps = 5000;

std::string costs_text(Cell cell, float g, float h, const GridDesign& design) {
  const std::string rest = h == 0 ? "" : fmt::format("+{}={}", cost_text(h), cost_text(g + h));
  return fmt::format("({}) {}{}", cell_text(cell, design), cost_text(g), rest);
}

Json costs_json(Cell cell, float g, float h) {
  // A float has about seven digits.
  const auto figure = [](float value) { return std::round(value * 1e4) / 1e4; };
  return {{"cell", cell_json(cell)}, {"g", figure(g)}, {"h", figure(h)}};
}

/// What a search's numbers are.
std::string_view numbers_title(Algorithm algorithm) {
  switch (algorithm) {
    case Algorithm::dstar: return "Distances from the goal";
    case Algorithm::bidirectional: return "Distances from the nearer end";
    case Algorithm::hadlock: return "Detour numbers";
    case Algorithm::soukup: return "Steps from the start";
    case Algorithm::mikami:
    case Algorithm::hightower: return "Levels of the probes";
    default: return "Distances from the start";
  }
}

std::map<Cell, float> final_numbers(Playback& playback) {
  playback.seek(SIZE_MAX);
  std::map<Cell, float> numbers;
  for (const auto& [key, reached] : playback.reached()) {
    if (std::isfinite(reached.g)) numbers[reached.cell] = reached.g;
  }
  return numbers;
}

/// Calls `visit(event)` after each step of the search, up to the limit. Returns whether that was all.
template <class Visit>
bool for_each_step(Playback& playback, Visit visit) {
  for (playback.seek(0); playback.searching() && playback.position() < kMaxTraceSteps;) {
    const SearchEvent& event = playback.next_event();
    playback.step();
    visit(event);
  }
  return !playback.searching();
}

std::map<Cell, std::string> distance_entries(PathRun& run) {
  std::map<Cell, std::string> entries;
  for (const auto& [cell, cost] : final_numbers(run.playback)) entries[cell] = cost_text(cost);
  const Wire& wire = run.plans.back().path.wire;
  std::set<Cell> on_path(wire.begin(), wire.end());
  for_each_wire_step(wire, [&](Cell, Cell to) { on_path.insert(to); });
  for (const Cell cell : on_path) entries[cell].insert(0, 1, '*');
  return entries;
}

}  // namespace

std::string cell_text(Cell cell, const GridDesign& design) {
  if (design.layers.size() == 1 || cell.layer == kAllLayers) return fmt::format("{},{}", cell.x, cell.y);
  return fmt::format("{},{},{}", cell.x, cell.y, cell.layer);
}

std::string cost_text(double cost) {
  std::string text = fmt::format("{:.2f}", cost);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string distance_table(PathRun& run) {
  const GridDesign& grid = run.design;
  const std::vector<std::uint8_t> blocked = blocked_cells(grid);
  const std::vector<NetId> owners = cell_owners(grid);
  const std::map<Cell, std::string> entries = distance_entries(run);
  std::size_t width = 1;
  for (const auto& [cell, entry] : entries) width = std::max(width, entry.size());
  std::string text = fmt::format("{} (* path, # obstacle, . not reached)\n", numbers_title(run.options.algorithm));
  for (int layer = 0; layer < std::ssize(grid.layers); ++layer) {
    if (std::ssize(grid.layers) > 1) text += fmt::format("layer {}\n", layer);
    for (int y = 0; y < grid.height; ++y) {
      for (int x = 0; x < grid.width; ++x) {
        const auto entry = entries.find({x, y, layer});
        const int cell = (layer * grid.height + y) * grid.width + x;
        const char* empty = blocked[cell] != 0 || owners[cell] != kNoNet ? "#" : ".";
        text += fmt::format("{:>{}}", entry != entries.end() ? entry->second : empty, width + 1);
      }
      text += '\n';
    }
  }
  return text + '\n';
}

Json distances_json(PathRun& run) {
  const GridDesign& design = run.design;
  Json layers(design.layers.size(), Json(design.height, Json(design.width, nullptr)));
  for (const auto& [cell, cost] : final_numbers(run.playback))
    layers[cell.layer][cell.y][cell.x] = costs_json(cell, cost, 0)["g"];
  return layers;
}

std::string frontier_trace(PathRun& run) {
  const GridDesign& design = run.design;
  std::string text = is_rectilinear(run.options.algorithm)
                         ? fmt::format("{} follow the cells\n", numbers_title(run.options.algorithm))
                         : "Each cell is followed by its cost so far, and by any estimate of the rest: g+h=f\n";
  std::size_t steps = 0;
  const bool is_whole = for_each_step(run.playback, [&](const SearchEvent& event) {
    if (event.kind == EventKind::restart) {
      text += fmt::format("new pass, with f at most {}\n", cost_text(event.g));
    } else if (event.kind == EventKind::probe) {
      text += fmt::format("step {}: the {} probes ({}) to ({}) {}\n", ++steps, event.from_target ? "target" : "source",
                          cell_text(event.cell, design), cell_text(event.far_end(), design), cost_text(event.g));
    } else {
      text += fmt::format("step {}: take {}\n", ++steps, costs_text(event.cell, event.g, event.h, design));
      const std::vector<ReachedCell> frontier = run.playback.frontier(SIZE_MAX);
      text += frontier.empty() ? "  frontier: empty" : "  frontier:";
      for (const ReachedCell& waiting : frontier) text += "  " + costs_text(waiting.cell, waiting.g, waiting.h, design);
      text += '\n';
    }
  });
  return text + (is_whole ? "\n" : fmt::format("(only the first {} steps are shown)\n\n", steps));
}

Json trace_json(PathRun& run) {
  Json steps = Json::array();
  const bool is_whole = for_each_step(run.playback, [&](const SearchEvent& event) {
    if (event.kind == EventKind::restart) return steps.push_back(Json{{"bound", costs_json({}, event.g, 0)["g"]}});
    if (event.kind == EventKind::probe) {
      return steps.push_back(Json{{"probe", cells_json({event.cell, event.far_end()})},
                                  {"level", static_cast<int>(event.g)},
                                  {"from", event.from_target ? "target" : "source"}});
    }
    Json step{{"take", costs_json(event.cell, event.g, event.h)}, {"frontier", Json::array()}};
    for (const ReachedCell& waiting : run.playback.frontier(SIZE_MAX)) {
      step["frontier"].push_back(costs_json(waiting.cell, waiting.g, waiting.h));
    }
    steps.push_back(std::move(step));
  });
  return {{"steps", std::move(steps)}, {"whole", is_whole}};
}

}  // namespace gridroute
