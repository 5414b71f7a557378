#include "router/board/gates.hpp"

namespace gridroute::pcb {
namespace {

constexpr int kLongestHalfGate = 60;  // in nodes
constexpr NetId kForeignToAll = -2;

/// Looks for gates that run in one heading, east or north.
class GateFinder {
 public:
  struct Setting {
    int gauge;
    const BoardLattice& lattice;
    const Rules& rules;
    const Copper& fixed;
    SiteMaps& maps;
    Lanes& lanes;
    Gates& gates;
  };

  GateFinder(const Setting& setting, int heading)
      : setting_(setting),
        gauge_(setting.rules.gauges()[setting.gauge]),
        heading_(heading),
        along_(heading == 0 ? &Point::x : &Point::y),
        across_(heading == 0 ? &Point::y : &Point::x) {}

  /// Of the gaps between the piece and those on its far side.
  void look_beside(const Piece& piece) {
    if (!can_flank(piece)) return;
    Box beside = piece.box;
    beside.low.*across_ = piece.box.high.*across_;
    beside.high.*across_ += 2 * (gauge_.radius + setting_.rules.widest_gap()) + setting_.lattice.pitch();
    setting_.fixed.for_each_near(beside, [&](const Piece& other) {
      if (can_flank(other)) look_between(piece, other);
    });
  }

 private:
  /// Boxes tell little of a track or an edge that slants, and a curve has too many short pieces.
  [[nodiscard]] bool can_flank(const Piece& piece) const {
    const Point way = piece.stroke.b - piece.stroke.a;
    return (piece.kind != ObjectKind::wire && piece.kind != ObjectKind::boundary) ||
           (way.*across_ == 0 && std::abs(way.*along_) > gauge_.radius);
  }

  void look_between(const Piece& one, const Piece& other) {
    const Coord spacing = std::max(gauge_.spacing(one.kind, one.demand), gauge_.spacing(other.kind, other.demand));
    const Coord slack = other.box.low.*across_ - one.box.high.*across_ - 2 * (gauge_.radius + spacing);
    const Coord margin = setting_.rules.margin();
    if (spacing == Demand::kNone || slack < -margin || slack > setting_.lattice.pitch() + 2 * margin) return;
    Point throat;
    throat.*across_ = round_to_grain((one.box.high.*across_ + other.box.low.*across_) / 2);
    throat.*along_ = (std::max(one.box.low.*along_, other.box.low.*along_) +
                      std::min(one.box.high.*along_, other.box.high.*along_)) /
                     2;
    // Where the pads leave no margin for rounding, the track does without.
    const Coord kept = slack > 2 * (margin + kGrain) ? margin : -margin * 2 / 5;
    setting_.lattice.for_each_layer(one.layers & other.layers, [&](int layer) { open(throat, layer, kept); });
  }

  /// The node `steps` on in the heading, if it is not on the lattice's rim.
  [[nodiscard]] std::optional<Node> ahead(Node node, int steps) const {
    const int x = node.x + kEast[heading_] * steps;
    const int y = node.y + kNorth[heading_] * steps;
    const Extent extent = setting_.lattice.extent();
    if (x < 1 || y < 1 || x >= extent.width - 1 || y >= extent.height - 1) return std::nullopt;
    return node_at(x, y, node.layer);
  }

  [[nodiscard]] Site& site(Node node) const { return setting_.maps.at(setting_.gauge, node); }

  /// The first free node on one side of the throat, with `skipped` free ones before it.
  [[nodiscard]] std::optional<Node> mouth(Node throat, int side, int skipped) const {
    for (int steps = 1; steps <= kLongestHalfGate; ++steps) {
      const auto node = ahead(throat, side * steps);
      if (!node || (site(*node).owner == Site::kFree && skipped-- == 0)) return node;
    }
    return std::nullopt;
  }

  void open(Point throat, int layer, Coord margin) {
    const auto middle = setting_.lattice.nearest(throat, layer);
    if (!middle) return;
    const unsigned lengthwise = 1U << heading_ | 1U << turned(heading_, 4);
    if (site(*middle).owner == Site::kFree && (site(*middle).cut_edges & lengthwise) == 0) return;
    const Coord aside = throat.*across_ - setting_.lattice.point(*middle).*across_;
    for (int skipped = 0; skipped < 2; ++skipped) {
      const auto from = mouth(*middle, -1, skipped);
      const auto to = mouth(*middle, 1, skipped);
      if (!from || !to || add_gate(*from, *to, aside, margin)) return;
    }
  }

  bool add_gate(Node from, Node to, Coord aside, Coord margin) {
    const int layer = setting_.lattice.board_layer(from.layer);
    const Point start = setting_.lattice.point(from);
    const Point end = setting_.lattice.point(to);
    setting_.lanes.add(layer, start, end, aside);
    const Lanes::Course course = setting_.lanes.course(layer, start, end);
    for (std::size_t i = 1; i < course.size(); ++i) {
      const Probe probe{kForeignToAll, &gauge_, layer_bit(layer), {course[i - 1], course[i], gauge_.radius}};
      if (setting_.fixed.shortfall(probe, margin) == Copper::kIllegal) return false;
    }
    std::uint8_t& onward = setting_.gates[&site(from)][heading_ / 2];
    std::uint8_t& back = setting_.gates[&site(to)][turned(heading_, 4) / 2];
    if (onward == 0 && back == 0) onward = back = static_cast<std::uint8_t>(to.x - from.x + to.y - from.y);
    site(from).gate = site(to).gate = 1;
    return true;
  }

  Setting setting_;
  const Gauge& gauge_;
  int heading_;
  Coord Point::*along_;
  Coord Point::*across_;
};

}  // namespace

void Lanes::add(int layer, Point from, Point to, Coord aside) {
  asides_.try_emplace({layer, std::min(from, to), std::max(from, to)}, aside);
  longest_ = std::max(longest_, std::abs(to.x - from.x + to.y - from.y));
}

Lanes::Course Lanes::course(int layer, Point from, Point to) const {
  const Coord aside = asides_.at({layer, std::min(from, to), std::max(from, to)});
  const Point across = from.y == to.y ? Point{0, aside} : Point{aside, 0};
  const Point along = towards(heading_of(to - from), std::abs(aside));
  return {from, from + along + across, to - along + across, to};
}

Gates find_gates(int gauge, const BoardLattice& lattice, const Rules& rules, const Copper& fixed, SiteMaps& maps,
                 Lanes& lanes) {
  Gates gates;
  for (const int heading : {0, 2}) {
    GateFinder finder({gauge, lattice, rules, fixed, maps, lanes, gates}, heading);
    for (const Piece& piece : fixed.pieces()) finder.look_beside(piece);
  }
  return gates;
}

}  // namespace gridroute::pcb
