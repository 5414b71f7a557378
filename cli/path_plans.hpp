#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/path.hpp"
#include "netlist/grid/movingai.hpp"
#include "router/search/path_search.hpp"

namespace gridroute::cli {

/// One search of `gridroute path`.
struct Plan {
  PathQuery query;
  FoundPath path;
  std::string failure;  ///< why there is no path
  std::size_t changes = 0;
  std::optional<std::uint64_t> fresh_expanded;  ///< by a new A*, when replanning
};

/// All that a request asks for. Times are the processor's.
struct Plans {
  GridDesign design;  ///< with the changes drawn in
  SearchOptions options;
  Moves moves = Moves::four;
  std::vector<Plan> plans;
  std::vector<SearchEvent> events;  ///< of the last plan, if they were asked for
  double prepare_seconds = 0;
  double search_seconds = 0;
};

/// Reads the request's queries or changes and runs them on the design.
Plans make_plans(GridDesign design, const PathRequest& request, bool record);

}  // namespace gridroute::cli
