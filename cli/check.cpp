#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "netlist/files.hpp"
#include "render/picture.hpp"

namespace gridroute::cli {

int run(const CheckRequest& request) {
  for (const std::filesystem::path& output : request.reporting.outputs) {
    if (!is_table_file(output) && !picture_format(output.string())) {
      throw InputError(fmt::format("{}: check writes .png, .svg, .pdf, .json, .csv or .md", output.string()));
    }
  }
  const Design design = load(request.files);
  check_outputs(request.reporting.outputs, request.files.all());
  const Verdict verdict = check(design, request.layers);
  Report{design, verdict}.deliver(request.reporting);
  return verdict.violations.empty() && verdict.total().unconnected == 0 ? kExitClean : kExitFaults;
}

}  // namespace gridroute::cli
