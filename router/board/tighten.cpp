#include "router/board/tighten.hpp"

#include "router/board/shift_knots.hpp"

namespace gridroute::pcb {
namespace {

constexpr int kPasses = 3;
constexpr std::size_t kLongestShortcut = 10;  // in pieces
constexpr double kJogsInPiece = 100;

/// The corners of the ways between two points that bend once: by 45 degrees, then by 90.
std::array<Point, 6> corners_between(Point from, Point to) {
  const Point along = to - from;
  const Coord rising = (along.x + along.y) / 2;
  const Point slanted = rising % kGrain == 0 ? Point{rising, rising} : Point{along.x, 0};
  return {elbow(from, to, false), elbow(from, to, true), Point{to.x, from.y},
          Point{from.x, to.y},    from + slanted,        to - slanted};
}

Coord steps_along(Point way) { return std::max(std::abs(way.x), std::abs(way.y)); }

/// Local search on one net. A change is made if it is legal and lowers the sum of the length and a price for corners.
class Tightener {
 public:
  Tightener(NetGraph& graph, const Copper& copper, const Rules& rules)
      : graph_(graph), appraiser_(graph, copper, rules) {}

  /// Returns whether anything changed.
  bool pass() {
    bool changed = false;
    for (int strand = 0; strand < std::ssize(graph_.strands()); ++strand) changed = straighten(strand) || changed;
    for (int strand = 0; strand < std::ssize(graph_.strands()); ++strand) changed = hug(strand) || changed;
    graph_.simplify();
    return shift_knots(graph_, appraiser_) || changed;
  }

  void finish() {
    for (int knot = 0; knot < std::ssize(graph_.knots()); ++knot) blunt_knot(knot);
    for (int strand = 0; strand < std::ssize(graph_.strands()); ++strand) {
      if (graph_.strands()[strand].points.empty()) continue;
      blunt_corners(strand);
      absorb_jogs(strand);
      widen(strand);
    }
  }

 private:
  /// Replaces stretches of the strand by ways that bend at most once, the longest stretches first.
  bool straighten(int index) {
    const Strand& strand = graph_.strands()[index];
    if (strand.frozen || strand.points.size() < 3) return false;
    const int start = strand.knots[0];
    const auto whole_cost = [&](const Line& line) {
      return appraiser_.cost_of(line, index, start) +
             (line.size() > 1 ? appraiser_.cost_at_knot(start, index, heading_of(line[1] - line[0])) : 0);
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
        if (trial_cost > cost - kLeastGain || !appraiser_.may_replace(strand, old, line[first], corner, line[last]))
          continue;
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
        (appraiser_.may_replace(strand, old, from, from, to) ? room : most) = by / kGrain * kGrain;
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
        if (!appraiser_.may_replace(strand, std::span(strand.points).subspan(i - 1, 3), line[i], line[i], line[i + 1]))
          continue;
        graph_.reshape(index, strand.knots[0], std::move(line));
        i = 0;
        break;
      }
    }
  }

  /// The same where the corner is between two strands, such as a neck and its track. The wider one only gets shorter.
  void blunt_knot(int index) {
    const Knot& knot = graph_.knots()[index];
    if (knot.via || knot.pinned || knot.strands.size() != 2) return;
    int thin = knot.strands[0];
    int wide = knot.strands[1];
    if (graph_.strands()[wide].radius < graph_.strands()[thin].radius) std::swap(thin, wide);
    const Line old = graph_.strands()[thin].from(index);
    Line other = graph_.strands()[wide].from(index);
    const Point back = other[1] - knot.at;
    const Point on = old[1] - knot.at;
    if (eighths_between(heading_of(back), heading_of(on)) != 1) return;
    for (Coord cut = std::min(steps_along(back), steps_along(on)) / (2 * kGrain) * kGrain; cut > 0;
         cut = cut / (2 * kGrain) * kGrain) {
      Line line = old;
      line[0] = old[0] + towards(heading_of(on), cut);
      other[0] = old[0] + towards(heading_of(back), cut);
      if (appraiser_.shortfall(graph_.strands()[thin], other[0], line[0]) == Copper::kIllegal) continue;
      line.insert(line.begin(), other[0]);
      graph_.move(index, other[0]);
      graph_.reshape(thin, index, std::move(line));
      graph_.reshape(wide, index, std::move(other));
      return;
    }
  }

  /// Whether a piece from one of the strand's points to the next but one on that `side` (1 or -1) would start at an
  /// acute corner.
  [[nodiscard]] bool would_be_acute(int index, std::size_t at, std::ptrdiff_t side) const {
    const Strand& strand = graph_.strands()[index];
    const Point to = strand.points[at + 2 * side];
    const Point tip = strand.points[at];
    const auto is_acute = [&](Point other) {
      return 2 * dot(to - tip, other - tip) > distance(tip, to) * distance(tip, other);
    };
    if (at - side < strand.points.size()) return is_acute(strand.points[at - side]);
    const int knot = strand.knots[side > 0 ? 0 : 1];
    return !graph_.knots()[knot].in_pad && std::ranges::any_of(graph_.knots()[knot].strands, [&](int other) {
      return other != index && graph_.strands()[other].layer == strand.layer &&
             is_acute(graph_.strands()[other].from(knot)[1]);
    });
  }

  /// Lets a long piece take up a jog of a few microns beside it, which turns it by a small fraction of a degree.
  void absorb_jogs(int index) {
    const Strand& strand = graph_.strands()[index];
    for (std::size_t i = 1; i + 1 < strand.points.size(); ++i) {
      const Point before = strand.points[i - 1];
      const Point after = strand.points[i + 1];
      const double jog = std::min(distance(before, strand.points[i]), distance(strand.points[i], after));
      if (jog > speck_length(strand) / 4 || distance(before, after) < kJogsInPiece * jog ||
          would_be_acute(index, i - 1, 1) || would_be_acute(index, i + 1, -1) ||
          appraiser_.copper().shortfall(graph_.probe(strand, before, after), 0) == Copper::kIllegal) {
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
        if (appraiser_.shortfall(trial, trial.points[i - 1], trial.points[i]) == Copper::kIllegal) return false;
      }
      return true;
    };
    const Coord full = appraiser_.rules().of(graph_.net()).width;
    if (trial.width == full) return;
    Coord narrow = fits(full) ? full : trial.width;
    for (Coord wide = full; wide - narrow > full / 32 + 4 * kGrain;) {
      const Coord middle = (narrow + wide) / (4 * kGrain) * (2 * kGrain);
      (fits(middle) ? narrow : wide) = middle;
    }
    if (narrow > trial.width) graph_.set_width(index, narrow);
  }

  NetGraph& graph_;
  Appraiser appraiser_;
  Line trial_;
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
