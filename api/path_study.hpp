#pragma once

// Queries for single paths, answered by one algorithm or by several side by side. Begin at study_paths(), near the end.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "api/pictures.hpp"
#include "netlist/grid/changes.hpp"
#include "netlist/grid/movingai.hpp"
#include "netlist/input_error.hpp"
#include "replay/playback.hpp"
#include "router/options.hpp"

namespace gridroute {

struct PathMap {
  GridDesign design;
  std::optional<GridDesign> water;  ///< for the queries that begin in it, if a Moving AI map has any
};

/// From a Moving AI .map, or a YAML design.
PathMap load_path_map(const std::filesystem::path& path);

struct PathTask {
  std::vector<PathQuery> queries;
  bool scenario = false;  ///< reports sum the queries up. If not, there must be one, and they give its path.
  /// The query is planned once, and again after each list of these.
  std::optional<std::vector<std::vector<Change>>> changes;
  SearchOptions search;               ///< but for the algorithm
  std::vector<Algorithm> algorithms;  ///< none: A*, or D* Lite with `changes`
  bool record = false;                ///< the last search, for pictures
  bool distances = false;             ///< reports show the cost at which it reached each cell of a small grid
  bool trace = false;                 ///< and its frontier after each step
};

/// One search.
struct PathPlan {
  PathQuery query;
  FoundPath path;
  std::string failure;  ///< why there is no path
  std::size_t changes = 0;
  std::optional<std::uint64_t> fresh_expanded;  ///< by a new A*, when replanning
};

/// All that a task asks of one algorithm. Times are the processor's.
struct PathRun {
  GridDesign design;  ///< with the changes drawn in
  SearchOptions options;
  Moves moves = Moves::four;
  std::vector<PathPlan> plans;
  Playback playback;          ///< of the last plan, if it was recorded
  bool is_cut_short = false;  ///< that recording, at its limit
  double prepare_seconds = 0;
  double search_seconds = 0;
};

struct PathStudy {
  PathTask task;
  std::vector<PathRun> runs;                               ///< never empty
  std::vector<std::pair<Algorithm, InputError>> left_out;  ///< those that cannot serve the design, and why

  /// Whether some algorithm found a path for each plan.
  [[nodiscard]] bool found_all() const;
};

/// Throws InputError if no algorithm can serve the design.
PathStudy study_paths(const PathMap& map, PathTask task);

// These move the playbacks.

/// All searches after the same number of steps, framed.
Scene make_scene(PathStudy& study, const PictureOptions& options, std::size_t steps = SIZE_MAX);
void write_animation(const std::filesystem::path& path, PathStudy& study, const PictureOptions& options);

}  // namespace gridroute
