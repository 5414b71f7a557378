#include "router/board/board_space.hpp"

namespace gridroute::pcb {
namespace {

/// Lattice steps to a track pitch: 2, or more on a finer lattice.
double steps_per_pitch(const Layout& layout) {
  return std::max(2.0, static_cast<double>(layout.rules.track_pitch()) / static_cast<double>(layout.lattice.pitch()));
}

/// The layers on which tracks would cut a plane, unless there are no others.
LayerMask layers_to_spare(const Layout& layout) {
  LayerMask poured = 0;
  for (const Plane& plane : layout.board->planes) poured |= layer_bit(plane.layer);
  return (layout.rules.track_layers() & ~poured) != 0 ? poured : 0;
}

}  // namespace

StepCosts step_costs(const Layout& layout, Purpose purpose) {
  const double pitch = steps_per_pitch(layout) * kStep;
  const bool final = purpose == Purpose::tidy || purpose == Purpose::sequential;
  double via = (final ? KNOB("VT", 50) : purpose == Purpose::repair ? KNOB("VR", 8) : KNOB("VN", 50)) * pitch;
  if (layout.via_cost) via = *layout.via_cost * kMillimetre * kStep / static_cast<double>(layout.lattice.pitch());
  const double bend = (final ? KNOB("BT", 0.2) : KNOB("BN", 0.15)) * pitch;
  StepCosts costs{.bend = static_cast<Cost>(bend),
                  .right_angle = static_cast<Cost>(2.5 * bend),
                  .via = static_cast<Cost>(std::clamp(via, 1.0 * kStep, 1e5)),
                  .marginal = 12 * kStep};

  const Extent extent = layout.lattice.extent();
  const double wrong_way = final || extent.layers == 1  ? 0
                           : purpose == Purpose::repair ? KNOB("WR", 1.5)
                                                        : KNOB("WW", 0);
  const LayerMask spared = layers_to_spare(layout);
  for (int layer = 0; layer < extent.layers; ++layer) {
    const double scale = has_layer(spared, layout.lattice.board_layer(layer)) ? 1.5 : 1;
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
  Coord widest = 0;
  for (const Gauge& gauge : layout.rules.gauges()) widest = std::max(widest, gauge.radius);
  Coord longest_stub = 0;
  for (const StubShape& stub : layout.stubs) longest_stub = std::max(longest_stub, stub.reach);
  const Coord reach = 2 * (widest + std::max(longest_stub, layout.lanes.longest() / 2)) + layout.rules.widest_gap();
  const double pitch = steps_per_pitch(layout);
  return {.step = kStep,
          .reach = static_cast<int>(reach / layout.lattice.pitch()) + 3,
          .margin = static_cast<int>(KNOB("BM", 10) * pitch),
          .mend = static_cast<int>(8 * pitch),
          .weight = 1.4,
          .tidy_weight = 1.1,
          .first_pressure = 3 * pitch,
          .max_pressure = 150 * pitch,
          .history = 0.15,
          .polish = KNOB("POL", 0.3)};
}

}  // namespace gridroute::pcb
