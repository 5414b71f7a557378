#include "router/board/site_maps.hpp"

namespace gridroute::pcb {
namespace {

void restrict_to(Site& site, Site::Owner owner) { site.owner = site.admits(owner) ? owner : Site::kClosed; }

/// Draws one piece after another. It measures the distance from a piece to the nodes around it once, for all gauges.
class Painter {
 public:
  Painter(const BoardLattice& lattice, const Rules& rules, SiteMaps& maps)
      : lattice_(lattice), rules_(rules), maps_(maps) {}

  void draw(const Piece& piece) {
    constexpr double kMostDistances = 20'000;
    const Window window = lattice_.within(piece.box.grown(4 * lattice_.pitch()));
    if (!piece.shape) {
      draw_stroke(piece, piece.stroke);
    } else if (1.0 * window.width() * window.height() * piece.shape->points.size() < kMostDistances) {
      draw_whole(piece);
    } else {
      if (piece.shape->filled) fill(piece);
      for_each_edge(*piece.shape, [&](Point a, Point b) { draw_stroke(piece, {a, b, piece.shape->radius}); });
    }
  }

 private:
  /// Calls `visit(gauge, layer, spacing)` for each map that the piece bears on.
  template <class Visit>
  void for_each_map(const Piece& piece, Visit&& visit) const {
    for (int index = 0; index < std::ssize(rules_.gauges()); ++index) {
      const Gauge& gauge = rules_.gauges()[index];
      const Coord spacing = gauge.spacing(piece.kind, piece.demand);
      if (spacing == Demand::kNone) continue;
      if (!gauge.is_via()) {
        lattice_.for_each_layer(piece.layers, [&](int layer) { visit(index, layer, spacing); });
      } else if ((gauge.layers & piece.layers) != 0) {
        visit(index, 0, spacing);
      }
    }
  }

  void fill(const Piece& piece) {
    Polygons rings = piece.shape->holes;
    rings.push_back(piece.shape->points);
    lattice_.for_each_run_inside(rings, [&](int y, int x0, int x1) {
      for_each_map(piece, [&](int gauge, int layer, Coord) {
        const bool bars_own = rules_.gauges()[gauge].is_via() && piece.own_via_gap != Demand::kNone;
        const Site::Owner owner = bars_own ? Site::kClosed : Site::owner_of(piece.net);
        for (int x = x0; x <= x1; ++x) restrict_to(maps_.at(gauge, node_at(x, y, layer)), owner);
      });
    });
  }

  /// In parts, as the box of a long slanting stroke is mostly empty.
  void draw_stroke(Piece piece, const Stroke& stroke) {
    const Point along = stroke.b - stroke.a;
    const Coord slant = std::min(std::abs(along.x), std::abs(along.y));
    const Coord parts = std::min<Coord>(slant / (12 * lattice_.pitch() + 2 * stroke.radius), 4096) + 1;
    const auto joint = [&](Coord part) { return stroke.a + Point{along.x * part / parts, along.y * part / parts}; };
    piece.shape = nullptr;
    for (Coord part = 0; part < parts; ++part) {
      piece.stroke = {joint(part), joint(part + 1), stroke.radius};
      piece.box = bounds(piece.stroke);
      draw_whole(piece);
    }
  }

  void draw_whole(const Piece& piece) {
    Coord reach = 0;
    for_each_map(piece, [&](int index, int, Coord spacing) {
      const Gauge& gauge = rules_.gauges()[index];
      const Coord grazing = gauge.is_via() ? 0 : lattice_.pitch() * 3 / 4;
      reach = std::max(reach, gauge.radius + std::max({spacing + grazing, piece.preferred_gap, piece.own_via_gap}));
    });
    window_ = lattice_.within(piece.box.grown(reach + rules_.margin()));
    if (window_.empty() || reach == 0) return;
    measure(piece);
    for_each_map(piece, [&](int gauge, int layer, Coord spacing) { mark(piece, gauge, layer, spacing); });
  }

  void measure(const Piece& piece) {
    gaps_.clear();
    for_each_in(window_, [&](int x, int y) {
      const Point point = lattice_.point(x, y);
      const Stroke& stroke = piece.stroke;
      gaps_.push_back(piece.shape ? gap(point, *piece.shape)
                                  : std::sqrt(squared_distance(point, stroke.a, stroke.b)) - stroke.radius);
    });
  }

  void mark(const Piece& piece, int index, int layer, Coord spacing) {
    const Gauge& gauge = rules_.gauges()[index];
    const auto from_centre = [&](Coord gap) { return static_cast<double>(gauge.radius + gap + rules_.margin()); };
    const double denied = from_centre(spacing);
    const bool bars_own = gauge.is_via() && piece.own_via_gap != Demand::kNone;
    const double closed = bars_own ? from_centre(piece.own_via_gap) : -Copper::kIllegal;
    const double marginal = from_centre(piece.preferred_gap);
    // A step that comes too near has an end within this gap.
    const double core = denied + static_cast<double>(piece.shape ? piece.shape->radius : piece.stroke.radius);
    const auto pitch = static_cast<double>(lattice_.pitch());
    const double grazing = gauge.is_via() ? 0 : denied + std::sqrt(core * core + pitch * pitch / 2) - core;
    const double farthest = std::max({denied, closed, marginal, grazing});
    const Site::Owner owner = Site::owner_of(piece.net);

    const double* gap = gaps_.data();
    for (int y = window_.y0; y <= window_.y1; ++y) {
      Site* site = &maps_.at(index, node_at(window_.x0, y, layer));
      for (int x = window_.x0; x <= window_.x1; ++x, ++gap, ++site) {
        if (*gap >= farthest) continue;
        if (*gap < closed || *gap < denied) {
          restrict_to(*site, *gap < closed ? Site::kClosed : owner);
          continue;
        }
        if (*gap < marginal) site->marginal = 1;
        if (*gap < grazing) cut_edges(piece, index, node_at(x, y, layer), denied);
      }
    }
  }

  [[nodiscard]] double gap_at(int x, int y) const {
    const bool inside = x >= window_.x0 && x <= window_.x1 && y >= window_.y0 && y <= window_.y1;
    return inside ? gaps_[(y - window_.y0) * window_.width() + x - window_.x0] : Copper::kIllegal;
  }

  void cut_edges(const Piece& piece, int gauge, Node node, double denied) {
    const Extent extent = lattice_.extent();
    if (node.x == 0 || node.y == 0 || node.x == extent.width - 1 || node.y == extent.height - 1) return;
    for (int heading = 0; heading < kHeadings; ++heading) {
      const Node next = node_at(node.x + kEast[heading], node.y + kNorth[heading], node.layer);
      // The test is made from the nearer end. It also skips the ends that are denied anyway.
      if (gap_at(next.x, next.y) < gap_at(node.x, node.y)) continue;
      if (piece.gap_to({lattice_.point(node), lattice_.point(next)}) >= denied) continue;
      maps_.at(gauge, node).cut_edges |= 1U << heading;
      maps_.at(gauge, next).cut_edges |= 1U << turned(heading, 4);
    }
  }

  const BoardLattice& lattice_;
  const Rules& rules_;
  SiteMaps& maps_;
  Window window_;
  std::vector<double> gaps_;  ///< from the piece to each node of the window
};

}  // namespace

void draw_fixed(const Copper& fixed, const BoardLattice& lattice, const Rules& rules, SiteMaps& maps) {
  Painter painter(lattice, rules, maps);
  for (const Piece& piece : fixed.pieces()) painter.draw(piece);
}

}  // namespace gridroute::pcb
