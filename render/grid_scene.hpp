#pragma once

#include <span>
#include <string>
#include <vector>

#include "netlist/grid/grid_design.hpp"
#include "render/scene.hpp"

namespace gridroute {

inline constexpr float kGridWireWidth = 0.42F;  ///< in cells

Scene make_scene(const GridDesign& design, const Verdict& verdict);

/// The state of a search. Cells may repeat and come in any order; all layers are drawn on top of each other.
struct SearchPicture {
  std::string title;    ///< such as "A*"
  std::string caption;  ///< such as "length 58, 412 cells explored"
  std::vector<Cell> explored;
  std::vector<Cell> frontier;
  std::vector<Wire> paths;  ///< every cell of a path, or only its corners
  std::vector<Cell> sources;
  std::vector<Cell> targets;
};

/// Empty cells black, obstacles red, explored cells blue, the frontier green and the path yellow.
Scene make_search_scene(const GridDesign& design, const SearchPicture& search);

}  // namespace gridroute
