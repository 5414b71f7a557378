#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "netlist/files.hpp"
#include "render/picture.hpp"

namespace gridroute::cli {

int run(const CheckRequest& request) {
  for (const std::filesystem::path& output : request.reporting.outputs) {
    if (!report_format(output) && (!is_picture_file(output) || is_animation_file(output))) {
      throw InputError(fmt::format("{}: check writes one .png, .svg, .pdf, .json, .csv or .md", output.string()));
    }
  }
  const Design design = load(request.files);
  check_outputs(request.reporting.outputs, request.files.all());
  Verdict verdict = check(design, request.options);
  const bool has_routed_file = !request.files.routed.empty();
  if (has_routed_file && !verdict.violations.empty() && !std::holds_alternative<Board>(design)) {
    DesignFiles unrouted = request.files;
    unrouted.routed.clear();
    mark_faults_of_input(load(unrouted), verdict);
  }
  Report{design, verdict}.deliver(request.reporting);
  // Without a routed file, the design's own wiring is what is being checked.
  return is_clean(verdict) && (has_routed_file || verdict.violations.empty()) ? kExitClean : kExitFaults;
}

}  // namespace gridroute::cli
