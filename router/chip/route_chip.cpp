#include "router/chip/route_chip.hpp"

#include <fmt/core.h>

#include <chrono>
#include <climits>
#include <map>
#include <utility>

#include "netlist/input_error.hpp"
#include "router/check/chip_checker.hpp"
#include "router/chip/feedback.hpp"
#include "router/chip/metal_work.hpp"
#include "router/engine/knob.hpp"
#include "router/engine/router.hpp"
#include "router/selection.hpp"

namespace gridroute::chip {
namespace {

/// How often what the checker refuses is routed again. After that it is left out.
constexpr int kMendingRounds = 24;

std::vector<bool> allowed_layers(const Chip& chip, const RouteOptions& options) {
  std::vector<std::string> names;
  for (const Layer& layer : chip.layers) {
    if (!layer.cut) names.push_back(layer.name);
  }
  return select_layers(options, names);
}

/// Also rips up what the options ask for. What an earlier run added to a selected net is always routed afresh.
std::vector<bool> take_nets(Chip& chip, const RouteOptions& options) {
  std::vector<std::string> names(chip.nets.size());
  std::ranges::transform(chip.nets, names.begin(), &Net::name);
  std::vector<bool> selected = select_nets(options, names);
  for (std::size_t net = 0; net < selected.size(); ++net) {
    if (!selected[net]) continue;
    chip.nets[net].added = {};
    if (options.reroute) chip.nets[net].given = {};
  }
  return selected;
}

/// The fixed metal together with the wiring that stays, if there is any.
std::optional<FixedMetal> with_kept_wiring(const Chip& chip, Workers& workers) {
  std::vector<FixedShape> shapes;
  for (NetId net = 0; net < std::ssize(chip.nets); ++net) {
    for (const auto& [layer, box] : wiring_shapes(chip, chip.nets[net]))
      shapes.push_back({.box = box, .layer = layer, .owner = net});
  }
  if (shapes.empty()) return std::nullopt;
  std::ranges::copy(fixed_shapes(chip), std::back_inserter(shapes));
  return FixedMetal(chip, shapes, workers);
}

class ChipRouter {
 public:
  ChipRouter(Chip& chip, const RouteOptions& options, const Observer& observer)
      : chip_(chip),
        options_(options),
        workers_(options.threads),
        tracks_(chip, allowed_layers(chip, options), KNOB("TIGHT", 0) > 0 ? Packing::tight : Packing::given),
        selected_(take_nets(chip, options)),
        fixed_(chip, fixed_shapes(chip), workers_),
        kept_(with_kept_wiring(chip, workers_)),
        obstacles_(chip, tracks_, kept_ ? *kept_ : fixed_, workers_),
        space_(chip, tracks_, obstacles_, Terminals(chip, tracks_, fixed_, obstacles_, selected_, workers_), workers_),
        router_(space_, options, observer),
        checker_(chip, fixed_, workers_),
        drawn_(chip.nets.size()),
        refused_(chip.nets.size()) {}

  RouteResult run() {
    router_.run();
    Verdict verdict = draw_and_check();
    for (int round = 1; KNOB("FB", 1) > 0 && rip_up_faults(verdict); ++round) {
      if (round <= kMendingRounds && !router_.stopped()) mend();
      verdict = draw_and_check();
    }
    explain(verdict.opens);
    return {.verdict = std::move(verdict), .expanded = router_.expanded(), .stopped = router_.stopped()};
  }

 private:
  void mend() {
    if (options_.strategy == Strategy::sequential) return router_.sequential();
    router_.negotiate();
    router_.repair();
  }

  Verdict draw_and_check() {
    std::vector<NetId> changed;
    for (NetId net = 0; net < std::ssize(drawn_); ++net) {
      const Tree& tree = router_.tree(net);
      if (std::ranges::equal(tree.branches, drawn_[net].branches, {}, &Branch::path, &Branch::path)) continue;
      drawn_[net] = tree;
      changed.push_back(net);
    }
    workers_.for_each(changed.size(), [&](std::size_t index, int) {
      chip_.nets[changed[index]].added = draw_tree(chip_, tracks_, space_.terminals(), drawn_[changed[index]]);
    });
    add_patches(chip_, tracks_, obstacles_, changed, workers_);
    return checker_.check(changed);
  }

