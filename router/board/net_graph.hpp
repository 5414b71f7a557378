#pragma once

// A net's new wiring off the lattice, in a form that can be reshaped.

#include <map>
#include <set>
#include <vector>

#include "router/board/board_space.hpp"
#include "router/engine/tree.hpp"

namespace gridroute::pcb {

/// Where lines end: on a terminal, at a via, or where several meet.
struct Joint {
  Point at;
  bool pinned = false;    ///< on a terminal
  bool in_pad = false;    ///< well inside a pad or a kept via, or on a kept track's centre line
  bool on_plane = false;  ///< by its via
  const Profile* via = nullptr;
  std::vector<int> lines;
};

/// A track of one width on one layer, between two joints. Its pieces run at multiples of 45 degrees.
struct Line {
  std::vector<Point> points;  ///< empty once it is removed
  std::array<int, 2> joints{};
  int layer = 0;
  Coord width = 0;
  Coord radius = 0;     ///< in tests; see StubShape
  bool frozen = false;  ///< a neck, a dog-bone, or a stub without room to spare: its course is not to change

  /// The points, starting at one of its joints.
  [[nodiscard]] std::vector<Point> from(int joint) const;
  [[nodiscard]] int far_joint(int joint) const { return joints[joints[0] == joint ? 1 : 0]; }
  /// In which it leaves one of its joints.
  [[nodiscard]] int heading_from(int joint) const {
    return joints[0] == joint ? heading_of(points[1] - points[0]) : heading_of(points.rbegin()[1] - points.back());
  }
};

/// A piece shorter than this at the centre of a pad is left out.
inline double speck_length(const Line& line) { return static_cast<double>(line.width) / 8; }

/// Removes the points at which a line does not bend, or doubles back.
void drop_needless_points(std::vector<Point>& points);

/// Every change is mirrored in a Copper, which holds the fixed copper and the other nets' too.
class NetGraph {
 public:
  /// `leads` run from terminals to ends that stay where they are.
  NetGraph(const Layout& layout, NetId net, const Tree& tree, std::span<const Path> leads, Copper& copper);

  [[nodiscard]] NetId net() const { return net_; }
  [[nodiscard]] const std::vector<Joint>& joints() const { return joints_; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  [[nodiscard]] Probe probe(const Line& line, Point from, Point to) const;

  /// Carries tracks on from the nodes at which they enter terminals to the terminals' centres, where that is legal.
  void reach_centres();
  /// Of two vias that are too near each other, replaces one by tracks to the other.
  void merge_crowded_vias();
  /// Gives each small or blind via the largest of the net's through vias that has room.
  void enlarge_vias();
  /// `points` start at `joint`.
  void reshape(int line, int joint, std::vector<Point> points);
  void set_width(int line, Coord width);
  /// Puts lines in its place that follow one another along its course. Their joints are made here.
  void divide(int line, std::vector<Line> parts);
  /// The caller reshapes its lines to match.
  void move(int joint, Point to);
  /// Removes lines without length, tracks that lie on each other, joints that join nothing and vias on one layer.
  void simplify();

  void write_to(Board& board) const;

 private:
  void add_vias(const Path& path);
  void add_tracks(const Path& path);
  void add_end(Stub stub, Node node);
  int joint_at(Point at, int layer);
  int add_joint(Point at);
  void add_line(Line line);
  void remove_line(int line);
  void set_via(int joint, const Profile* via);
  void mirror(const Line& line, bool present);
  /// The hole of a pad or a kept via whose land is optional on the layer.
  [[nodiscard]] std::optional<Stroke> contact_of(const Piece& piece, int layer) const;
  [[nodiscard]] std::optional<Point> centre_near(Point end, int layer) const;
  void simplify_at(int joint);
  bool merge_via(int gone, int kept);
  void merge_ends(int line);
  void splice_at(int joint);
  bool share_trunk(int joint, int one, int other);

  const Layout& layout_;
  NetId net_;
  Copper& copper_;
  std::vector<Joint> joints_;
  std::vector<Line> lines_;
  std::map<std::pair<Point, int>, int> joints_by_place_;  ///< while the graph is built; a via is on a layer below 0
  std::set<int> unsettled_;                   ///< the joints at which something has changed since simplify()
  std::vector<std::pair<int, int>> entries_;  ///< the joints inside terminals, with their layers
};

}  // namespace gridroute::pcb
