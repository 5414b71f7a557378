#pragma once

// A placed chip as plain data. Begin with Chip, at the end; fixed_shapes and shapes_of flatten it into rectangles.

#include <memory>
#include <string>
#include <vector>

#include "netlist/chip/geometry.hpp"
#include "netlist/verdict.hpp"

namespace gridroute::chip {

struct Shape {
  int layer = 0;  ///< an index into Chip::layers
  Box box;
  auto operator<=>(const Shape&) const = default;
};

/// An edge shorter than `width` needs `spacing` clear ahead of it, reaching `within` to each side.
struct EndOfLine {
  Coord spacing = 0;
  Coord width = 0;
  Coord within = 0;
};

/// The spacing beside metal wider than `width`, for each of the layer's run lengths.
struct SpacingRow {
  Coord width = 0;
  std::vector<Coord> spacings;
};

/// A routing layer or a cut layer. The LEF's other layers are left out.
struct Layer {
  std::string name;
  bool cut = false;
  bool horizontal = true;
  Coord width = 0;
  Coord min_width = 0;
  Coord spacing = 0;  ///< the least
  Area min_area = 0;
  Point pitch;
  double resistance = 0;  ///< ohms per square
  std::vector<Coord> run_lengths;
  std::vector<SpacingRow> spacing_table;  ///< may be empty
  std::vector<EndOfLine> line_ends;
  std::vector<Coord> x_tracks;  ///< from the DEF, ascending; may be empty
  std::vector<Coord> y_tracks;

  /// The gap between two shapes of which the wider is `thickness` wide, and which face each other for `run`.
  [[nodiscard]] Coord spacing_for(Coord thickness, Coord run) const;
};

/// Where a via comes from. One made from a VIARULE, for two layers that have no other, is defined in the DEF if used.
enum class ViaOrigin : std::uint8_t { lef, def, rule };

struct ViaType {
  std::string name;
  std::vector<Shape> shapes;
  int below = -1;  ///< its lowest and highest routing layers
  int above = -1;
  bool is_default = false;
  ViaOrigin origin = ViaOrigin::lef;
};

struct MacroPin {
  std::string name;
  std::vector<Shape> shapes;
};

/// A cell's abstract, with the lower left corner of its outline at the origin.
struct Macro {
  std::string name;
  Point size;
  std::vector<MacroPin> pins;
  std::vector<Shape> obstructions;
};

struct Component {
  std::string name;
  int macro = 0;
  bool placed = false;
  Point at;  ///< the lower left corner, once turned
  Orientation orientation = Orientation::n;
};

/// A pin of the design itself.
struct Port {
  std::string name;
  std::string net;
  std::vector<Shape> shapes;  ///< in place
};

inline constexpr int kPort = -1;

struct PinRef {
  int component = kPort;
  int pin = 0;  ///< in the component's macro, or in Chip::ports
  auto operator<=>(const PinRef&) const = default;
};

struct Segment {
  int layer = 0;
  Point from;
  Point to;
  Coord width = 0;
  Coord from_extension = 0;  ///< how far the metal reaches past each end
  Coord to_extension = 0;
  auto operator<=>(const Segment&) const = default;

  [[nodiscard]] Box box() const;
};

struct Via {
  int type = 0;  ///< an index into Chip::via_types
  Point at;
  Orientation orientation = Orientation::n;
  auto operator<=>(const Via&) const = default;
};

struct Wiring {
  std::vector<Segment> segments;
  std::vector<Via> vias;
  std::vector<Shape> patches;
  bool operator==(const Wiring&) const = default;

  [[nodiscard]] bool empty() const { return segments.empty() && vias.empty() && patches.empty(); }
};

/// Bytes [begin, end) of the DEF.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Net {
  std::string name;
  std::vector<PinRef> pins;         ///< from NETS, less those of `supply_pins`
  bool regular = false;             ///< listed in NETS; if not, there is nothing to route
  bool supply = false;              ///< `special` and `supply_pins` count as one more pin, however they lie
  std::vector<PinRef> supply_pins;  ///< from SPECIALNETS, and unlisted pins that bear the net's name
  Wiring special;                   ///< from SPECIALNETS
  Wiring locked;                    ///< FIXED or COVER in NETS
  Wiring given;                     ///< ROUTED in NETS. If the router empties this, the writer drops `given_text`
  Wiring added;                     ///< by the router
  std::vector<TextSpan> given_text;
  std::size_t text_end = 0;  ///< where its statement in NETS has the semicolon
};

}  // namespace gridroute::chip

namespace gridroute {

struct Chip {
  std::string name;
  chip::Coord units_per_micron = 1;
  chip::Coord def_unit = 1;            ///< the length that the DEF writes as 1
  chip::Coord manufacturing_grid = 1;  ///< every edge lies on it
  bool narrow_obstructions = true;     ///< USEMINSPACING OBS: obstructions never count as wide metal
  chip::Box die;
  std::vector<chip::Layer> layers;  ///< from the bottom up. Place::layer indexes this
  std::vector<chip::ViaType> via_types;
  std::vector<chip::Macro> macros;
  std::vector<chip::Component> components;
  std::vector<chip::Port> ports;
  std::vector<chip::Shape> blockages;
  std::vector<chip::Shape> keep_outs;  ///< from an obstruction file: metal may come close, but not overlap
  std::vector<chip::Net> nets;         ///< those of NETS in order, then those that are only in SPECIALNETS
  std::vector<std::string> notes;      ///< on rules in the files that are not enforced
  std::shared_ptr<const std::string> def_text;
  chip::TextSpan vias_heading;  ///< "VIAS n ;" in the DEF, or an empty span where it belongs

  [[nodiscard]] double microns(double length) const { return length / units_per_micron; }
  [[nodiscard]] Place place(chip::Point at, int layer = -1) const { return {microns(at.x), microns(at.y), layer}; }
};

}  // namespace gridroute

namespace gridroute::chip {

enum class Role : std::uint8_t { pin, supply, obstruction, blockage };

/// A rectangle that routing cannot change.
struct FixedShape {
  Box box;
  int layer = 0;
  Role role = Role::pin;
  /// The NetId, if it has a net. Each unused pin, each cell's obstructions and the blockages have a number of their
  /// own, from nets.size() up.
  int owner = 0;
  int pin = -1;        ///< its index in the net's `pins`, or pins.size() for the supply; else -1
  int component = -1;  ///< the cell that it is part of
};

/// The pins and obstructions of all placed cells, the design's pins, the blockages and the supplies' special wiring.
std::vector<FixedShape> fixed_shapes(const Chip& chip);

/// Every rectangle of the wiring, cuts included.
std::vector<Shape> shapes_of(const Chip& chip, const Wiring& wiring);

/// A box of a component's macro, where the component puts it.
Box placed(const Chip& chip, const Component& component, const Box& box);
Box outline(const Chip& chip, const Component& component);

/// The box around the die and the design's pins, in which all metal must stay.
Box routing_area(const Chip& chip);

/// "cell/pin", or the name of a design pin.
std::string pin_name(const Chip& chip, PinRef pin);

}  // namespace gridroute::chip
