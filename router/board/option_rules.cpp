#include "router/board/option_rules.hpp"

#include <fmt/core.h>

#include <utility>

#include "netlist/board/rule_resolver.hpp"
#include "netlist/input_error.hpp"
#include "router/selection.hpp"

namespace gridroute::pcb {
namespace {

// In millimetres.
constexpr double kWidestOption = 25;
constexpr double kFinestMatch = 0.01;
constexpr double kFinestStitchGrid = 0.5;

std::vector<std::string> names_of_layers(const Board& board) {
  std::vector<std::string> names;
  names.reserve(board.layers.size());
  for (const BoardLayer& layer : board.layers) names.push_back(layer.name);
  return names;
}

std::vector<NetId> nets_named(const Board& board, std::vector<std::string> words) {
  const std::vector<bool> named = select_board_nets(board, {.nets = std::move(words)});
  std::vector<NetId> nets;
  for (NetId net = 0; net < std::ssize(named); ++net) {
    if (named[net]) nets.push_back(net);
  }
  return nets;
}

NetId net_named(const Board& board, const std::string& word) {
  const std::vector<NetId> nets = nets_named(board, {word});
  if (nets.size() > 1) throw InputError(fmt::format("`pairs`: '{}' matches {} nets, not one", word, nets.size()));
  return nets.front();
}

/// They go before the design's own.
void add_named_pairs(const Board& board, const BoardOptions& options, BoardRules& rules) {
  std::vector<DiffPair> pairs;
  std::vector<bool> is_paired(board.nets.size());
  for (const auto& [positive, negative] : options.pairs) {
    const DiffPair& pair = pairs.emplace_back(DiffPair{net_named(board, positive), net_named(board, negative)});
    for (const NetId net : {pair.positive, pair.negative}) {
      if (is_paired[net]) throw InputError(fmt::format("`pairs` names '{}' twice", board.nets[net].name));
      is_paired[net] = true;
    }
  }
  rules.pairs.insert(rules.pairs.begin(), pairs.begin(), pairs.end());
}

/// A design without minimums takes its own widths for rules, so an option may only raise them.
void refuse_narrower(const Board& board, std::span<const NetId> nets, Coord width) {
  if (board.rules.minimums) return;
  const RuleResolver resolver(board);
  for (const NetId net : nets) {
    const RuleItem track = RuleResolver::track(net);
    for (int layer = 0; layer < std::ssize(board.layers); ++layer) {
      const Bound stated = resolver.constraint(Constraint::width, track, track, layer).required;
      if (width + kBoardTolerance >= stated.value) continue;
      throw InputError(fmt::format("`widths`: net {} needs {:g} mm for {}", board.nets[net].name,
                                   to_millimetres(stated.value), resolver.name_of(Constraint::width, stated)));
    }
  }
}

void add_widths(const Board& board, const BoardOptions& options, BoardRules& rules) {
  for (const auto& [words, width] : options.widths) {
    if (!(width > 0 && width <= kWidestOption))
      throw InputError(fmt::format("`widths` must be above 0, and at most {} mm", kWidestOption));
    rules.custom.push_back({.name = "`widths`",
                            .constraint = Constraint::width,
                            .value = from_millimetres(width),
                            .rank = Rank::pair,
                            .a = {static_cast<int>(rules.net_groups.size())}});
    refuse_narrower(board, rules.net_groups.emplace_back(nets_named(board, words)), rules.custom.back().value);
  }
}

void add_matches(const Board& board, const BoardOptions& options, BoardRules& rules) {
  for (const auto& [words, tolerance] : options.matches) {
    std::vector<NetId> nets = nets_named(board, words);
    std::erase_if(nets, [&](NetId net) { return board.nets[net].pads.size() < 2; });
    if (nets.size() < 2) throw InputError("`matches` needs two nets or more, each with two pads or more");
    if (!(tolerance >= kFinestMatch))
      throw InputError(fmt::format("`matches` needs a tolerance of {} mm or more", kFinestMatch));
    rules.matched.push_back({"`matches`", std::move(nets), from_millimetres(tolerance)});
  }
}

BoardRules rules_with(const BoardOptions& options, const Board& board) {
  if (!(options.stitch_pitch.value_or(kFinestStitchGrid) >= kFinestStitchGrid))
    throw InputError(fmt::format("`stitch_pitch` must be {} mm or more", kFinestStitchGrid));
  BoardRules rules = board.rules;
  rules.vias_in_pads = rules.vias_in_pads || (options.vias_in_pads && !rules.minimums);
  add_named_pairs(board, options, rules);
  add_widths(board, options, rules);
  add_matches(board, options, rules);
  return rules;
}

}  // namespace

OptionRules::OptionRules(Board& board, const BoardOptions& options)
    : board_(board), stated_(std::exchange(board.rules, rules_with(options, board))) {}

std::vector<bool> select_board_nets(const Board& board, const RouteOptions& options) {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> classes;
  for (const BoardNet& net : board.nets) {
    names.push_back(net.name);
    classes.push_back(net.class_names);
  }
  return select_nets(options, names, classes);
}

LayerMask selected_layers(const Board& board, const RouteOptions& options) {
  const std::vector<std::string> names = names_of_layers(board);
  const std::vector<bool> selected = select_layers(options, names);
  LayerMask layers = 0;
  const std::vector<std::optional<double>> factors = layer_factors(board, options.board);
  for (int layer = 0; layer < std::ssize(selected); ++layer) {
    if (selected[layer] && factors[layer] != LayerCost::kBarred) layers |= layer_bit(layer);
  }
  return layers;
}

std::vector<std::optional<double>> layer_factors(const Board& board, const BoardOptions& options) {
  const std::vector<std::string> names = names_of_layers(board);
  std::vector<std::optional<double>> factors(names.size());
  for (const auto& [layer, factor] : options.layer_costs) factors[layer_named(layer, names)] = factor;
  return factors;
}

}  // namespace gridroute::pcb