  /// Forbids one thing at each new violation and removes the branch that used it. False if there was none.
  bool rip_up_faults(const Verdict& verdict) {
    std::vector<Culprit> culprits;
    for (const Violation& violation : verdict.violations) {
      if (violation.in_input) continue;
      TRACE("FAULT %s %s at %g %g\n", violation.kind.c_str(), violation.text.c_str(), violation.place.x,
            violation.place.y);
      std::optional<Culprit> best;
      for (const NetId net : {violation.net, violation.other_net}) {
        if (net == kNoNet) continue;
        const auto found = find_culprit(chip_, tracks_, space_.terminals(), net, drawn_[net], violation.place);
        if (found && (!best || found->score < best->score)) best = found;
      }
      if (!best) continue;
      culprits.push_back(*best);
      refused_[best->net] = violation.kind;
    }
    TRACE("ROUND %zu faults\n", culprits.size());
    for (const Culprit& culprit : culprits) {
      culprit.stub == kNoStub ? space_.forbid(culprit.from, culprit.to) : space_.forbid(culprit.stub);
      router_.rip_up(culprit.net, Window::around(culprit.from));
    }
    return !culprits.empty();
  }

  [[nodiscard]] std::string name_of_pin(NetId net, int pin) const {
    const std::vector<PinRef>& pins = chip_.nets[net].pins;
    return pin < std::ssize(pins) ? pin_name(chip_, pins[pin]) : kSupplyPinName;
  }

  /// Why no stub reaches a terminal.
  [[nodiscard]] std::string why_unreachable(NetId net, const Terminal& terminal) const {
    int lowest = INT_MAX;
    for (const FixedShape& shape : fixed_.of_net(net)) {
      if (shape.pin == terminal.pins.front()) lowest = std::min(lowest, shape.layer);
    }
    const std::string pin = name_of_pin(net, terminal.pins.front());
    if (lowest == INT_MAX) return fmt::format("{} is not placed, or has no metal", pin);
    if (lowest > tracks_.levels.back().layer)
      return fmt::format("{} is on {}, above the layers in use", pin, chip_.layers[lowest].name);
    return fmt::format("no via or wire can reach {} without breaking a rule", pin);
  }

  /// The cause for each pin, by name, whose island was left apart.
  std::map<std::string, std::string> causes_of(NetId net) {
    std::map<std::string, std::string> texts;
    const std::vector<Terminal>& terminals = space_.terminals().of_net[net];
    for (const Cause& cause : router_.causes(net)) {
      std::string text = cause.text([&](NetId other) { return chip_.nets[other].name; });
      if (!refused_[net].empty()) text += fmt::format("; wiring that broke the {} rule was left out", refused_[net]);
      for (const int terminal : cause.terminals) {
        for (const int pin : terminals[terminal].pins) texts[name_of_pin(net, pin)] = text;
      }
    }
    return texts;
  }

  void explain(std::vector<Open>& opens) {
    for (auto open = opens.begin(); open != opens.end();) {
      const NetId net = open->net;
      const std::map<std::string, std::string> causes = selected_[net] ? causes_of(net) : decltype(causes){};
      std::map<std::string, std::string> unreachable;
      for (const Terminal& terminal : space_.terminals().of_net[net]) {
        if (terminal.accesses.empty())
          unreachable[name_of_pin(net, terminal.pins.front())] = why_unreachable(net, terminal);
      }
      for (; open != opens.end() && open->net == net; ++open) {
        open->cause = selected_[net] ? "its wiring does not join it" : "the net was not selected";
        for (const auto* texts : {&causes, &std::as_const(unreachable)}) {
          for (const std::string& pin : {open->from, open->to}) {
            if (const auto found = texts->find(pin); found != texts->end()) open->cause = found->second;
          }
        }
      }
    }
  }

  Chip& chip_;
  const RouteOptions& options_;
  Workers workers_;
  Tracks tracks_;
  std::vector<bool> selected_;
  FixedMetal fixed_;
  std::optional<FixedMetal> kept_;
  Obstacles obstacles_;
  ChipSpace space_;
  Router router_;
  Checker checker_;
  std::vector<Tree> drawn_;           // the trees that the nets' added wiring was drawn from
  std::vector<std::string> refused_;  // for each net, the kind of the last violation that cost it a branch
};

}  // namespace
}  // namespace gridroute::chip

namespace gridroute {

RouteResult route(Chip& chip, const RouteOptions& options, const Observer& observer) {
  const auto start = std::chrono::steady_clock::now();
  RouteResult result = chip::ChipRouter(chip, options, observer).run();
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace gridroute
