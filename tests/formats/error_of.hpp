#pragma once

#include <string>

#include "netlist/input_error.hpp"

namespace gridroute {

/// The message of the InputError that `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace gridroute
