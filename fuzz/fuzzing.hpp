#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "netlist/files.hpp"
#include "netlist/input_error.hpp"

namespace gridroute::fuzzing {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// A file of the source tree.
inline std::string example(const std::string& path) { return read_file(GRIDROUTE_SOURCE_DIR "/" + path); }

/// What `read` returns, or nothing if it refuses its input. Any other exception ends the run as a finding.
template <class Read>
auto unless_refused(Read&& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace gridroute::fuzzing
