#pragma once

#include "router/search/step_rules.hpp"

namespace gridroute::pathfinding {

/// Replaces stretches of a wire by one or two straight runs, in the rules' directions, wherever that is clear and costs
/// no more.
Wire smoothed(const StepRules& rules, const Wire& wire);

}  // namespace gridroute::pathfinding
