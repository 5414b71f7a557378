#include "cli/path_lesson.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "cli/table.hpp"
#include "render/scene.hpp"
#include "router/grid/wire_cells.hpp"
#include "router/option_names.hpp"

namespace gridroute::cli {
namespace {

using EventKind = SearchEvent::Kind;

constexpr std::size_t kMaxTraceSteps = 5000;

std::string event_text(const SearchEvent& event, const GridDesign& design) {
  const std::string rest = event.h == 0 ? "" : fmt::format("+{}={}", cost_text(event.h), cost_text(event.g + event.h));
  return fmt::format("({}) {}{}", cell_text(event.cell, design), cost_text(event.g), rest);
}

std::map<Cell, std::string> distance_entries(const Plans& plans) {
  std::map<Cell, float> least;
  for (const SearchEvent& event : plans.events) {
    if (event.kind == EventKind::retract) least.erase(event.cell);
    if (event.kind == EventKind::retract || event.kind == EventKind::restart) continue;
    float& cost = least.try_emplace(event.cell, event.g).first->second;
    cost = std::min(cost, event.g);
  }
  std::map<Cell, std::string> entries;
  for (const auto& [cell, cost] : least) entries[cell] = cost_text(cost);
  const Wire& wire = plans.plans.back().path.wire;
  std::set<Cell> on_path(wire.begin(), wire.end());
  for_each_wire_step(wire, [&](Cell, Cell to) { on_path.insert(to); });
  for (const Cell cell : on_path) entries[cell].insert(0, "*");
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

std::string distance_table(const Plans& plans) {
  const CostGrid grid(plans.design);
  const std::map<Cell, std::string> entries = distance_entries(plans);
  std::size_t width = 1;
  for (const auto& [cell, entry] : entries) width = std::max(width, entry.size());
  std::string text = fmt::format("Distances from the {} (* path, # obstacle, . not reached)\n",
                                 plans.options.algorithm == Algorithm::dstar ? "goal" : "start");
  for (int layer = 0; layer < grid.layer_count(); ++layer) {
    if (grid.layer_count() > 1) text += fmt::format("layer {}\n", layer);
    for (int y = 0; y < grid.height(); ++y) {
      for (int x = 0; x < grid.width(); ++x) {
        const auto entry = entries.find({x, y, layer});
        const char* empty = grid.closed(grid.id({x, y, layer})) ? "#" : ".";
        text += fmt::format("{:>{}}", entry != entries.end() ? entry->second : empty, width + 1);
      }
      text += '\n';
    }
  }
  return text + '\n';
}

std::string frontier_trace(const Plans& plans) {
  std::string text = "Each cell is followed by its cost so far, and by any estimate of the rest: g+h=f\n";
  std::vector<SearchEvent> frontier;
  std::size_t steps = 0;
  bool step_open = false;
  const auto end_step = [&] {
    if (!std::exchange(step_open, false)) return;
    std::stable_sort(frontier.begin(), frontier.end(),
                     [](const auto& a, const auto& b) { return a.g + a.h < b.g + b.h; });
    text += frontier.empty() ? "  frontier: empty" : "  frontier:";
    for (const SearchEvent& event : frontier) text += "  " + event_text(event, plans.design);
    text += '\n';
  };
  for (const SearchEvent& event : plans.events) {
    if (event.kind == EventKind::expand || event.kind == EventKind::restart) end_step();
    std::erase_if(frontier,
                  [&](const SearchEvent& old) { return event.kind == EventKind::restart || old.cell == event.cell; });
    if (event.kind == EventKind::retract) continue;
    if (event.kind == EventKind::open) {
      frontier.push_back(event);
    } else if (event.kind == EventKind::restart) {
      text += fmt::format("new pass, with f at most {}\n", cost_text(event.g));
    } else if (++steps > kMaxTraceSteps) {
      return text + fmt::format("(only the first {} steps are shown)\n\n", kMaxTraceSteps);
    } else {
      text += fmt::format("step {}: take {}\n", steps, event_text(event, plans.design));
      step_open = true;
    }
  }
  end_step();
  return text + '\n';
}

SearchPicture search_picture(const Plans& plans) {
  SearchPicture picture{.title = std::string(title_of(plans.options.algorithm))};
  if (plans.plans.empty()) return picture;
  const auto index = [&](Cell cell) { return std::size_t{1} * cell.y * plans.design.width + cell.x; };
  BitArray shown(index({0, plans.design.height}));
  const auto is_new = [&](Cell cell) {
    if (shown[index(cell)]) return false;
    shown.set(index(cell));
    return true;
  };
  for (const SearchEvent& event : plans.events) {
    if (event.kind == EventKind::expand && is_new(event.cell)) picture.explored.push_back(event.cell);
  }
  // A cell's last event tells whether it is still waiting.
  for (auto event = plans.events.rbegin(); event != plans.events.rend() && event->kind != EventKind::restart; ++event) {
    if (is_new(event->cell) && event->kind == EventKind::open) picture.frontier.push_back(event->cell);
  }
  const Plan& last = plans.plans.back();
  for (const Plan& plan : plans.plans) {
    if (plan.path.found() && (&plan == &last || !plan.fresh_expanded)) picture.paths.push_back(plan.path.wire);
  }
  picture.sources = {last.query.from};
  picture.targets = {last.query.to};
  picture.caption = fmt::format("{}{}, {} expanded{}", plans.plans.size() > 1 ? "last search: " : "",
                                last.path.found() ? "length " + cost_text(last.path.length) : "no path",
                                count_text(last.path.expanded, "node"),
                                plans.events.size() == kMaxSearchEvents ? ", not all shown" : "");
  return picture;
}

}  // namespace gridroute::cli
