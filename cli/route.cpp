#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <system_error>

#include "cli/commands.hpp"
#include "cli/drawing.hpp"
#include "cli/net_lists.hpp"
#include "cli/report.hpp"
#include "cli/watch.hpp"
#include "cli/window.hpp"
#include "netlist/files.hpp"
#include "netlist/words.hpp"
#include "replay/run_recorder.hpp"

namespace gridroute::cli {
namespace {

namespace fs = std::filesystem;

/// A private folder that is removed with its contents.
struct ScratchFolder {
  ScratchFolder() {
    do {
      path = fs::temp_directory_path() / fmt::format("gridroute-{:08x}", std::random_device()());
    } while (!fs::create_directory(path));
    fs::permissions(path, fs::perms::owner_all);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

/// Shows the routed file, or a temporary one if none was asked for.
void show(const Design& design, const Verdict& verdict, DesignFiles files, const std::vector<fs::path>& outputs,
          const OptionWords& options) {
  const auto written = std::ranges::find_if(outputs, [](const fs::path& path) {
    return !report_format(path) && !is_picture_file(path) && !is_standard_stream(path);
  });
  std::optional<ScratchFolder> scratch;
  const fs::path routed =
      written != outputs.end() ? *written : scratch.emplace().path / routed_file_name(design, files.design);
  if (scratch) {
    save(design, verdict, routed);
    fs::permissions(routed, fs::perms::owner_read);  // so that the window asks where to save
  }
  // A board is shown against its design, which tells the new wiring from the old, and a grid's edits belong in its
  // design.
  (std::holds_alternative<Chip>(design) || is_standard_stream(files.design) ? files.design : files.routed) = routed;
  open_window(files, options);
}

/// With `announce`, standard error gets a line for each that is not the usual one.
std::vector<fs::path> default_names(const Design& design, const DesignFiles& files, bool announce) {
  std::vector<fs::path> names;
  for (const auto& [usual, name] : default_outputs(design, files)) {
    names.push_back(name);
    if (!announce || name == usual) continue;
    fmt::print(stderr, "gridroute: kept {}, which is not an earlier output of gridroute; writing {} instead\n",
               printable(usual.string()), printable(name.string()));
  }
  return names;
}

RouteResult route_and_report(Design& design, const RouteRequest& request, Reporting& reporting) {
  const RouteOptions options = with_net_lists_split(request.options, design);
  const Interrupts interrupts(request.stop_file);
  std::optional<RunRecorder> recorder;
  if (std::ranges::any_of(reporting.outputs, is_animation_file))
    recorder.emplace(std::get<GridDesign>(design), options);
  RouteResult result = [&] {
    ProgressLine progress(reporting.quiet);
    const Observer observer = progress.observer(interrupts.token());
    return route(design, options, recorder ? recorder->observer(observer) : observer);
  }();
  Replay replay = recorder ? std::move(*recorder).finish(std::get<GridDesign>(design)) : Replay();
  // Again, since a file may have appeared during the run.
  if (request.reporting.outputs.empty()) reporting.outputs = default_names(design, request.files, true);
  Report{design, result.verdict, &result, &replay}.deliver(reporting);
  return result;
}

void check_reporting(const Design& design, const Reporting& reporting) {
  const bool is_grid = std::holds_alternative<GridDesign>(design);
  if (reporting.wires && !is_grid) throw InputError("--wires is only for grid designs");
  if (std::ranges::count_if(reporting.outputs, is_standard_stream) + static_cast<int>(reporting.json) > 1) {
    throw InputError("only one thing can go to standard output; -o FILE.json writes the report to a file");
  }
  for (const fs::path& output : reporting.outputs) {
    if (is_animation_file(output) && !is_grid) {
      throw InputError(fmt::format("{}: only a grid's routing can be animated", output.string()));
    }
    if (!report_format(output) && !is_animation_file(output)) check_can_save(design, output);
  }
  if (is_selective(reporting.pictures)) framed(make_scene(design, {}), reporting.pictures);
}

}  // namespace

int run(const RouteRequest& request) {
  Design design = load(request.files);
  Reporting reporting = request.reporting;
  const bool defaults = reporting.outputs.empty();
  if (defaults) reporting.outputs = default_names(design, request.files, false);
  check_reporting(design, reporting);
  check_outputs(reporting.outputs, request.files.all());
  require_drawing(reporting.outputs);

  const RouteResult result = route_and_report(design, request, reporting);

  if (request.show.value_or(defaults && !reporting.json && os::is_terminal(stdout))) {
    const std::string obstacle = window_obstacle();
    if (obstacle.empty()) {
      show(design, result.verdict, request.files, reporting.outputs, request.option_words);
    } else if (request.show) {
      fmt::print(stderr, "gridroute: {}\n", obstacle);
    }
  }
  return is_clean(result.verdict) ? kExitClean : kExitFaults;
}

}  // namespace gridroute::cli
