#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "netlist/grid/yaml_lines.hpp"

namespace gridroute::yaml {

inline constexpr int kMaxNesting = 32;

/// A YAML file as a flat list of events. A run of simple lines is a single event, scanned an entry at a time when it
/// is read, so that long lists take no memory beyond their text.
struct Document {
  std::string file;
  std::string text;
  std::string decoded;
  std::vector<Event> events;  ///< never empty

  [[noreturn]] void fail(std::size_t place, std::string_view cause) const;
};

/// Parses with yaml-cpp. Throws InputError for bad syntax or encoding, a second document, deep nesting, and aliases
/// that are circular or expand far beyond the file's size.
Document parse(std::string text, std::string file);

}  // namespace gridroute::yaml
