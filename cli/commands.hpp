#pragma once

// Begin here. arguments.cpp turns the command line into one of these requests, and run() carries it out.
// Each run() returns the exit status, or throws InputError, which becomes status 2.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "api/compare.hpp"
#include "api/gridroute.hpp"
#include "api/pictures.hpp"
#include "cli/path.hpp"
#include "cli/routing_options.hpp"
#include "netlist/grid/generate.hpp"

namespace gridroute::cli {

inline constexpr int kExitClean = 0;
inline constexpr int kExitFaults = 1;  ///< connections are open, or rules are broken
inline constexpr int kExitBadInput = 2;

/// Where results go.
struct Reporting {
  std::vector<std::filesystem::path> outputs;
  bool json = false;
  bool quiet = false;
  bool wires = false;  ///< in the JSON
  PictureOptions pictures;
};

struct RouteRequest {
  DesignFiles files;
  RouteOptions options;
  Reporting reporting;
  std::optional<bool> show;
  std::filesystem::path stop_file;
  OptionWords option_words;  ///< `options` as they were given, for the window
};

struct CheckRequest {
  DesignFiles files;
  CheckOptions options;
  Reporting reporting;
};

struct ViewRequest {
  DesignFiles files;
  OptionWords options;
};

struct GenerateRequest {
  GenerateOptions options;
  std::vector<std::filesystem::path> outputs;
};

struct CompareRequest {
  std::vector<std::filesystem::path> designs;
  DesignFiles chip_files;  ///< the LEF and obstruction files, for each DEF among the designs
  CompareOptions options;
  Reporting reporting;
};

/// Nothing is left to do: help, the version or a usage error has been printed.
struct Answered {
  int status = kExitClean;
};

using Request =
    std::variant<Answered, RouteRequest, CheckRequest, ViewRequest, GenerateRequest, CompareRequest, PathRequest>;

Request parse_arguments(const std::vector<std::string>& words);

inline int run(const Answered& answered) { return answered.status; }
int run(const RouteRequest& request);
int run(const CheckRequest& request);
int run(const ViewRequest& request);
int run(const GenerateRequest& request);
int run(const CompareRequest& request);

}  // namespace gridroute::cli
