#include "router/board/tighten.hpp"

namespace gridroute::pcb {
namespace {

constexpr int kPasses = 3;
constexpr std::size_t kLongestShortcut = 10;  // in pieces
constexpr std::size_t kArmReach = 3;          // the pieces of a strand that may change when its knot moves
constexpr std::size_t kMovesTried = 6;
constexpr double kJogsInPiece = 100;
constexpr double kLeastGain = 2 * kGrain;

/// The corners of the ways between two points that bend once: by 45 degrees, then by 90.
std::array<Point, 6> corners_between(Point from, Point to) {
  const Point along = to - from;
  const Coord rising = (along.x + along.y) / 2;
  const Point slanted = rising % kGrain == 0 ? Point{rising, rising} : Point{along.x, 0};
  return {elbow(from, to, false), elbow(from, to, true), Point{to.x, from.y},
          Point{from.x, to.y},    from + slanted,        to - slanted};
}

Coord steps_along(Point way) { return std::max(std::abs(way.x), std::abs(way.y)); }

/// Where two lines cross, if they do and it is on the grain.
std::optional<Point> crossing(Point one, int one_heading, Point other, int other_heading) {
  const Coord turn = kEast[one_heading] * kNorth[other_heading] - kNorth[one_heading] * kEast[other_heading];
  const Coord offset = (other.x - one.x) * kNorth[other_heading] - (other.y - one.y) * kEast[other_heading];
  if (turn == 0 || offset % (turn * kGrain) != 0) return std::nullopt;
  return one + towards(one_heading, offset / turn);
}

/// Local search on one net. A change is made if it is legal and lowers the sum of the length and a price for corners.
class Tightener {
 public:
  Tightener(NetGraph& graph, const Copper& copper, const Rules& rules)
      : graph_(graph), copper_(copper), rules_(rules), bend_(0.4 * static_cast<double>(rules.track_pitch())) {}

  /// Returns whether anything changed.
  bool pass() {
    bool changed = false;
    for (int strand = 0; strand < std::ssize(graph_.strands()); ++strand) changed = straighten(strand) || changed;
    for (int strand = 0; strand < std::ssize(graph_.strands()); ++strand) changed = hug(strand) || changed;
    graph_.simplify();
    // Knots that this pass makes wait for the next, so that it ends.
    for (int knot = 0, count = static_cast<int>(graph_.knots().size()); knot < count; ++knot) {
      if (!shift(knot)) continue;
      changed = true;
      graph_.simplify();
    }
    return changed;
  }

  void finish() {
    for (int strand = 0; strand < std::ssize(graph_.strands()); ++strand) {
      if (graph_.strands()[strand].points.empty()) continue;
      blunt_corners(strand);
      absorb_jogs(strand);
      widen(strand);
    }
  }

 private:
  using Line = std::vector<Point>;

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

  /// Replaces stretches of the strand by ways that bend at most once, the longest stretches first.
  bool straighten(int index) {
    const Strand& strand = graph_.strands()[index];
    if (strand.frozen || strand.points.size() < 3) return false;
    const int start = strand.knots[0];
    const auto whole_cost = [&](const Line& line) {
      return cost_of(line, index, start) +
             (line.size() > 1 ? cost_at_knot(start, index, heading_of(line[1] - line[0])) : 0);
    };
    Line line = strand.points;
    double cost = whole_cost(line);
    const auto shortcut = [&](std::size_t first, std::size_t last) {
      const std::span<const Point> old = std::span(line).subspan(first, last - first + 1);
      for (const Point corner : corners_between(line[first], line[last])) {
        trial_.assign(line.begin(), line.begin() + static_cast<std::ptrdiff_t>(first) + 1);
        trial_.push_back(corner);
        trial_.insert(trial_.end(), line.begin() + static_cast<std::ptrdiff_t>(last), line.end());
        drop_needless_points(trial_);
        const double trial_cost = whole_cost(trial_);
        if (trial_cost > cost - kLeastGain || !may_replace(strand, old, line[first], corner, line[last])) continue;
        line.swap(trial_);
        cost = trial_cost;
        return true;
      }
      return false;
    };
    bool changed = false;
    for (std::size_t first = 0; first + 2 < line.size();) {
      std::size_t last = std::min(line.size() - 1, first + kLongestShortcut);
      while (last >= first + 2 && !shortcut(first, last)) --last;
      const bool cut = last >= first + 2;
      changed = changed || cut;
      first = cut ? first - std::min<std::size_t>(first, 1) : first + 1;
    }
    if (changed) graph_.reshape(index, start, std::move(line));
    return changed;
  }

