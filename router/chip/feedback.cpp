#include "router/chip/feedback.hpp"

namespace gridroute::chip {

std::optional<Culprit> find_culprit(const Chip& chip, const Tracks& tracks, const Terminals& terminals, NetId net,
                                    const Tree& tree, const Place& place) {
  const Box spot = Box{} + Point{static_cast<Coord>(std::lround(place.x * chip.units_per_micron)),
                                 static_cast<Coord>(std::lround(place.y * chip.units_per_micron))};
  // Handicaps, in quarters of a pitch: it is usually a via, a jog or a stub off its site that makes an awkward shape.
  constexpr Area kAwkward = 0;
  constexpr Area kPlainStub = 1;
  constexpr Area kPlainWire = 3;
  constexpr Area kOnlyStub = 6;
  constexpr Area kOtherLayer = 40;
  std::optional<Culprit> best;
  const auto consider = [&](Culprit culprit, int layer, const Box& box, Area handicap) {
    culprit.score = static_cast<Area>(std::sqrt(static_cast<double>(squared_distance(box, spot)))) +
                    (handicap + (layer == place.layer ? 0 : kOtherLayer)) * tracks.pitch / 4;
    if (!best || culprit.score < best->score) best = culprit;
  };
  for (std::size_t branch = 0; branch < tree.branches.size(); ++branch) {
    const Path& path = *tree.branches[branch].path;
    for (std::size_t index = 1; index < path.nodes.size(); ++index) {
      const auto [from, to] = std::minmax(path.nodes[index - 1], path.nodes[index]);
      const Culprit step{net, branch, kNoStub, from, to};
      const Level& level = tracks.levels[from.layer];
      const Point at = tracks.point(from);
      if (from.layer == to.layer) {
        const Box wire = Box::between(at, tracks.point(to)).grown(level.square.box.x1);
        consider(step, level.layer, wire, (from.y == to.y) == level.horizontal ? kPlainWire : kAwkward);
      } else {
        consider(step, level.layer, level.lower_pad.box + at, kAwkward);
        consider(step, level.cut.layer, level.cut.piece.box + at, kAwkward);
        consider(step, tracks.levels[to.layer].layer, level.upper_pad.box + at, kAwkward);
      }
    }
    for (const auto& [stub, node] :
         {std::pair(path.first_stub, path.nodes.front()), std::pair(path.last_stub, path.nodes.back())}) {
      if (stub == kNoStub) continue;
      const PlacedStub& placed = terminals.stubs[stub];
      const bool only = terminals.of_net[net][placed.terminal].accesses.size() < 2;
      const Area handicap = only ? kOnlyStub : placed.plan->segments.empty() ? kPlainStub : kAwkward;
      for (const auto& [layer, piece] : placed.plan->pieces)
        consider({net, branch, stub, node, node}, layer, piece.box + placed.corner, handicap);
    }
  }
  return best;
}

}  // namespace gridroute::chip
