#include <random>

#include "tests/board_routing/layered_board.hpp"

namespace gridroute::board_tests {
namespace {

struct PairBoard : LayeredBoard {
  explicit PairBoard(int count = 2) : LayeredBoard(count) {}

  DiffPair pair(const std::string& name) { return {net(name + "_P"), net(name + "_N")}; }
  /// The positive pad is `rise` above the negative one.
  void pads(DiffPair pair, double x, double y, double rise = 0.8, int layer = 0) {
    pad(pair.positive, x, y + rise / 2, 0.4, layer_bit(layer));
    pad(pair.negative, x, y - rise / 2, 0.4, layer_bit(layer));
  }
};

/// Of the positive net's length, the share that has the negative net beside it at the gap of 0.2 mm.
double share_side_by_side(const Board& board, DiffPair pair) {
  constexpr int kSamples = 32;
  double beside = 0;
  for (const Track& track : board.tracks) {
    for (int i = 0; i < kSamples && track.net == pair.positive; ++i) {
      const Point along = track.b - track.a;
      const Point at = track.a + Point{along.x * (2 * i + 1) / (2 * kSamples), along.y * (2 * i + 1) / (2 * kSamples)};
      const auto is_partner = [&](const Track& other) {
        return other.net == pair.negative && other.layer == track.layer &&
               gap(Stroke{at, at, track.width / 2}, other.stroke()) < 205 * kMicron;
      };
      beside += std::ranges::any_of(board.tracks, is_partner) ? to_millimetres(track.length()) / kSamples : 0;
    }
  }
  return beside / length_where(board, [&](const Track& track) { return track.net == pair.positive; });
}

std::ptrdiff_t vias_on(const Board& board, NetId net) { return std::ranges::count(board.vias, net, &Via::net); }

TEST(CoupledPairs, PassAHoleOnOneSide) {
  PairBoard board;
  const DiffPair usb = board.pair("USB");
  board.pads(usb, 2, 10);
  board.pads(usb, 18, 10);
  board.hole(10, 10, 3);
  const Routed result = routed(board);
  EXPECT_EQ(result.total().unconnected, 0);
  EXPECT_GT(share_side_by_side(result.board, usb), 0.8);
  EXPECT_EQ(result.total().vias, 0);

  RouteOptions apart;
  apart.board.couple_pairs = false;
  EXPECT_LT(share_side_by_side(routed(board, apart).board, usb), 0.3);
}

TEST(CoupledPairs, ChangeLayersByTwoViasTogether) {
  PairBoard board;
  const DiffPair usb = board.pair("USB");
  board.pads(usb, 2, 10);
  board.pads(usb, 18, 12, 0.8, 1);
  const Routed result = routed(board);
  EXPECT_EQ(result.total().unconnected, 0);
  ASSERT_EQ(result.board.vias.size(), 2U);
  EXPECT_LT(distance(result.board.vias[0].at, result.board.vias[1].at), 1.2 * kMillimetre);
  EXPECT_GT(share_side_by_side(result.board, usb), 0.75);
}

TEST(CoupledPairs, SwapTheirPolarity) {
  PairBoard board;
  const DiffPair usb = board.pair("USB");
  board.pads(usb, 2, 10);
  board.pads(usb, 18, 10, -0.8);
  const Routed result = routed(board);
  EXPECT_EQ(result.total().unconnected, 0);
  EXPECT_EQ(vias_on(result.board, usb.positive), vias_on(result.board, usb.negative));
  EXPECT_GT(share_side_by_side(result.board, usb), 0.7);
}

TEST(CoupledPairs, RunThroughAPartOnTheirWay) {
  PairBoard board;
  const DiffPair usb = board.pair("USB");
  board.pads(usb, 1, 4);
  board.pads(usb, 19, 4);
  board.pads(usb, 10, 12);
  const Routed result = routed(board);
  EXPECT_EQ(result.total().unconnected, 0);
  EXPECT_GT(share_side_by_side(result.board, usb), 0.75);
  EXPECT_LT(result.result.verdict.nets[usb.positive].tally.length, 28) << "a chain, with no stub";
}

TEST(CoupledPairs, GoOnBeyondSeriesResistorsWhateverTheNetsAreCalled) {
  PairBoard board;
  const DiffPair usb = board.pair("USB");
  const DiffPair onward{board.net("Net-(R1-Pad2)"), board.net("Net-(R2-Pad2)")};
  board.parts = {{"R1"}, {"R2"}, {"U1"}};
  board.pads(usb, 1, 10);
  for (const int side : {0, 1}) {
    board.pad(side == 0 ? usb.positive : usb.negative, 3, 10.5 - side, 0.5).part = side;
    board.pad(side == 0 ? onward.positive : onward.negative, 4, 10.5 - side, 0.5).part = side;
  }
  board.pads(onward, 18, 10);
  for (const NetId net : {onward.positive, onward.negative}) board.Board::pads[board.nets[net].pads.back()].part = 2;
  board.hole(11, 10, 3);
  EXPECT_GT(share_side_by_side(routed(board).board, onward), 0.75);
}

TEST(CoupledPairs, CrossEachOther) {
  PairBoard board;
  const DiffPair one = board.pair("A");
  const DiffPair other = board.pair("B");
  board.pads(one, 1, 2);
  board.pads(one, 19, 18);
  board.pads(other, 1, 18);
  board.pads(other, 19, 2);
  const Routed result = routed(board);
  EXPECT_EQ(result.total().unconnected, 0);
  EXPECT_GT(share_side_by_side(result.board, one), 0.7);
  EXPECT_GT(share_side_by_side(result.board, other), 0.7);
}

TEST(CoupledPairs, AreConnectedWhereOnlySingleTracksFit) {
  PairBoard board(1);
  const DiffPair usb = board.pair("USB");
  board.pads(usb, 2, 10);
  board.pads(usb, 18, 10);
  for (const auto& [low, high] : {std::pair(0.0, 7.0), {7.4, 12.6}, {13.0, 20.0}})
    board.bar_tracks(kEveryLayer, 9, low, 11, high);
  EXPECT_EQ(routed(board).total().unconnected, 0);
}

TEST(CoupledPairs, GiveWayToAConnectionThatNeedsTheirRoom) {
  // The wide gap takes two tracks, and only the negative net can use the narrow one.
  PairBoard board(1);
  const DiffPair usb = board.pair("USB");
  board.pads(usb, 2, 10);
  board.pads(usb, 18, 10);
  board.pad(rule_tests::kData, 2, 14);
  board.pad(rule_tests::kData, 18, 14);
  for (const auto& [low, high] : {std::pair(0.0, 5.0), {5.4, 9.55}, {10.45, 20.0}})
    board.bar_tracks(kEveryLayer, 9, low, 11, high);
  for (const double x : {0.0, 18.3}) board.bar_tracks(kEveryLayer, x, 9.9, x + 1.7, 10.1);
  EXPECT_EQ(routed(board).total().unconnected, 0);
}

TEST(CoupledPairs, AreLegalAmongRandomNetsAndDoNotDependOnThreads) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    std::vector<std::pair<double, double>> places;
    for (int cell = 0; cell < 36; ++cell) {
      const int row = cell / 6;
      const auto jitter = [&] { return static_cast<double>(dice() % 500) / 1000; };
      places.insert(places.begin() + static_cast<std::ptrdiff_t>(dice() % (places.size() + 1)),
                    {2 + 3 * (cell % 6) + jitter(), 2 + 3 * row + jitter()});
    }
    PairBoard board(seed % 2 == 0 ? 2 : 4);
    for (int index = 0; index < 12; ++index) {
      const std::string name = "S" + std::to_string(index);
      const DiffPair nets = index < 4 ? board.pair(name) : DiffPair{board.net(name), kNoNet};
      for (unsigned end = 0, ends = 2 + dice() % 2; end < ends; ++end, places.pop_back()) {
        const auto [x, y] = places.back();
        const int layer = dice() % 4 == 0 ? static_cast<int>(board.layers.size()) - 1 : 0;
        if (nets.negative == kNoNet) board.pad(nets.positive, x, y, 0.6, layer_bit(layer));
        if (nets.negative != kNoNet) board.pads(nets, x, y, dice() % 2 == 0 ? 0.65 : -0.65, layer);
      }
    }
    const Routed result = routed(board);
    EXPECT_EQ(result.total().unconnected, 0);
    if (seed == 1) {
      EXPECT_EQ(routed(board, {.threads = 3}).board.tracks, result.board.tracks);
    }
  }
}