  /// Slides each piece that goes round something inward, as far as there is room.
  bool hug(int index) {
    const Strand& strand = graph_.strands()[index];
    bool changed = false;
    for (std::size_t i = 1; i + 2 < strand.points.size() && !strand.frozen; ++i) {
      const std::span<const Point> old = std::span(strand.points).subspan(i - 1, 4);
      const int in = heading_of(old[1] - old[0]);
      const int along = heading_of(old[2] - old[1]);
      const int out = heading_of(old[3] - old[2]);
      if (eighths_between(in, along) != 1 || eighths_between(in, out) != 2) continue;
      const auto slid = [&](Coord by) { return std::array{old[1] - towards(in, by), old[2] + towards(out, by)}; };
      Coord room = 0;
      Coord most = std::min(steps_along(old[1] - old[0]), steps_along(old[3] - old[2])) - strand.width / 4;
      const Coord least = strand.width / 8 + 2 * kGrain;
      for (Coord by = least; by < most && most - room > least;) {
        const auto [from, to] = slid(by / kGrain * kGrain);
        (may_replace(strand, old, from, from, to) ? room : most) = by / kGrain * kGrain;
        by = std::min(3 * room, (room + most) / 2);
      }
      if (room == 0) continue;
      Line line = strand.points;
      std::ranges::copy(slid(room), line.begin() + static_cast<std::ptrdiff_t>(i));
      graph_.reshape(index, strand.knots[0], std::move(line));
      changed = true;
    }
    return changed;
  }

  /// The places to which a knot might move: along one of its strands, until another can reach it with a bend less.
  [[nodiscard]] std::vector<Point> places_for(const std::vector<Line>& arms) const {
    std::vector<Point> places;
    for (const Line& along : arms) {
      places.push_back(along[1]);
      for (const Line& other : arms) {
        if (&other == &along) continue;
        for (std::size_t piece = 1; piece < std::min<std::size_t>(along.size(), 3); ++piece) {
          for (std::size_t from = 1; from < std::min<std::size_t>(other.size(), 3); ++from) {
            for (int heading = 0; heading < kHeadings / 2; ++heading) {
              const auto place =
                  crossing(along[piece], heading_of(along[piece] - along[piece - 1]), other[from], heading);
              if (place) places.push_back(*place);
            }
          }
        }
      }
    }
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    std::erase(places, arms[0][0]);
    return places;
  }

  /// The cost of a knot's strands with these courses, which start at one place. One without length merges two knots.
  [[nodiscard]] double cost_of_arms(int knot, const std::vector<Line>& arms) const {
    const Knot& here = graph_.knots()[knot];
    double cost = 0;
    bool covered = here.via;
    exits_.clear();
    for (std::size_t i = 0; i < arms.size(); ++i) {
      const Strand& strand = graph_.strands()[here.strands[i]];
      cost += cost_of(arms[i], here.strands[i], knot);
      if (arms[i].size() > 1) {
        exits_.emplace_back(strand.layer, heading_of(arms[i][1] - arms[i][0]));
        continue;
      }
      const int far = strand.far_knot(knot);
      const Knot& there = graph_.knots()[far];
      if (here.via && there.via) cost -= 10 * bend_;
      covered = covered || there.via || there.pinned;
      for (const int other : there.strands) {
        const Strand& onward = graph_.strands()[other];
        if (other != here.strands[i]) exits_.emplace_back(onward.layer, onward.heading_from(far));
      }
    }
    for (std::size_t one = 0; one < exits_.size(); ++one) {
      const bool alone = std::ranges::count(exits_, exits_[one].first, &std::pair<int, int>::first) == 2;
      for (std::size_t other = 0; other < one; ++other) {
        if (exits_[one].first == exits_[other].first)
          cost += meeting_cost(exits_[one].second, exits_[other].second, covered, alone);
      }
    }
    return cost;
  }

