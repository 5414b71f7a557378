#pragma once

// The last plan's search, shown for teaching.

#include <string>

#include "cli/path_plans.hpp"
#include "render/grid_scene.hpp"

namespace gridroute::cli {

/// X,Y, with the layer if the design has several and the cell is on one.
std::string cell_text(Cell cell, const GridDesign& design);
/// To at most two decimals.
std::string cost_text(double cost);

/// For each layer, the cost at which the search reached each cell.
std::string distance_table(const Plans& plans);
/// Each expansion, and the frontier after it.
std::string frontier_trace(const Plans& plans);
/// The explored cells, the frontier, and the path; for a scenario, the other queries' paths too.
SearchPicture search_picture(const Plans& plans);

}  // namespace gridroute::cli
