#pragma once

#include <vector>

#include "router/engine/any_space.hpp"
#include "router/engine/lattice_search.hpp"

namespace gridroute {

template <Space S>
class SpaceAdapter : public AnySpace {
 public:
  explicit SpaceAdapter(S& space)
      : space_(space), layers_(Extent(space.extent()).layers), step_(Tuning(space.tuning()).step) {}

  [[nodiscard]] Extent extent() const override { return space_.extent(); }
  [[nodiscard]] Tuning tuning() const override { return space_.tuning(); }
  [[nodiscard]] int net_count() const override { return space_.net_count(); }
  [[nodiscard]] int terminal_count(NetId net) const override { return space_.terminal_count(net); }
  [[nodiscard]] std::span<const Access> accesses(NetId net, int terminal) const override {
    return space_.accesses(net, terminal);
  }
  [[nodiscard]] std::optional<int> room([[maybe_unused]] const Window& tile) const override {
    if constexpr (requires { space_.room(tile); }) return space_.room(tile);
    return std::nullopt;
  }
  [[nodiscard]] Place place(Node node) const override { return space_.place(node); }

  [[nodiscard]] Answer search(const Query& query, int worker) override {
    const auto search_in = [&](const auto& view) {
      return search_lattice(view, query, layers_, step_, memory(worker));
    };
    const Prices& prices = query.prices;
    std::uint64_t wasted = 0;
    if constexpr (requires { space_.rough_view(query.net, prices.purpose); }) {
      if (prices.rough) {
        Answer rough = search_in(space_.rough_view(query.net, prices.purpose));
        rough.sealed = Side::neither;
        // Only a search that nothing but fixed things could stop has a reason to look closer.
        if (!rough.nodes.empty() || prices.present_factor == kForbidden || prices.limit != kNoLimit) return rough;
        wasted = rough.expanded;
      }
    }
    Answer answer = with_view(query.net, prices.purpose, search_in);
    answer.expanded += wasted;
    return answer;
  }
  void set_workers(int count) override { memory_->resize(count); }
  [[nodiscard]] Cost cost(NetId net, std::span<const Node> nodes) const override {
    return with_view(net, Purpose::tidy, [&](const auto& view) { return cost_of_steps(view, nodes, step_); });
  }
  [[nodiscard]] Cost estimate(NetId net, Node from, const Aim& to) const override {
    return space_.view(net, Purpose::tidy).estimate(from, to);
  }
  [[nodiscard]] std::vector<std::size_t> conflicts(NetId net, const Path& path) const override {
    std::vector<std::size_t> found;
    space_.for_each_conflict(net, path, [&](std::size_t index) { found.push_back(index); });
    return found;
  }

  [[nodiscard]] std::vector<std::size_t> concessions([[maybe_unused]] NetId net,
                                                     [[maybe_unused]] const Path& path) const override {
    std::vector<std::size_t> found;
    if constexpr (requires { &S::for_each_concession; }) {
      space_.for_each_concession(net, path, [&](std::size_t index) { found.push_back(index); });
    }
    return found;
  }
  void occupy(NetId net, const Path& path) override { space_.occupy(net, path); }
  void release(NetId net, const Path& path) override { space_.release(net, path); }
  void add_history(Node node, Cost amount) override { space_.add_history(node, amount); }
  void add_crowding([[maybe_unused]] Node node) override {
    if constexpr (requires { space_.add_crowding(node); }) space_.add_crowding(node);
  }
  void clear_history() override { space_.clear_history(); }

 protected:
  /// For a replica of the original's space.
  SpaceAdapter(S& space, const SpaceAdapter& original) : SpaceAdapter(space) { memory_ = original.memory_; }

  SearchMemory& memory(int worker) { return (*memory_)[worker].fronts; }

 private:
  template <class Use>
  auto with_view(NetId net, Purpose purpose, const Use& use) const {
    if constexpr (requires { space_.with_view(net, purpose, use); }) {
      return space_.with_view(net, purpose, use);
    } else {
      return use(space_.view(net, purpose));
    }
  }

  struct alignas(128) WorkerMemory {  // apart, so that threads share no cache line
    SearchMemory fronts;
  };

  S& space_;
  int layers_;
  Cost step_;
  std::shared_ptr<std::vector<WorkerMemory>> memory_ = std::make_shared<std::vector<WorkerMemory>>();
};

}  // namespace gridroute
