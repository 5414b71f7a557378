#pragma once

// A net's new wiring off the lattice, in a form that can be reshaped.

#include <map>
#include <vector>

#include "router/board/board_space.hpp"
#include "router/engine/tree.hpp"

namespace gridroute::pcb {

/// Where strands end: on a terminal, at a via, or where several meet.
struct Knot {
  Point at;
  bool pinned = false;    ///< on a terminal
  bool in_pad = false;    ///< well inside a pad or a kept via, or on a kept track's centre line
  bool on_plane = false;  ///< by its via
  bool via = false;
  std::vector<int> strands;
};

/// A track of one width on one layer, between two knots. Its pieces run at multiples of 45 degrees.
struct Strand {
  std::vector<Point> points;  ///< empty once it is removed
  std::array<int, 2> knots{};
  int layer = 0;
  Coord width = 0;
  Coord radius = 0;     ///< in tests; see StubShape
  bool frozen = false;  ///< a neck, or a stub without room to spare: its course is not to change

  /// The points, starting at one of its knots.
  [[nodiscard]] std::vector<Point> from(int knot) const;
  [[nodiscard]] int far_knot(int knot) const { return knots[knots[0] == knot ? 1 : 0]; }
  /// In which it leaves one of its knots.
  [[nodiscard]] int heading_from(int knot) const {
    return knots[0] == knot ? heading_of(points[1] - points[0]) : heading_of(points.rbegin()[1] - points.back());
  }
};

/// A piece shorter than this at the centre of a pad is left out.
inline double speck_length(const Strand& strand) { return static_cast<double>(strand.width) / 8; }

/// Removes the points at which a line does not bend, or doubles back.
void drop_needless_points(std::vector<Point>& points);

/// Every change is mirrored in a Copper, which holds the fixed copper and the other nets' too.
class NetGraph {
 public:
  NetGraph(const Layout& layout, NetId net, const Tree& tree, Copper& copper);

  [[nodiscard]] NetId net() const { return net_; }
  [[nodiscard]] const std::vector<Knot>& knots() const { return knots_; }
  [[nodiscard]] const std::vector<Strand>& strands() const { return strands_; }
  [[nodiscard]] Probe probe(const Strand& strand, Point from, Point to) const;

  /// Carries tracks on from the nodes at which they enter terminals to the terminals' centres, where that is legal.
  void reach_centres();
  /// `points` start at `knot`.
  void reshape(int strand, int knot, std::vector<Point> points);
  void set_width(int strand, Coord width);
  /// The caller reshapes its strands to match.
  void move(int knot, Point to);
  /// Removes strands without length, tracks that lie on each other, knots that join nothing and vias on one layer.
  void simplify();

  void write_to(Board& board) const;

 private:
  void add_branch(const Branch& branch, int terminals);
  void add_end(Stub stub, Node node);
  int knot_at(Point at, int layer);
  int add_knot(Point at);
  void add_strand(Strand strand);
  void remove_strand(int strand);
  void set_via(int knot, bool via);
  void mirror(const Strand& strand, bool present);
  [[nodiscard]] std::optional<Point> centre_near(Point end, int layer) const;
  bool simplify_at(int knot);
  void merge_ends(int strand);
  void splice_at(int knot);
  bool share_trunk(int knot, int one, int other);

  const Layout& layout_;
  NetId net_;
  Copper& copper_;
  std::vector<Knot> knots_;
  std::vector<Strand> strands_;
  std::map<std::pair<Point, int>, int> knots_by_place_;  ///< while the graph is built; a via is on layer -1
  std::vector<std::pair<int, int>> entries_;             ///< the knots inside terminals, with their layers
};

}  // namespace gridroute::pcb
