#include "router/board/shift_knots.hpp"

namespace gridroute::pcb {
namespace {

constexpr std::size_t kArmReach = 3;  // the pieces of a strand that may change when its knot moves
constexpr std::size_t kMovesTried = 6;

/// Where two lines cross, if they do and it is on the grain.
std::optional<Point> crossing(Point one, int one_heading, Point other, int other_heading) {
  const Coord turn = kEast[one_heading] * kNorth[other_heading] - kNorth[one_heading] * kEast[other_heading];
  const Coord offset = (other.x - one.x) * kNorth[other_heading] - (other.y - one.y) * kEast[other_heading];
  if (turn == 0 || offset % (turn * kGrain) != 0) return std::nullopt;
  return one + towards(one_heading, offset / turn);
}

class KnotShifter {
 public:
  KnotShifter(NetGraph& graph, const Appraiser& appraiser) : graph_(graph), appraiser_(appraiser) {}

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
      return here.via ? appraiser_.copper().shortfall(Probe::via(appraiser_.rules(), graph_.net(), place),
                                                      appraiser_.rules().margin(), here.at)
                      : 0;
    };

    // The lattice lets a net's own vias crowd each other; any legal place is better then.
    const double had = via_shortfall(here.at);
    const double to_beat = cost_of_arms(knot, arms) + (had == Copper::kIllegal ? 10 * appraiser_.bend() : -kLeastGain);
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

 private:
  /// The places to which a knot might move: along one of its strands, until another can reach it with a bend less.
  [[nodiscard]] static std::vector<Point> places_for(const std::vector<Line>& arms) {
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
  [[nodiscard]] double cost_of_arms(int knot, const std::vector<Line>& arms) {
    const Knot& here = graph_.knots()[knot];
    double cost = 0;
    bool covered = here.via;
    exits_.clear();
    for (std::size_t i = 0; i < arms.size(); ++i) {
      const Strand& strand = graph_.strands()[here.strands[i]];
      cost += appraiser_.cost_of(arms[i], here.strands[i], knot);
      if (arms[i].size() > 1) {
        exits_.emplace_back(strand.layer, heading_of(arms[i][1] - arms[i][0]));
        continue;
      }
      const int far = strand.far_knot(knot);
      const Knot& there = graph_.knots()[far];
      if (here.via && there.via) cost -= 10 * appraiser_.bend();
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
          cost += appraiser_.meeting_cost(exits_[one].second, exits_[other].second, covered, alone);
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
        const double cost = appraiser_.cost_of(trial_, strand, knot);
        if (cost >= least) continue;
        if (tested &&
            !appraiser_.may_replace(graph_.strands()[strand], std::span(old).first(join + 1), place, corner, old[join]))
          continue;
        least = cost;
        best.swap(trial_);
      }
    }
    return least != Copper::kIllegal;
  }

  NetGraph& graph_;
  const Appraiser& appraiser_;
  Line trial_;
  std::vector<std::pair<int, int>> exits_;  ///< layers and headings
};

}  // namespace

bool shift_knots(NetGraph& graph, const Appraiser& appraiser) {
  KnotShifter shifter(graph, appraiser);
  bool changed = false;
  // Knots that arise on the way wait for the next call, so that this one ends.
  for (int knot = 0, count = static_cast<int>(graph.knots().size()); knot < count; ++knot) {
    if (!shifter.shift(knot)) continue;
    changed = true;
    graph.simplify();
  }
  return changed;
}

}  // namespace gridroute::pcb
