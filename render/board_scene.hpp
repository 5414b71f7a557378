#pragma once

#include "netlist/board/board.hpp"
#include "render/scene.hpp"

namespace gridroute {

Scene make_scene(const Board& board, const Verdict& verdict);

}  // namespace gridroute
