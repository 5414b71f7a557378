#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "netlist/grid/grid_design.hpp"

namespace gridroute {

inline constexpr std::size_t kMaxYamlBytes = std::size_t{256} << 20;
inline constexpr std::int64_t kMaxGridCells = 250'000'000;  ///< width x height x layers
inline constexpr double kMaxGridCost = 100'000;             ///< of a via, a bend, a wrong-way step or a region

/// Reads a design from its text; `file` names it in messages. Throws InputError with file, line and column.
/// In the result, every pin, rectangle and wire lies on the grid, x0 <= x1 and y0 <= y1, no two nets share a name or a
/// pin's cell, and map rows hold only '.' and '#'. Wires may still break rules: that is for the checker to say.
GridDesign parse_grid_design(std::string text, std::string file);

/// Whether the name is that of a YAML or JSON file, or stands for standard input.
bool is_grid_design_file(const std::filesystem::path& path);

/// As parse_grid_design(), from a file, whose stem names a design that has no name.
GridDesign read_grid_design(const std::filesystem::path& path);

/// Replaces the design's wires with the `routes` of another file, in order to check them. They may leave the grid.
void parse_grid_routes(GridDesign& design, std::string text, std::string file);
void read_grid_routes(GridDesign& design, const std::filesystem::path& path);

/// The design and its routes, which parse_grid_design() reads back unchanged, but that nameless nets get names.
/// Throws InputError for a design that it would refuse. Unless it is `marked` as an output, a file is the user's, and
/// default_outputs() spares it.
std::string to_yaml(const GridDesign& design, bool marked = true);

}  // namespace gridroute
