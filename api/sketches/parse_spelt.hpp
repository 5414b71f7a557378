#pragma once

#include <string>
#include <utility>

#include "api/gridroute.hpp"

namespace gridroute {

/// As parse(), for a design whose text was spelt from a sketch. Nobody has seen that text, so errors give no line in
/// it.
inline Design parse_spelt(DesignTexts texts) {
  const std::string name = texts.design.name;
  try {
    return parse(std::move(texts));
  } catch (const InputError& error) {
    if (error.file == name) throw InputError(error.cause);
    throw;
  }
}

}  // namespace gridroute
