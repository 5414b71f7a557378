#pragma once

// The search's inner loop for the centre line of a pair.

#include <map>

#include "router/board/board_space.hpp"
#include "router/board/pairs/trunk.hpp"
#include "router/board/pairs/trunk_map.hpp"

namespace gridroute::pcb {

/// A trunk on one space: its terminals' accesses, and what tells its searches where they may go.
struct TrunkSites {
  TrunkSites(const BoardSpace& space, Trunk& trunk, int index);

  /// A search's states are nodes on more layers. Each of the lattice's is there for each hand, and for each heading.
  /// The heading counts only near the ends, where the line may have to come round to a gateway.
  static constexpr int kAnyHeading = kHeadings;
  static constexpr int kStatesPerNode = 2 * (kHeadings + 1);
  /// `heading` is that on the way from the first end to the second.
  [[nodiscard]] Node state_of(Node node, int hand, int heading) const {
    const bool is_near = near_ends[0].contains(node) || near_ends[1].contains(node);
    return node_at(node.x, node.y, kStatesPerNode * node.layer + 2 * (is_near ? heading : kAnyHeading) + hand);
  }
  [[nodiscard]] Node state_of(Node node, const Gateway& gateway) const {
    return state_of(node, gateway.hand(), turned(gateway.heading, 4 * gateway.end));
  }
  static Node node_of(Node state) { return node_at(state.x, state.y, state.layer / kStatesPerNode); }

  const Trunk& trunk;
  PairGeometry geometry;
  TrunkMap map;
  int unit;     ///< the lattice's nodes to a step
  int via_run;  ///< the same, on either side of a pair of vias
  /// The nodes from the centre line to either side, for a straight heading and for a diagonal one.
  using Aside = std::array<int, 2>;
  std::vector<Aside> tracks_aside;  ///< by the lattice's layer
  Aside vias_aside{};
  std::array<std::vector<Access>, 2> accesses;
  std::array<Window, 2> boxes;
  std::array<Window, 2> near_ends;
  std::map<Node, const Gateway*> gateways;  ///< by their states
};

/// What a pair pays beyond its length.
struct TrunkCosts {
  TrunkCosts(const Layout& layout, Purpose purpose);

  /// Of two vias. They are the same for every purpose, as gateways have theirs included.
  static Cost of_vias(const Layout& layout);

  StepCosts steps;
  Cost bend;
  Cost vias;
};

/// A move is a heading, plus kFromSecond if the search began at the second end, plus kKind times its kind: a turn of
/// -1, 0 or 1 plus kStraight, or kVia plus the layer that a pair of vias left. The line bends by 45 degrees at a time,
/// and leaves and enters gateways straight.
class TrunkView {
 public:
  TrunkView(const BoardSpace& space, const TrunkSites& sites, const TrunkCosts& costs);

  template <class Visit>
  void for_each_step(Node state, Move arrived, Visit&& visit) const {
    const Node node = TrunkSites::node_of(state);
    const Gateway* source = arrived == kNoMove ? sites_.gateways.at(state) : nullptr;
    const int heading = source != nullptr ? source->heading : arrived % kHeadings;
    const int start = source != nullptr ? source->end * kFromSecond : arrived & kFromSecond;
    const auto offer = [&](std::optional<Step> step, int turn, int kind) {
      if (!step) return;
      step->move = static_cast<Move>(turned(heading, turn) + start + kKind * kind);
      step->to = state_after(step->to, state.layer % 2, step->move);
      step->cost += turn == 0 ? 0 : costs_.bend;
      visit(*step);
    };
    for (const int turn : {1, -1, 0}) {
      if (turn == 0 || source == nullptr) offer(step(node, turned(heading, turn)), turn, kStraight + turn);
    }
    // Vias at every other step are choice enough.
    if (node.layer >= kMostViaLayers || (kEast[heading] != 0 ? node.x : node.y) / sites_.unit % 2 != 0) return;
    const std::optional<Step> approach = run_by_vias({.to = node}, heading);
    for (int layer = 0; approach && layer < std::min(extent_.layers, kMostViaLayers); ++layer) {
      if (layer != node.layer) offer(via_step(*approach, heading, layer), 0, kVia + node.layer);
    }
  }

  [[nodiscard]] Node step_back(Node state, Move move) const {
    const int kind = move / kKind;
    Node back = ahead(TrunkSites::node_of(state), turned(move, 4), kind < kVia ? sites_.unit : 2 * sites_.via_run);
    if (kind >= kVia) back = node_at(back.x, back.y, kind - kVia);
    return state_after(back, state.layer % 2, turned(move, kind < kVia ? kStraight - kind : 0) + (move & kFromSecond));
  }

  [[nodiscard]] static Cost estimate(Node node, const Aim& aim) { return octile_estimate(node, aim.box); }
  [[nodiscard]] unsigned overlap(const Access& access) const;
  [[nodiscard]] Cost history(const Access& access) const { return history_at(TrunkSites::node_of(access.node)); }

  static Node ahead(Node node, int heading, int nodes) {
    return node_at(node.x + nodes * kEast[heading], node.y + nodes * kNorth[heading], node.layer);
  }

 private:
  static constexpr int kFromSecond = kHeadings;
  static constexpr int kKind = 2 * kHeadings;
  static constexpr int kStraight = 1;
  static constexpr int kVia = 3;
  static constexpr int kMostViaLayers = 12;
  static_assert((kVia + kMostViaLayers) * kKind <= kNoMove);

  [[nodiscard]] Node state_after(Node node, int hand, int move) const {
    return sites_.state_of(node, hand, turned(move, (move & kFromSecond) != 0 ? 4 : 0));
  }
  /// Between nodes of the lattice, and without their moves. Nothing if fixed things are in the way.
  [[nodiscard]] std::optional<Step> step(Node node, int heading) const;
  /// A step carried on by the straight run that lies on either side of a pair of vias.
  [[nodiscard]] std::optional<Step> run_by_vias(Step whole, int heading) const;
  [[nodiscard]] std::optional<Step> via_step(Step approach, int heading, int layer) const;
  /// How many of the two sites so many nodes to either side other nets claim.
  [[nodiscard]] unsigned claims_beside(int sheet, Node node, int heading, const TrunkSites::Aside& aside) const;
  [[nodiscard]] Cost history_at(Node node) const {
    return (site_at(sheet_ + node.layer, node).history + space_.maps().crowding(node)) * costs_.steps.history;
  }
  [[nodiscard]] const Site& site_at(int sheet, Node node) const {
    return space_.maps().stack(node.x, node.y)[sheet * SiteMaps::kSheet];
  }

  const BoardSpace& space_;
  const TrunkSites& sites_;
  const TrunkCosts& costs_;
  Extent extent_;
  int sheet_;  ///< of the first layer
  std::array<Claim::Key, 2> keys_;
};

}  // namespace gridroute::pcb
