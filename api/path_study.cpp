#include "api/path_study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "api/paths.hpp"
#include "netlist/files.hpp"
#include "netlist/grid/yaml.hpp"

namespace gridroute {
namespace {

constexpr std::int64_t kMaxLessonCells = 10'000;

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Runs queries on one grid, and keeps their results in the run.
class Planner {
 public:
  Planner(PathRun& run, GridDesign design) : run_(run), finder_(std::move(design), run.options) {}

  PathFinder& finder() { return finder_; }

  void plan(const PathQuery& query, bool record) {
    if (record) recorded_ = finder_.record(query.from, query.to);
    PathPlan& plan =
        run_.plans.emplace_back(PathPlan{query, record ? recorded_.path : finder_.find(query.from, query.to)});
    plan.failure = finder_.failure();
  }

  /// Leaves the design and the recording in the run.
  void finish() {
    run_.design = finder_.design();
    run_.is_cut_short = recorded_.events.size() >= kMaxSearchEvents;
    run_.playback = Playback(std::move(recorded_), run_.options.algorithm);
  }

 private:
  PathRun& run_;
  PathFinder finder_;
  RecordedSearch recorded_;
};

void replan(PathRun& run, Planner& planner, PathQuery query, const std::vector<std::vector<Change>>& rounds,
            bool record) {
  for (const std::vector<Change>& changes : rounds) {
    const double start = processor_seconds();
    for (const Change& change : changes) {
      if (change.kind == Change::Kind::start) {
        query.from = change.cell;
      } else {
        planner.finder().set_blocked(change.cell, change.kind == Change::Kind::block);
      }
    }
    planner.plan(query, record && &changes == &rounds.back());
    run.search_seconds += processor_seconds() - start;
    run.plans.back().changes = changes.size();
    run.plans.back().fresh_expanded = planner.finder().afresh().expanded;
  }
}

bool is_in_water(const PathMap& map, Cell cell) {
  if (!map.water || cell.y < 0 || cell.y >= std::ssize(map.water->map)) return false;
  const std::string& row = map.water->map[cell.y];
  return cell.x >= 0 && cell.x < std::ssize(row) && row[cell.x] == '.';
}

PathRun run_task(const PathMap& map, const PathTask& task, const SearchOptions& options) {
  const GridDesign& design = map.design;
  const std::vector<PathQuery>& queries = task.queries;
  const bool record = task.record || task.distances || task.trace;
  std::vector<std::vector<Change>> rounds;
  if (task.changes) {
    rounds = *task.changes;
    rounds.emplace(rounds.begin());
  }
  PathRun run{.options = options, .moves = moves_for(options, design.moves)};
  GridDesign land = design;  // copying is a part of loading, which is not timed

  const double start = processor_seconds();
  Planner on_land(run, std::move(land));
  std::optional<Planner> in_water;
  if (std::ranges::any_of(queries, [&](const PathQuery& query) { return is_in_water(map, query.from); })) {
    in_water.emplace(run, *map.water);
  }
  const auto planner_for = [&](const PathQuery& query) -> Planner& {
    return is_in_water(map, query.from) ? *in_water : on_land;
  };
  const double prepared = processor_seconds();
  run.prepare_seconds = prepared - start;
  if (rounds.empty()) {
    run.plans.reserve(queries.size());
    for (const PathQuery& query : queries) planner_for(query).plan(query, record && &query == &queries.back());
    run.search_seconds = processor_seconds() - prepared;
  } else {
    replan(run, planner_for(queries.front()), queries.front(), rounds, record);
  }
  for (PathPlan& plan : run.plans) {
    if (!plan.path.found() && is_in_water(map, plan.query.from) != is_in_water(map, plan.query.to)) {
      plan.failure = "only one end is in water, which cannot be entered or left";
    }
  }
  (queries.empty() ? on_land : planner_for(queries.back())).finish();
  return run;
}

/// Of several algorithms, the heuristic and the weight go to those that use one.
std::vector<SearchOptions> searches_of(const PathTask& task) {
  std::vector<Algorithm> algorithms = task.algorithms;
  if (algorithms.empty()) algorithms.push_back(task.changes ? Algorithm::dstar : Algorithm::astar);
  std::vector<SearchOptions> searches;
  for (const Algorithm algorithm : algorithms) {
    searches.push_back(algorithms.size() == 1 || uses_estimate(algorithm) ? task.search
                                                                          : SearchOptions{.moves = task.search.moves});
    searches.back().algorithm = algorithm;
  }
  return searches;
}

void validate_task(const PathTask& task, const GridDesign& design) {
  if (!task.scenario && task.queries.size() != 1)
    throw InputError("`queries` must hold one query, but in a `scenario`");
  const bool is_lesson = task.distances || task.trace;
  if (task.scenario && (task.changes || is_lesson))
    throw InputError("`changes`, `distances` and `trace` are for one query, not for `scenario`");
  if (is_lesson && std::ssize(design.layers) * design.width * design.height > kMaxLessonCells) {
    throw InputError(fmt::format(
        "`distances` and `trace` are for grids of up to {} cells; a picture shows a larger search", kMaxLessonCells));
  }
}

}  // namespace

PathMap load_path_map(const std::filesystem::path& path) {
  if (is_grid_design_file(path)) return {read_grid_design(path)};
  if (extension_of(path) != ".map") throw InputError(path.string(), "paths need a Moving AI .map or a .yaml design");
  const std::string text = read_file(path);
  return {read_movingai_map(text, path.string()), read_movingai_water(text, path.string())};
}

bool PathStudy::found_all() const {
  for (std::size_t plan = 0; plan < runs.front().plans.size(); ++plan) {
    if (std::ranges::none_of(runs, [&](const PathRun& run) { return run.plans[plan].path.found(); })) return false;
  }
  return true;
}

PathStudy study_paths(const PathMap& map, PathTask task) {
  validate_task(task, map.design);
  PathStudy study{std::move(task)};
  for (const SearchOptions& search : searches_of(study.task)) {
    try {
      study.runs.push_back(run_task(map, study.task, search));
    } catch (const InputError& refusal) {
      study.left_out.emplace_back(search.algorithm, refusal);
    }
  }
  if (study.runs.empty()) throw InputError(study.left_out.front().second);
  return study;
}

}  // namespace gridroute
