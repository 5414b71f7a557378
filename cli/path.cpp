#include "cli/path.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/reports.hpp"
#include "cli/commands.hpp"
#include "cli/drawing.hpp"
#include "netlist/files.hpp"
#include "router/option_names.hpp"

namespace gridroute::cli {
namespace {

constexpr const char* kNeedsQuery = "path needs either --from X,Y and --to X,Y, or --scen FILE";

void check_path_request(const PathRequest& request) {
  if (request.from.empty() != request.to.empty() || (!request.scenario.empty() && !request.from.empty()))
    throw InputError(kNeedsQuery);
  for (const std::filesystem::path& output : request.outputs) {
    if (!report_format(output) && !is_picture_file(output)) {
      throw InputError(fmt::format("{}: path writes .png, .svg, .pdf, .gif, .json, .csv or .md", output.string()));
    }
  }
  std::vector inputs{request.map, request.scenario, request.changes};
  std::erase(inputs, std::filesystem::path());
  check_outputs(request.outputs, inputs);
  require_drawing(request.outputs);
}

Cell cell_option(std::string_view option, std::string_view text, const GridDesign& design) {
  try {
    return read_cell(text, design);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", option, error.what()));
  }
}

std::vector<PathQuery> queries_of(const PathRequest& request, const GridDesign& design) {
  if (!request.scenario.empty())
    return read_movingai_scenario(read_file(request.scenario), request.scenario.string(), design);
  if (!request.from.empty())
    return {{cell_option("--from", request.from, design), cell_option("--to", request.to, design)}};
  // A design whose only net has two pins, such as a maze with S and T, is a query in itself.
  if (design.nets.size() != 1 || design.nets.front().pins.size() != 2) throw InputError(kNeedsQuery);
  return {{design.nets.front().pins.front(), design.nets.front().pins.back()}};
}

PathTask task_of(const PathRequest& request, const GridDesign& design) {
  PathTask task = request.task;
  task.queries = queries_of(request, design);
  task.scenario = !request.scenario.empty();
  if (!request.changes.empty())
    task.changes = read_changes(read_file(request.changes), request.changes.string(), design);
  task.record = std::ranges::any_of(request.outputs, is_picture_file);
  return task;
}

}  // namespace

int run(const PathRequest& request) {
  check_path_request(request);
  const PathMap map = load_path_map(request.map);
  PathStudy study = study_paths(map, task_of(request, map.design));
  for (const auto& [algorithm, refusal] : study.left_out)
    fmt::print(stderr, "gridroute: {} is left out: {}\n", name_of(algorithm), with_flags(refusal.what()));
  for (const std::filesystem::path& output : request.outputs) {
    if (is_animation_file(output)) {
      write_animation(output, study, request.pictures);
    } else if (const auto format = report_format(output)) {
      write_file(output, report(study, *format));
    } else {
      write_picture(output, make_scene(study, request.pictures), request.pictures);
    }
  }
  fmt::print("{}", report(study, request.json ? ReportFormat::json : ReportFormat::text));
  return study.found_all() ? kExitClean : kExitFaults;
}

}  // namespace gridroute::cli
