#pragma once

// The search's inner loop on a board.

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "router/board/access.hpp"
#include "router/board/gates.hpp"
#include "router/engine/space.hpp"

namespace gridroute::pcb {

inline constexpr Cost kDiagonalStep = 23;
/// Of a site's history.
inline constexpr Cost kHistoryUnit = 4;

/// The cost of the shortest way to the box, at the least price for its steps.
inline Cost octile_estimate(Node node, const Window& box) {
  const int wide = std::max({0, box.x0 - node.x, node.x - box.x1});
  const int high = std::max({0, box.y0 - node.y, node.y - box.y1});
  return kStep * std::max(wide, high) + (kDiagonalStep - kStep) * std::min(wide, high);
}

/// What each kind of step costs, for one purpose.
struct StepCosts {
  std::vector<std::array<Cost, kHeadings>> by_layer;
  Cost bend = 0;  ///< of 45 degrees
  Cost right_angle = 0;
  Cost via = 0;
  Cost marginal = 0;            ///< for a node that gives up a preference
  Cost history = kHistoryUnit;  ///< for each unit of it
  Cost crowded_via = 0;         ///< a via takes the room of so many steps
};

/// A net's kinds of via, on the lattice.
struct ViaChoices {
  struct Kind {
    int sheet;
    LayerMask layers;  ///< of the lattice, between which the net may change by it
  };
  std::vector<Kind> kinds;
  /// The steps that must follow a via before the next. With one kind it is 0, as two in a row are never the cheapest.
  int landing = 0;
};

/// The lattice as one net sees it. A move is a heading, kStride or kGate plus a heading, kLanding plus a heading plus
/// eight for each step that the landing has still to run, or kVia plus the layer that a via left.
class BoardView {
 public:
  static constexpr int kLongestLanding = 20;

  struct Parts {
    const BoardLattice& lattice;
    const Rules& rules;
    const SiteMaps& maps;
    const Copper& routed;
    const std::vector<StubShape>& stubs;
    const std::vector<Gates>& gates;  ///< by map
  };

  BoardView(const Parts& parts, NetId net, const StepCosts& costs, const ViaChoices& vias)
      : parts_(parts),
        net_(net),
        key_(Claim::key_of(net)),
        owner_(parts.rules.of(net).number),
        first_sheet_(parts.maps.sheet(parts.rules.track(net).map, 0)),
        vias_(vias.kinds),
        landing_(vias.landing),
        steps_(costs.by_layer.data()),
        bend_(costs.bend),
        right_angle_(costs.right_angle),
        via_(costs.via),
        marginal_(costs.marginal),
        history_(costs.history),
        crowded_via_(costs.crowded_via) {}

  template <class Visit>
  void for_each_step(Node node, Move arrived, Visit&& visit) const {
    for_each_move<false>(node, arrived, visit);
  }

  [[nodiscard]] Node step_back(Node node, Move move) const {
    if (move >= kVia) return node_at(node.x, node.y, move - kVia);
    const int back = turned(move, 4);
    const int length = move >= kGate && move < kLanding ? gate_length(node, back) : 1;
    return node_at(node.x + kEast[back] * length, node.y + kNorth[back] * length, node.layer);
  }

  [[nodiscard]] Cost estimate(Node node, const Aim& aim) const {
    const bool needs_via = node.layer < aim.lowest_layer || node.layer > aim.highest_layer;
    return octile_estimate(node, aim.box) + (needs_via ? via_ : 0);
  }

  [[nodiscard]] unsigned overlap(const Access& access) const {
    const unsigned standing = site_of(access.node).claim.foreign(key_) ? 1 : 0;
    return access.stub == kNoStub ? standing : standing + stub_overlap(access);
  }
  [[nodiscard]] Cost history(const Access& access) const { return site_of(access.node).history * history_; }
  [[nodiscard]] Cost concession(const Access& access) const {
    return access.stub != kNoStub && parts_.stubs[access.stub].concedes ? kViaOverlap * marginal_ : 0;
  }

 protected:
  static constexpr Move kStride = kHeadings;
  static constexpr Move kGate = 2 * kHeadings;
  static constexpr Move kLanding = 3 * kHeadings;
  static constexpr Move kVia = kLanding + kLongestLanding * kHeadings;
  static_assert(kVia + kMaxBoardLayers <= kNoMove);

  template <bool kStriding, class Visit>
  void for_each_move(Node node, Move arrived, Visit&& visit) const {
    const Site* stack = parts_.maps.stack(node.x, node.y);
    const Site* here = stack + (first_sheet_ + node.layer) * SiteMaps::kSheet;
    if (SiteMaps::is_inner(node.x, node.y, 2) && landing_ == 0) [[likely]] {
      for_each_turn<kStriding>(node, *here, arrived, 0, visit,
                               [&](int heading, int steps) { return here[steps * kOffsets[heading]]; });
    } else {
      for_each_turn<kStriding>(node, *here, arrived, landing_after(arrived), visit, [&](int heading, int steps) {
        return site_of(node_at(node.x + steps * kEast[heading], node.y + steps * kNorth[heading], node.layer));
      });
    }
    if (here->gate) [[unlikely]] {
      for (int heading = 0; heading < kHeadings; heading += 2) {
        if (const Step through = gate_step(node, arrived, heading); through.move != kNoMove) visit(through);
      }
    }
    if (arrived < kLanding || arrived == kNoMove) for_each_via(node, stack, visit);
  }

