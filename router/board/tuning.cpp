#include "router/board/board_space.hpp"

namespace gridroute::pcb {
namespace {

/// For a node that gives up a preference, in steps: while paths are found, and when they are tried again for that.
constexpr Cost kMarginalPrice = 12;
constexpr Cost kProhibitivePrice = 1000;
constexpr double kRightAngleInBends = 2.5;
constexpr double kPairedViaInPitches = 10;
/// In a crowd, a via counts as much as a track of this length.
constexpr double kViaRoomInPitches = 10;
constexpr int kFewLayers = 4;
constexpr double kHighestLayerPrice = 100;

/// Lattice steps to a track pitch: 2, or more on a finer lattice.
double steps_per_pitch(const Layout& layout) {
  return std::max(2.0, static_cast<double>(layout.rules.track_pitch()) / static_cast<double>(layout.lattice.pitch()));
}

struct Style {
  double via;        ///< in track pitches
  double bend;       ///< the same
  double wrong_way;  ///< added to a step across its layer's direction, in steps
  Cost history;      ///< a factor
};

bool is_planar(const Layout& layout) { return layout.lattice.extent().layers == 1; }

/// Whether negotiation goes for few vias rather than for room.
bool roams(const Layout& layout) { return !is_planar(layout) && !layout.congested; }

/// Costly vias and no preferred direction give the tidiest copper. Cheap vias and a strong direction for each layer fit
/// the most tracks in.
Style style_for(const Layout& layout, Purpose purpose) {
  const Cost history = is_planar(layout) ? 3 : 1;
  // Many layers are there for a ball grid, from which tracks on each must leave in all directions.
  const double keen = layout.lattice.extent().layers > kFewLayers ? 1.0 / 3 : 1;
  if (purpose == Purpose::repair) return {.via = 16, .bend = 0.15, .wrong_way = 1.5 * keen, .history = history};
  if (purpose != Purpose::negotiate) return {.via = 55, .bend = 0.2, .history = 1};
  if (layout.congested) return {.via = 15, .bend = 0.15, .wrong_way = 0.4 * keen, .history = history};
  return {.via = 48, .bend = 0.25, .history = roams(layout) ? 4U : 1U};
}

}  // namespace

StepCosts step_costs(const Layout& layout, Purpose purpose, bool is_paired) {
  const double pitch = steps_per_pitch(layout) * kStep;
  const Style style = style_for(layout, purpose);
  const double via =
      layout.via_cost
          ? *layout.via_cost * kMillimetre * kStep / static_cast<double>(layout.lattice.pitch())
          : (is_paired && purpose == Purpose::tidy ? std::min(style.via, kPairedViaInPitches) : style.via) * pitch;
  StepCosts costs{
      .bend = static_cast<Cost>(style.bend * pitch),
      .right_angle = static_cast<Cost>(kRightAngleInBends * style.bend * pitch),
      .via = static_cast<Cost>(std::clamp(via, 1.0 * kStep, 1e5)),
      .marginal = (!is_paired && (purpose == Purpose::reclaim || (layout.strict && purpose != Purpose::tidy))
                       ? kProhibitivePrice
                       : kMarginalPrice) *
                  kStep,
      .history = style.history * kHistoryUnit,
      .crowded_via = static_cast<Cost>(kViaRoomInPitches * steps_per_pitch(layout))};

  const Extent extent = layout.lattice.extent();
  const double wrong_way = is_planar(layout) ? 0 : style.wrong_way;
  // The estimate holds only if no step costs less than its length.
  const auto price_of = [&](int layer) {
    return layout.layer_prices.empty() ? 1 : layout.layer_prices[layout.lattice.board_layer(layer)];
  };
  double least = std::numeric_limits<double>::infinity();
  for (int layer = 0; layer < extent.layers; ++layer) least = std::min(least, price_of(layer));
  for (int layer = 0; layer < extent.layers; ++layer) {
    const double scale = std::min(price_of(layer) / least, kHighestLayerPrice);
    const bool horizontal = (layer % 2 == 0) == (extent.width >= extent.height);
    auto& steps = costs.by_layer.emplace_back();
    for (int heading = 0; heading < kHeadings; ++heading) {
      const bool across = (horizontal ? kNorth[heading] : kEast[heading]) != 0;
      const double length = is_diagonal(heading) ? kDiagonalStep : kStep;
      steps[heading] = static_cast<Cost>(std::lround(scale * length + (across ? wrong_way * kStep : 0)));
    }
  }
  return costs;
}

Tuning tuning_for(const Layout& layout) {
  Coord longest_stub = 0;
  for (const StubShape& stub : layout.stubs) longest_stub = std::max(longest_stub, stub.reach);
  const Coord reach = 2 * (layout.rules.widest_radius() + std::max(longest_stub, layout.lanes.longest() / 2)) +
                      layout.rules.widest_gap();
  const double pitch = steps_per_pitch(layout);
  // On one layer no crossing can be stepped over. Only a long way round settles it, and history must push paths there.
  const bool planar = is_planar(layout);
  const bool roaming = roams(layout);
  return {.step = kStep,
          .reach = static_cast<int>(reach / layout.lattice.pitch()) + 3,
          .margin = static_cast<int>((planar ? 40 : 10) * pitch),
          .mend = static_cast<int>(8 * pitch),
          .weight = roaming ? 1.2 : 1.4,
          .congested_weight = 2,
          .tidy_weight = 1.1,
          .first_present_factor = (roaming ? 2 : 5) * pitch,
          .present_growth = 1.3,
          .gentle_growth = roaming ? 1.2 : 1.12,
          .max_present_factor = 50 * pitch,
          .history = planar ? 4 : 0.15,
          .endgame = pitch < 3 ? 6.0 : 1,  // a finer lattice adds little
          .polish = 0.1,
          .roams = roaming,
          .is_rough_enough = !planar && pitch < 2.5,
          .passes_at_top_price = 5,
          .repairable_share = 0.12,
          .has_preferences = true,
          .prices_crowds = !planar,
          .mending_rounds = 2,       // each pulls all wiring tight again
          .tries_at_once = !planar,  // there a chain needs the history that it has just made
          .batches = planar ? 16U : 12U,
          .least_batch = planar ? 1U : 3U};
}

}  // namespace gridroute::pcb
