#include "router/chip/route_chip.hpp"

#include <optional>
#include <utility>

#include "router/chip/attempt.hpp"
#include "router/selection.hpp"
#include "router/stopwatch.hpp"

namespace gridroute::chip {
namespace {

/// With more than this share of the connections open after negotiation, repair cannot be expected to finish them.
constexpr double kHopelessShare = 0.005;
constexpr double kFewOpens = 20;  ///< never too many, however small the design

/// Nor can negotiation, if this share is still unsettled after so many passes.
constexpr double kJammedShare = 0.08;
constexpr int kPassesToSettle = 8;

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
    if (!options_.keep_tracks && options_.strategy == Strategy::negotiate) {
      if (Tracks tight(ground_.chip, allowed_, Packing::tight); tight.packed) tight_ = std::move(tight);
    }
    RouteResult result = route_on_given_tracks();
    if (tight_ && crowded_ && !result.stopped) result = route_on_tight_tracks(std::move(result));
    result.seconds = stopwatch_.seconds();
    return result;
  }

 private:
  [[nodiscard]] RouteOptions options_from_now() const {
    RouteOptions options = options_;
    if (options.time_limit) options.time_limit = std::max(0.0, *options.time_limit - stopwatch_.seconds());
    return options;
  }

  RouteResult route_on_given_tracks() {
    std::optional<Attempt> attempt;
    bool jammed = false;
    std::stop_source stop;
    const std::stop_callback pass_on(observer_.stop, [&] { stop.request_stop(); });
    const auto watch = [&](const Progress& progress) {
      if (observer_.on_progress) observer_.on_progress(progress);
      if (!tight_ || progress.stage != "negotiate" || progress.pass < kPassesToSettle) return;
      const int impossible = attempt->router().open_connections() - attempt->router().possible_connections();
      jammed |= progress.unsettled - impossible > std::max(kFewOpens, kJammedShare * progress.connections);
      if (jammed) stop.request_stop();
    };
    Router& router = attempt.emplace(ground_, given_, options_from_now(), Observer{watch, stop.get_token()}).router();
    bool give_up = false;
    if (options_.strategy == Strategy::sequential) {
      router.sequential();
    } else {
      const double repairable = std::max(kFewOpens, kHopelessShare * router.open_connections());
      router.negotiate();
      give_up = jammed || (tight_ && router.possible_connections() > repairable);
      if (!give_up) {
        router.repair();
        router.tidy();
      }
    }
    RouteResult result = attempt->finish(!give_up);
    crowded_ = router.possible_connections() > 0;
    if (jammed) result.stopped = observer_.stop.stop_requested();
    return result;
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

  Stopwatch stopwatch_;
  const RouteOptions& options_;
  const Observer& observer_;
  Workers workers_;
  std::vector<bool> allowed_;
  Tracks given_;
  std::optional<Tracks> tight_;  // if they may be used, and are more than the given ones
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
  require_plain_search(options.search, "chips");
  return chip::ChipRouter(chip, options, observer).run();
}

}  // namespace gridroute
