#include <boost/container_hash/hash.hpp>
#include <numeric>

#include "router/chip/pin_access.hpp"

namespace gridroute::chip {
namespace {

/// The levels that a stub from a pin on `layer` can end on: its own, and those one via away.
std::vector<int> landing_levels(const Tracks& tracks, int layer) {
  std::vector<int> levels;
  const int own = tracks.level_of[layer];
  if (!tracks.vias[layer].empty() && tracks.level_of[layer + 2] >= 0) levels.push_back(tracks.level_of[layer + 2]);
  if (own > 0 && tracks.levels[own - 1].via_type >= 0) levels.push_back(own - 1);
  if (own >= 0 && tracks.levels[own].wires) levels.push_back(own);
  return levels;
}

/// The lines that cross [low, high], and the nearest on either side unless it is farther than `most`.
std::vector<Coord> lines_around(const Axis& axis, Coord low, Coord high, Coord most) {
  const int first = std::max({0, axis.from(low + 1) - 1, axis.from(low - most)});
  const int end = std::min({axis.size(), axis.from(high) + 1, axis.from(high + most)});
  return {axis.values().begin() + std::min(first, end), axis.values().begin() + end};
}

}  // namespace

std::size_t Surroundings::Hash::operator()(const Surroundings& surroundings) const {
  std::size_t hash = surroundings.layer;
  const auto add = [&](const Box& box) {
    boost::hash_combine(hash, ((Area{box.x0} * 8191 + box.y0) * 8191 + box.x1) * 8191 + box.y1);
  };
  for (const Box& box : surroundings.pin) add(box);
  for (const Neighbour& neighbour : surroundings.neighbours) add(neighbour.piece.box);
  for (const Lines& lines : surroundings.landings) {
    boost::hash_range(hash, lines.xs.begin(), lines.xs.end());
    boost::hash_range(hash, lines.ys.begin(), lines.ys.end());
  }
  return hash;
}

std::pair<Surroundings, Point> survey(const Chip& chip, const Tracks& tracks, const Obstacles& obstacles, NetId net,
                                      int layer, std::span<const Box> boxes) {
  const Box pin = std::accumulate(boxes.begin(), boxes.end(), boxes.front(), hull);
  const Point corner{tracks.snapped_down(pin.x0), tracks.snapped_down(pin.y0)};
  const Point shift = Point{} - corner;
  Surroundings found{.layer = layer};
  for (const Box& box : boxes) found.pin.push_back(box + shift);

  const auto gather = [&](int on, const Box& window) {
    obstacles.for_each_near(on, window, [&](Piece piece, int owner) {
      piece.box = common(piece.box, window.grown(std::max(obstacles.usual_range(on), piece.spacing) + 1)) + shift;
      found.neighbours.push_back({on, owner == net, piece});
    });
  };
  Box near_pin = pin;  // holds all metal that a stub can add to the pin's layer
  for (const int index : landing_levels(tracks, layer)) {
    const Level& level = tracks.levels[index];
    const Layer& rules = chip.layers[level.layer];
    const Coord most = 4 * std::max(tracks.pitch, rules.width + rules.spacing);
    Box span = pin;
    if (level.layer == layer) {  // a wire leaves along the tracks, and ends clear of the pin
      const Coord clear = obstacles.usual_range(layer) + rules.width / 2;
      span = level.horizontal ? pin.grown(clear, 0) : pin.grown(0, clear);
    }
    Surroundings::Lines lines{index, lines_around(level.xs, span.x0, span.x1, most),
                              lines_around(level.ys, span.y0, span.y1, most)};
    if (lines.xs.empty() || lines.ys.empty()) continue;
    const Box sites = hull(pin, {lines.xs.front(), lines.ys.front(), lines.xs.back(), lines.ys.back()});
    if (level.layer == layer) {
      near_pin = hull(near_pin, sites.grown(rules.width / 2));
    } else {
      Box pads = level.square.box;
      for (const ViaForm& form : tracks.vias[std::min(layer, level.layer)])
        pads = hull(pads, hull(form.below.box, form.above.box));
      const Coord pad = std::max({-pads.x0, -pads.y0, pads.x1, pads.y1});
      const Layer& own = chip.layers[layer];
      const Area lack = own.min_area - std::ranges::max(boxes, {}, &Box::area).area();
      near_pin = hull(near_pin, pin.grown(pad + static_cast<Coord>(std::clamp<Area>(lack / own.width, 0, kMaxCoord))));
      gather((layer + level.layer) / 2, pin.grown(pad));
      gather(level.layer, sites.grown(pad));
    }
    for (Coord& x : lines.xs) x += shift.x;
    for (Coord& y : lines.ys) y += shift.y;
    found.landings.push_back(std::move(lines));
  }
  gather(layer, near_pin);
  std::ranges::sort(found.neighbours);
  return {std::move(found), corner};
}

}  // namespace gridroute::chip