  /// The cheapest course from `place` into the rest of an old one; only a legal one if `tested`.
  bool reconnect(int strand, int knot, const Line& old, Point place, bool tested, Line& best) {
    double least = Copper::kIllegal;
    for (std::size_t join = std::min(old.size() - 1, kArmReach); join >= 1; --join) {
      for (const bool diagonal_first : {false, true}) {
        const Point corner = elbow(place, old[join], diagonal_first);
        trial_.assign({place, corner});
        trial_.insert(trial_.end(), old.begin() + static_cast<std::ptrdiff_t>(join), old.end());
        drop_needless_points(trial_);
        const double cost = cost_of(trial_, strand, knot);
        if (cost >= least) continue;
        if (tested && !may_replace(graph_.strands()[strand], std::span(old).first(join + 1), place, corner, old[join]))
          continue;
        least = cost;
        best.swap(trial_);
      }
    }
    return least != Copper::kIllegal;
  }

  /// Moves a via or a junction, with the ends of its strands.
  bool shift(int knot) {
    const Knot here = graph_.knots()[knot];
    const auto is_frozen = [&](int strand) { return graph_.strands()[strand].frozen; };
    if (here.pinned || here.strands.empty() || std::ranges::any_of(here.strands, is_frozen)) return false;
    std::vector<Line> arms;
    arms.reserve(here.strands.size());
    for (const int strand : here.strands) arms.push_back(graph_.strands()[strand].from(knot));
    std::vector<Line> moved(arms.size());
    const auto cost_at = [&](Point place, bool tested) {
      for (std::size_t i = 0; i < arms.size(); ++i) {
        if (!reconnect(here.strands[i], knot, arms[i], place, tested, moved[i])) return Copper::kIllegal;
      }
      return cost_of_arms(knot, moved);
    };
    const auto via_shortfall = [&](Point place) {
      return here.via ? copper_.shortfall(Probe::via(rules_, graph_.net(), place), rules_.margin(), here.at) : 0;
    };

    // The lattice lets a net's own vias crowd each other; any legal place is better then.
    const double had = via_shortfall(here.at);
    const double to_beat = cost_of_arms(knot, arms) + (had == Copper::kIllegal ? 10 * bend_ : -kLeastGain);
    std::vector<std::pair<double, Point>> hopes;
    for (const Point place : places_for(arms)) {
      if (const double cost = cost_at(place, false); cost < to_beat) hopes.emplace_back(cost, place);
    }
    std::ranges::sort(hopes);
    std::size_t tried = 0;
    for (const auto& [hope, place] : hopes) {
      if (const double now = via_shortfall(place); now == Copper::kIllegal || now > had) continue;
      if (++tried > kMovesTried) break;
      if (cost_at(place, true) >= to_beat) continue;
      graph_.move(knot, place);
      for (std::size_t i = 0; i < arms.size(); ++i) graph_.reshape(here.strands[i], knot, std::move(moved[i]));
      return true;
    }
    return false;
  }

