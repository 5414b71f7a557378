#pragma once

// What a net may fall back on where its class's tracks and vias do not get through.

#include <cstdint>
#include <vector>

#include "netlist/board/rule_resolver.hpp"
#include "router/options.hpp"

namespace gridroute::pcb {

/// A set of the following.
using Easings = std::uint8_t;
/// It is routed with the smallest via that its project lists, or with its local via, and gets the largest that fits
/// afterwards.
inline constexpr Easings kSmallVia = 1;
/// The same for its tracks, which afterwards have their class's width wherever that fits.
inline constexpr Easings kNarrowTrack = 2;
/// It changes layers by the shortest blind via, which afterwards goes through the board if it can.
inline constexpr Easings kBlindVia = 4;
inline constexpr Easings kViaInPad = 8;
inline constexpr Easings kViaInHeatSink = 16;  ///< an exposed pad, or another that is as large
inline constexpr Easings kFreeEasings = kSmallVia | kNarrowTrack | kViaInHeatSink;
inline constexpr Easings kCostlyEasings = kBlindVia | kViaInPad;

/// A via that is smaller than any of its net's class, and that the rules allow only in some regions.
struct LocalVia {
  int type = -1;
  RegionSet regions = 0;

  bool operator==(const LocalVia&) const = default;
};

/// The smallest. It has no regions if there is none.
LocalVia find_local_via(const Board& board, const RuleResolver& resolver, NetId net);

/// The costly ones that the options allow, or that the board already has.
Easings costly_easings(const Board& board, const BoardOptions& options);

/// By net, those that its rules leave it, of the free ones and the `costly` ones. Only a board with minimums has any.
std::vector<Easings> find_easings(const Board& board, const RuleResolver& resolver, Easings costly);

}  // namespace gridroute::pcb
