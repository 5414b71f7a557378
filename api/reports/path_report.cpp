#include <fmt/core.h>

#include <algorithm>

#include "api/reports.hpp"
#include "api/reports/json.hpp"
#include "api/reports/path_lesson.hpp"
#include "api/reports/table.hpp"
#include "render/scene.hpp"
#include "router/option_names.hpp"

namespace gridroute {
namespace {

Moves moves_taken(const PathRun& run) {
  if (is_rectilinear(run.options.algorithm)) return Moves::four;
  return run.moves == Moves::any && run.options.algorithm != Algorithm::theta ? Moves::eight : run.moves;
}

std::uint64_t total_expanded(const PathRun& run) {
  std::uint64_t expanded = 0;
  for (const PathPlan& plan : run.plans) expanded += plan.path.expanded;
  return expanded;
}

Json plans_json(PathRun& run, const PathTask& task) {
  const auto each = [&](auto value) {
    Json list = Json::array();
    for (const PathPlan& plan : run.plans) list.push_back(value(plan));
    return list;
  };
  const auto if_found = [&](double FoundPath::*figure) {
    return each([&](const PathPlan& plan) { return plan.path.found() ? Json(rounded(plan.path.*figure)) : Json(); });
  };
  const std::string note = optimality_note(run.options, run.moves);
  Json json{{"algorithm", name_of(run.options.algorithm)},
            {"moves", name_of(moves_taken(run))},
            {"queries", run.plans.size()},
            {"lengths", if_found(&FoundPath::length)},
            {"costs", if_found(&FoundPath::cost)},
            {"expanded", total_expanded(run)},
            {"gave_up", std::ranges::count_if(run.plans, [](const PathPlan& plan) { return plan.path.gave_up; })},
            {"prepare_seconds", rounded(run.prepare_seconds)},
            {"search_seconds", rounded(run.search_seconds)},
            {"notes", note.empty() ? Json::array() : Json::array({note})}};
  if (!task.scenario) {
    json["path"] = cells_json(run.plans.back().path.wire);
  }
  if (task.distances) json["distances"] = distances_json(run);
  if (task.trace) json["trace"] = trace_json(run);
  if (task.changes.has_value()) {
    json["plan_expanded"] = each([](const PathPlan& plan) { return plan.path.expanded; });
    json["fresh_expanded"] = each([](const PathPlan& plan) { return plan.fresh_expanded.value_or(0); });
  }
  return json;
}

std::string all_json(std::vector<PathRun>& all, const PathTask& task) {
  Json runs = Json::array();
  for (PathRun& run : all) runs.push_back(plans_json(run, task));
  return json_text(task.algorithms.size() > 1 ? Json{{"runs", runs}} : runs.front());
}

Table plans_table(const PathRun& run, bool replanning) {
  Table table{
      {{replanning ? "plan" : "query", true}, {"from"}, {"to"}, {"length", true}, {"cost", true}, {"expanded", true}}};
  if (replanning) table.columns.insert(table.columns.end(), {{"fresh A*", true}, {"changes", true}});
  for (const PathPlan& plan : run.plans) {
    const auto figure = [&](double value) { return plan.path.found() ? cost_text(value) : "none"; };
    auto& row = table.rows.emplace_back(std::vector{std::to_string(table.rows.size() + 1),
                                                    cell_text(plan.query.from, run.design),
                                                    cell_text(plan.query.to, run.design), figure(plan.path.length),
                                                    figure(plan.path.cost), std::to_string(plan.path.expanded)});
    if (replanning)
      row.insert(row.end(), {std::to_string(plan.fresh_expanded.value_or(0)), std::to_string(plan.changes)});
  }
  return table;
}

std::string query_summary(const PathRun& run) {
  const PathPlan& plan = run.plans.back();
  if (!plan.path.found()) return fmt::format("no path: {}\n", plan.failure);
  std::string text = fmt::format("length {}, cost {}\npath:", cost_text(plan.path.length), cost_text(plan.path.cost));
  for (const Cell cell : plan.path.wire) text += fmt::format(" ({})", cell_text(cell, run.design));
  return text + '\n';
}

std::string scenario_summary(const PathRun& run) {
  constexpr std::size_t kFailuresNamed = 10;
  double length = 0;
  std::size_t failed = 0;
  std::string failures;
  for (const PathPlan& plan : run.plans) {
    length += plan.path.length;
    if (plan.path.found() || ++failed > kFailuresNamed) continue;
    failures += fmt::format("query {}: {}\n", &plan - run.plans.data() + 1, plan.failure);
  }
  if (failed > kFailuresNamed) failures += fmt::format("and {} more\n", failed - kFailuresNamed);
  return fmt::format("{} of {} found, total length {}\n{}", run.plans.size() - failed,
                     count_text(run.plans.size(), "path"), cost_text(length), failures);
}

std::string plans_text(PathRun& run, const PathTask& task) {
  std::string text = task.trace ? frontier_trace(run) : "";
  if (task.distances) text += distance_table(run);
  if (task.changes.has_value()) text += plans_table(run, true).aligned() + '\n';
  text +=
      fmt::format("{}, {}: ", title_of(run.options.algorithm),
                  moves_taken(run) == Moves::any ? "any angle" : fmt::format("{} moves", name_of(moves_taken(run))));
  text += task.scenario ? scenario_summary(run) : query_summary(run);
  text += fmt::format("{} expanded in {:.3f} ms, after {:.3f} ms of preparation\n",
                      count_text(total_expanded(run), "node"), 1e3 * run.search_seconds, 1e3 * run.prepare_seconds);
  const std::string note = optimality_note(run.options, run.moves);
  return note.empty() ? text : fmt::format("{}note: {}\n", text, note);
}

Table all_table(const std::vector<PathRun>& all, const PathTask& task) {
  Table whole;
  for (const PathRun& run : all) {
    Table table = plans_table(run, task.changes.has_value());
    if (all.size() == 1) return table;
    whole.columns = table.columns;
    whole.columns.insert(whole.columns.begin(), {"algorithm"});
    for (std::vector<std::string>& row : table.rows) {
      row.emplace(row.begin(), name_of(run.options.algorithm));
      whole.rows.push_back(std::move(row));
    }
  }
  return whole;
}

}  // namespace

std::string report(PathStudy& study, ReportFormat format) {
  if (format == ReportFormat::json) return all_json(study.runs, study.task);
  if (format != ReportFormat::text) return all_table(study.runs, study.task).as(format);
  std::string text;
  for (PathRun& run : study.runs) text.append(text.empty() ? "" : "\n").append(plans_text(run, study.task));
  return text;
}

}  // namespace gridroute