  /// Cuts the tip off each acute corner that is left, and off each right angle that has room for it.
  void blunt_corners(int index) {
    const Strand& strand = graph_.strands()[index];
    for (std::size_t i = 1; i + 1 < strand.points.size(); ++i) {
      const Point tip = strand.points[i];
      const Point back = strand.points[i - 1] - tip;
      const Point on = strand.points[i + 1] - tip;
      const int angle = eighths_between(heading_of(back), heading_of(on));
      if (angle > 2) continue;
      const Coord least = angle == 1 ? kGrain : strand.width / 2;
      for (Coord cut = std::min(steps_along(back), steps_along(on)); cut >= least; cut = cut / (2 * kGrain) * kGrain) {
        Line line = strand.points;
        line[i] = tip + towards(heading_of(on), cut);
        line.insert(line.begin() + static_cast<std::ptrdiff_t>(i), tip + towards(heading_of(back), cut));
        if (!may_replace(strand, std::span(strand.points).subspan(i - 1, 3), line[i], line[i], line[i + 1])) continue;
        graph_.reshape(index, strand.knots[0], std::move(line));
        i = 0;
        break;
      }
    }
  }

  /// Lets a long piece take up a jog of a few microns beside it, which turns it by a small fraction of a degree.
  void absorb_jogs(int index) {
    const Strand& strand = graph_.strands()[index];
    for (std::size_t i = 1; i + 1 < strand.points.size(); ++i) {
      const Point before = strand.points[i - 1];
      const Point after = strand.points[i + 1];
      const double jog = std::min(distance(before, strand.points[i]), distance(strand.points[i], after));
      if (jog > speck_length(strand) / 4 || distance(before, after) < kJogsInPiece * jog ||
          copper_.shortfall(graph_.probe(strand, before, after), 0) == Copper::kIllegal) {
        continue;
      }
      Line line = strand.points;
      line.erase(line.begin() + static_cast<std::ptrdiff_t>(i--));
      graph_.reshape(index, strand.knots[0], std::move(line));
    }
  }

  /// Gives a neck all the width that there is room for.
  void widen(int index) {
    Strand trial = graph_.strands()[index];
    const auto fits = [&](Coord width) {
      trial.radius = width / 2;
      for (std::size_t i = 1; i < trial.points.size(); ++i) {
        if (shortfall(trial, trial.points[i - 1], trial.points[i]) == Copper::kIllegal) return false;
      }
      return true;
    };
    const Coord full = rules_.of(graph_.net()).width;
    if (trial.width == full) return;
    Coord narrow = fits(full) ? full : trial.width;
    for (Coord wide = full; wide - narrow > full / 32 + 4 * kGrain;) {
      const Coord middle = (narrow + wide) / (4 * kGrain) * (2 * kGrain);
      (fits(middle) ? narrow : wide) = middle;
    }
    if (narrow > trial.width) graph_.set_width(index, narrow);
  }

  NetGraph& graph_;
  const Copper& copper_;
  const Rules& rules_;
  double bend_;  ///< the length that a bend of 45 degrees is worth
  Line trial_;
  mutable std::vector<std::pair<int, int>> exits_;  ///< layers and headings
};

}  // namespace

Board with_wiring(const BoardSpace& space, std::span<const Tree> trees) {
  const Layout& layout = space.layout();
  Copper copper = space.fixed();
  std::vector<NetGraph> graphs;
  for (NetId net = 0; net < std::ssize(trees); ++net) {
    if (!trees[net].branches.empty()) graphs.emplace_back(layout, net, trees[net], copper);
  }
  for (NetGraph& graph : graphs) {
    graph.reach_centres();
    graph.simplify();
  }
  // A net that has come to rest gets one more look, as its neighbours may have made room.
  std::vector<bool> restless(graphs.size(), true);
  for (int pass = 0; pass < kPasses; ++pass) {
    for (std::size_t i = 0; i < graphs.size(); ++i) {
      if (pass == 1 || restless[i]) restless[i] = Tightener(graphs[i], copper, layout.rules).pass();
    }
  }
  Board board = *layout.board;
  for (NetGraph& graph : graphs) {
    Tightener(graph, copper, layout.rules).finish();
    graph.write_to(board);
  }
  return board;
}

}  // namespace gridroute::pcb
