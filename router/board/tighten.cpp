#include "router/board/tighten.hpp"

#include "netlist/board/supplies.hpp"
#include "router/board/buses.hpp"
#include "router/board/margin.hpp"
#include "router/board/narrow_tracks.hpp"
#include "router/board/pairs/laid_pair.hpp"
#include "router/board/shift_joints.hpp"

namespace gridroute::pcb {
namespace {

constexpr int kPasses = 3;
constexpr int kMarginPasses = 3;
constexpr std::size_t kLongestShortcut = 10;   // in pieces
constexpr Coord kRoomToWiden = 250 * kMicron;  // beside a supply
constexpr double kJogsInPiece = 100;
/// Paths are legal as they are, but their stair steps are ugly. So tightening goes on for this long after a stop.
constexpr double kSecondsAfterStop = 0.3;

/// The corners of the ways between two points that bend once: by 45 degrees, then by 90.
std::array<Point, 6> corners_between(Point from, Point to) {
  const Point along = to - from;
  const Coord rising = (along.x + along.y) / 2;
  const Point slanted = rising % kGrain == 0 ? Point{rising, rising} : Point{along.x, 0};
  return {elbow(from, to, false), elbow(from, to, true), Point{to.x, from.y},
          Point{from.x, to.y},    from + slanted,        to - slanted};
}

/// Two trunks of a pair may share the legs and the vias at a pair of pads.
void drop_repeats(Board& board, const Board& design) {
  const auto drop_from = [](auto& items, std::size_t kept, auto&& key_of) {
    std::set<decltype(key_of(items[0]))> seen;
    const auto is_repeat = [&](const auto& item) { return !seen.insert(key_of(item)).second; };
    items.erase(std::remove_if(items.begin() + static_cast<std::ptrdiff_t>(kept), items.end(), is_repeat), items.end());
  };
  drop_from(board.vias, design.vias.size(), [](const Via& via) { return std::tuple(via.net, via.at, via.type); });
  drop_from(board.tracks, design.tracks.size(), [](const Track& track) {
    return std::tuple(track.net, track.layer, track.width, std::min(track.a, track.b), std::max(track.a, track.b));
  });
}

/// Local search on one net. A change is made if it is legal and lowers the sum of the length and a price for corners.
class Tightener {
 public:
  Tightener(NetGraph& graph, const Copper& copper, const Rules& rules, const std::function<bool()>& has_time)
      : graph_(graph), appraiser_(graph, copper, rules), has_time_(has_time) {}

  /// Returns whether anything changed.
  bool pass() {
    bool changed = false;
    for (int line = 0; line < std::ssize(graph_.lines()) && has_time_(); ++line) changed = straighten(line) || changed;
    for (int line = 0; line < std::ssize(graph_.lines()) && has_time_(); ++line) changed = hug(line) || changed;
    graph_.simplify();
    return shift_joints(graph_, appraiser_, has_time_) || changed;
  }

  void blunt() {
    for (int joint = 0; joint < std::ssize(graph_.joints()) && has_time_(); ++joint) blunt_joint(joint);
    for (int line = 0; line < std::ssize(graph_.lines()) && has_time_(); ++line) blunt_corners(line);
  }

  /// Afterwards pieces may lie a hair off their headings.
  void finish() {
    for (int line = 0; line < std::ssize(graph_.lines()) && has_time_(); ++line) {
      if (graph_.lines()[line].points.empty()) continue;
      absorb_jogs(line);
      widen(line);
    }
  }

