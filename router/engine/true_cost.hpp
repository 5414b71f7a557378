#pragma once

// What wiring costs with no regard to overlap or history: length, vias and bends.

#include <cstdint>
#include <functional>

#include "router/engine/random.hpp"
#include "router/engine/wiring.hpp"

namespace gridroute {

/// What a branch costs, and how much of that it would save on an empty lattice.
struct Price {
  Cost cost = 0;
  Cost excess = 0;
};

Price price_of(const Wiring& wiring, NetId net, const Branch& branch);

/// At how many fewer nodes `after` gives up a preference than `before`.
std::int64_t fewer_concessions(const Wiring& wiring, NetId net, const Tree& before, const Tree& after);

/// How much cheaper `after` is than `before`. No saving makes up for a concession more.
std::int64_t saving(const Wiring& wiring, NetId net, const Tree& before, const Tree& after);

/// Draws branches at random, by odds that follow from their prices when it was made.
class BranchLottery {
 public:
  BranchLottery(const Wiring& wiring, const std::function<double(const Price&)>& odds);

  [[nodiscard]] double total() const { return sums_.empty() ? 0 : sums_.back(); }
  /// A net and the index of one of its branches. The total must be above 0.
  [[nodiscard]] std::pair<NetId, std::size_t> draw(const Wiring& wiring, Random& random) const;
  [[nodiscard]] std::size_t size() const { return branches_.size(); }

 private:
  std::vector<std::pair<NetId, std::size_t>> branches_;
  std::vector<double> sums_;  // of the odds so far
};

}  // namespace gridroute
