#pragma once

#include "netlist/chip/chip.hpp"
#include "netlist/verdict.hpp"

namespace gridroute {

/// Opens and rule violations, by exact geometry. Only violations that involve a net's wiring are reported; those that
/// involve no `added` wiring are marked as being in the input.
Verdict check(const Chip& chip);

class Workers;

namespace chip {

class FixedMetal;

/// How an Open names the supply at one of its ends.
inline constexpr const char* kSupplyPinName = "the supply";

/// The same, for a router that checks again and again. `fixed` is made from fixed_shapes(chip).
Verdict check(const Chip& chip, const FixedMetal& fixed, Workers& workers);

}  // namespace chip
}  // namespace gridroute
