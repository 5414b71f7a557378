#include <fmt/format.h>

#include "api/reports.hpp"
#include "api/reports/json.hpp"
#include "api/reports/table.hpp"
#include "netlist/words.hpp"
#include "render/scene.hpp"
#include "router/option_names.hpp"

namespace gridroute {
namespace {

std::string figure_text(const TrialSummary& summary, Figure figure) {
  if (summary.runs == 0 || (figure == kLength && summary.unit.empty())) return "-";
  const double mean = summary.mean[figure];
  const double spread = summary.spread[figure];
  if (figure == kCompletion)
    return percent_text(mean) + (summary.runs > 1 ? fmt::format(" ± {:.1f}", 100 * spread) : "");
  const bool is_whole = figure == kExpanded || (summary.runs == 1 && figure != kLength);
  const int decimals = figure == kSeconds ? 4 : (is_whole ? 0 : 1);
  return fmt::format("{:.{}f}", mean, decimals) + (summary.runs > 1 ? fmt::format(" ± {:.{}f}", spread, decimals) : "");
}

Table summary_table(const Comparison& comparison, std::optional<int> design) {
  Table table{{{"method"}}};
  if (comparison.sweep) table.columns.push_back({"nets", true});
  for (const char* title : {"completion", "routed nets", "open", "length", "vias", "bends", "expanded", "seconds"}) {
    table.columns.push_back({title, true});
  }
  const std::vector<TrialSummary> summaries = summarise(comparison, design);
  const bool has_notes =
      std::ranges::any_of(summaries, [](const TrialSummary& summary) { return !summary.note.empty(); });
  if (has_notes) table.columns.push_back({"note"});
  for (const TrialSummary& summary : summaries) {
    std::vector<std::string>& row = table.rows.emplace_back(1, comparison.methods[summary.method].label());
    if (comparison.sweep) row.push_back(fmt::to_string(summary.nets));
    for (std::size_t i = 0; i < kFigureNames.size(); ++i) row.push_back(figure_text(summary, static_cast<Figure>(i)));
    if (has_notes) row.push_back(summary.remark());
  }
  return table;
}

std::string heading_of(const Comparison& comparison, int design) {
  std::string heading = comparison.designs[design];
  const auto& runs = comparison.runs;
  const auto first = std::ranges::find_if(runs, [&](const Trial& run) { return run.design == design && run.figures; });
  if (first == runs.end()) return heading;
  heading += ", " + (comparison.sweep ? comparison.setting : count_text(first->nets, "net"));
  heading += ", lengths in " + first->unit;
  const auto seeds = std::ranges::count_if(runs, [&](const Trial& run) {
    return run.design == design && run.method == first->method && run.nets == first->nets;
  });
  return seeds > 1 ? fmt::format("{}; mean ± standard deviation over {} seeds", heading, seeds) : heading;
}

/// A table for each design, one over all of them if there are several, and the notes.
std::string document(const Comparison& comparison, bool markdown) {
  const auto escaped = [&](const std::string& line) { return markdown ? markdown_text(line) : printable(line); };
  std::vector<std::string> blocks;
  const auto add_table = [&](const std::string& heading, const Table& table) {
    blocks.push_back(markdown ? fmt::format("## {}\n\n{}", escaped(heading), table.markdown())
                              : fmt::format("{}\n{}", escaped(heading), table.aligned()));
  };
  for (int design = 0; design < std::ssize(comparison.designs); ++design) {
    add_table(heading_of(comparison, design), summary_table(comparison, design));
  }
  if (comparison.designs.size() > 1) {
    add_table(fmt::format("All {} designs; mean ± standard deviation", comparison.designs.size()),
              summary_table(comparison, {}));
  }
  std::string notes;
  for (const std::string& note : comparison.notes)
    notes += fmt::format("{}{}\n", markdown ? "- " : "note: ", escaped(note));
  if (!notes.empty()) blocks.push_back(notes);
  return fmt::format("{}", fmt::join(blocks, "\n"));
}

Json method_json(const RoutingMethod& method) {
  const SearchOptions& search = method.search;
  return {{"method", method.label()},
          {"strategy", name_of(method.strategy)},
          {"algorithm", name_of(search.algorithm)},
          {"heuristic", search.heuristic ? Json(name_of(*search.heuristic)) : Json()},
          {"weight", search.weight ? Json(*search.weight) : Json()},
          {"order", name_of(method.order)}};
}

Json figures_json(const std::optional<Figures>& figures) {
  Json json;
  for (std::size_t i = 0; i < kFigureNames.size(); ++i) {
    Json& field = json[std::string(kFigureNames[i])];
    if (!figures) continue;
    const double value = (*figures)[i];
    field = value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(rounded(value));
  }
  return json;
}

Json run_json(const Comparison& comparison, const Trial& run) {
  Json json{{"design", comparison.designs[run.design]}};
  json.update(method_json(comparison.methods[run.method]));
  json.update({{"seed", run.seed}, {"nets", run.nets}, {"applies", run.figures.has_value()}});
  json.update(figures_json(run.figures));
  json.update({{"unit", run.unit}, {"note", run.note}});
  return json;
}

std::string comparison_json(const Comparison& comparison) {
  Json json{{"runs", Json::array()}, {"summary", Json::array()}, {"notes", comparison.notes}};
  for (const Trial& run : comparison.runs) json["runs"].push_back(run_json(comparison, run));
  for (const TrialSummary& summary : summarise(comparison)) {
    Json row = method_json(comparison.methods[summary.method]);
    if (comparison.sweep) row["nets"] = summary.nets;
    row["runs"] = summary.runs;
    for (const auto& [key, figures] : {std::pair{"mean", summary.mean}, std::pair{"spread", summary.spread}}) {
      row[key] = summary.runs > 0 ? figures_json(figures) : Json();
      if (summary.runs > 0 && summary.unit.empty()) row[key]["length"] = nullptr;
    }
    row["note"] = summary.note;
    json["summary"].push_back(std::move(row));
  }
  return json_text(json);
}

/// A row for each run, with the fields that it has in JSON.
std::string runs_csv(const Comparison& comparison) {
  Table table;
  for (const Trial& run : comparison.runs) {
    const Json json = run_json(comparison, run);
    std::vector<std::string>& row = table.rows.emplace_back();
    for (const auto& [key, value] : json.items()) {
      if (table.rows.size() == 1) table.columns.push_back({key});
      row.push_back(value.is_string() ? value.get<std::string>() : (value.is_null() ? "" : value.dump()));
    }
  }
  return table.csv();
}

}  // namespace

std::string report(const Comparison& comparison, ReportFormat format) {
  if (format == ReportFormat::json) return comparison_json(comparison);
  return format == ReportFormat::csv ? runs_csv(comparison) : document(comparison, format == ReportFormat::markdown);
}

}  // namespace gridroute
