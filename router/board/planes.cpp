#include "router/board/planes.hpp"

#include <bit>
#include <functional>
#include <numeric>
#include <set>

#include "router/board/loose_ends.hpp"
#include "router/board/thermal_tracks.hpp"

namespace gridroute::pcb {
namespace {

/// Other nets' tracks are moved aside for what they cut off until so many rounds have gained nothing.
constexpr int kFruitlessRepairs = 4;
/// Where the engine itself leaves more open than this, each round is slow, and there is no room for tracks in place of
/// planes. One fruitless round then ends the work.
constexpr int kFewStrays = 8;

/// Of what is left of a time limit, the share for routing all nets. The rest is for joining what that cuts off.
constexpr double kShareOfTime = 0.8;

/// A net is routed with ever less trust in its planes, for as long as they turn out to be cut.
enum class Trust : std::uint8_t {
  whole,   ///< in planes poured on the bare board
  pieces,  ///< in the pieces that the other nets' tracks have left
  none,    ///< in planes on power layers only: tracks reserve a way to every pad
};

LayerMask power_layers(const Board& board) {
  LayerMask power = 0;
  for (int layer = 0; layer < std::ssize(board.layers); ++layer)
    power |= board.layers[layer].power ? layer_bit(layer) : 0;
  return power;
}

class PlaneKeeper {
 public:
  PlaneKeeper(const Board& board, const std::vector<NetIslands>& islands, BoardRun& shared)
      : board_(board), shared_(shared), run_(shared.run) {
    LayerMask track_layers = 0;
    for (const Zone& plane : board.zones) {
      if (plane.net == kNoNet || islands[plane.net].empty()) continue;
      trust_[plane.net] = Trust::whole;
      track_layers |= board.track_layers(plane.net) & shared.layers;
    }
    for (const int layer : shared.layer_plan.planes) planes_ |= layer_bit(layer);
    planes_ |= power_layers(board);
    one_sided_ = std::popcount(track_layers) == 1;
  }

  Outcome route(std::vector<NetIslands> islands) {
    if (one_sided_ && run_.negotiates()) {  // No via can step over a track that cuts the plane.
      for (auto& [net, trust] : trust_) {
        trust = Trust::none;
        islands[net] = islands_without_planes(net);
      }
    }
    if (planes_ != 0 && run_.negotiates()) rely_on_planes(islands);
    // A plane gets through gaps that its net's tracks do not. So, where those have left connections open, thinner ones
    // keep the way free for it.
    AttemptOptions options{.refinements = shared_.refinements,
                           .routes_all = true,
                           .on_plane_lost = std::bind_front(&PlaneKeeper::do_without, this)};
    if (one_sided_ && run_.restarts > 0) {
      for (const auto& [net, trust] : trust_) options.placeholders.push_back(net);
    }
    BoardAttempt attempt(board_, std::move(islands), shared_, options);
    if (trust_.empty()) return attempt.solve();
    Outcome best = run_.within_share(kShareOfTime, [&] { return attempt.solve(); });
    strays_ = best.strays;
    int fruitless = 0;
    int least_open = std::numeric_limits<int>::max();
    for (Outcome latest = best; !run_.must_stop();) {
      const Outcome stitched = stitch(latest);
      fruitless += static_cast<int>(stitched.open() >= least_open);
      least_open = std::min(least_open, stitched.open());
      if (stitched.open() <= best.open()) best = stitched;
      const int strays = std::reduce(strays_.begin(), strays_.end());
      const bool repair_has_failed = std::reduce(latest.strays.begin(), latest.strays.end()) > strays;
      const bool is_done = !is_any_cut_off(stitched) && (!repair_has_failed || best.open() <= strays);
      if (is_done || !run_.negotiates() || run_.was_stopped()) break;
      if (!repair_has_failed && fruitless < (strays > kFewStrays || run_.is_long() ? 1 : kFruitlessRepairs)) {
        const std::map<NetId, NetIslands> present = present_islands(latest);
        for (const auto& [net, of_net] : present) wasteful_.insert(net);
        latest = run_.within_share(kShareOfTime, [&] { return attempt.repair_again(present); });
      } else if (strays <= kFewStrays && !run_.is_long()) {
        const std::map<NetId, NetIslands> again = distrust(attempt, latest, stitched);
        latest = run_.within_share(kShareOfTime, [&] { return attempt.solve_again(again); });
        strays_ = latest.strays;
      } else {
        break;
      }
    }
    drop_loose_ends(best, board_, shared_);
    std::vector<NetPlan> plans(board_.nets.size());
    for (const auto& [net, trust] : trust_) plans[net].wanted = true;
    feed_starved_pads(best, plans, shared_);
    return best;
  }

 private:
  /// Where the planes take no tracks, the other layers get so many that they cut the zones there.
  void rely_on_planes(std::vector<NetIslands>& islands) {
    std::vector<NetIslands> on_planes = islands_by_net(board_, shared_, planes_);
    for (const auto& [net, trust] : trust_) rely_on(net, islands[net] = std::move(on_planes[net]));
    for (const Zone& zone : board_.zones) {
      if (!has_layer(planes_, zone.layer)) wasteful_.insert(zone.net);
    }
  }

  /// A plane that the tracks of a jam go through falls to pieces, so tracks must keep the ways between its pads open.
  std::map<NetId, NetIslands> do_without(int layer) {
    planes_ &= ~layer_bit(layer);
    std::map<NetId, NetIslands> islands;
    for (const Zone& zone : board_.zones) {
      if (zone.layer != layer || !trust_.contains(zone.net) || islands.contains(zone.net)) continue;
      wasteful_.insert(zone.net);
      rely_on(zone.net, islands[zone.net] = islands_of_net(board_, zone.net, shared_, planes_));
    }
    return islands;
  }

