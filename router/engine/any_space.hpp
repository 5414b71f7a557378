#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "router/engine/query.hpp"

namespace gridroute {

/// A Space behind virtual calls, one for each search or path. Only the search is compiled for each kind of space; the
/// strategies are compiled once. See space.hpp for the contracts.
class AnySpace {
 public:
  virtual ~AnySpace() = default;

  [[nodiscard]] virtual Extent extent() const = 0;
  [[nodiscard]] virtual Tuning tuning() const = 0;
  [[nodiscard]] virtual int net_count() const = 0;
  [[nodiscard]] virtual int terminal_count(NetId net) const = 0;
  [[nodiscard]] virtual std::span<const Access> accesses(NetId net, int terminal) const = 0;
  /// Empty if the space does not tell.
  [[nodiscard]] virtual std::optional<int> room(const Window& tile) const = 0;
  [[nodiscard]] virtual Place place(Node node) const = 0;

  /// `worker` picks the scratch memory; it is below the number given to set_workers().
  [[nodiscard]] virtual Answer search(const Query& query, int worker) = 0;
  virtual void set_workers(int count) = 0;
  /// The true cost (Purpose::tidy) of a run of nodes, and a lower bound for any run between two aims.
  [[nodiscard]] virtual Cost cost(NetId net, std::span<const Node> nodes) const = 0;
  [[nodiscard]] virtual Cost estimate(NetId net, Node from, const Aim& to) const = 0;
  [[nodiscard]] virtual std::vector<std::size_t> conflicts(NetId net, const Path& path) const = 0;

  [[nodiscard]] virtual std::vector<std::size_t> concessions(NetId net, const Path& path) const = 0;
  virtual void occupy(NetId net, const Path& path) = 0;
  virtual void release(NetId net, const Path& path) = 0;
  virtual void add_history(Node node, Cost amount) = 0;
  virtual void add_crowding(Node node) = 0;
  virtual void clear_history() = 0;

  /// For Tuning::tries_at_once: the same space with its history but no paths. It shares the workers' scratch memory,
  /// and must not outlive this one.
  [[nodiscard]] virtual std::unique_ptr<AnySpace> replica() const { return nullptr; }
  [[nodiscard]] virtual std::size_t replica_bytes() const { return 0; }
};

}  // namespace gridroute
