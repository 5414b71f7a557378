#pragma once

#include <memory>
#include <span>
#include <vector>

#include "router/engine/exchange.hpp"
#include "router/engine/reserve.hpp"
#include "router/engine/space_adapter.hpp"
#include "router/engine/strays.hpp"
#include "router/engine/tree.hpp"
#include "router/run.hpp"

namespace gridroute {

/// The engine's stages on one space; router/flow/ calls them in order. No stage adds a conflict between two paths.
class Router {
 public:
  /// The space and the run must outlive the router.
  template <Space S>
  Router(S& space, Run& run) : Router(std::make_shared<SpaceAdapter<S>>(space), run) {}
  Router(std::shared_ptr<AnySpace> space, Run& run);
  /// Adds its expansions to the run's.
  ~Router();
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;

  /// Nets in order. A `finder` takes the place of the engine's own search; every path that it returns is kept.
  void sequential(const Finder& finder = {});
  /// Returns false if it has abandoned the space, as so much is unsettled that the `reserve` is better than repair.
  bool negotiate(Reserve reserve = Reserve::none);
  void settle();
  void favour(std::span<const NetId> nets);
  void repair(Reserve reserve = Reserve::none);
  void reclaim();
  void reclaim(std::span<const NetId> nets);
  void tidy();
  /// Returns whether it was made. The links that it spares then count as open, and as beyond hope.
  bool exchange(const Exchange& exchange);

  [[nodiscard]] Tuning tuning() const { return space_->tuning(); }
  [[nodiscard]] const Tree& tree(NetId net) const;
  /// Adopts wiring from elsewhere, such as a coarser lattice. A conflict in it counts as a concession.
  void set_tree(NetId net, Tree tree);
  /// Removes some of a net's branches, and all that then leads nowhere.
  void rip_up(NetId net, std::span<const std::size_t> branches);

  [[nodiscard]] int open_connections() const;
  [[nodiscard]] int open_connections(NetId net) const;
  /// Those of them that fixed things alone do not rule out on this lattice.
  [[nodiscard]] int possible_connections() const;
  [[nodiscard]] std::vector<StrayIsland> strays(NetId net);
  [[nodiscard]] std::uint64_t expanded() const;

 private:
  Run& run_;
  std::shared_ptr<AnySpace> space_;
  std::unique_ptr<Job> job_;
  std::uint64_t expanded_by_finder_ = 0;
};

}  // namespace gridroute
