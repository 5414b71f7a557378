#include "router/board/gates.hpp"

namespace gridroute::pcb {
namespace {

constexpr int kLongestHalfGate = 60;  // in nodes
constexpr NetId kForeignToAll = -2;

/// Looks for gates that run in one heading, east or north.
class GateFinder {
 public:
  struct Setting {
    const Profile& map;
    const BoardLattice& lattice;
    const Rules& rules;
    const Copper& fixed;
    SiteMaps& maps;
    Lanes& lanes;
    Gates& gates;
  };

  GateFinder(const Setting& setting, int heading)
      : setting_(setting),
        radius_(std::ranges::max(setting.map.radii)),
        heading_(heading),
        along_(heading == 0 ? &Point::x : &Point::y),
        across_(heading == 0 ? &Point::y : &Point::x) {}

  /// Of the gaps between the piece and those on its far side.
  void look_beside(const Piece& piece) {
    if (!can_flank(piece)) return;
    Box beside = piece.box;
    beside.low.*across_ = piece.box.high.*across_;
    beside.high.*across_ += 2 * (radius_ + setting_.rules.widest_gap()) + setting_.lattice.pitch();
    setting_.fixed.for_each_near(beside, [&](const Piece& other) {
      if (!can_flank(other)) return;
      setting_.lattice.for_each_layer(piece.layers & other.layers,
                                      [&](int layer) { look_between(piece, other, layer); });
    });
  }

 private:
  /// Boxes tell little of a track or an edge that slants, and a curve has too many short pieces.
  [[nodiscard]] bool can_flank(const Piece& piece) const {
    const Point way = piece.stroke.b - piece.stroke.a;
    return (piece.item.kind != ObjectKind::wire && piece.item.kind != ObjectKind::boundary) ||
           (way.*across_ == 0 && std::abs(way.*along_) > radius_);
  }

  void look_between(const Piece& one, const Piece& other, int layer) {
    const Rules& rules = setting_.rules;
    const int board_layer = setting_.lattice.board_layer(layer);
    Point throat;
    throat.*across_ = (one.box.high.*across_ + other.box.low.*across_) / 2;
    throat.*along_ = (std::max(one.box.low.*along_, other.box.low.*along_) +
                      std::min(one.box.high.*along_, other.box.high.*along_)) /
                     2;
    const RegionSet regions = rules.resolver().regions_at(throat);
    const Coord room =
        other.box.low.*across_ - one.box.high.*across_ - 2 * rules.radius(setting_.map, board_layer, regions);
    const Coord margin = rules.margin();
    if (room < -margin) return;
    const auto spacing = [&](const Piece& piece) {
      const Gap gap = gap_from(rules, setting_.map, regions, layer_bit(board_layer), piece, false);
      return rules.keeps_preferences() && piece.is_copper() ? gap.preferred : gap.required;
    };
    const Coord near = spacing(one);
    const Coord far = spacing(other);
    const Coord slack = room - near - far;
    if (near == Gap::kNone || far == Gap::kNone || slack < -margin || slack > setting_.lattice.pitch() + 2 * margin)
      return;
    throat.*across_ = round_to_grain(throat.*across_ + (near - far) / 2);
    // Where the pads leave no margin for rounding, the track does without.
    open(throat, layer, slack > 2 * (margin + kGrain) ? margin : -rules.forgiveness());
  }

  /// The node `steps` on in the heading, if it is not on the lattice's rim.
  [[nodiscard]] std::optional<Node> ahead(Node node, int steps) const {
    const int x = node.x + kEast[heading_] * steps;
    const int y = node.y + kNorth[heading_] * steps;
    const Extent extent = setting_.lattice.extent();
    if (x < 1 || y < 1 || x >= extent.width - 1 || y >= extent.height - 1) return std::nullopt;
    return node_at(x, y, node.layer);
  }

  [[nodiscard]] Site& site(Node node) const { return setting_.maps.at(setting_.map.map, node); }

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
    const auto before = ahead(*middle, -1);
    if (!before) return;
    const bool grazes = is_cut(site(*middle), {}, heading_) || is_cut(site(*before), {}, heading_);
    if (site(*middle).owner == Site::kFree && !grazes) return;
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
      const Probe probe{
          kForeignToAll, &setting_.map, layer_bit(layer), {course[i - 1], course[i], setting_.map.radii[layer]}};
      if (setting_.fixed.shortfall(probe, margin) == Copper::kIllegal) return false;
    }
    std::uint8_t& onward = setting_.gates[from][heading_ / 2];
    std::uint8_t& back = setting_.gates[to][turned(heading_, 4) / 2];
    if (onward == 0 && back == 0) onward = back = static_cast<std::uint8_t>(to.x - from.x + to.y - from.y);
    for (const Node mouth : {from, to}) {
      site(mouth).gate = 1;
      setting_.maps.stop_strides_around(setting_.map.map, mouth);
    }
    return true;
  }

  Setting setting_;
  Coord radius_;  ///< on the layer where it is largest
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

Gates find_gates(const Profile& map, const BoardLattice& lattice, const Rules& rules, const Copper& fixed,
                 SiteMaps& maps, Lanes& lanes, const StopSignal& stop) {
  Gates gates;
  const Box area = lattice.box(lattice.inner()).grown(rules.widest_gap() + rules.widest_radius());
  for (const int heading : {0, 2}) {
    GateFinder finder({map, lattice, rules, fixed, maps, lanes, gates}, heading);
    for (const Piece& piece : fixed.pieces()) {
      if (piece.box.meets(area) && !stop.raised()) finder.look_beside(piece);
    }
  }
  return gates;
}

}  // namespace gridroute::pcb
