#pragma once

// A circuit board as plain data, whatever file it came from. Begin at Board, at the end.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "netlist/board/rule.hpp"
#include "netlist/geometry/geometry.hpp"
#include "netlist/source.hpp"
#include "netlist/verdict.hpp"

namespace gridroute {

struct BoardLayer {
  std::string name;
  bool power = false;  ///< takes no tracks; vias may cross it
  bool off = false;    ///< takes only the short tracks from its surface pads to vias
  Coord depth = 0;     ///< below the front, as far as vias add to a net's length
};

/// One shape, the same on each of some layers.
struct LayerShape {
  LayerMask layers = 0;
  Shape shape;
};

struct ViaType {
  std::string name;
  std::vector<LayerShape> shapes;  ///< about the origin; never empty
  LayerMask layers = 0;            ///< of all its shapes
  Coord radius = 0;                ///< of the least disc about the origin that covers every shape
  Coord drill = 0;                 ///< the hole's diameter; 0 if the file does not tell
  bool attach = false;             ///< may lie in a surface pad
  /// Layers without a shape that its barrel passes. It joins nothing there, and others keep clear of `radius`.
  LayerMask passed = 0;
  std::optional<Coord> clearance;  ///< its own; see Rank
  LayerMask optional_lands = 0;    ///< of its `layers`; see optional_lands.hpp

  [[nodiscard]] LayerMask span() const { return layers | passed; }
};

struct BoardNet {
  std::string name;
  int net_class = 0;  ///< an index into the rules' classes: what all that is said of the net comes to
  std::vector<int> pads;
  std::vector<std::string> class_names;          ///< of every class that lists it
  std::vector<std::string> pins_without_copper;  ///< each is an open connection, if the net has another pin
  std::vector<std::pair<int, int>> fixed_pairs;  ///< pads that the design says are not to be routed to each other
};

struct Part {
  std::string name;
  Point at;
  double angle = 0;  ///< degrees anticlockwise, after mirroring
  bool back = false;
  std::string footprint;               ///< its name in its library
  std::vector<Shape> drawing;          ///< in place on the board: the lines that show its body, for pictures
  std::array<Polygons, 2> courtyards;  ///< on the front and on the back
};

/// How a zone joins a pad of its net.
enum class ZoneConnection : std::uint8_t { solid, thermal, thermal_if_drilled, none };

/// What a pad says of that, in place of the zone's settings.
struct PadThermal {
  std::optional<ZoneConnection> connection;
  std::optional<Coord> gap;
  std::optional<Coord> spoke_width;  ///< raised to the zone's least width, but 0 means no spokes
  double spoke_angle = 0;            ///< degrees anticlockwise on the board, of one of four spokes
  Point centre;                      ///< where they meet
  bool clears_hull = false;          ///< zones that do not join it solidly keep clear of its convex hull
};

/// A pin's copper, or other copper that is never moved or poured again.
struct Pad {
  std::string name;                ///< PART-PIN
  NetId net = kNoNet;              ///< without one, the pad is an obstacle to all
  Point at;                        ///< the pin's origin, which the copper need not cover
  std::vector<LayerShape> shapes;  ///< in place on the board; never empty
  LayerMask layers = 0;            ///< of all its shapes
  bool attach = false;             ///< vias may lie in it
  int part = -1;
  std::optional<Coord> clearance;  ///< its own; see Rank
  /// On the front and on the back: how far other nets' copper must stay away not to be bared by its opening in the
  /// solder mask. It holds whatever the rules say.
  std::array<Coord, 2> mask_clearances{};
  PadThermal thermal;
  bool is_graphic = false;  ///< text or a drawing, and no pin. A zone of its net joins it solidly.
  bool is_power = false;    ///< the schematic types its pin as a power input or output
  Coord die_length = 0;     ///< within the part, which counts towards its net's length
  bool is_tied = false;     ///< in a net tie, whose pads may touch
  bool is_at_edge = false;  ///< by design: it is castellated, or an edge connector's
  /// The layers on which its land is optional, and its hole. See optional_lands.hpp.
  LayerShape contact;

