#include "netlist/board/pour.hpp"

#include "netlist/board/polygons.hpp"

namespace gridroute {
namespace {

constexpr Coord kNarrowestNeck = 200 * kMicron;
/// A neck may fall short by this much on each side, so that the rounding of a file does not cut it.
constexpr Coord kRounding = 2 * kMicron;

Coord half_neck(const NetClass& rules) {
  return (rules.width > 0 ? std::min(rules.width, kNarrowestNeck) : kNarrowestNeck) / 2;
}

/// Where the centre line of a neck of this plane may not lie.
Cover obstacles(const Board& board, int number, Coord inset, const std::vector<double>& areas) {
  const Plane& plane = board.planes[number];
  const Box extent = bounds(plane.shape);
  Cover cover;
  const auto avoid = [&](const Shape& shape, Coord margin) {
    if (bounds(shape).grown(margin).meets(extent)) add_shape(cover, shape, margin, Arcs::coarse);
  };
  const auto avoid_copper = [&](NetId net, const Shape& shape) {
    if (net != plane.net) avoid(shape, std::max(board.rules(plane.net).clearance, board.rules(net).clearance) + inset);
  };
  for (const Pad& pad : board.pads) {
    for (const auto& [layers, shape] : pad.shapes) {
      if (has_layer(layers, plane.layer)) avoid_copper(pad.net, shape);
    }
  }
  for (const Track& track : board.tracks) {
    if (track.layer == plane.layer) avoid_copper(track.net, to_shape(track.stroke()));
  }
  for (const Via& via : board.vias) {
    for (const auto& [layers, shape] : board.via_types[via.type].shapes) {
      if (has_layer(layers, plane.layer)) avoid_copper(via.net, moved(shape, via.at));
    }
  }
  for (int other = 0; other < std::ssize(board.planes); ++other) {
    const Plane& rival = board.planes[other];
    if (rival.net != kNoNet && rival.layer == plane.layer &&
        std::pair(areas[other], other) < std::pair(areas[number], number)) {
      avoid_copper(rival.net, rival.shape);
    }
  }
  for (const Keepout& keepout : board.keepouts) {
    if (keepout.bars_tracks && keepout.bars_vias && has_layer(keepout.layers, plane.layer)) avoid(keepout.shape, inset);
  }
  return cover;
}

}  // namespace

std::vector<Pour> pour_planes(const Board& board) {
  std::vector<double> areas;
  areas.reserve(board.planes.size());
  for (const Plane& plane : board.planes) areas.push_back(area(to_polygons(plane.shape, -plane.shape.radius)));

  std::vector<Pour> pours;
  for (int number = 0; number < std::ssize(board.planes); ++number) {
    const auto& [net, layer, shape] = board.planes[number];
    if (net == kNoNet) continue;
    const NetClass& rules = board.rules(net);
    const Coord inset = std::max<Coord>(half_neck(rules) - kRounding, 0);
    const Polygons on_board = intersection(to_polygons(shape), offset(board.outline, -rules.clearance, Arcs::coarse));
    const Polygons room = offset(on_board, -inset, Arcs::coarse);
    for (Polygons& piece : split_pieces(difference(room, obstacles(board, number, inset, areas)))) {
      pours.push_back({net, layer, number, std::move(piece), std::max<Coord>(inset - kRounding, 0)});
    }
  }
  return pours;
}

}  // namespace gridroute
