#include <fmt/core.h>

#include <algorithm>

#include "api/path_study.hpp"
#include "api/reports/path_lesson.hpp"
#include "render/grid_scene.hpp"
#include "router/option_names.hpp"

namespace gridroute {
namespace {

/// The search after so many steps; for a scenario, the other queries' paths too.
Scene search_scene(PathRun& run, std::size_t position) {
  run.playback.seek(position);
  SearchPicture picture = run.playback.picture();
  picture.title = title_of(run.options.algorithm);
  if (run.plans.empty()) return make_search_scene(run.design, picture);
  for (const PathPlan& plan : std::span(run.plans).first(run.plans.size() - 1)) {
    if (plan.path.found() && !plan.fresh_expanded) picture.paths.push_back(plan.path.wire);
  }
  picture.caption = fmt::format("{}{}{}", run.plans.size() > 1 ? "last search: " : "", run.playback.status(),
                                run.is_cut_short ? ", not all shown" : "");
  return make_search_scene(run.design, picture);
}

}  // namespace

Scene make_scene(PathStudy& study, const PictureOptions& options, std::size_t steps) {
  std::vector<Scene> scenes;
  scenes.reserve(study.runs.size());
  for (PathRun& run : study.runs) scenes.push_back(search_scene(run, steps));
  Scene scene = framed(std::move(scenes), options);
  if (study.runs.size() == 1) return scene;
  const GridDesign& design = study.runs.front().design;
  scene.title = design.name;
  if (!study.task.scenario) {
    const auto& [from, to] = study.task.queries.front();
    scene.caption = fmt::format("from ({}) to ({})", cell_text(from, design), cell_text(to, design));
  }
  return scene;
}

void write_animation(const std::filesystem::path& path, PathStudy& study, const PictureOptions& options) {
  const PathRun& longest =
      *std::ranges::max_element(study.runs, {}, [](const PathRun& run) { return run.playback.length(); });
  std::vector<std::size_t> positions =
      longest.playback.highlights(std::max<std::size_t>(options.frames.value_or(kUsualFrames), 2) - 1);
  positions.insert(positions.begin(), 0);
  const auto scene_at = [&](std::size_t frame) { return make_scene(study, options, positions[frame]); };
  write_animation(path, {positions.size(), scene_at}, options, kSearchFramesPerSecond);
}

}  // namespace gridroute
