#include "router/board/pairs/laid_pair.hpp"

#include "router/board/appraiser.hpp"

namespace gridroute::pcb {
namespace {

constexpr std::size_t kLongestPairShortcut = 12;  // in pieces

}  // namespace

LaidPair::LaidPair(CoupledRun run, Copper& copper) : run_(std::move(run)), copper_(copper) { mirror(true); }

void LaidPair::mirror(bool present) {
  run_.geometry->for_each_piece(run_.courses(),
                                [&](const Probe& piece) { present ? copper_.add(piece) : copper_.remove(piece); });
}

/// Whether PairGeometry::follow() can lay two tracks beside it, from the one gateway to the other.
bool LaidPair::is_well_formed(const Course& centre) const {
  const PairGeometry& geometry = *run_.geometry;
  const auto is_via = [&](std::size_t piece) {
    return piece > 0 && piece < centre.size() && centre[piece - 1].layer != centre[piece].layer;
  };
  int heading = run_.first->heading;
  for (std::size_t i = 1; i < centre.size(); ++i) {
    if (is_via(i)) continue;
    const int along = heading_of(centre[i].at - centre[i - 1].at);
    if (eighths_between(heading, along) > (i == 1 || is_via(i - 1) ? 0 : 1)) return false;
    const int vias = static_cast<int>(is_via(i - 1)) + static_cast<int>(is_via(i + 1));
    const Coord least = std::max(vias * geometry.via_run(), geometry.shortest_piece());
    if (distance(centre[i - 1].at, centre[i].at) < static_cast<double>(least)) return false;
    heading = along;
  }
  return heading == turned(run_.last->heading, 4);
}

bool LaidPair::replace(std::size_t first, std::size_t last, std::initializer_list<Point> corners, double bend) {
  const Course& centre = run_.centre;
  const auto cost_of = [&](const Course& course) {
    return length_of(course) + bend * static_cast<double>(course.size());
  };
  CoupledRun trial = run_;
  trial.centre.resize(first + 1);
  for (const Point corner : corners) extend(trial.centre, {corner, centre[first].layer});
  for (const Vertex& vertex : std::span(centre).subspan(last)) extend(trial.centre, vertex);
  if (cost_of(trial.centre) > cost_of(centre) - kLeastGain || !is_well_formed(trial.centre)) return false;
  const PairGeometry& geometry = *run_.geometry;
  const Courses courses = trial.courses();
  const Courses old = run_.courses();
  for (const int side : {0, 1}) {
    for (auto piece = courses[side].begin(); piece + 1 != courses[side].end(); ++piece) {
      const bool is_new = std::search(old[side].begin(), old[side].end(), piece, piece + 2) == old[side].end();
      if (is_new && !geometry.fits(geometry.probe(side, piece[0], piece[1]), copper_)) return false;
    }
  }
  if (geometry.clash(courses)) return false;
  run_ = std::move(trial);
  return true;
}

bool LaidPair::shortcut(std::size_t first, std::size_t last, double bend) {
  const Point from = run_.centre[first].at;
  const Point to = run_.centre[last].at;
  return replace(first, last, {elbow(from, to, false)}, bend) || replace(first, last, {elbow(from, to, true)}, bend);
}

void LaidPair::slide_inward(std::size_t first) {
  const Course& centre = run_.centre;
  const auto at = [&](std::size_t corner) { return centre[first + corner].at; };
  const auto is_on_its_layer = [&](const Vertex& vertex) { return vertex.layer == centre[first].layer; };
  if (!std::ranges::all_of(std::span(centre).subspan(first, 4), is_on_its_layer)) return;
  const int in = heading_of(at(1) - at(0));
  const int out = heading_of(at(3) - at(2));
  if (eighths_between(in, out) != 2) return;
  // By ever smaller steps, none of which takes all of a piece.
  const Coord shorter = std::min(steps_along(at(1) - at(0)), steps_along(at(3) - at(2)));
  for (Coord by = shorter / 2; by > run_.geometry->shortest_piece(); by /= 2) {
    const Coord steps = by / kGrain * kGrain;
    (void)replace(first, first + 3, {at(1) - towards(in, steps), at(2) + towards(out, steps)}, 0);
  }
}

void LaidPair::straighten(double bend) {
  mirror(false);
  const Course& centre = run_.centre;
  for (std::size_t first = 0; first + 2 < centre.size();) {
    std::size_t last = first;
    while (last + 1 < centre.size() && last < first + kLongestPairShortcut &&
           centre[last + 1].layer == centre[first].layer) {
      ++last;
    }
    while (last >= first + 2 && !shortcut(first, last, bend)) --last;
    first = last >= first + 2 ? first - std::min<std::size_t>(first, 1) : first + 1;
  }
  for (std::size_t first = 0; first + 3 < centre.size(); ++first) slide_inward(first);
  mirror(true);
}

void LaidPair::write_to(Board& board) const {
  run_.geometry->for_each_piece(run_.courses(), [&](const Probe& piece) {
    if (piece.profile->is_via())
      return board.vias.push_back(run_.geometry->rules().via_at(*piece.profile, piece.net, piece.stroke.a));
    for_each_part(run_.geometry->rules(), piece, [&](const Probe& part) {
      board.tracks.push_back(
          {part.net, std::countr_zero(part.layers), part.stroke.a, part.stroke.b, 2 * part.stroke.radius});
    });
  });
}

}  // namespace gridroute::pcb
