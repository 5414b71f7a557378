#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "router/engine/claim.hpp"
#include "router/engine/space.hpp"
#include "router/engine/zeroed_array.hpp"
#include "router/grid/cost_grid.hpp"

namespace gridroute {

/// A cost grid as a Space: a cell belongs to one net, and so does the corner that a diagonal passes.
class GridSpace {
 public:
  class View;

  /// `grid` is the design's, with its pins and kept wires drawn in; it is not used afterwards. Only `selected` nets get
  /// terminals. Any-angle moves are taken as eight.
  GridSpace(const GridDesign& design, const CostGrid& grid, const std::vector<bool>& selected, Moves moves);

  [[nodiscard]] Extent extent() const { return extent_; }
  [[nodiscard]] Tuning tuning() const { return tuning_; }
  [[nodiscard]] int net_count() const { return static_cast<int>(first_terminal_.size()) - 1; }
  [[nodiscard]] int terminal_count(NetId net) const { return first_terminal_[net + 1] - first_terminal_[net]; }
  /// The cells of an island of pins and kept wires. The first is a pin's.
  [[nodiscard]] std::span<const Access> accesses(NetId net, int terminal) const {
    const std::size_t index = first_terminal_[net] + terminal;
    return std::span(accesses_).subspan(first_access_[index], first_access_[index + 1] - first_access_[index]);
  }
  [[nodiscard]] View view(NetId net, Purpose purpose) const;
  [[nodiscard]] static Place place(Node node) { return {1.0 * node.x, 1.0 * node.y, node.layer}; }

  void occupy(NetId net, const Path& path);
  void release(NetId net, const Path& path);
  void add_history(Node node, Cost amount);
  void clear_history();

  template <class Visit>
  void for_each_conflict(NetId net, const Path& path, Visit visit) const {
    const Claim::Key key = Claim::key_of(net);
    const std::vector<Node>& nodes = path.nodes;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const bool crosses = diagonals_ && i > 0 && is_diagonal(nodes[i - 1], nodes[i]) &&
                           corners_[corner(nodes[i - 1], nodes[i])].claim.foreign(key);
      if (crosses || sites_[index(nodes[i])].claim.foreign(key)) visit(i);
    }
  }

 private:
  static constexpr Cost kStep = 16;
  static constexpr Cost kDiagonal = 23;

  struct Site {
    Claim claim;
    std::uint16_t history;
    std::uint16_t fixed : 1;       ///< the claim is a pin's, a kept wire's or a blockage's
    std::uint16_t blocked : 1;     ///< a blockage, whose corner no diagonal may cut
    std::uint16_t surcharge : 14;  ///< of a region, for a step of length one
  };

  /// What steps cost on one layer, for one purpose.
  struct Tariff {
    bool routable = true;
    Cost across = kStep;
    Cost down = kStep;
    Cost diagonal = kDiagonal;
    Cost bend = 0;
    Cost via = 0;
  };

  static bool is_diagonal(Node a, Node b) { return a.x != b.x && a.y != b.y; }
  [[nodiscard]] std::size_t index(Node node) const { return node.layer * plane_ + (node.y + 1) * stride_ + node.x + 1; }
  [[nodiscard]] std::size_t corner(Node a, Node b) const { return (index(a) + index(b) - stride_ - 1) / 2; }

  void copy_cells(const CostGrid& grid);
  void set_tariffs(const CostGrid& grid);
  void add_terminals(const GridNet& net, NetId id, const CostGrid& grid);
  template <class Change>
  void for_each_claim(const Path& path, Change change);

  Extent extent_;
  Tuning tuning_;
  bool diagonals_;
  std::size_t stride_;
  std::size_t plane_;
  ZeroedArray<Site> sites_;    // laid out like the cost grid, rim included
  ZeroedArray<Site> corners_;  // only with diagonals
  std::vector<std::size_t> contested_;
  std::array<std::vector<Tariff>, 4> tariffs_;  // by purpose and layer
  std::vector<int> first_terminal_{0};
  std::vector<std::size_t> first_access_{0};
  std::vector<Access> accesses_;
};

