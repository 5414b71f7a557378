#pragma once

// The search's inner loop on a board.

#include <array>
#include <vector>

#include "router/board/access.hpp"
#include "router/board/gates.hpp"
#include "router/engine/space.hpp"

namespace gridroute::pcb {

inline constexpr Cost kDiagonalStep = 23;
/// Of a site's history.
inline constexpr Cost kHistoryUnit = 4;

/// What each kind of step costs, for one purpose.
struct StepCosts {
  std::vector<std::array<Cost, kHeadings>> by_layer;
  Cost bend = 0;  ///< of 45 degrees
  Cost right_angle = 0;
  Cost via = 0;
  Cost marginal = 0;            ///< for a node too near an edge or a hole
  Cost history = kHistoryUnit;  ///< for each unit of it
};

/// The lattice as one net sees it. A move is a heading, kStride or kGate plus a heading, or kVia plus the layer that a
/// via left.
class BoardView {
 public:
  struct Parts {
    const BoardLattice& lattice;
    const Rules& rules;
    const SiteMaps& maps;
    const Copper& routed;
    const std::vector<StubShape>& stubs;
    const std::vector<Gates>& gates;  ///< by gauge
  };

  BoardView(const Parts& parts, NetId net, const StepCosts& costs, LayerMask via_layers)
      : parts_(parts),
        net_(net),
        key_(Claim::key_of(net)),
        owner_(Site::owner_of(net)),
        tracks_(parts.maps.map(parts.rules.of(net).track)),
        vias_(via_layers != 0 ? parts.maps.map(parts.rules.of(net).via) : nullptr),
        via_layers_(via_layers),
        width_(parts.lattice.width()),
        area_(static_cast<std::ptrdiff_t>(parts.lattice.area())),
        steps_(costs.by_layer.data()),
        bend_(costs.bend),
        right_angle_(costs.right_angle),
        via_(costs.via),
        marginal_(costs.marginal),
        history_(costs.history) {
    for (int heading = 0; heading < kHeadings; ++heading) offsets_[heading] = kNorth[heading] * width_ + kEast[heading];
  }

  template <class Visit>
  void for_each_step(Node node, Move arrived, Visit&& visit) const {
    for_each_move<false>(node, arrived, visit);
  }

  [[nodiscard]] Node step_back(Node node, Move move) const {
    if (move >= kVia) return node_at(node.x, node.y, move - kVia);
    const int back = turned(move, 4);
    const int length = move >= kGate ? gate_length(node, back) : 1;
    return node_at(node.x + kEast[back] * length, node.y + kNorth[back] * length, node.layer);
  }

  [[nodiscard]] Cost estimate(Node node, const Aim& aim) const {
    const int wide = std::max({0, aim.box.x0 - node.x, node.x - aim.box.x1});
    const int high = std::max({0, aim.box.y0 - node.y, node.y - aim.box.y1});
    const bool needs_via = node.layer < aim.lowest_layer || node.layer > aim.highest_layer;
    return kStep * std::max(wide, high) + (kDiagonalStep - kStep) * std::min(wide, high) + (needs_via ? via_ : 0);
  }

  [[nodiscard]] unsigned overlap(const Access& access) const {
    const unsigned standing = site_of(access.node).claim.foreign(key_) ? 1 : 0;
    return access.stub == kNoStub ? standing : standing + stub_overlap(access);
  }
  [[nodiscard]] Cost history(const Access& access) const { return site_of(access.node).history * history_; }

 protected:
  static constexpr Move kStride = kHeadings;
  static constexpr Move kGate = 2 * kHeadings;
  static constexpr Move kVia = 3 * kHeadings;