 private:
  /// Replaces stretches of the line by ways that bend at most once, the longest stretches first.
  bool straighten(int index) {
    const Line& line = graph_.lines()[index];
    if (line.frozen || line.points.size() < 3) return false;
    const int start = line.joints[0];
    const auto whole_cost = [&](const Polyline& course) {
      return appraiser_.cost_of(course, index, start) +
             (course.size() > 1 ? appraiser_.cost_at_joint(start, index, heading_of(course[1] - course[0])) : 0);
    };
    Polyline course = line.points;
    double cost = whole_cost(course);
    const auto shortcut = [&](std::size_t first, std::size_t last) {
      const std::span<const Point> old = std::span(course).subspan(first, last - first + 1);
      for (const Point corner : corners_between(course[first], course[last])) {
        trial_.assign(course.begin(), course.begin() + static_cast<std::ptrdiff_t>(first) + 1);
        trial_.push_back(corner);
        trial_.insert(trial_.end(), course.begin() + static_cast<std::ptrdiff_t>(last), course.end());
        drop_needless_points(trial_);
        const double trial_cost = whole_cost(trial_);
        if (trial_cost > cost - kLeastGain || !appraiser_.may_replace(line, old, {course[first], corner, course[last]}))
          continue;
        course.swap(trial_);
        cost = trial_cost;
        return true;
      }
      return false;
    };
    bool changed = false;
    for (std::size_t first = 0; first + 2 < course.size();) {
      std::size_t last = std::min(course.size() - 1, first + kLongestShortcut);
      while (last >= first + 2 && !shortcut(first, last)) --last;
      const bool cut = last >= first + 2;
      changed = changed || cut;
      first = cut ? first - std::min<std::size_t>(first, 1) : first + 1;
    }
    if (changed) graph_.reshape(index, start, std::move(course));
    return changed;
  }

  /// Slides each piece that goes round something inward, as far as there is room.
  bool hug(int index) {
    const Line& line = graph_.lines()[index];
    bool changed = false;
    for (std::size_t i = 1; i + 2 < line.points.size() && !line.frozen; ++i) {
      const std::span<const Point> old = std::span(line.points).subspan(i - 1, 4);
      const int in = heading_of(old[1] - old[0]);
      const int along = heading_of(old[2] - old[1]);
      const int out = heading_of(old[3] - old[2]);
      if (eighths_between(in, along) != 1 || eighths_between(in, out) != 2) continue;
      const auto slid = [&](Coord by) { return std::array{old[1] - towards(in, by), old[2] + towards(out, by)}; };
      Coord room = 0;
      Coord most = std::min(steps_along(old[1] - old[0]), steps_along(old[3] - old[2])) - line.width / 4;
      const Coord least = line.width / 8 + 2 * kGrain;
      for (Coord by = least; by < most && most - room > least;) {
        const auto [from, to] = slid(by / kGrain * kGrain);
        (appraiser_.may_replace(line, old, {from, to}) ? room : most) = by / kGrain * kGrain;
        by = std::min(3 * room, (room + most) / 2);
      }
      if (room == 0) continue;
      Polyline course = line.points;
      std::ranges::copy(slid(room), course.begin() + static_cast<std::ptrdiff_t>(i));
      graph_.reshape(index, line.joints[0], std::move(course));
      changed = true;
    }
    return changed;
  }

  /// Cuts the tip off each acute corner that is left, and off each right angle that has room for it.
  void blunt_corners(int index) {
    const Line& line = graph_.lines()[index];
    for (std::size_t i = 1; i + 1 < line.points.size(); ++i) {
      const Point tip = line.points[i];
      const Point back = line.points[i - 1] - tip;
      const Point on = line.points[i + 1] - tip;
      const int angle = eighths_between(heading_of(back), heading_of(on));
      if (angle > 2) continue;
      const Coord least = angle == 1 ? kGrain : line.width / 2;
      for (Coord cut = std::min(steps_along(back), steps_along(on)); cut >= least; cut = cut / (2 * kGrain) * kGrain) {
        Polyline course = line.points;
        course[i] = tip + towards(heading_of(on), cut);
        course.insert(course.begin() + static_cast<std::ptrdiff_t>(i), tip + towards(heading_of(back), cut));
        if (!appraiser_.may_replace(line, std::span(line.points).subspan(i - 1, 3), {course[i], course[i + 1]}))
          continue;
        graph_.reshape(index, line.joints[0], std::move(course));
        i = 0;
        break;
      }
    }
  }

