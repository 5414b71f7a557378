#include "window/editor/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/routing_options.hpp"

namespace gridroute {
namespace {

constexpr std::size_t kMostFrontierRows = 200;

bool holds(std::string_view text, std::string_view part) {
  const auto alike = [](unsigned char one, unsigned char other) { return std::tolower(one) == std::tolower(other); };
  return part.empty() || std::search(text.begin(), text.end(), part.begin(), part.end(), alike) != text.end();
}

std::string cost_text(float cost) { return fmt::format("{:g}", std::round(cost * 100.0) / 100); }

}  // namespace

Rows net_table(const Verdict& verdict, std::string_view filter, NetOrder order) {
  std::vector<int> faults(verdict.nets.size());
  for (const Violation& violation : verdict.violations) {
    for (const NetId net : {violation.net, violation.other_net}) {
      if (net != kNoNet) ++faults[net];
    }
  }
  Rows rows;
  for (NetId net = 0; net < std::ssize(verdict.nets); ++net) {
    const auto& [name, tally] = verdict.nets[net];
    if (!holds(name, filter)) continue;
    std::string state = tally.unconnected > 0 ? fmt::format("{} open", tally.unconnected) : "routed";
    if (faults[net] > 0) state = "violation";
    rows.push_back({.id = net,
                    .cells = {name, length_text(tally.length), std::to_string(tally.vias), std::move(state)},
                    .alarming = tally.unconnected + faults[net] > 0});
  }
  std::stable_sort(rows.begin(), rows.end(), [&](const TableRow& one, const TableRow& other) {
    const Tally& first = verdict.nets[one.id].tally;
    const Tally& second = verdict.nets[other.id].tally;
    switch (order) {
      case NetOrder::name: return one.cells[0] < other.cells[0];
      case NetOrder::length: return first.length > second.length;
      case NetOrder::vias: return first.vias > second.vias;
      case NetOrder::state:
        return std::pair(faults[one.id], first.unconnected) > std::pair(faults[other.id], second.unconnected);
      case NetOrder::file: break;
    }
    return false;
  });
  return rows;
}

Rows problem_table(const Verdict& verdict) {
  Rows rows;
  const auto add = [&](const std::string& kind, NetId net, std::string detail, bool alarming) {
    rows.push_back({.id = static_cast<int>(rows.size()),
                    .cells = {kind, net == kNoNet ? "" : verdict.nets[net].name, cli::with_flags(std::move(detail))},
                    .alarming = alarming});
  };
  for (const Violation& violation : verdict.violations)
    add(std::string(name_of(violation.kind)), violation.net, violation.text, true);
  for (const Open& open : verdict.opens) add("open", open.net, fmt::format("{} to {}", open.from, open.to), false);
  for (const Violation& concession : verdict.concessions) add("concession", concession.net, concession.text, false);
  return rows;
}

Rows run_table(std::span<const FinishedRun> runs) {
  Rows rows;
  for (const FinishedRun& run : runs) {
    const Tally total = run.layout->verdict.total();
    rows.push_back({static_cast<int>(rows.size()),
                    {run.label, percent_text(total.completion()), fmt::format("{:.0f}", total.length),
                     std::to_string(total.vias), fmt::format("{:.2f} s", run.seconds)},
                    total.completion()});
  }
  return rows;
}

Rows count_table(std::span<const SearchCount> counts) {
  std::uint64_t most = 1;
  for (const SearchCount& count : counts) most = std::max(most, count.explored);
  Rows rows;
  for (const SearchCount& count : counts) {
    rows.push_back({static_cast<int>(rows.size()),
                    {count.label, std::to_string(count.explored), std::to_string(count.expanded),
                     count.length ? length_text(*count.length) : "none"},
                    static_cast<double>(count.explored) / static_cast<double>(most)});
  }
  return rows;
}

Rows frontier_table(const Playback& playback, bool with_layers) {
  Rows rows;
  for (const ReachedCell& reached : playback.frontier(kMostFrontierRows)) {
    const auto [x, y, layer] = reached.cell;
    rows.push_back({static_cast<int>(rows.size()),
                    {with_layers ? fmt::format("({}, {}, {})", x, y, layer) : fmt::format("({}, {})", x, y),
                     cost_text(reached.g), cost_text(reached.h), cost_text(reached.g + reached.h)}});
  }
  return rows;
}

}  // namespace gridroute
