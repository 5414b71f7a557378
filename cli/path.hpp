#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "api/path_study.hpp"

namespace gridroute::cli {

/// The arguments of `gridroute path`. A file that is not named is an empty path.
struct PathRequest {
  std::filesystem::path map;
  std::string from;  ///< X,Y or X,Y,LAYER
  std::string to;
  std::filesystem::path scenario;
  std::filesystem::path changes;
  PathTask task;  ///< but for what the five above, and the outputs, give
  PictureOptions pictures;
  std::vector<std::filesystem::path> outputs;
  bool json = false;
};

/// Returns the exit status, or throws InputError.
int run(const PathRequest& request);

}  // namespace gridroute::cli
