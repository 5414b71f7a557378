#pragma once

// Differential pairs inside the negotiation. Begin here: this is a board's space with one more net for each trunk
// (trunk.hpp). A trunk's path is a centre line from one gateway to another (gateways.hpp), found by a search of its own
// (trunk_view.hpp). The two tracks follow from that (course.hpp), and claim their room like any others, so that pairs
// and plain nets give way to each other at the same prices.

#include <memory>

#include "router/board/pairs/trunk_view.hpp"
#include "router/engine/space_adapter.hpp"

namespace gridroute::pcb {

/// A trunk's path as geometry.
struct CoupledRun {
  const PairGeometry* geometry = nullptr;
  const Gateway* first = nullptr;
  const Gateway* last = nullptr;
  Course centre;

  /// From pad to pad, less the leads.
  [[nodiscard]] Courses courses() const;
  /// Calls `visit(net, path, is_first)`.
  template <class Visit>
  void for_each_lead(Visit&& visit) const {
    for (const Gateway* gateway : {first, last}) {
      for (const int side : {0, 1}) {
        const Path& path = gateway->leads[side].path;
        if (!path.nodes.empty()) visit(geometry->net(side), path, gateway == first);
      }
    }
  }
};

class PairedSpace final : public SpaceAdapter<BoardSpace> {
 public:
  /// The space must outlive this.
  PairedSpace(BoardSpace& space, std::vector<Trunk> trunks);

  /// With the gateways that have been found for them.
  [[nodiscard]] const std::vector<Trunk>& trunks() const { return pairs_->trunks; }
  [[nodiscard]] NetId net_of_trunk(std::size_t trunk) const { return first_net_ + static_cast<NetId>(trunk); }
  [[nodiscard]] bool is_trunk(NetId net) const { return net >= first_net_; }
  [[nodiscard]] const Trunk& trunk_of(NetId net) const { return pairs_->trunks[net - first_net_]; }
  [[nodiscard]] CoupledRun run_of(NetId net, const Path& path) const;
  /// Whether fixed things leave the trunk a way that is not far longer than the plain one. No path may be laid yet.
  [[nodiscard]] bool is_worth_coupling(NetId net);
  /// Leaves the trunk no way at all.
  void forbid(NetId net) { sites_of(net).accesses = {}; }

  [[nodiscard]] Tuning tuning() const override;
  [[nodiscard]] int net_count() const override { return net_of_trunk(pairs_->trunks.size()); }
  [[nodiscard]] int terminal_count(NetId net) const override;
  [[nodiscard]] std::span<const Access> accesses(NetId net, int terminal) const override;
  [[nodiscard]] Answer search(const Query& query, int worker) override;
  [[nodiscard]] Cost cost(NetId net, std::span<const Node> nodes) const override;
  [[nodiscard]] Cost estimate(NetId net, Node from, const Aim& to) const override;
  [[nodiscard]] std::vector<std::size_t> conflicts(NetId net, const Path& path) const override;
  [[nodiscard]] std::vector<std::size_t> concessions(NetId net, const Path& path) const override;
  void occupy(NetId net, const Path& path) override { change(net, path, Stamper::Change::claim); }
  void release(NetId net, const Path& path) override { change(net, path, Stamper::Change::release); }
  [[nodiscard]] std::unique_ptr<AnySpace> replica() const override;
  [[nodiscard]] std::size_t replica_bytes() const override {
    return space_.maps().nodes_in_use() * space_.maps().sheets() * sizeof(Site);
  }

 private:
  using Plain = SpaceAdapter<BoardSpace>;
  /// What replicas share.
  struct Pairs {
    std::vector<Trunk> trunks;
    std::vector<std::unique_ptr<TrunkSites>> sites;  ///< null for a trunk that is not coupled
    std::vector<TrunkCosts> costs;                   ///< by purpose
  };

  PairedSpace(std::unique_ptr<BoardSpace> replica, const PairedSpace& original);

  [[nodiscard]] TrunkSites& sites_of(NetId net) const { return *pairs_->sites[net - first_net_]; }
  [[nodiscard]] Answer search_trunk(const Query& query, int worker);
  /// Where the run breaks a rule in a way that no single step shows.
  [[nodiscard]] std::optional<Point> flaw_of(const CoupledRun& run) const;
  void change(NetId net, const Path& path, Stamper::Change change);

  BoardSpace& space_;
  NetId first_net_;
  std::shared_ptr<Pairs> pairs_;
  std::unique_ptr<BoardSpace> replica_;  ///< the space, if this is one
};

}  // namespace gridroute::pcb