  template <bool kStriding, class Visit>
  void for_each_move(Node node, Move arrived, Visit&& visit) const {
    const std::ptrdiff_t spot = node.y * width_ + node.x;
    const Site* here = tracks_ + node.layer * area_ + spot;
    const auto step = [&](int heading, Cost turn) {
      Site site = here[offsets_[heading]];
      if (!site.admits(owner_) || (here->cut_edges >> heading & 1U) != 0) return false;
      unsigned overlap = site.claim.foreign(key_);
      Cost history = site.history;
      int length = 1;
      if (kStriding && site.passed) {
        length = 2;
        site = here[2 * offsets_[heading]];
        if (site.passed) return true;
        overlap += site.claim.foreign(key_);
        history += site.history;
      }
      visit(Step{node_at(node.x + length * kEast[heading], node.y + length * kNorth[heading], node.layer),
                 static_cast<Move>(heading + (length - 1) * kStride),
                 length * steps_[node.layer][heading] + turn + site.marginal * marginal_, history * history_, overlap});
      return overlap == 0;
    };
    if (arrived < kVia) {
      // A right angle is of use only where two half turns are not to be had.
      for (const int side : {1, -1}) {
        if (!step(turned(arrived, side), bend_)) step(turned(arrived, 2 * side), right_angle_);
      }
      step(turned(arrived, 0), 0);
    } else {
      for (int heading = 0; heading < kHeadings; ++heading) step(heading, 0);
    }
    if (here->gate) [[unlikely]] {
      for (int heading = 0; heading < kHeadings; heading += 2) {
        if (const Step through = gate_step(node, arrived, heading); through.move != kNoMove) visit(through);
      }
    }
    if ((arrived < kVia || arrived == kNoMove) && has_layer(via_layers_, node.layer)) for_each_via(node, spot, visit);
  }

 private:
  /// A via is in the way of more than a step of track is.
  static constexpr unsigned kViaOverlap = 3;

  [[nodiscard]] const Site& site_of(Node node) const { return tracks_[node.layer * area_ + node.y * width_ + node.x]; }
  [[nodiscard]] int gate_length(Node node, int heading) const;
  /// Its move is kNoMove if there is no such gate.
  [[nodiscard]] Step gate_step(Node node, Move arrived, int heading) const;
  [[nodiscard]] unsigned stub_overlap(const Access& access) const;

  template <class Visit>
  void for_each_via(Node node, std::ptrdiff_t spot, Visit&& visit) const {
    const Site hole = vias_[spot];
    if (!hole.admits(owner_)) return;
    const unsigned overlap = hole.claim.foreign(key_) ? kViaOverlap : 0;
    const Cost cost = via_ + hole.marginal * marginal_ * kViaOverlap;
    for (LayerMask rest = via_layers_ & ~layer_bit(node.layer); rest != 0; rest &= rest - 1) {
      const int layer = std::countr_zero(rest);
      const Site site = tracks_[layer * area_ + spot];
      if (!site.admits(owner_)) continue;
      visit(Step{node_at(node.x, node.y, layer), static_cast<Move>(kVia + node.layer), cost, site.history * history_,
                 overlap + (site.claim.foreign(key_) ? 1 : 0)});
    }
  }

  Parts parts_;
  NetId net_;
  Claim::Key key_;
  Site::Owner owner_;
  const Site* tracks_;
  const Site* vias_;
  LayerMask via_layers_;  ///< the lattice's layers between which the net may change
  std::ptrdiff_t width_;
  std::ptrdiff_t area_;
  std::array<std::ptrdiff_t, kHeadings> offsets_{};
  const std::array<Cost, kHeadings>* steps_;
  Cost bend_;
  Cost right_angle_;
  Cost via_;
  Cost marginal_;
  Cost history_;
};

/// The same, with strides over open ground; see open_ground.hpp.
class StridingView : public BoardView {
 public:
  explicit StridingView(const BoardView& view) : BoardView(view) {}

  template <class Visit>
  void for_each_step(Node node, Move arrived, Visit&& visit) const {
    for_each_move<true>(node, arrived, visit);
  }
  [[nodiscard]] static int steps_in(Move move) { return move >= kStride && move < kGate ? 2 : 1; }
};

/// Calls `visit(probe)` for each piece of the stub that leads to `node`.
template <class Visit>
void for_each_probe(const BoardView::Parts& parts, NetId net, Stub stub, Node node, Visit&& visit) {
  if (stub == kNoStub) return;
  const StubShape& shape = parts.stubs[stub];
  const Point end = parts.lattice.point(node);
  if (shape.is_via()) {
    visit(Probe::via(parts.rules, net, end));
    return;
  }
  for (const auto& [from, to] : {std::pair(shape.origin, shape.bend), std::pair(shape.bend, end)}) {
    Probe probe = Probe::track(parts.rules, net, parts.lattice.board_layer(node.layer), from, to);
    probe.stroke.radius = shape.radius;
    if (from != to) visit(probe);
  }
}

}  // namespace gridroute::pcb
