#pragma once

// What designs and sessions have in common: units and placements.

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "netlist/board/board.hpp"
#include "netlist/geometry/transform.hpp"
#include "netlist/sexpr/board_reading.hpp"
#include "netlist/source_record.hpp"
#include "netlist/specctra/names.hpp"
#include "netlist/specctra/sexpr.hpp"

namespace gridroute::specctra {

struct DsnSpelling : SourceRecord {
  std::string name;  ///< the design's own, often a path on the machine that exported it
  std::string unit = "um";
  std::int64_t steps_per_unit = 10;
  char quote = '"';
  bool rotate_first = false;  ///< parts on the back were turned before they were mirrored
  std::set<std::string> quoted_vias;
  /// Filled wires without a net, unless fixed. The board holds them as pads, and a session repeats them.
  std::vector<LayerShape> filled_wires;
};

/// The defaults, for a board that was not read from a DSN.
inline const DsnSpelling& spelling_of(const Board& board) {
  static const DsnSpelling kDefaults;
  const auto* own = SourceRecord::of<DsnSpelling>(board.source);
  return own != nullptr ? *own : kDefaults;
}

inline std::string_view name_of(Element list) { return list.word(0, "a name").text(); }

/// The start of a list, for a message: "(shield on ...)".
std::string excerpt_of(Element list);

/// Nothing for an unknown unit.
std::optional<double> nanometres_per_unit(std::string_view unit);
double read_unit(Element word);

/// Turns a file's numbers into nanometres.
struct Scale {
  double nanometres = 0;
  bool in_session = false;

  [[nodiscard]] Coord length(Element word) const;
  [[nodiscard]] std::vector<Point> points(Elements words) const;
};

/// In a session, unlike a design, numbers count steps of the resolution.
Scale step_of(Element section);
/// A list's own unit, if it has one.
Scale scale_of(Element scope, Scale inherited);

/// Nothing for a component that is listed but not placed.
std::optional<Part> read_place(Element place, Scale scale, bool rotate_first);

}  // namespace gridroute::specctra
