#pragma once

#include <span>

#include "router/board/net_graph.hpp"

namespace gridroute::pcb {

using Line = std::vector<Point>;

/// A change must save more than this, so that a search for changes ends.
inline constexpr double kLeastGain = 2 * kGrain;

/// What a new course for one of a net's strands costs, in length plus a price for corners, and whether it is legal.
class Appraiser {
 public:
  Appraiser(const NetGraph& graph, const Copper& copper, const Rules& rules)
      : graph_(graph), copper_(copper), rules_(rules), bend_(0.4 * static_cast<double>(rules.track_pitch())) {}

  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] const Copper& copper() const { return copper_; }
  /// The length that a bend of 45 degrees is worth.
  [[nodiscard]] double bend() const { return bend_; }

  [[nodiscard]] double turn_cost(int eighths) const {
    constexpr std::array<double, 5> kInBends{0, 1, 2.1, 20, 40};
    return kInBends[eighths] * bend_;
  }

  /// Of two strands that leave a knot in these headings. `alone`: no third leaves on their layer.
  [[nodiscard]] double meeting_cost(int one, int other, bool covered, bool alone) const {
    const int turn = 4 - eighths_between(one, other);
    if (turn == 4) return 40 * bend_;
    if (turn == 3) return covered ? 2 * bend_ : (alone ? 20 : 2) * bend_;
    return !alone || turn == 0 ? 0 : (covered ? bend_ : turn_cost(turn));
  }

  /// Of a strand that leaves a knot in `heading`, with the others there.
  [[nodiscard]] double cost_at_knot(int knot, int strand, int heading) const {
    const Knot& here = graph_.knots()[knot];
    const auto beside = [&](int other) {
      const Strand& arm = graph_.strands()[other];
      return other != strand && arm.layer == graph_.strands()[strand].layer && arm.points.size() > 1;
    };
    const bool alone = std::ranges::count_if(here.strands, beside) == 1;
    double cost = 0;
    for (const int other : here.strands) {
      if (beside(other))
        cost += meeting_cost(heading, graph_.strands()[other].heading_from(knot), here.pinned || here.via, alone);
    }
    return cost;
  }

  /// Of a course for a strand that starts at `knot`, but for how it meets the others there.
  [[nodiscard]] double cost_of(std::span<const Point> points, int strand, int knot) const {
    const Strand& old = graph_.strands()[strand];
    const int far = old.far_knot(knot);
    double cost = 0;
    int previous = -1;
    for (std::size_t i = 1; i < points.size(); ++i) {
      const double length = octile_distance(points[i - 1], points[i]);
      cost += length;
      const bool at_pad =
          (i == 1 && graph_.knots()[knot].in_pad) || (i + 1 == points.size() && graph_.knots()[far].in_pad);
      if (length < speck_length(old) && at_pad && points.size() > 2) continue;
      if (length < speck_length(old)) cost += bend_ / 2;
      const int heading = heading_of(points[i] - points[i - 1]);
      if (previous >= 0) cost += turn_cost(eighths_between(previous, heading));
      previous = heading;
    }
    return previous < 0 ? cost : cost + cost_at_knot(far, strand, turned(previous, 4));
  }

  [[nodiscard]] double shortfall(const Strand& strand, Point from, Point to) const {
    return from == to ? 0 : copper_.shortfall(graph_.probe(strand, from, to), rules_.margin());
  }

  /// Whether a new way is legal, and no nearer to an edge than the old one had to be.
  [[nodiscard]] bool may_replace(const Strand& strand, std::span<const Point> old, Point from, Point corner,
                                 Point to) const {
    double worst = shortfall(strand, from, corner);
    if (worst != Copper::kIllegal) worst = std::max(worst, shortfall(strand, corner, to));
    if (worst == 0 || worst == Copper::kIllegal) return worst == 0;
    for (std::size_t i = 1; i < old.size(); ++i) {
      if (const double had = shortfall(strand, old[i - 1], old[i]); had != Copper::kIllegal && had + 1 >= worst)
        return true;
    }
    return false;
  }

 private:
  const NetGraph& graph_;
  const Copper& copper_;
  const Rules& rules_;
  double bend_;
};

}  // namespace gridroute::pcb
