#include <fmt/core.h>

#include <algorithm>

#include "api/reports.hpp"
#include "cli/commands.hpp"
#include "cli/drawing.hpp"
#include "cli/net_lists.hpp"
#include "cli/watch.hpp"
#include "netlist/files.hpp"
#include "render/picture.hpp"

namespace gridroute::cli {
namespace {

namespace fs = std::filesystem;

bool is_picture(const fs::path& path) { return picture_format(path.string()).has_value(); }

void check_usage(const CompareRequest& request) {
  if (!request.designs.empty() && request.options.random_design != GenerateOptions{}) {
    throw InputError(
        "--size, --pins, --density and --maze are for a sweep of random designs; name no design with them");
  }
  for (const fs::path& output : request.reporting.outputs) {
    if (!report_format(output) && !is_picture(output)) {
      throw InputError(fmt::format("{}: compare writes .csv, .json, .md, .png, .svg or .pdf", output.string()));
    }
  }
  std::vector<fs::path> inputs = request.chip_files.all();
  inputs.insert(inputs.end(), request.designs.begin(), request.designs.end());
  check_outputs(request.reporting.outputs, inputs);
  require_drawing(request.reporting.outputs);
}

void deliver(const Comparison& comparison, const Reporting& reporting) {
  for (const fs::path& output : reporting.outputs) {
    const auto format = report_format(output);
    write_file(output, format ? report(comparison, *format) : draw_chart(comparison, *picture_format(output.string())));
  }
  fmt::print("{}", report(comparison, reporting.json ? ReportFormat::json : ReportFormat::text));
}

}  // namespace

int run(const CompareRequest& request) {
  check_usage(request);
  // All are read first, so that a bad file shows at once.
  std::vector<ComparedDesign> designs;
  for (const fs::path& path : request.designs) {
    DesignFiles files = format_of(path) == ".def" ? request.chip_files : DesignFiles{};
    files.design = path;
    ComparedDesign& added = designs.emplace_back(ComparedDesign{input_name(path).stem().string(), load(files)});
    added.route = with_net_lists_split(request.options.route, added.design);
  }
  CompareOptions options = request.options;
  options.layouts = std::ranges::any_of(request.reporting.outputs, is_picture);
  const Interrupts interrupts;
  Comparison comparison = [&] {
    ProgressLine progress(request.reporting.quiet);
    return compare(std::move(designs), options, progress.observer(interrupts.token()),
                   [&](const RoutingMethod& method) { progress.set_prefix(method.label() + ": "); });
  }();
  for (Trial& run : comparison.runs) run.note = with_flags(run.note);
  const bool interrupted = interrupts.token().stop_requested();
  if (interrupted && comparison.runs.empty()) {
    std::fputs("gridroute: interrupted before any run had ended, so nothing was written\n", stderr);
    return kExitFaults;
  }
  if (interrupted) comparison.notes.emplace_back("interrupted: only the runs that had ended are shown");
  deliver(comparison, request.reporting);
  if (interrupted) return kExitFaults;
  const bool any_applied =
      std::ranges::any_of(comparison.runs, [](const Trial& run) { return run.figures.has_value(); });
  return any_applied ? kExitClean : kExitBadInput;
}

}  // namespace gridroute::cli
