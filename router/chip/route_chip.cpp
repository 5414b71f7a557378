#include "router/chip/route_chip.hpp"

#include <chrono>
#include <optional>
#include <utility>

#include "router/chip/attempt.hpp"
#include "router/selection.hpp"

namespace gridroute::chip {
namespace {

/// With more than this share of the connections open after negotiation, repair cannot be expected to finish them.
constexpr double kHopelessShare = 0.005;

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

/// Routes on the DEF's tracks and, if those prove too few, again on tracks that are as close as the rules allow.
class ChipRouter {
 public:
  ChipRouter(Chip& chip, const RouteOptions& options, const Observer& observer)
      : options_(options),
        observer_(observer),
        workers_(options.threads),
        allowed_(allowed_layers(chip, options)),
        given_(chip, allowed_, Packing::given),
        selected_(take_nets(chip, options)),
        fixed_(chip, fixed_shapes(chip), workers_),
        kept_(with_kept_wiring(chip, workers_)),
        obstacles_(chip, given_, kept_ ? *kept_ : fixed_, workers_),
        ground_{chip, selected_, fixed_, obstacles_, workers_} {}

  RouteResult run() {
    RouteResult result = route_on_given_tracks();
    if (tight_ && crowded_ && !result.stopped) result = route_on_tight_tracks(std::move(result));
    result.seconds = seconds();
    return result;
  }

 private:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  [[nodiscard]] RouteOptions options_from_now() const {
    RouteOptions options = options_;
    if (options.time_limit) options.time_limit = std::max(0.0, *options.time_limit - seconds());
    return options;
  }

  RouteResult route_on_given_tracks() {
    Attempt attempt(ground_, given_, options_from_now(), observer_);
    Router& router = attempt.router();
    if (options_.strategy == Strategy::sequential) {
      router.sequential();
      return attempt.finish(true);
    }
    const int connections = router.open_connections();
    router.negotiate();
    if (router.possible_connections() > 0 && !options_.keep_tracks) {
      if (Tracks tight(ground_.chip, allowed_, Packing::tight); tight.packed) tight_ = std::move(tight);
    }
    const bool give_up = tight_ && router.possible_connections() > std::max(10.0, kHopelessShare * connections);
    if (!give_up) {
      router.repair();
      router.tidy();
    }
    crowded_ = router.possible_connections() > 0;
    return attempt.finish(!give_up);
  }

  /// Keeps whichever result has fewer connections open.
  RouteResult route_on_tight_tracks(RouteResult first) {
    std::vector<Net>& nets = ground_.chip.nets;
    std::vector<Wiring> first_wiring(nets.size());
    const auto swap_wiring = [&] {
      for (std::size_t net = 0; net < nets.size(); ++net) {
        if (selected_[net]) std::swap(nets[net].added, first_wiring[net]);
      }
    };
    swap_wiring();
    Attempt attempt(ground_, *tight_, options_from_now(), observer_);
    attempt.router().run();
    RouteResult result = attempt.finish(true);
    result.expanded += first.expanded;
    if (result.verdict.opens.size() < first.verdict.opens.size()) {
      result.verdict.notes.emplace_back(
          "the DEF's tracks were too few, so the upper layers were routed at the least pitch that their rules allow");
    } else {
      swap_wiring();
      result.verdict = std::move(first.verdict);
    }
    return result;
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const RouteOptions& options_;
  const Observer& observer_;
  Workers workers_;
  std::vector<bool> allowed_;
  Tracks given_;
  std::optional<Tracks> tight_;  // if they are needed, and are more than the given ones
  std::vector<bool> selected_;
  FixedMetal fixed_;
  std::optional<FixedMetal> kept_;
  Obstacles obstacles_;
  Ground ground_;
  bool crowded_ = false;  // whether other nets' wiring is why connections stayed open on the given tracks
};

}  // namespace
}  // namespace gridroute::chip

namespace gridroute {

RouteResult route(Chip& chip, const RouteOptions& options, const Observer& observer) {
  return chip::ChipRouter(chip, options, observer).run();
}

}  // namespace gridroute