  /// The steps and strides on one layer. `ahead(heading, steps)` gives a site, and moves add `base` to their headings.
  template <bool kStriding, class Visit, class Ahead>
  void for_each_turn(Node node, Site here, Move arrived, int base, Visit&& visit, Ahead&& ahead) const {
    const Cost crowding = parts_.maps.crowding(node);
    const auto step = [&](int heading, Cost turn) {
      Site site = ahead(heading, 1);
      if (!site.admits(owner_) || is_cut(here, site, heading)) return false;
      unsigned overlap = site.claim.foreign(key_);
      Cost history = site.history + crowding;
      int length = 1;
      if (kStriding && site.passed && base == 0) {
        length = 2;
        site = ahead(heading, 2);
        if (site.passed) return true;
        overlap += site.claim.foreign(key_);
        history += site.history + crowding;
      }
      visit(Step{node_at(node.x + length * kEast[heading], node.y + length * kNorth[heading], node.layer),
                 static_cast<Move>(base + heading + (length - 1) * kStride),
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
  }

 private:
  /// A via is in the way of more than a step of track is.
  static constexpr unsigned kViaOverlap = 3;
  static constexpr std::array<int, kHeadings> kOffsets = [] {
    std::array<int, kHeadings> offsets{};
    for (int heading = 0; heading < kHeadings; ++heading)
      offsets[heading] = kNorth[heading] * SiteMaps::kSide + kEast[heading];
    return offsets;
  }();

  /// What the moves after this one add to their headings.
  [[nodiscard]] int landing_after(Move arrived) const {
    if (landing_ == 0 || arrived == kNoMove || arrived < kLanding + kHeadings) return 0;
    return arrived >= kVia ? kLanding + (landing_ - 1) * kHeadings : arrived / kHeadings * kHeadings - kHeadings;
  }
  [[nodiscard]] const Site& site_of(Node node) const {
    return parts_.maps.stack(node.x, node.y)[(first_sheet_ + node.layer) * SiteMaps::kSheet];
  }
  [[nodiscard]] int gate_length(Node node, int heading) const;
  /// Its move is kNoMove if there is no such gate.
  [[nodiscard]] Step gate_step(Node node, Move arrived, int heading) const;
  [[nodiscard]] unsigned stub_overlap(const Access& access) const;

  template <class Visit>
  void for_each_via(Node node, const Site* stack, Visit&& visit) const {
    LayerMask served = layer_bit(node.layer);
    for (const ViaChoices::Kind& kind : vias_) {
      if (!has_layer(kind.layers, node.layer)) continue;
      const LayerMask fresh = kind.layers & ~std::exchange(served, served | kind.layers);
      const Site hole = stack[kind.sheet * SiteMaps::kSheet];
      if (!hole.admits(owner_)) continue;
      const unsigned overlap = hole.claim.foreign(key_) ? kViaOverlap : 0;
      const Cost crowding = parts_.maps.crowding(node);
      const Cost cost = via_ + hole.marginal * marginal_ * kViaOverlap + crowding * crowded_via_ * history_;
      for (LayerMask rest = fresh; rest != 0; rest &= rest - 1) {
        const int layer = std::countr_zero(rest);
        const Site site = stack[(first_sheet_ + layer) * SiteMaps::kSheet];
        if (!site.admits(owner_)) continue;
        visit(Step{node_at(node.x, node.y, layer), static_cast<Move>(kVia + node.layer), cost,
                   (site.history + crowding) * history_, overlap + (site.claim.foreign(key_) ? 1 : 0)});
      }
    }
  }

  Parts parts_;
  NetId net_;
  Claim::Key key_;
  Site::Owner owner_;
  int first_sheet_;
  std::span<const ViaChoices::Kind> vias_;
  int landing_;
  const std::array<Cost, kHeadings>* steps_;
  Cost bend_;
  Cost right_angle_;
  Cost via_;
  Cost marginal_;
  Cost history_;
  Cost crowded_via_;
};

/// The same, with strides of two nodes over open ground. Most of a board is clear of pads, and such a search finds much
/// the same ways there with a fraction of the work. Its tracks can still lie a track pitch apart.
class StridingView : public BoardView {
 public:
  explicit StridingView(const BoardView& view) : BoardView(view) {}

  template <class Visit>
  void for_each_step(Node node, Move arrived, Visit&& visit) const {
    for_each_move<true>(node, arrived, visit);
  }
  [[nodiscard]] static int steps_in(Move move) { return move >= kStride && move < kGate ? 2 : 1; }
};

/// The kind of via by which a stub leaves the layer of `node`.
inline const Profile& via_of(const BoardView::Parts& parts, NetId net, const StubShape& drop, Node node) {
  return *parts.rules.via(net, parts.lattice.board_layer(node.layer), drop.via_to);
}

/// Calls `visit(probe)` for each piece of the stub that leads to `node`.
template <class Visit>
void for_each_probe(const BoardView::Parts& parts, NetId net, Stub stub, Node node, Visit&& visit) {
  if (stub == kNoStub) return;
  const StubShape& shape = parts.stubs[stub];
  const Point end = parts.lattice.point(node);
  if (shape.has_via()) visit(Probe::via(via_of(parts, net, shape, node), net, end));
  if (!shape.has_track()) return;
  const int layer = shape.has_via() ? shape.via_to : parts.lattice.board_layer(node.layer);
  for (const auto& [from, to] : {std::pair(shape.origin, shape.bend), std::pair(shape.bend, end)}) {
    Probe probe = Probe::track(parts.rules, net, layer, from, to);
    probe.stroke.radius = shape.radius;
    if (from != to) visit(probe);
  }
}

}  // namespace gridroute::pcb
