#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

namespace gridroute::chip {

/// A DEF for designs/tiny.lef: rows of cells, each input on the output of a cell within `reach` places of it.
/// The cells are shifted by `offset` nanometres against the tracks.
inline std::string random_def(int rows, int columns, int reach, unsigned seed, int offset = 0) {
  struct Kind {
    const char* name;
    int width;
    std::vector<const char*> pins;  // the output first
  };
  const std::array<Kind, 4> kinds{{{"INV", 1200, {"Y", "A"}},
                                   {"NAND2", 1600, {"Y", "A", "B"}},
                                   {"XOR2", 2400, {"Y", "A", "B"}},
                                   {"DFF", 4800, {"Q", "D", "CLK", "RN"}}}};
  std::mt19937 dice(seed);
  const auto near = [&](int at, int size) {
    return std::clamp(at + static_cast<int>(dice() % (2 * reach + 1)) - reach, 0, size - 1);
  };
  std::vector<std::string> nets(rows * columns);
  std::string cells;
  int width = 0;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0, x = 1200; column < columns; ++column) {
      const Kind& kind = kinds[dice() % kinds.size()];
      const int cell = row * columns + column;
      const char* const turn = std::array{"N", "FN", "FS", "S"}[row % 2 * 2 + dice() % 2];
      cells += fmt::format("- c{} {} + PLACED ( {} {} ) {} ;\n", cell, kind.name, x + offset,
                           1200 + 3200 * row + offset, turn);
      for (std::size_t pin = 0; pin < kind.pins.size(); ++pin) {
        const int driver_row = pin == 0 ? row : near(row, rows);
        nets[driver_row * columns + (pin == 0 ? column : near(column, columns))] +=
            fmt::format(" ( c{} {} )", cell, kind.pins[pin]);
      }
      width = std::max(width, (x += kind.width) + 1200);
    }
  }
  std::string def = fmt::format(
      "DESIGN random ;\nUNITS DISTANCE MICRONS 1000 ;\nDIEAREA ( 0 0 ) ( {} {} ) ;\nCOMPONENTS {} ;\n{}END COMPONENTS\n"
      "SPECIALNETS 2 ;\n- VDD ( * VDD ) ;\n- VSS ( * VSS ) ;\nEND SPECIALNETS\nNETS {} ;\n",
      width, 2400 + 3200 * rows, nets.size(), cells, nets.size());
  for (std::size_t net = 0; net < nets.size(); ++net) def += fmt::format("- n{}{} ;\n", net, nets[net]);
  return def + "END NETS\nEND DESIGN\n";
}

}  // namespace gridroute::chip
