#include "netlist/kicad/rules.hpp"

#include <fmt/core.h>

#include <map>

#include "netlist/board/pairs.hpp"
#include "netlist/kicad/custom_limits.hpp"

namespace gridroute::kicad {
namespace {

/// KiCad forgives half a micron, and its own router makes use of that.
constexpr Coord kKicadTolerance = 500;

/// A blind via goes no more layers deep.
constexpr int kDeepestBlindVia = 2;

/// The index of a via of this size and span, which is added if the board has none.
int via_type_of(Board& board, ViaSize size, LayerMask layers) {
  const Coord radius = (size.diameter + 1) / 2;
  const std::vector<LayerShape> shapes{{layers, disc({}, radius)}};
  const std::string name = fmt::format("{:g}/{:g} mm via", to_millimetres(2.0 * radius), to_millimetres(size.drill));
  const auto found = std::ranges::find_if(board.via_types, [&](const ViaType& type) {
    return type.drill == size.drill && type.layers == layers && type.optional_lands == 0 && type.shapes.size() == 1 &&
           type.shapes[0].shape == shapes[0].shape;
  });
  if (found != board.via_types.end()) return static_cast<int>(found - board.via_types.begin());
  board.via_types.push_back({name, shapes, layers, radius, size.drill});
  return static_cast<int>(board.via_types.size()) - 1;
}

NetClass to_net_class(const EffectiveClass& stated, const BoardMinimums& minimums, std::vector<int> vias) {
  NetClass made{.name = "class " + stated.name(),
                .width = stated.width,
                .clearance = std::max(stated.clearance, minimums.clearance),
                .via_types = std::move(vias),
                .pair_width = stated.pair_width,
                .pair_gap = stated.pair_gap};
  for (auto& row : made.clearances) row.fill(made.clearance);
  return made;
}

std::vector<int> blind_vias(Board& board, ViaSize size) {
  const int count = static_cast<int>(board.layers.size());
  std::vector<int> types;
  for (int depth = 1; depth <= kDeepestBlindVia && depth + 1 < count; ++depth) {
    const LayerMask front = layer_bit(depth + 1) - 1;
    for (const LayerMask layers : {front, front << (count - 1 - depth)})
      types.push_back(via_type_of(board, size, layers));
  }
  return types;
}

/// The narrowest listed width that is allowed and is at least 40% of the usual one, if it saves a tenth or more.
Coord narrow_width(const Project& project, Coord usual) {
  const auto found = std::ranges::lower_bound(
      project.listed_widths,
      std::max({2 * usual / 5, project.minimums.width.value, project.minimums.connection_width.value}));
  return found != project.listed_widths.end() && 10 * *found <= 9 * usual ? *found : 0;
}

void assign_classes(Board& board, const RuleSources& sources) {
  const Project& project = sources.project;
  std::map<std::pair<std::string, std::vector<ViaSize>>, int> known;
  for (NetId net = kNoNet; net < std::ssize(board.nets); ++net) {
    const EffectiveClass& stated = project.class_of(net);
    std::vector sizes{via_size(board, sources, net, {stated.via_diameter, stated.via_drill})};
    for (const ViaSize listed : project.listed_vias) {
      if (listed.diameter < sizes[0].diameter && via_size(board, sources, net, listed) == listed)
        sizes.push_back(listed);
    }
    const auto [entry, is_new] = known.try_emplace({stated.name(), sizes}, static_cast<int>(known.size()));
    if (is_new) {
      std::vector<int> vias(sizes.size());
      std::ranges::transform(sizes, vias.begin(),
                             [&](ViaSize size) { return via_type_of(board, size, board.all_layers()); });
      NetClass& made = board.rules.classes.emplace_back(to_net_class(stated, project.minimums, std::move(vias)));
      made.narrow_width = narrow_width(project, stated.width);
      if (!project.bans_blind_vias || !sources.context.is_kicad6) made.blind_vias = blind_vias(board, sizes.back());
    }
    if (net == kNoNet) continue;
    board.nets[net].net_class = entry->second;
    board.nets[net].class_names = stated.names;
  }
}

/// A rule for some area, such as under a ball grid, may allow a smaller via there than the project lists.
void add_local_vias(Board& board, const RuleSources& sources) {
  if (board.rules.regions.empty()) return;
  const BoardMinimums& minimums = sources.project.minimums;
  for (const CustomRule& rule : sources.custom) {
    const auto least = [&](std::string_view kind, const Minimum& usual) {
      const auto found = std::ranges::find(rule.constraints, kind, kind_of);
      return found == rule.constraints.end() ? usual.value : found->min.value_or(usual.value);
    };
    const Coord drill = least("hole_size", minimums.drill);
    const Coord diameter = least("via_diameter", minimums.via_diameter);
    const Coord ring = least("annular_width", minimums.annular_width);
    const bool is_lower =
        drill < minimums.drill.value || diameter < minimums.via_diameter.value || ring < minimums.annular_width.value;
    const ViaSize size{std::max(diameter, drill + 2 * ring), drill};
    if (is_lower && drill > 0 && size.diameter > drill) via_type_of(board, size, board.all_layers());
  }
}

/// A pair's gap, if less than its class's clearance, is the clearance within the pair.
void add_pair_gaps(Board& board, const Project& project) {
  BoardRules& rules = board.rules;
  std::map<int, std::vector<NetId>> members;
  for (NetId net = 0; net < std::ssize(board.nets); ++net) members[board.nets[net].net_class].push_back(net);
  for (auto& [index, nets] : members) {
    const Coord gap = std::max(project.class_of(nets[0]).pair_gap, project.minimums.clearance);
    const auto is_paired = [&](NetId net) { return rules.partners[net] != kNoNet; };
    if (gap >= rules.classes[index].clearance || std::ranges::none_of(nets, is_paired)) continue;
    constexpr KindMask kKinds = kCopperKinds & ~kind_bit(ObjectKind::zone);
    rules.custom.push_back({.name = "the pair gap of " + rules.classes[index].name,
                            .value = gap,
                            .rank = Rank::pair,
                            .a = {static_cast<int>(rules.net_groups.size()), kKinds},
                            .b = {Selector::kAllNets, kKinds},
                            .relations = kPartners});
    rules.net_groups.push_back(std::move(nets));
  }
}

/// Checks of KiCad's that are no errors unless the project says so. New wiring may leave a neck, a sliver or an island,
/// which only KiCad's own polygons can show.
void add_unchecked_checks(Board& board, const Project& project) {
  const auto add = [&](const char* check, bool bears, const char* name) {
    if (bears && project.severity_of(check) == Severity::error) board.rules.unchecked.push_back({name});
  };
  const auto keeps_islands = [](const Zone& zone) { return zone.settings.keeps_islands; };
  add("connection_width", project.minimums.connection_width.value > 0,
      "the minimum connection width where copper meets");
  add("isolated_copper", std::ranges::any_of(board.zones, keeps_islands),
      "the ban on isolated copper in zones that keep their islands");
  add("copper_sliver", true, "the ban on slivers of copper");
  add("track_not_centered_on_via", true, "the ban on tracks that end off a via's centre");
  add("tuning_profile_track_geometries", project.has_tuning_profiles, "the geometry of the classes' tuning profiles");
}

}  // namespace

MaskRules read_rules(Board& board, const RuleContext& context, const std::optional<TextFile>& project_file,
                     const std::optional<TextFile>& custom_rules) {
  const Project project = read_project(project_file, board.nets);
  if (!project_file) board.notes.emplace_back("there is no project (.kicad_pro), so KiCad's default rules hold");
  board.rules = {.minimums = project.minimums,
                 .partners = find_partners(board.nets),
                 .tolerance = kKicadTolerance,
                 .min_spokes = project.severity_of("starved_thermal") == Severity::ignored ? 0 : project.min_spokes};
  for (BoardLayer& layer : board.layers) layer.depth = project.vias_add_length ? layer.depth : 0;
  const std::vector<CustomRule> custom = custom_rules ? read_custom_rules(*custom_rules) : std::vector<CustomRule>();
  const std::string file = custom_rules ? custom_rules->name : "";
  const Evaluator evaluator(board, context, project, file);
  const RuleSources sources{context, project, custom, evaluator, file};
  assign_classes(board, sources);
  add_pair_gaps(board, project);
  add_wiring_rules(board, sources);
  add_local_vias(board, sources);
  apply_thermal_rules(board, sources);
  add_courtyard_rules(board, sources);
  add_unchecked_checks(board, project);
  for (Zone& zone : board.zones) zone.settings.extra_arc_error = project.extra_arc_error;
  return {project.minimums.mask_bridge, project.mask_to_copper};
}

}  // namespace gridroute::kicad
