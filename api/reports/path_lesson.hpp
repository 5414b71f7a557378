#pragma once

// The last plan's search, shown for teaching.

#include <string>

#include "api/path_study.hpp"
#include "api/reports/json.hpp"

namespace gridroute {

/// X,Y, with the layer if the design has several and the cell is on one.
std::string cell_text(Cell cell, const GridDesign& design);
/// To at most two decimals.
std::string cost_text(double cost);

// All of these move the run's playback.

/// For each layer, the cost at which the search reached each cell.
std::string distance_table(PathRun& run);
/// The same by layer, row and column, with null where it did not reach.
Json distances_json(PathRun& run);
/// Each step, and the frontier after it.
std::string frontier_trace(PathRun& run);
Json trace_json(PathRun& run);

}  // namespace gridroute
