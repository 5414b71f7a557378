#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "router/options.hpp"

namespace gridroute::cli {

/// The arguments of `gridroute path`. A file that is not named is an empty path.
struct PathRequest {
  std::filesystem::path map;
  std::optional<Cell> from;  ///< on kAllLayers if no layer is given
  std::optional<Cell> to;
  std::filesystem::path scenario;
  std::filesystem::path changes;
  SearchOptions search;
  std::vector<std::filesystem::path> outputs;
  bool distances = false;
  bool trace = false;
  bool json = false;
  int threads = 0;
};

/// Returns the exit status, or throws InputError.
int run(const PathRequest& request);

}  // namespace gridroute::cli