  [[nodiscard]] bool is_surface() const { return (layers & (layers - 1)) == 0; }
  [[nodiscard]] ObjectKind kind() const { return is_surface() ? ObjectKind::smd : ObjectKind::pin; }
};

/// A drilled hole or, if the ends of its stroke differ, a slot. Vias have theirs in their types.
struct Hole {
  Stroke stroke;
  LayerMask layers = kEveryLayer;
  int pad = -1;  ///< whose net's copper may touch it. A pad on several layers that has none has an unknown drill.
  int part = -1;
  bool presumed = false;  ///< from a round keepout, so that no class's clearance holds towards it
};

struct Keepout {
  LayerMask layers = 0;
  Shape shape;
  bool bars_tracks = true;
  bool bars_vias = true;
  int part = -1;                   ///< the footprint that it belongs to
  std::optional<Coord> clearance;  ///< its own; see Rank
  std::optional<bool> bars_zones;  ///< by default, if it bars both tracks and vias
  std::string name;                ///< for messages, such as "the rule area ANTENNA"; empty for a plain keepout
  NetId exempt_net = kNoNet;       ///< whose wiring it does not bar
};

struct ZoneSettings {
  std::optional<Coord> clearance;  ///< kept on top of the rules: the larger holds
  std::optional<Coord> min_width;  ///< of a neck that conducts; by default 0.2 mm, or the net's track width if less
  int priority = 0;                ///< where zones overlap, the higher wins, then the smaller, then the earlier
  ZoneConnection connection = ZoneConnection::solid;
  Coord thermal_gap = 0;
  Coord spoke_width = 0;
  Coord corner_radius = 0;     ///< by which the outline's corners are rounded or cut
  bool hatched = false;        ///< filled with a mesh, on which no connection may rely
  bool keeps_islands = false;  ///< pieces that join nothing may stay
  Coord extra_arc_error = 0;   ///< by which the CAD tool's arcs may be coarser than is usual
};

/// An outline that the CAD tool fills later, around other nets' copper. It joins its net and blocks nobody.
struct Zone {
  NetId net = kNoNet;
  int layer = 0;
  Shape shape;
  ZoneSettings settings;
};

/// Where a track or a via comes from, and so what may become of it.
enum class WiringStatus : std::uint8_t {
  added,   ///< by a router: the only wiring that a check blames
  routed,  ///< by an earlier run, and not edited since; may be ripped up where connections need it
  given,   ///< by the design; may be ripped up on request
  kept,    ///< by the design, and protected
  locked,  ///< by the design, and fixed: the CAD tool keeps it whatever is imported
};

/// One straight piece or one arc, with round ends.
struct Track {
  NetId net = kNoNet;
  int layer = 0;
  Point a;
  Point b;
  Coord width = 0;
  WiringStatus status = WiringStatus::added;
  std::optional<Point> mid;  ///< of an arc: a point halfway along it
  ItemSource source;

  friend bool operator==(const Track&, const Track&) = default;
  /// From end to end, which is all of it only if it is straight.
  [[nodiscard]] Stroke stroke() const { return {a, b, width / 2}; }
  /// An arc as chords that are within half a micron of it.
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] double length() const;
};

struct Via {
  NetId net = kNoNet;
  int type = 0;
  Point at;
  WiringStatus status = WiringStatus::added;
  ItemSource source;

  friend bool operator==(const Via&, const Via&) = default;
};

struct Board {
  std::string name;
  std::vector<BoardLayer> layers;  ///< front to back
  Polygons outline;                ///< cut-outs are its holes
  std::vector<ViaType> via_types;
  BoardRules rules;
  std::vector<BoardNet> nets;  ///< indexed by NetId
  std::vector<Part> parts;
  std::vector<Pad> pads;
  std::vector<Hole> holes;
  std::vector<Keepout> keepouts;
  std::vector<Zone> zones;
  /// The CAD tool makes these anew from the wiring, so they join nothing. Other nets' zones keep clear of them.
  std::vector<Zone> teardrops;
  std::vector<Track> tracks;
  std::vector<Via> vias;
  FileSource source;
  std::vector<std::string> notes;            ///< what the readers want a user to know
  std::vector<Violation> import_faults;      ///< what imported wiring did wrong that the data above cannot show
  std::vector<std::pair<int, int>> jumpers;  ///< pads of one net that their part joins within itself
  bool y_down = false;  ///< its CAD tool counts y downward, and so does every Place. Points always have y up.

  [[nodiscard]] const NetClass& class_of(NetId net) const {
    return rules.classes[net == kNoNet ? 0 : nets[net].net_class];
  }
  [[nodiscard]] LayerMask all_layers() const;
  /// Where a net's tracks may lie.
  [[nodiscard]] LayerMask track_layers(NetId net) const;
  /// The layers that are off, on which its pads may still have tracks to vias.
  [[nodiscard]] LayerMask fan_out_layers(NetId net) const;
  /// kNoNet for what has none.
  [[nodiscard]] NetId net_of(ItemId item) const;
  /// Such as "pad U1-3 of net GND", "a track of net CLK" or "a keepout of H1".
  [[nodiscard]] std::string name_of(ItemId item) const;
  /// A point as users see it, and back.
  [[nodiscard]] Place to_place(Point point, int layer = -1) const {
    return {to_millimetres(point.x), to_millimetres(y_down ? -point.y : point.y), layer};
  }
  [[nodiscard]] Point to_point(const Place& place) const {
    return {from_millimetres(place.x), from_millimetres(y_down ? -place.y : place.y)};
  }
};

}  // namespace gridroute
