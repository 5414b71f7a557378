#pragma once

// What wiring costs with no regard to overlap or history: length, vias and bends.

#include <cstdint>

#include "router/engine/wiring.hpp"

namespace gridroute {

/// What a branch costs, and how much of that it would save on an empty lattice.
struct Price {
  Cost cost = 0;
  Cost excess = 0;
};

Price price_of(const Wiring& wiring, NetId net, const Branch& branch);

/// How much cheaper `after` is than `before`.
std::int64_t saving(const Wiring& wiring, NetId net, const Tree& before, const Tree& after);

}  // namespace gridroute