class GridSpace::View {
 public:
  View(const GridSpace& space, NetId net, Purpose purpose)
      : space_(space),
        sites_(space.sites_.data()),
        tariffs_(space.tariffs_[static_cast<int>(purpose)].data()),
        key_(Claim::key_of(net)),
        via_(tariffs_->via),
        bend_(tariffs_->bend) {}

  template <class Visit>
  void for_each_step(Node node, Move arrived, Visit visit) const {
    const std::size_t here = space_.index(node);
    const Tariff& tariff = tariffs_[node.layer];
    const auto stride = static_cast<std::ptrdiff_t>(space_.stride_);
    const auto go = [&](Move move, std::ptrdiff_t offset, Cost cost, Cost length, unsigned crossing) {
      const Site site = sites_[here + offset];
      const bool foreign = site.claim.foreign(key_);
      if (foreign && site.fixed != 0) return;
      const Node to = node_at(node.x + kDx[move], node.y + kDy[move], node.layer + kDz[move]);
      visit(Step{to, move, cost + site.surcharge * length / kStep, site.history, crossing + unsigned{foreign}});
    };
    const auto bend = [&](Move move) { return arrived < kUp && arrived != move ? bend_ : 0; };
    const auto straight = [&](Move move, Cost cost) {
      if (arrived != (move ^ 1U)) go(move, kDy[move] * stride + kDx[move], cost + bend(move), kStep, 0);
    };
    const auto diagonal = [&](Move move) {
      const std::ptrdiff_t down = kDy[move] * stride;
      if (sites_[here + kDx[move]].blocked != 0 || sites_[here + down].blocked != 0) return;
      const Site& corner = space_.corners_[(2 * here + down + kDx[move] - stride - 1) / 2];
      const bool crossing = corner.claim.foreign(key_);
      if (crossing && corner.fixed != 0) return;
      go(move, down + kDx[move], tariff.diagonal + bend(move), kDiagonal, unsigned{crossing});
    };
    const auto plane = static_cast<std::ptrdiff_t>(space_.plane_);
    if (node.layer + 1 < space_.extent_.layers && arrived != kDown) go(kUp, plane, via_, 0, 0);
    if (node.layer > 0 && arrived != kUp) go(kDown, -plane, via_, 0, 0);
    if (!tariff.routable) return;
    straight(0, tariff.across);
    straight(1, tariff.across);
    straight(2, tariff.down);
    straight(3, tariff.down);
    if (!space_.diagonals_) return;
    for (Move move = 4; move < kUp; ++move) diagonal(move);
  }

  [[nodiscard]] static Node step_back(Node node, Move move) {
    return node_at(node.x - kDx[move], node.y - kDy[move], node.layer - kDz[move]);
  }

  [[nodiscard]] Cost estimate(Node node, const Aim& aim) const {
    const Cost dx = std::max({0, aim.box.x0 - node.x, node.x - aim.box.x1});
    const Cost dy = std::max({0, aim.box.y0 - node.y, node.y - aim.box.y1});
    const Cost dz = std::max({0, aim.lowest_layer - node.layer, node.layer - aim.highest_layer});
    const Cost saved = space_.diagonals_ ? std::min(dx, dy) * (2 * kStep - kDiagonal) : 0;
    return (dx + dy) * kStep - saved + dz * via_;
  }

  [[nodiscard]] static unsigned overlap(const Access&) { return 0; }
  [[nodiscard]] static Cost history(const Access&) { return 0; }

 private:
  // Opposite moves differ in their lowest bit.
  static constexpr Move kUp = 8;
  static constexpr Move kDown = 9;
  static constexpr std::array kDx{1, -1, 0, 0, 1, -1, 1, -1, 0, 0};
  static constexpr std::array kDy{0, 0, 1, -1, 1, -1, -1, 1, 0, 0};
  static constexpr std::array kDz{0, 0, 0, 0, 0, 0, 0, 0, 1, -1};

  const GridSpace& space_;
  const Site* sites_;
  const Tariff* tariffs_;
  Claim::Key key_;
  Cost via_;
  Cost bend_;
};

inline GridSpace::View GridSpace::view(NetId net, Purpose purpose) const { return {*this, net, purpose}; }

}  // namespace gridroute
