#include "router/board/pairs/gateways.hpp"

#include <map>

#include "router/board/access.hpp"

namespace gridroute::pcb {
namespace {

constexpr std::size_t kMostViaPorts = 6;
/// How far beyond its pads a gateway or a pair of vias may lie, in the pair's steps.
constexpr int kFarthestGateway = 28;
constexpr int kFarthestVias = 16;
/// A gateway that cannot be reached is seldom followed by one that can.
constexpr int kMostMisses = 5;
constexpr Coord kLeastPlay = 200 * kMicron;  // of a pad that is left at its end

/// The legs as far as the pads or the vias from which they make for a gateway.
using Port = Courses;

double length_of(const Courses& legs) { return length_of(legs[0]) + length_of(legs[1]); }

double length_of(const Gateway& gateway) { return gateway.length(0) + gateway.length(1); }

/// How far a point can move in a heading, and be as deep in the shape.
Coord play(const Shape& shape, Point from, int heading) {
  const double wanted = depth(shape, from) - kMicron;
  Coord near = 0;
  for (Coord far = std::max(bounds(shape).width(), bounds(shape).height()); far - near > 2 * kMicron;) {
    const Coord middle = (near + far) / 2;
    (depth(shape, from + towards(heading, middle)) >= wanted ? near : far) = middle;
  }
  return near / kGrain * kGrain;
}

class GatewayFinder {
 public:
  GatewayFinder(const GatewaySetting& setting, Trunk& trunk, int end, bool may_concede)
      : setting_(setting), geometry_(setting.geometry), trunk_(trunk), end_(end), may_concede_(may_concede) {}

  void add(LayerMask layers) {
    const Pad& positive = setting_.board.pads[trunk_.ends[end_][0]];
    const Pad& negative = setting_.board.pads[trunk_.ends[end_][1]];
    const LayerMask own = positive.layers & negative.layers;
    std::vector<Port> vias;
    setting_.lattice.for_each_layer(layers, [&](int layer) {
      const int on = setting_.lattice.board_layer(layer);
      if (has_layer(own, on)) {
        for (const Port& pads : pads_on(on)) add_from(pads, layer);
        return;
      }
      const int surface = std::countr_zero(own);
      if (!has_layer(geometry_.layers(), surface) || !geometry_.has_vias(surface, on)) return;
      if (vias.empty()) vias = via_ports(pads_on(surface), on);
      for (Port port : vias) {
        port[0].back().layer = port[1].back().layer = on;
        if (fits(0, port[0]) && fits(1, port[1])) add_from(port, layer);
      }
    });
    reach_ = 0;
    for (const Leads& leads : trunk_.leads[end_]) {
      leads_ = leads;
      setting_.lattice.for_each_layer(layers, [&](int layer) { add_from_leads(layer); });
    }
    for (auto& [place, gateway] : found_) trunk_.gateways.push_back(std::move(gateway));
  }

 private:
  [[nodiscard]] bool fits(int side, const Course& course) const {
    return !geometry_.any_piece(side, course, [&](const Probe& piece) {
      return may_concede_ && !piece.profile->is_via() ? !geometry_.is_legal(piece, setting_.fixed)
                                                      : !geometry_.fits(piece, setting_.fixed);
    });
  }

  /// The pads' centres or, if they are long and lie side by side, their two ends.
  [[nodiscard]] std::vector<Port> pads_on(int layer) {
    const auto shape_of = [&](int side) -> const Shape& {
      const auto& shapes = setting_.board.pads[trunk_.ends[end_][side]].shapes;
      return std::ranges::find_if(shapes, [&](const LayerShape& one) { return has_layer(one.layers, layer); })->shape;
    };
    const std::array centres{centre_of(shape_of(0)), centre_of(shape_of(1))};
    std::vector<Port> ports;
    Coord inset = 0;
    for (int heading = 0; heading < kHeadings; ++heading) {
      const Coord by = std::min(play(shape_of(0), centres[0], heading), play(shape_of(1), centres[1], heading));
      if (by < kLeastPlay) continue;
      inset = by;
      ports.push_back({{{{centres[0] + towards(heading, by), layer}}, {{centres[1] + towards(heading, by), layer}}}});
    }
    if (ports.empty()) ports.push_back({{{{centres[0], layer}}, {{centres[1], layer}}}});
    reach_ = 0;
    for (const int side : {0, 1})
      reach_ =
          std::max({reach_, bounds(shape_of(side)).width() / 2 - inset, bounds(shape_of(side)).height() / 2 - inset});
    return ports;
  }

  /// A lead that is on another layer ends in a via.
  void add_from_leads(int layer) {
    Port port;
    for (const int side : {0, 1}) {
      const Vertex last = leads_[side].course.back();
      port[side] = {last};
      extend(port[side], {last.at, setting_.lattice.board_layer(layer)});
      if (port[side].size() > 1 && (!geometry_.has_vias(last.layer, port[side][1].layer) || !fits(side, port[side])))
        return;
    }
    if (!geometry_.clash(port)) add_from(port, layer);
  }

