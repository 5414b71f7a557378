#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "netlist/grid/grid_design.hpp"

namespace gridroute {

using Json = nlohmann::ordered_json;

/// One line. A board's names are bytes; those that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// To six decimals, which hides the noise of summing.
inline double rounded(double value) { return std::round(value * 1e6) / 1e6; }

/// As in a design: [x, y, layer], or [x, y] for all layers.
inline Json cell_json(Cell cell) {
  return cell.layer == kAllLayers ? Json{cell.x, cell.y} : Json{cell.x, cell.y, cell.layer};
}

inline Json cells_json(const std::vector<Cell>& cells) {
  Json list = Json::array();
  for (const Cell cell : cells) list.push_back(cell_json(cell));
  return list;
}

}  // namespace gridroute
