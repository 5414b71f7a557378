#pragma once

// Results as the command line prints and writes them. docs/command-line.md has the keys of the JSON.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "api/compare.hpp"
#include "api/gridroute.hpp"
#include "api/path_study.hpp"

namespace gridroute {

enum class ReportFormat : std::uint8_t { text, json, csv, markdown };

/// For a .json, .csv or .md, in any letter case.
std::optional<ReportFormat> report_format(const std::filesystem::path& path);

struct ReportOptions {
  bool wires = false;  ///< grids only: their pins and wires, in the JSON
  /// Gets each sentence that may name an option, such as `reroute`, so that a front end can use its own word for it.
  std::function<std::string(std::string)> reword;
};

/// Text is a summary, and JSON is everything. CSV and Markdown have a row for each net.
std::string report(const Design& design, const Verdict& verdict, ReportFormat format,
                   const ReportOptions& options = {});
/// The same, with what the run took.
std::string report(const Design& design, const RouteResult& result, ReportFormat format,
                   const ReportOptions& options = {});

/// Text and Markdown have a row for each method, and CSV one for each run. JSON has both.
std::string report(const Comparison& comparison, ReportFormat format);

/// CSV and Markdown have a row for each query. It moves the playbacks.
std::string report(PathStudy& study, ReportFormat format);

}  // namespace gridroute