  /// The ways on from the end of a leg to `to` that never turn from `heading` by more than a right angle, and arrive
  /// within 45 degrees of it. A `jog` first takes a leg into the channel beside its pad.
  [[nodiscard]] std::vector<Course> ways(int side, const Course& leg, Point to, int heading, Coord jog) const {
    std::vector<Course> found;
    const Vertex start = leg.back();
    const auto try_way = [&](Point jogged, bool diagonal_first) {
      Course way{start};
      for (const Point corner : {jogged, elbow(jogged, to, diagonal_first), to}) extend(way, {corner, start.layer});
      const Course& lead = leads_[side].course;
      if (leg.size() == 1 && lead.size() > 1 && way.size() > 1 &&
          dot(way[1].at - start.at, start.at - lead.rbegin()[1].at) < 0) {
        return;
      }
      int before = -1;
      for (std::size_t i = 1; i < way.size(); ++i) {
        const int along = heading_of(way[i].at - way[i - 1].at);
        if (eighths_between(along, heading) > (i + 1 == way.size() ? 1 : 2)) return;
        if (before >= 0 && eighths_between(before, along) > 1) return;
        before = along;
      }
      if (!fits(side, way)) return;
      Course whole = leg;
      for (const Vertex& vertex : way) extend(whole, vertex);
      if (std::ranges::find(found, whole) == found.end()) found.push_back(std::move(whole));
    };
    // Straight out of a pad first, which for a diagonal heading is the diagonal.
    for (const bool diagonal_first : {is_diagonal(heading), !is_diagonal(heading)}) try_way(start.at, diagonal_first);
    if (found.empty() && jog > 0 && !is_diagonal(heading)) {
      for (const int turn : {1, -1}) try_way(start.at + towards(turned(heading, turn), jog), false);
    }
    return found;
  }

  /// Half the distance between the two, which in a ball grid is the way to a channel.
  [[nodiscard]] static Coord jog_for(const Port& port) {
    return round_to_grain(steps_along(port[0].back().at - port[1].back().at) / 2);
  }