  void rely_on(NetId net, const NetIslands& islands) {
    if (std::ranges::all_of(islands, [](const Island& island) { return island.pours.empty(); }))
      trust_[net] = Trust::none;
  }

  [[nodiscard]] Board without_new_wiring(Board board, NetId net) const {
    const auto erase_from = [net](auto& items, std::size_t kept) {
      const auto first = items.begin() + static_cast<std::ptrdiff_t>(kept);
      items.erase(std::remove_if(first, items.end(), [net](const auto& item) { return item.net == net; }), items.end());
    };
    erase_from(board.tracks, board_.tracks.size());
    erase_from(board.vias, board_.vias.size());
    return board;
  }

  [[nodiscard]] NetIslands islands_without_planes(NetId net) const {
    return islands_of_net(board_, net, shared_, power_layers(board_));
  }

  /// Whether more is open than the engine knows of, or wiring ends where the plane has gone.
  static bool is_cut(const Outcome& outcome, NetId net) {
    return outcome.open(net) > outcome.strays[net] ||
           std::ranges::any_of(outcome.dangling, [&](ItemId item) { return outcome.board.net_of(item) == net; });
  }

  /// Routes each net that is cut, or has tracks that its planes may spare, again with all else fixed. Its planes do not
  /// depend on its own wiring, so this time they are what they will be.
  Outcome stitch(Outcome outcome) {
    std::vector<NetId> due;
    for (const auto& [net, trust] : trust_) {
      if (trust == Trust::none || wasteful_.contains(net) || is_cut(outcome, net)) due.push_back(net);
    }
    // All at once is quicker, and mostly as good.
    std::map<NetId, int> least_open;
    for (const auto& [net, trust] : trust_) least_open[net] = outcome.open(net);
    if (const auto strays = due.size() > 1 ? join(due, true, outcome) : std::nullopt) {
      for (const NetId net : std::exchange(due, {})) least_open[net] = (*strays)[net];
    }
    for (const NetId net : due) least_open[net] = join({net}, true, outcome) ? outcome.open(net) : outcome.strays[net];
    // Where that was no better, or later nets' new wiring has cut the planes again, the net's wiring is added to.
    for (const auto& [net, open] : least_open) {
      if (outcome.open(net) > open) join({net}, false, outcome);
    }
    return outcome;
  }

  /// Routes the nets, `afresh` or on top of their wiring, and replaces the outcome by the result unless more is open in
  /// it. If it did, returns by net the connections that it found no way for.
  std::optional<std::vector<int>> join(const std::vector<NetId>& nets, bool afresh, Outcome& outcome) {
    if (run_.must_stop()) return std::nullopt;
    Board board = outcome.board;
    run_.open_elsewhere = outcome.open();
    for (const NetId net : nets) {
      if (afresh) board = without_new_wiring(std::move(board), net);
      run_.open_elsewhere -= outcome.open(net);
    }
    Outcome joined = BoardAttempt(board, islands_of_nets(board, nets, shared_), shared_, {.refinements = 1}).solve();
    run_.open_elsewhere = 0;
    if (joined.open() > outcome.open()) return std::nullopt;
    // Its own would take this run's tracks for fixed obstacles.
    std::vector<int> strays = std::exchange(joined.strays, std::move(outcome.strays));
    carry_reasons(outcome.verdict, joined.verdict);
    outcome = std::move(joined);
    return strays;
  }

  /// Whether stitching has left a net that relies on its planes more open than the engine had it.
  [[nodiscard]] bool is_cut_off(NetId net, const Outcome& stitched) const {
    return trust_.at(net) != Trust::none && stitched.open(net) > strays_[net];
  }

  [[nodiscard]] bool is_any_cut_off(const Outcome& stitched) const {
    return std::ranges::any_of(trust_, [&](const auto& entry) { return is_cut_off(entry.first, stitched); });
  }

  /// Those of the nets that are cut, as the other nets' wiring leaves them.
  [[nodiscard]] std::map<NetId, NetIslands> present_islands(const Outcome& routed) const {
    std::map<NetId, NetIslands> islands;
    for (const auto& [net, trust] : trust_) {
      if (trust != Trust::none && is_cut(routed, net))
        islands[net] = islands_of_net(without_new_wiring(routed.board, net), net, shared_);
    }
    return islands;
  }

  /// New islands for the nets that stitching left more open than the engine had.
  std::map<NetId, NetIslands> distrust(const BoardAttempt& attempt, const Outcome& routed, const Outcome& stitched) {
    std::map<NetId, NetIslands> again;
    for (auto& [net, trust] : trust_) {
      if (!is_cut_off(net, stitched)) continue;
      trust = trust == Trust::whole ? Trust::pieces : Trust::none;
      again[net] = trust == Trust::none
                       ? islands_without_planes(net)
                       : split_islands(attempt.islands(net), without_new_wiring(routed.board, net), net, shared_);
    }
    return again;
  }

  const Board& board_;
  BoardRun& shared_;
  Run& run_;
  std::map<NetId, Trust> trust_;  ///< of the nets that have planes and are to be routed
  std::set<NetId> wasteful_;      ///< that have not relied on all their zones, or whose wiring is that of repair
  std::vector<int>
      strays_;  ///< by net, after the last routing of all nets. What a mere repair leaves open is no such limit.
  LayerMask planes_ = 0;  ///< the layers that take tracks last, or never
  bool one_sided_ = false;
};

}  // namespace

Outcome route_with_planes(const Board& board, std::vector<NetIslands> islands, BoardRun& shared) {
  PlaneKeeper keeper(board, islands, shared);
  return keeper.route(std::move(islands));
}

}  // namespace gridroute::pcb
