#pragma once

#include "netlist/chip/chip.hpp"
#include "render/scene.hpp"

namespace gridroute {

Scene make_scene(const Chip& chip, const Verdict& verdict);

}  // namespace gridroute