  /// The port's legs carried on to two points. `finish` may add to them.
  template <class Finish>
  [[nodiscard]] std::optional<Courses> legs_to(const Port& port, std::array<Point, 2> ends, int heading,
                                               Finish&& finish) const {
    const std::vector<Course> positive = ways(0, port[0], ends[0], heading, jog_for(port));
    if (positive.empty()) return std::nullopt;
    for (const Course& negative : ways(1, port[1], ends[1], heading, jog_for(port))) {
      for (const Course& way : positive) {
        Courses legs{way, negative};
        Courses finished = legs;
        finish(finished);
        if (!geometry_.clash(finished) && !clash(geometry_, leads_, finished)) return legs;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Port> with_vias(const Port& pads, std::array<Point, 2> places, int heading,
                                              int layer) const {
    const int surface = pads[0].back().layer;
    for (const int side : {0, 1}) {
      if (!fits(side, Course{{places[side], surface}, {places[side], layer}})) return std::nullopt;
    }
    const auto go_down = [&](Courses& legs) {
      for (Course& leg : legs) leg.push_back({leg.back().at, layer});
    };
    std::optional<Port> port = legs_to(pads, places, heading, go_down);
    if (port) go_down(*port);
    return port;
  }

  /// In each heading the nearest two vias: each at the same offset from its pad, as between the balls of a grid, or
  /// else side by side.
  void add_via_ports(const Port& pads, int layer, std::vector<Port>& ports) const {
    const std::array at{pads[0][0].at, pads[1][0].at};
    const Point middle = round_to_grain(Box{at[0], at[1]}.centre());
    for (int heading = 0; heading < kHeadings; ++heading) {
      const auto shifted = [&](Coord by) {
        return std::array{at[0] + towards(heading, by), at[1] + towards(heading, by)};
      };
      std::optional<Port> port;
      if (is_diagonal(heading)) port = with_vias(pads, shifted(jog_for(pads)), heading, layer);
      const int left = turned(heading, cross(towards(heading, 1), at[0] - at[1]) >= 0 ? 2 : -2);
      const Point aside = towards(left, steps_for(heading, geometry_.via_offset()));
      const Coord stride = steps_for(heading, trunk_.step / 2);
      for (Coord by = stride; !port && by <= reach_ + kFarthestVias * trunk_.step; by += stride) {
        port = with_vias(pads, shifted(by), heading, layer);
        const Point centre = middle + towards(heading, by);
        if (!port) port = with_vias(pads, {centre + aside, centre - aside}, heading, layer);
      }
      if (port) ports.push_back(std::move(*port));
    }
  }

  [[nodiscard]] std::vector<Port> via_ports(const std::vector<Port>& starts, int layer) const {
    std::vector<Port> ports;
    for (const Port& pads : starts) add_via_ports(pads, layer, ports);
    std::ranges::stable_sort(ports, {}, [](const Port& port) { return length_of(port); });
    ports.resize(std::min(ports.size(), kMostViaPorts * starts.size()));
    return ports;
  }

  void add_from(const Port& port, int layer) {
    const std::array at{port[0].back().at, port[1].back().at};
    const Point middle = Box{at[0], at[1]}.centre();
    const int on = port[0].back().layer;
    const bool from_pads = port[0].size() == 1 && port[1].size() == 1;
    for (int heading = 0; heading < kHeadings; ++heading) {
      const double across = cross(towards(heading, 1), at[0] - at[1]) / distance({}, towards(heading, 1));
      const auto in_lane = [&](Coord aside, int left) {
        add_nearest(port, middle + towards(turned(heading, 2), steps_for(heading, aside)), layer, heading, left);
      };
      if (std::abs(across) > static_cast<double>(geometry_.offset(on))) {
        for (const Coord aside : {Coord{0}, trunk_.step, -trunk_.step}) in_lane(aside, across > 0 ? 0 : 1);
        if (from_pads) {
          for (const Coord aside : {jog_for(port), -jog_for(port)}) in_lane(aside, across > 0 ? 0 : 1);
        }
        continue;
      }
      // One lies ahead of the other, and the leg from behind passes it on either side.
      const int ahead = dot(towards(heading, 1), at[0] - at[1]) > 0 ? 0 : 1;
      const Coord passing = (from_pads ? jog_for(port) : geometry_.round_via(on)) - geometry_.offset(on);
      for (const Coord aside : {passing, passing + trunk_.step}) {
        in_lane(aside, 1 - ahead);
        in_lane(-aside, ahead);
      }
    }
  }

  /// Adds the first gateway that the legs can reach on the line from `start`.
  void add_nearest(const Port& port, Point start, int layer, int heading, int left) {
    const BoardLattice& lattice = setting_.lattice;
    const int unit = static_cast<int>(trunk_.step / lattice.pitch());
    const Coord half_unit = (unit - 1) * lattice.pitch() / 2;
    const auto first = lattice.nearest(start + Point{half_unit, half_unit}, layer);
    if (!first) return;
    const auto along = [&](int steps) {
      return node_at((first->x / unit + steps * kEast[heading]) * unit,
                     (first->y / unit + steps * kNorth[heading]) * unit, layer);
    };
    const Coord spread = steps_along(port[0].back().at - port[1].back().at) / 2;
    const int most_misses = kMostMisses + static_cast<int>(2 * spread / trunk_.step);
    const int farthest = kFarthestGateway + static_cast<int>(reach_ / trunk_.step);
    for (int steps = 1, misses = 0; steps <= farthest && misses < most_misses; ++steps) {
      const Node node = along(steps);
      if (!setting_.map.has_room(node) || !setting_.map.has_room(along(steps + 1))) continue;
      const Vertex centre{lattice.point(node), lattice.board_layer(layer)};
      const std::array ends{geometry_.beside(centre, heading, 0, left), geometry_.beside(centre, heading, 1, left)};
      const auto go_on = [&](Courses& legs) {
        geometry_.follow({centre, {lattice.point(along(steps + 1)), centre.layer}}, left, legs);
      };
      std::optional<Courses> legs = legs_to(port, ends, heading, go_on);
      ++misses;
      if (!legs) continue;
      const Gateway gateway{end_, centre, heading, left, std::move(*legs), leads_};
      const auto place = found_.try_emplace({node, heading, left}, gateway).first;
      if (length_of(gateway) < length_of(place->second)) place->second = gateway;
      return;
    }
  }

  const GatewaySetting& setting_;
  const PairGeometry& geometry_;
  Trunk& trunk_;
  int end_;
  bool may_concede_;                                     ///< preferences
  Coord reach_ = 0;                                      ///< of the pads, from their centres
  Leads leads_;                                          ///< of the port in hand
  std::map<std::tuple<Node, int, int>, Gateway> found_;  ///< by node, heading and left side
};

}  // namespace

void add_gateways(const GatewaySetting& setting, Trunk& trunk) {
  const LayerMask fresh = setting.geometry.layers() & ~trunk.served;
  if (fresh == 0) return;
  for (const int end : {0, 1}) {
    GatewayFinder(setting, trunk, end, false).add(fresh);
    // No track at all might leave these pads without a concession.
    if (std::ranges::count(trunk.gateways, end, &Gateway::end) == 0)
      GatewayFinder(setting, trunk, end, true).add(fresh);
  }
  trunk.served |= fresh;
  trunk.leads = {};
}

}  // namespace gridroute::pcb
