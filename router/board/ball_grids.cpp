#include "router/board/ball_grids.hpp"

#include <bit>

#include "router/board/rules.hpp"

namespace gridroute::pcb {
namespace {

constexpr std::size_t kFewestBalls = 9;
/// A ball has so many others within one and a half pitches, unless it is at an edge of its grid.
constexpr std::ptrdiff_t kNeighbouringBalls = 8;
constexpr double kNeighbourhood = 1.5;

/// Between balls that are more track pitches apart, any lattice finds its way.
constexpr Coord kCoarsestGrid = 6;
/// A lattice may keep tracks so many times as far apart as they need be, before a finer one is taken.
constexpr double kMostSlack = 1.25;
constexpr double kMostDriftInPitches = 0.03;

/// Measured at the first ball which has others all round it.
std::optional<BallGrid> as_ball_grid(const Board& board, const std::vector<int>& pads) {
  constexpr std::size_t kMostSamples = 64;
  for (std::size_t sample = 0; sample < pads.size(); sample += pads.size() / kMostSamples + 1) {
    const Pad& ball = board.pads[pads[sample]];
    std::vector<std::pair<double, Point>> others;
    for (const int other : pads) {
      const Point at = board.pads[other].at;
      if (at != ball.at) others.emplace_back(distance(at, ball.at), at);
    }
    if (std::ssize(others) < kNeighbouringBalls) continue;
    std::ranges::partial_sort(others, others.begin() + kNeighbouringBalls);
    const auto& [farthest, diagonal] = others[kNeighbouringBalls - 1];
    if (farthest <= kNeighbourhood * others[0].first)
      return BallGrid{pads, pads[sample], diagonal - ball.at,
                      gap(Box{ball.at, diagonal}.centre(), ball.shapes[0].shape)};
  }
  return std::nullopt;
}

}  // namespace

std::vector<BallGrid> find_ball_grids(const Board& board) {
  std::vector<std::vector<int>> by_part(board.parts.size());
  for (int index = 0; index < std::ssize(board.pads); ++index) {
    const Pad& pad = board.pads[index];
    if (pad.part >= 0 && pad.is_surface() && !pad.is_graphic) by_part[pad.part].push_back(index);
  }
  std::vector<BallGrid> grids;
  for (const std::vector<int>& pads : by_part) {
    if (auto grid = pads.size() < kFewestBalls ? std::nullopt : as_ball_grid(board, pads))
      grids.push_back(std::move(*grid));
  }
  std::ranges::stable_sort(grids, std::greater{}, [](const BallGrid& grid) { return grid.balls.size(); });
  return grids;
}

std::vector<Easings> easings_for_grids(const Board& board, const RuleResolver& resolver,
                                       std::span<const BallGrid> grids, std::span<const Easings> easings) {
  std::vector<Easings> needed(board.nets.size());
  for (const BallGrid& grid : grids) {
    RuleItem ball = resolver.pad(grid.sample);
    ball.net = kNoNet;
    for (const int index : grid.balls) {
      const NetId net = board.pads[index].net;
      const std::vector<int>& types = board.class_of(net).via_types;
      if (net == kNoNet || types.empty()) continue;
      const auto fits = [&](int type) {
        const Limit clearance = resolver.constraint(Constraint::clearance, resolver.via(net, type, ball.regions), ball,
                                                    std::countr_zero(board.pads[index].layers));
        return static_cast<double>(board.via_types[type].radius + clearance.required.value) <= grid.room;
      };
      if (fits(types.front())) continue;
      const LocalVia local = find_local_via(board, resolver, net);
      const int smallest = (local.regions & ball.regions) != 0 ? local.type : types.back();
      needed[net] |= easings[net] & (fits(smallest) ? kSmallVia : kSmallVia | kCostlyEasings);
    }
  }
  return needed;
}

std::optional<LatticeFit> fit_lattice(const Board& board, const BallGrid& grid, Coord track_pitch,
                                      Coord nodes_per_pitch) {
  const Coord ball_pitch = std::abs(grid.diagonal.x);
  if (std::abs(ball_pitch - std::abs(grid.diagonal.y)) > kMicron || ball_pitch > kCoarsestGrid * track_pitch ||
      ball_pitch < track_pitch) {
    return std::nullopt;
  }
  const auto exact_for = [&](Coord nodes) {
    const Coord steps_to_channel = ball_pitch * nodes / (2 * track_pitch);
    return static_cast<double>(ball_pitch) / static_cast<double>(2 * steps_to_channel);
  };
  const auto slack_of = [&](Coord nodes) {
    return exact_for(nodes) * static_cast<double>(nodes) / static_cast<double>(track_pitch);
  };
  const bool goes_finer = slack_of(nodes_per_pitch) > std::max(kMostSlack, slack_of(nodes_per_pitch + 1));
  if (goes_finer) ++nodes_per_pitch;
  const double exact = exact_for(nodes_per_pitch);

  // A pitch on a coarser grain can be halved more often, but drifts off the balls towards the grid's edges.
  Box box;
  for (const int ball : grid.balls) box.add(board.pads[ball].at);
  const double nodes = static_cast<double>(std::max(box.width(), box.height())) / 2 / exact;
  Coord pitch = 0;
  for (const Coord grain : {4 * kGrain, 2 * kGrain, kGrain}) {
    pitch = std::llround(exact / static_cast<double>(grain)) * grain;
    const double drift = nodes * std::abs(static_cast<double>(pitch) - exact);
    if (drift <= kMostDriftInPitches * static_cast<double>(track_pitch) && nodes_per_pitch * pitch >= track_pitch) {
      break;
    }
  }
  const Point sample = board.pads[grid.sample].at;
  const auto whole_balls = [&](Coord offset) { return offset / ball_pitch * ball_pitch; };
  const Point inward = box.centre() - sample;
  return LatticeFit{pitch, round_to_grain(sample + Point{whole_balls(inward.x), whole_balls(inward.y)})};
}

}  // namespace gridroute::pcb
