#include "cli/report.hpp"

#include <fmt/format.h>

#include "netlist/files.hpp"
#include "netlist/words.hpp"

namespace gridroute::cli {

void Report::deliver(const Reporting& reporting) const {
  const auto text = [&](ReportFormat format) {
    const ReportOptions options{.wires = reporting.wires, .reword = with_flags};
    return routing != nullptr ? report(design, *routing, format, options) : report(design, verdict, format, options);
  };
  std::vector<std::string> written;
  for (const std::filesystem::path& output : reporting.outputs) {
    if (is_animation_file(output)) {
      write_animation(output, *replay, reporting.pictures);
    } else if (is_picture_file(output)) {
      write_picture(output, framed(make_scene(design, verdict), reporting.pictures), reporting.pictures);
    } else if (const auto format = report_format(output)) {
      write_file(output, text(*format));
    } else {
      for (const std::string& warning : save(design, verdict, output))
        fmt::print(stderr, "gridroute: {}\n", printable(warning));
    }
    if (!is_standard_stream(output)) written.push_back(printable(output.string()));
  }
  if (reporting.json) return fmt::print("{}", text(ReportFormat::json));
  std::FILE* const out = written.size() < reporting.outputs.size() ? stderr : stdout;
  fmt::print(out, "{}", text(ReportFormat::text));
  if (!written.empty()) fmt::print(out, "wrote {}\n", fmt::join(written, ", "));
}

}  // namespace gridroute::cli
