#include <fmt/format.h>

#include "api/reports.hpp"
#include "api/reports/json.hpp"
#include "api/reports/table.hpp"
#include "netlist/cause_text.hpp"
#include "netlist/files.hpp"
#include "netlist/words.hpp"
#include "render/scene.hpp"

namespace gridroute {
namespace {

constexpr std::size_t kMostListed = 40;

std::string net_name(const Verdict& verdict, NetId net) { return net == kNoNet ? "" : verdict.nets[net].name; }

/// What there is to say of a design that has been routed or checked.
struct Subject {
  const Design& design;
  const Verdict& verdict;
  const RouteResult* routing;  ///< none after a plain check
  const ReportOptions& options;

  [[nodiscard]] std::string worded(const std::string& text) const {
    return options.reword ? options.reword(text) : text;
  }
};

std::string totals_text(const Subject& subject) {
  const Verdict& verdict = subject.verdict;
  const Tally total = verdict.total();
  const std::string& name =
      std::visit([](const auto& kind) -> const std::string& { return kind.name; }, subject.design);
  std::string text =
      fmt::format("{}: {} complete, {} of {} made, {} of {} routed, {}\n", printable(name),
                  percent_text(total.completion()), std::max(0, total.connections - total.unconnected),
                  count_text(total.connections, "connection"), verdict.routed_nets(),
                  count_text(verdict.nets.size(), "net"), count_text(verdict.violations.size(), "violation"));
  text += fmt::format("length {} {}, {}, {}", length_text(total.length), verdict.unit, count_text(total.vias, "via"),
                      count_text(total.bends, "bend"));
  if (subject.routing != nullptr) {
    text += fmt::format("; {} expanded in {:.3f} s", count_text(subject.routing->expanded, "node"),
                        subject.routing->seconds);
    if (subject.routing->stopped) text += "\nstopped early: this is the best legal result so far";
  }
  text += '\n';
  if (const auto [small, blind, in_pads] = verdict.via_kinds; small + blind + in_pads > 0)
    text += fmt::format("vias: {} smaller than their class's, {} blind or buried, {} in pads\n", small, blind, in_pads);
  return text;
}

std::string summary_text(const Subject& subject) {
  const Verdict& verdict = subject.verdict;
  std::string text = totals_text(subject);
  const auto add_line = [&](const std::string& line) { text += printable(subject.worded(line)) + '\n'; };
  const auto add_some = [&](const auto& items, const auto& line_for) {
    for (std::size_t i = 0; i < std::min(items.size(), kMostListed); ++i) add_line("  " + line_for(items[i]));
    if (items.size() > kMostListed)
      add_line(fmt::format("  ... and {} more; `json` lists all", items.size() - kMostListed));
  };
  add_some(describe_opens(verdict), [](const std::string& line) { return "open: " + line; });
  for (const Remedy& remedy : verdict.remedies) add_line("tried: " + describe(remedy, verdict));
  add_some(verdict.violations, [](const Violation& violation) {
    return fmt::format("{}{}: {}", name_of(violation.kind), violation.in_input ? " (in the input)" : "",
                       violation.text);
  });
  add_some(verdict.concessions, [](const Violation& concession) { return "gave way: " + concession.text; });
  for (const std::string& note : verdict.notes) add_line("note: " + note);
  return text;
}

Json to_json(const Place& place) {
  return {{"x", rounded(place.x)}, {"y", rounded(place.y)}, {"layer", place.layer < 0 ? Json() : Json(place.layer)}};
}

Json to_json(const std::vector<Violation>& violations, const Subject& subject) {
  Json list = Json::array();
  for (const Violation& violation : violations) {
    list.push_back({{"kind", name_of(violation.kind)},
                    {"net", net_name(subject.verdict, violation.net)},
                    {"text", subject.worded(violation.text)},
                    {"place", to_json(violation.place)},
                    {"in_input", violation.in_input}});
    const auto& [rule, needed, found] = violation.measure;
    if (!rule.empty())
      list.back().update({{"rule", subject.worded(rule)}, {"needed", rounded(needed)}, {"found", rounded(found)}});
  }
  return list;
}

Json to_json(const std::vector<PairVerdict>& pairs, const Verdict& verdict) {
  Json list = Json::array();
  for (const auto& [positive, negative, skew, coupled] : pairs) {
    const NetVerdict& one = verdict.nets[positive];
    const NetVerdict& other = verdict.nets[negative];
    list.push_back({{"nets", Json::array({one.name, other.name})},
                    {"lengths", Json::array({rounded(one.tally.length), rounded(other.tally.length)})},
                    {"skew", rounded(std::abs(skew))},
                    {"coupled", rounded(coupled)}});
  }
  return list;
}

Json wires_json(const GridDesign& design) {
  Json nets = Json::array();
  for (const GridNet& net : design.nets) {
    Json paths = Json::array();
    for (const Wire& wire : net.wires) paths.push_back(cells_json(wire));
    nets.push_back({{"net", net.name}, {"pins", cells_json(net.pins)}, {"paths", std::move(paths)}});
  }
  return nets;
}

std::string report_json(const Subject& subject) {
  const Verdict& verdict = subject.verdict;
  const Tally total = verdict.total();
  Json json{{"nets", verdict.nets.size()},
            {"routed_nets", verdict.routed_nets()},
            {"connections", total.connections},
            {"unconnected", total.unconnected},
            {"completion", total.completion()},
            {"length", rounded(total.length)},
            {"unit", verdict.unit},
            {"vias", total.vias},
            {"bends", total.bends}};
  if (subject.routing != nullptr) {
    json["expanded"] = subject.routing->expanded;
    json["seconds"] = rounded(subject.routing->seconds);
    json["rejected"] = subject.routing->rejected;
    json["stopped"] = subject.routing->stopped;
  }
  Json failures = Json::array();
  for (const Open& open : verdict.opens) {
    failures.push_back({{"net", net_name(verdict, open.net)},
                        {"pins", Json::array({open.from, open.to})},
                        {"places", Json::array({to_json(open.from_place), to_json(open.to_place)})},
                        {"cause", subject.worded(describe(open.reason, verdict))}});
  }
  json["failures"] = std::move(failures);
  json["violations"] = verdict.violations.size();
  json["faults"] = to_json(verdict.violations, subject);
  json["concessions"] = to_json(verdict.concessions, subject);
  json["notes"] = Json::array();
  for (const std::string& note : verdict.notes) json["notes"].push_back(subject.worded(note));
  if (subject.options.wires) json["wires"] = wires_json(std::get<GridDesign>(subject.design));
  if (std::holds_alternative<Board>(subject.design)) {
    const auto [small, blind, in_pads] = verdict.via_kinds;
    json["pairs"] = to_json(verdict.pairs, verdict);
    json["via_kinds"] = {{"small", small}, {"blind", blind}, {"in_pads", in_pads}};
    json["remedies"] = Json::array();
    for (const Remedy& remedy : verdict.remedies)
      json["remedies"].push_back({{"text", subject.worded(describe(remedy, verdict))}, {"gain", remedy.gain}});
  }
  return json_text(json);
}

Table net_table(const Verdict& verdict) {
  Table table{
      {{"net"}, {"connections", true}, {"unconnected", true}, {"length", true}, {"vias", true}, {"bends", true}}};
  for (const auto& [name, tally] : verdict.nets) {
    table.rows.push_back({name, fmt::to_string(tally.connections), fmt::to_string(tally.unconnected),
                          fmt::to_string(rounded(tally.length)), fmt::to_string(tally.vias),
                          fmt::to_string(tally.bends)});
  }
  if (verdict.pairs.empty()) return table;
  table.columns.insert(table.columns.end(), {{"partner"}, {"skew", true}, {"coupled", true}});
  for (const auto& [positive, negative, skew, coupled] : verdict.pairs) {
    for (const auto& [net, partner] : {std::pair(positive, negative), std::pair(negative, positive)}) {
      std::vector<std::string>& row = table.rows[net];
      row.insert(row.end(), {verdict.nets[partner].name, fmt::to_string(rounded(std::abs(skew))),
                             fmt::to_string(rounded(coupled))});
    }
  }
  for (std::vector<std::string>& row : table.rows) row.resize(table.columns.size());
  return table;
}

std::string report_on(const Subject& subject, ReportFormat format) {
  if (subject.options.wires && !std::holds_alternative<GridDesign>(subject.design))
    throw InputError("`wires` is only for grid designs");
  if (format == ReportFormat::text) return summary_text(subject);
  return format == ReportFormat::json ? report_json(subject) : net_table(subject.verdict).as(format);
}

}  // namespace

std::optional<ReportFormat> report_format(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".json") return ReportFormat::json;
  if (extension == ".csv") return ReportFormat::csv;
  return extension == ".md" ? std::optional(ReportFormat::markdown) : std::nullopt;
}

std::string report(const Design& design, const Verdict& verdict, ReportFormat format, const ReportOptions& options) {
  return report_on({design, verdict, nullptr, options}, format);
}

std::string report(const Design& design, const RouteResult& result, ReportFormat format, const ReportOptions& options) {
  return report_on({design, result.verdict, &result, options}, format);
}

}  // namespace gridroute
