#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "netlist/grid/grid_design.hpp"

namespace gridroute {

/// A cell of the design, from "X,Y" (every layer) or "X,Y,LAYER". Throws InputError with the cause alone.
Cell read_cell(std::string_view word, const GridDesign& design);

struct Change {
  enum class Kind : std::uint8_t { block, free, start };
  Kind kind = Kind::block;
  Cell cell;
  bool operator==(const Change&) const = default;
};

/// The changes to make before each further plan. The lines are `block CELL...`, `free CELL...`, `start CELL` and
/// `plan`, which is implied at the end; `#` begins a comment. Throws InputError.
std::vector<std::vector<Change>> read_changes(std::string_view text, std::string_view file, const GridDesign& design);

}  // namespace gridroute
