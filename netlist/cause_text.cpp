#include "netlist/cause_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace gridroute {
namespace {

using Kind = Cause::Kind;

constexpr std::size_t kMostNamed = 4;

/// "a, b, c, d and 5 more"
std::string some_of(const std::vector<std::string>& names) {
  const auto end = names.begin() + static_cast<std::ptrdiff_t>(std::min(names.size(), kMostNamed));
  return fmt::format("{}{}", fmt::join(names.begin(), end, ", "),
                     end == names.end() ? "" : fmt::format(" and {} more", names.end() - end));
}

std::string blocked_by(const std::vector<NetId>& nets, const Verdict& verdict) {
  std::vector<std::string> names;
  names.reserve(nets.size());
  for (const NetId net : nets) names.push_back(verdict.nets[net].name);
  return fmt::format("blocked by {} {}", nets.size() == 1 ? "net" : "nets", some_of(names));
}

/// What is in the way at the narrowest spot, if that is known.
std::string narrowest_spot(const Cause& cause, const std::string& unit) {
  if (cause.obstacles.empty()) return "";
  const auto& [rule, needed, found] = cause.measure;
  return fmt::format(
      ": at ({:.3f}, {:.3f}) on {}, {} {} in the way, with {:.4g} {} of room where {:.4g} {} is needed for {}; make "
      "room "
      "there, or allow a finer rule",
      cause.place.x, cause.place.y, cause.layer, fmt::join(cause.obstacles, " and "),
      cause.obstacles.size() == 1 ? "is" : "are", found, unit, needed, unit, rule);
}

/// Whether many pins or connections can have this very cause.
bool can_be_shared(Kind kind) {
  return kind == Kind::not_selected || kind == Kind::stopped || kind == Kind::no_copper || kind == Kind::in_keepout ||
         kind == Kind::outside || kind == Kind::power_layer || kind == Kind::unused_layer;
}

std::string line_for(const std::vector<const Open*>& opens, const Verdict& verdict) {
  const Open& first = *opens.front();
  Cause cause = first.reason;
  if (cause.kind == Kind::not_selected) {
    return fmt::format("{} connection{} of nets that were not selected", opens.size(), opens.size() == 1 ? "" : "s");
  }
  if (opens.size() == 1) {
    return fmt::format("net {}, {} to {}{}{}", verdict.nets[first.net].name, first.from, first.to,
                       cause.kind == Kind::none ? "" : ": ", describe(cause, verdict));
  }
  std::vector<std::string> pins;
  std::set<std::string_view> seen;
  for (const Open* open : opens) {
    if (seen.insert(open->reason.pin).second) pins.push_back(open->reason.pin);
  }
  if (pins.size() > 1) cause.pin = "each of " + some_of(pins);
  return fmt::format("{} connections: {}", opens.size(), describe(cause, verdict));
}

}  // namespace

std::string describe(const Cause& cause, const Verdict& verdict) {
  const std::string& pin = cause.pin;
  const bool is_board = verdict.unit == "mm";
  switch (cause.kind) {
    case Kind::none: return "";
    case Kind::not_selected: return "the net was not selected";
    case Kind::stopped: return "routing was stopped first";
    case Kind::no_path: return "no legal path was found";
    case Kind::search_limit: return "the search gave up, though there may be a path; astar never does";
    case Kind::blocked: return blocked_by(cause.nets, verdict);
    case Kind::walled_in:
      return "walled in" + (cause.obstacles.empty() ? " by fixed obstacles or other nets' pins"
                                                    : narrowest_spot(cause, verdict.unit));
    case Kind::unreachable:
      return fmt::format("no legal {} can reach {}{}", is_board ? "track" : "via or wire", pin,
                         narrowest_spot(cause, verdict.unit));
    case Kind::rejected: return fmt::format("wiring that broke the {} rule was left out", name_of(cause.fault));
    case Kind::no_copper: return fmt::format("{} is not placed, or has no {}", pin, is_board ? "copper" : "metal");
    case Kind::in_keepout:
      return fmt::format("{} lies in {}; move the part, or shrink the keepout", pin, cause.obstacles.at(0));
    case Kind::outside: return fmt::format("{} is outside the outline; move the part onto the board", pin);
    case Kind::power_layer:
      return fmt::format("{} is on {}, a power layer, which takes no tracks; make it a signal layer", pin, cause.layer);
    case Kind::unused_layer:
      return fmt::format("{} is on {}, which its net may not use; allow that layer", pin, cause.layer);
    case Kind::zone_cut: return "other nets' copper cuts its plane apart";
    case Kind::fixed_by_design: return "the design marks this pair as fixed, so it is not routed";
  }
  return "";
}

std::string describe(const Remedy& remedy, const Verdict& verdict) {
  const auto change = [&]() -> std::string {
    switch (remedy.kind) {
      case Remedy::Kind::clearance:
        return fmt::format("finer clearances ({:.3g} mm for the default class)", remedy.size);
      case Remedy::Kind::via: return fmt::format("smaller vias ({:.3g} mm for the default class)", remedy.size);
      case Remedy::Kind::layer: return fmt::format("tracks on {}", remedy.layer);
      case Remedy::Kind::more_layers: return "two more layers";
      case Remedy::Kind::all_together: return "two more layers, with clearances and vias at half their size,";
      case Remedy::Kind::reroute: return "ripping up the existing wiring (`reroute`)";
      case Remedy::Kind::blind_vias: return "blind vias (`blind_vias`)";
      case Remedy::Kind::vias_in_pads: return "vias in pads (`vias_in_pads`)";
      case Remedy::Kind::jumpers: return "jumpers (`jumpers`)";
    }
    return "";
  };
  const auto open =
      std::ranges::count_if(verdict.opens, [](const Open& one) { return one.reason.kind != Kind::not_selected; });
  if (open == 1) return fmt::format("{} would make the open connection", change());
  return fmt::format("{} would make {} {} open connections", change(),
                     remedy.gain < open ? fmt::format("{} of the", remedy.gain) : "all", open);
}

std::vector<std::string> describe_opens(const Verdict& verdict) {
  std::vector<std::vector<const Open*>> groups;
  std::map<std::tuple<Kind, std::vector<std::string>, std::string>, std::size_t> shared;
  for (const Open& open : verdict.opens) {
    const Cause& cause = open.reason;
    std::size_t group = groups.size();
    if (can_be_shared(cause.kind))
      group = shared.try_emplace({cause.kind, cause.obstacles, cause.layer}, group).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(&open);
  }
  // A report lists only the first lines, so the causes that explain most come first.
  std::ranges::stable_sort(groups, std::greater{}, [](const auto& group) { return group.size(); });
  std::vector<std::string> lines;
  lines.reserve(groups.size());
  for (const auto& group : groups) lines.push_back(line_for(group, verdict));
  return lines;
}

}  // namespace gridroute
