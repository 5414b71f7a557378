#pragma once

// A circuit board as plain data, whatever file it came from. Begin at Board, at the end.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "netlist/board/geometry.hpp"
#include "netlist/verdict.hpp"

namespace gridroute {

/// A set of copper layers. Bit 0 is the front.
using LayerMask = std::uint64_t;
inline constexpr int kMaxBoardLayers = 64;
constexpr LayerMask layer_bit(int layer) { return LayerMask{1} << layer; }
constexpr bool has_layer(LayerMask layers, int layer) { return (layers >> layer & 1) != 0; }

struct BoardLayer {
  std::string name;
  bool power = false;  ///< takes no tracks; vias may cross it
};

/// One shape, the same on each of some layers.
struct LayerShape {
  LayerMask layers = 0;
  Shape shape;
};

/// What a clearance can be between. `smd` is a pad on one layer, `pin` a pad on several, `area` a keepout.
enum class ObjectKind : std::uint8_t { wire, via, smd, pin, area, boundary };
inline constexpr std::size_t kObjectKinds = 6;

struct ViaType {
  std::string name;
  std::vector<LayerShape> shapes;  ///< about the origin; never empty
  LayerMask layers = 0;            ///< of all its shapes
  Coord radius = 0;                ///< of the least disc about the origin that covers every shape
  Coord drill = 0;                 ///< the hole's diameter; 0 if the file does not tell
  bool attach = false;             ///< may lie in a surface pad
};

struct NetClass {
  std::string name;  ///< empty for the board's own rules. A net with rules of its own has a copy of its class.
  Coord width = 0;
  Coord clearance = 0;  ///< the general one, which planes keep
  /// Symmetric, and filled in for every pair. Towards an `area` it is 0 unless the design says otherwise.
  std::array<std::array<Coord, kObjectKinds>, kObjectKinds> clearances{};
  std::vector<int> via_types;        ///< those allowed, the preferred one first; may be empty
  LayerMask layers = ~LayerMask{0};  ///< where tracks may lie, unless the layer is a power layer

  [[nodiscard]] Coord between(ObjectKind a, ObjectKind b) const {
    return clearances[static_cast<std::size_t>(a)][static_cast<std::size_t>(b)];
  }
};

struct BoardNet {
  std::string name;
  int net_class = 0;
  std::vector<int> pads;
};

struct Part {
  std::string name;
  Point at;
  double angle = 0;  ///< degrees anticlockwise, after mirroring
  bool back = false;
};

struct Pad {
  std::string name;                ///< PART-PIN
  NetId net = kNoNet;              ///< without one, the pad is an obstacle to all
  Point at;                        ///< the pin's origin, which the copper need not cover
  std::vector<LayerShape> shapes;  ///< in place on the board; never empty
  LayerMask layers = 0;            ///< of all its shapes
  bool attach = false;             ///< vias may lie in it
  int part = -1;

  [[nodiscard]] bool is_surface() const { return (layers & (layers - 1)) == 0; }
  [[nodiscard]] ObjectKind kind() const { return is_surface() ? ObjectKind::smd : ObjectKind::pin; }
};

struct Keepout {
  LayerMask layers = 0;
  Shape shape;
  bool bars_tracks = true;  ///< one that bars both tracks and vias bars planes too
  bool bars_vias = true;
  int part = -1;  ///< the footprint that it belongs to, where a disc usually stands for a bare hole
};

/// An outline that the CAD tool fills later, around other nets' copper. It joins its net and blocks nobody.
struct Plane {
  NetId net = kNoNet;
  int layer = 0;
  Shape shape;
};

/// Where a track or a via comes from, and so what may become of it.
enum class WiringStatus : std::uint8_t {
  added,   ///< by a router: the only wiring that a check blames
  given,   ///< by the design; may be ripped up on request
  kept,    ///< by the design, and protected
  locked,  ///< by the design, and fixed: the CAD tool keeps it whatever is imported
};

/// One straight piece, with round ends.
struct Track {
  NetId net = kNoNet;
  int layer = 0;
  Point a;
  Point b;
  Coord width = 0;
  WiringStatus status = WiringStatus::added;

  friend bool operator==(const Track&, const Track&) = default;
  [[nodiscard]] Stroke stroke() const { return {a, b, width / 2}; }
};

struct Via {
  NetId net = kNoNet;
  int type = 0;
  Point at;
  WiringStatus status = WiringStatus::added;

  friend bool operator==(const Via&, const Via&) = default;
};

/// How the board's file spelt things, so that a writer can answer in kind.
struct Spelling {
  std::string name;  ///< the design's own, often a path on the machine that exported it
  std::string unit = "um";
  std::int64_t steps_per_unit = 10;
  char quote = '"';
  bool rotate_first = false;  ///< parts on the back were turned before they were mirrored
};

struct Board {
  std::string name;
  std::vector<BoardLayer> layers;  ///< front to back
  Polygons outline;                ///< cut-outs are its holes
  std::vector<ViaType> via_types;
  std::vector<NetClass> classes;  ///< the first holds the board's own rules, for copper without a net too
  std::vector<BoardNet> nets;     ///< indexed by NetId
  std::vector<Part> parts;
  std::vector<Pad> pads;
  std::vector<Keepout> keepouts;
  std::vector<Plane> planes;
  std::vector<Track> tracks;
  std::vector<Via> vias;
  bool vias_in_pads = false;  ///< any via may lie in a surface pad of its net

  Spelling spelling;
  std::vector<std::string> notes;        ///< what the readers want a user to know
  std::vector<Violation> import_faults;  ///< what imported wiring did wrong that the data above cannot show

  [[nodiscard]] const NetClass& rules(NetId net) const { return classes[net == kNoNet ? 0 : nets[net].net_class]; }

  /// Two nets keep the larger of their clearances.
  [[nodiscard]] Coord clearance(NetId net, ObjectKind kind, NetId other_net, ObjectKind other_kind) const {
    return std::max(rules(net).between(kind, other_kind), rules(other_net).between(kind, other_kind));
  }

  [[nodiscard]] LayerMask all_layers() const;
  /// Where a net's tracks may lie.
  [[nodiscard]] LayerMask track_layers(NetId net) const;
  /// The largest clearance of any class between any two kinds.
  [[nodiscard]] Coord largest_clearance() const;
};

/// A point of a board as users see it.
inline Place to_place(Point point, int layer = -1) { return {to_millimetres(point.x), to_millimetres(point.y), layer}; }

}  // namespace gridroute
