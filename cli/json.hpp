#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace gridroute::cli {

using Json = nlohmann::ordered_json;

/// One line. A board's names are bytes; those that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// To six decimals, which hides the noise of summing.
inline double rounded(double value) { return std::round(value * 1e6) / 1e6; }

}  // namespace gridroute::cli