TEST(CoupledPairs, RunTogetherBeyondAPlaceWhereOnlySingleTracksFit) {
  PairBoard board(1);
  const DiffPair usb = board.pair("USB");
  board.pads(usb, 1.5, 10, 2);
  board.pads(usb, 19, 10);
  for (const auto& [low, high] : {std::pair(0.0, 8.3), {8.7, 11.3}, {11.7, 20.0}})
    board.bar_tracks(kEveryLayer, 2.5, low, 3.5, high);
  const Routed result = routed(board);
  EXPECT_EQ(result.total().unconnected, 0);
  EXPECT_GT(share_side_by_side(result.board, usb), 0.6);
}

TEST(CoupledPairs, JoinASocketsSecondPadsWithoutVias) {
  PairBoard board;
  const DiffPair usb = board.pair("USB");
  board.pads(usb, 2, 10);
  for (const double y : {10.0, 11.6}) board.pads(usb, 16, y);
  const Routed result = routed(board);
  EXPECT_EQ(result.total().unconnected, 0);
  EXPECT_EQ(result.total().vias, 0);
}

TEST(CoupledPairs, LeaveLongPadsAtTheirEnds) {
  PairBoard board;
  const DiffPair usb = board.pair("USB");
  for (const double x : {3.0, 17.0}) {
    board.pads(usb, x, 10);
    for (Pad& pad : std::span(board.Board::pads).last(2)) {
      const double y = to_millimetres(pad.at.y);
      pad.shapes[0].shape = rule_tests::box(x - 1.5, y - 0.2, x + 1.5, y + 0.2);
    }
  }
  const Routed result = routed(board);
  EXPECT_EQ(result.total().unconnected, 0);
  EXPECT_LT(length_where(result.board, [&](const Track& track) { return track.net == usb.positive; }), 12);
}

}  // namespace
}  // namespace gridroute::board_tests