  /// The same where the corner is between two lines, such as a neck and its track. The wider one only gets shorter.
  void blunt_joint(int index) {
    const Joint& joint = graph_.joints()[index];
    if (joint.via != nullptr || joint.pinned || joint.lines.size() != 2) return;
    int thin = joint.lines[0];
    int wide = joint.lines[1];
    if (graph_.lines()[wide].radius < graph_.lines()[thin].radius) std::swap(thin, wide);
    const Polyline old = graph_.lines()[thin].from(index);
    Polyline other = graph_.lines()[wide].from(index);
    const Point back = other[1] - joint.at;
    const Point on = old[1] - joint.at;
    if (eighths_between(heading_of(back), heading_of(on)) != 1) return;
    for (Coord cut = std::min(steps_along(back), steps_along(on)) / (2 * kGrain) * kGrain; cut > 0;
         cut = cut / (2 * kGrain) * kGrain) {
      Polyline course = old;
      course[0] = old[0] + towards(heading_of(on), cut);
      other[0] = old[0] + towards(heading_of(back), cut);
      if (appraiser_.shortfall(graph_.lines()[thin], other[0], course[0]) == Copper::kIllegal) continue;
      course.insert(course.begin(), other[0]);
      graph_.move(index, other[0]);
      graph_.reshape(thin, index, std::move(course));
      graph_.reshape(wide, index, std::move(other));
      return;
    }
  }

  /// Whether a piece from one of the line's points to the next but one on that `side` (1 or -1) would start at an
  /// acute corner.
  [[nodiscard]] bool would_be_acute(int index, std::size_t at, std::ptrdiff_t side) const {
    const Line& line = graph_.lines()[index];
    const Point to = line.points[at + 2 * side];
    const Point tip = line.points[at];
    const auto is_acute = [&](Point other) {
      return 2 * dot(to - tip, other - tip) > distance(tip, to) * distance(tip, other);
    };
    if (at - side < line.points.size()) return is_acute(line.points[at - side]);
    const int joint = line.joints[side > 0 ? 0 : 1];
    return !graph_.joints()[joint].in_pad && std::ranges::any_of(graph_.joints()[joint].lines, [&](int other) {
      return other != index && graph_.lines()[other].layer == line.layer &&
             is_acute(graph_.lines()[other].from(joint)[1]);
    });
  }

  /// Lets a long piece take up a jog of a few microns beside it, which turns it by a small fraction of a degree.
  void absorb_jogs(int index) {
    const Line& line = graph_.lines()[index];
    for (std::size_t i = 1; i + 1 < line.points.size(); ++i) {
      const Point before = line.points[i - 1];
      const Point after = line.points[i + 1];
      const double jog = std::min(distance(before, line.points[i]), distance(line.points[i], after));
      if (jog > speck_length(line) / 4 || distance(before, after) < kJogsInPiece * jog ||
          would_be_acute(index, i - 1, 1) || would_be_acute(index, i + 1, -1) ||
          appraiser_.copper().shortfall(graph_.probe(line, before, after), 0) > 0) {
        continue;
      }
      Polyline course = line.points;
      course.erase(course.begin() + static_cast<std::ptrdiff_t>(i--));
      graph_.reshape(index, line.joints[0], std::move(course));
    }
  }

  /// Gives a neck all the width that there is room for.
  void widen(int index) {
    Line trial = graph_.lines()[index];
    const auto shortfall_at = [&](Coord width) {
      trial.radius = width / 2;
      double worst = 0;
      for (std::size_t i = 1; i < trial.points.size(); ++i)
        worst = std::max(worst, appraiser_.shortfall(trial, trial.points[i - 1], trial.points[i]));
      return worst;
    };
    const Coord full = appraiser_.rules().width(graph_.net(), trial.layer);
    if (trial.width == full) return;
    const bool concedes = shortfall_at(trial.width) > 0;
    const auto fits = [&](Coord width) {
      return concedes ? shortfall_at(width) != Copper::kIllegal : shortfall_at(width) == 0;
    };
    Coord narrow = fits(full) ? full : trial.width;
    for (Coord wide = full; wide - narrow > full / 32 + 4 * kGrain;) {
      const Coord middle = (narrow + wide) / (4 * kGrain) * (2 * kGrain);
      (fits(middle) ? narrow : wide) = middle;
    }
    if (narrow > trial.width) graph_.set_width(index, narrow);
  }

