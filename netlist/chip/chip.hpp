#pragma once

// A placed chip as plain data. Begin with Chip, at the end; fixed_shapes and shapes_of flatten it into rectangles.

#include <string>
#include <vector>

#include "netlist/chip/layer.hpp"
#include "netlist/source.hpp"
#include "netlist/verdict.hpp"

namespace gridroute::chip {

struct Shape {
  int layer = 0;  ///< an index into Chip::layers
  Box box;
  auto operator<=>(const Shape&) const = default;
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

/// The metal of a cell's pin, or of the design's.
struct PinMetal {
  std::vector<Shape> shapes;
  /// Where in `shapes` each PORT but the first begins. Ports that do not touch are no way through for a net.
  std::vector<int> port_starts;
  /// Covers the slanting edges that `shapes` stay inside. Others keep clear of it, but it makes no contact.
  std::vector<Shape> fringe;

  [[nodiscard]] int port_count() const { return static_cast<int>(port_starts.size()) + 1; }
  /// Makes the shapes that are added next a port of their own.
  void start_port();
};

struct MacroPin : PinMetal {
  std::string name;
  bool join_all_ports = false;
  bool is_output = false;
  std::vector<double> gate_areas;  ///< by oxide, in square microns
  double diffusion_area = 0;
};

/// A cell's abstract, with the lower left corner of its outline at the origin.
struct Macro {
  std::string name;
  Point size;
  bool is_block = false;  ///< no standard cell, so its pins need not suit the tracks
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

/// A pin of the design itself, with its metal in place.
struct Port : PinMetal {
  std::string name;
  std::string net;
};

inline constexpr int kPort = -1;
inline constexpr int kAnyPort = -1;

struct PinRef {
  int component = kPort;
  int pin = 0;          ///< in the component's macro, or in Chip::ports
  int port = kAnyPort;  ///< a pin whose ports must all be joined is listed once for each, in order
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

/// A NONDEFAULTRULE. It holds for a net's wiring except near the net's pins: see tapers.hpp.
struct WireRule {
  struct OnLayer {
    Coord width = 0;    ///< 0: the layer's
    Coord spacing = 0;  ///< from the metal of others
    int cuts = 0;       ///< in each via, on a cut layer
  };
  std::string name;
  std::vector<OnLayer> layers;  ///< as Chip::layers
  std::vector<int> vias;        ///< the types to use where they fit
};

inline constexpr int kDefaultRule = -1;

/// A rule in the files that is not checked, so that no wiring which it bears on can be called legal.
struct UncheckedRule {
  std::string name;  ///< its keyword
  int layer = -1;    ///< -1: all
  auto operator<=>(const UncheckedRule&) const = default;
};

struct Net {
  std::string name;
  std::vector<PinRef> pins;         ///< from NETS, less those of `supply_pins`
  bool regular = false;             ///< listed in NETS; if not, there is nothing to route
  bool supply = false;              ///< `special` and `supply_pins` count as one more pin, however they lie
  std::vector<PinRef> supply_pins;  ///< from SPECIALNETS, and unlisted pins that bear the net's name
  Wiring special;                   ///< from SPECIALNETS
  Wiring locked;                    ///< FIXED or COVER in NETS
  Wiring given;                     ///< ROUTED in NETS. If the router empties this, the writer drops its text
  Wiring added;                     ///< by the router
  int rule = kDefaultRule;          ///< an index into Chip::wire_rules
  std::vector<Shape> fringe;        ///< around slanting special wiring, as in PinMetal
  std::vector<Shape> guides;        ///< where a global router would have it run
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
  std::vector<chip::WireRule> wire_rules;
  std::vector<chip::Macro> macros;
  std::vector<chip::Component> components;
  std::vector<chip::Port> ports;
  std::vector<chip::Shape> blockages;
  std::vector<chip::Shape> keep_outs;  ///< from an obstruction file: metal may come close, but not overlap
  std::vector<chip::Net> nets;         ///< those of NETS in order, then those that are only in SPECIALNETS
  std::vector<chip::UncheckedRule> unchecked;
  std::vector<std::string> notes;  ///< what a user should know of the files
  FileSource source;

  [[nodiscard]] double microns(double length) const { return length / units_per_micron; }
  [[nodiscard]] Place place(chip::Point at, int layer = -1) const { return {microns(at.x), microns(at.y), layer}; }
};

}  // namespace gridroute

namespace gridroute::chip {

enum class Role : std::uint8_t { pin, supply, obstruction, blockage };

/// A rectangle that routing cannot change.
struct FixedShape {
  Box box;
  std::uint8_t layer = 0;
  Role role = Role::pin;
  std::uint16_t port = 0;  ///< of its pin
  /// The NetId, if it has a net. Each unused pin, each cell's obstructions and the blockages have a number of their
  /// own, from nets.size() up.
  int owner = 0;
  int pin = -1;        ///< its index in the net's `pins`, or pins.size() for the supply; -1 if it joins nothing
  int component = -1;  ///< the cell that it is part of
};

/// The pins and obstructions of all placed cells, the design's pins, the blockages and the supplies' special wiring.
std::vector<FixedShape> fixed_shapes(const Chip& chip);

/// Every rectangle of the wiring, cuts included.
std::vector<Shape> shapes_of(const Chip& chip, const Wiring& wiring);

/// The metal of a pin, with all its ports, in place. None if it is not placed.
std::vector<Shape> shapes_of(const Chip& chip, PinRef pin);

/// The width of a wire on a layer, under a non-default rule or kDefaultRule.
Coord wire_width(const Chip& chip, int rule, int layer);

/// Lengthens the segments that end at one of the vias, on layers that have a WIREEXTENSION.
void extend_at_vias(const Chip& chip, Wiring& wiring);

/// A box of a component's macro, where the component puts it.
Box placed(const Chip& chip, const Component& component, const Box& box);
Box outline(const Chip& chip, const Component& component);

/// The box around the die and the design's pins, in which all metal must stay.
Box routing_area(const Chip& chip);

/// "cell/pin", or the name of a design pin.
std::string pin_name(const Chip& chip, PinRef pin);

}  // namespace gridroute::chip
