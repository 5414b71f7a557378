#pragma once

// Boards and chips from a short description. The result is as if a KiCad board or a DEF had been read, so it is saved
// as one. Each call throws InputError, which names the field that is wrong.

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "api/gridroute.hpp"

namespace gridroute {

using SketchPoint = std::array<double, 2>;  ///< x and y
using SketchBox = std::array<double, 4>;    ///< x0, y0, x1 and y1

/// In millimetres, with y downward, as seen from the front. Layers are F.Cu, In1.Cu and so on, and B.Cu.
struct BoardSketch {
  struct Pad {
    std::string name;  ///< by default its number in the part, from 1
    std::string net;   ///< may be empty
    SketchPoint at{};  ///< in the part
    SketchPoint size{};
    double drill = 0;    ///< 0: a surface pad
    bool round = false;  ///< a disc or an oval, and no rectangle
  };
  struct Part {
    std::string name;
    SketchPoint at{};
    double angle = 0;   ///< degrees anticlockwise
    bool back = false;  ///< the side of its surface pads; nothing is mirrored
    std::vector<Pad> pads;
  };
  struct Zone {
    std::string net;
    std::string layer;
    std::vector<SketchPoint> outline;  ///< by default the board's
  };
  struct Keepout {
    std::vector<SketchPoint> outline;
    std::string layer;  ///< empty: all
  };

  std::string name = "board";
  std::vector<SketchPoint> outline;
  int layers = 2;  ///< even
  double track_width = 0.2;
  double clearance = 0.2;
  double edge_clearance = 0.5;
  double via_diameter = 0.6;
  double via_drill = 0.3;
  std::vector<Part> parts;
  std::vector<Zone> zones;
  std::vector<Keepout> keepouts;
};

/// In microns, with y upward. Wires run on the pitch that the LEF gives each layer.
struct ChipSketch {
  struct Cell {
    std::string name;
    std::string macro;
    SketchPoint at{};               ///< the lower left corner, once turned
    std::string orientation = "N";  ///< as in a DEF
  };
  struct Port {
    std::string name;
    std::string layer;
    SketchBox rect{};
  };
  struct Blockage {
    std::string layer;
    SketchBox rect{};
  };
  struct Net {
    std::string name;
    std::vector<std::pair<std::string, std::string>> pins;  ///< a cell and its pin, or no cell and a port
  };

  std::string name = "chip";
  std::vector<NamedText> lefs;  ///< the technology first
  int units_per_micron = 1000;  ///< to which lengths are rounded
  SketchBox die{};
  std::vector<Cell> cells;
  std::vector<Port> ports;
  std::vector<Blockage> blockages;
  std::vector<Net> nets;
};

Design build(const BoardSketch& sketch);
Design build(const ChipSketch& sketch);

}  // namespace gridroute