  NetGraph& graph_;
  Appraiser appraiser_;
  const std::function<bool()>& has_time_;
  Polyline trial_;
};

}  // namespace

Board with_wiring(const BoardSpace& space, const PairedSpace& pairs, const Router& router, const Run& run) {
  const std::function<bool()> has_time = [&] { return !run.stop().raised(kSecondsAfterStop); };
  const Layout& layout = space.layout();
  const auto missing_width = [&](NetId net) {
    const NetClass& sizes = layout.board->class_of(net);
    return (layout.rules.of(net).easings & kNarrowTrack) != 0 ? sizes.width - sizes.narrow_width : 0;
  };
  Copper copper = space.fixed();
  std::vector<LaidPair> coupled;
  std::vector<std::vector<Path>> leads(space.net_count());
  for (NetId net = space.net_count(); net < pairs.net_count(); ++net) {
    for (const Branch& branch : router.tree(net).branches) {
      const CoupledRun joint_run = pairs.run_of(net, *branch.path);
      joint_run.for_each_lead([&](NetId owner, const Path& lead, bool) { leads[owner].push_back(lead); });
      coupled.emplace_back(joint_run, copper);
    }
  }
  std::vector<NetGraph> graphs;
  for (NetId net = 0; net < space.net_count(); ++net) {
    if (!router.tree(net).branches.empty() || !leads[net].empty())
      graphs.emplace_back(layout, net, router.tree(net), leads[net], copper);
  }
  for (NetGraph& graph : graphs) {
    graph.reach_centres();
    graph.simplify();
    graph.merge_crowded_vias();
    graph.simplify();
  }
  for (NetGraph& graph : graphs) graph.enlarge_vias();  // before tracks are pulled tight round them
  // A net that has come to rest gets one more look, as its neighbours may have made room.
  std::vector<bool> restless(graphs.size(), true);
  for (int pass = 0; pass < kPasses; ++pass) {
    for (LaidPair& pair : coupled) {
      if (has_time()) pair.straighten(static_cast<double>(layout.rules.track_pitch()));
    }
    for (std::size_t i = 0; i < graphs.size(); ++i) {
      if (pass == 1 || restless[i]) restless[i] = Tightener(graphs[i], copper, layout.rules, has_time).pass();
    }
  }
  for (NetGraph& graph : graphs) Tightener(graph, copper, layout.rules, has_time).blunt();
  if (run.options().effort != Effort::fast && has_time()) bundle_buses(graphs, layout, copper);
  for (int pass = 0; pass < kMarginPasses && run.options().effort != Effort::fast; ++pass) {
    for (std::size_t i = 0; i < graphs.size() && has_time(); ++i) {
      const NetId net = graphs[i].net();
      const bool will_widen = run.options().board.widen_supplies && is_supply(*layout.board, net);
      const Coord more = will_widen ? kRoomToWiden : missing_width(net) / 2;
      if (pass < 2 || restless[i]) restless[i] = leave_margins(graphs[i], {graphs[i], copper, layout.rules}, more);
    }
  }
  Board board = *layout.board;
  for (const LaidPair& pair : coupled) pair.write_to(board);
  for (NetGraph& graph : graphs) {
    graph.enlarge_vias();
    Tightener(graph, copper, layout.rules, has_time).finish();
    if (missing_width(graph.net()) > 0)
      restore_width(graph, {graph, copper, layout.rules}, layout.board->class_of(graph.net()).width);
    if (!layout.plans[graph.net()].placeholder) graph.write_to(board);
  }
  if (!coupled.empty()) drop_repeats(board, *layout.board);
  return board;
}

}  // namespace gridroute::pcb
