#pragma once

// The routing options as the words that a user gives. The window holds them in this form, and lists them in a dialog,
// so an option that arguments.cpp gains is the window's too.

#include <map>
#include <string>
#include <vector>

#include "router/options.hpp"

namespace gridroute::cli {

struct OptionHelp {
  std::string heading;
  std::string name;        ///< such as "--effort"
  std::string value_name;  ///< empty for a flag
  std::string help;
};

/// By name, the values given. A flag has none.
using OptionWords = std::map<std::string, std::vector<std::string>>;

/// In the order of the help.
const std::vector<OptionHelp>& routing_option_list();

/// Throws InputError, which names the option.
RouteOptions parse_routing_options(const OptionWords& words);

/// A sentence from the library, with the flag in place of each field of the library's options that it names.
std::string with_flags(std::string message);

/// As arguments of a command line.
std::vector<std::string> as_arguments(const OptionWords& words);

}  // namespace gridroute::cli
