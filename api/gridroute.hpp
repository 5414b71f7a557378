#pragma once

// Begin here: the library's interface, the same for grids, boards and chips. docs/library.md has an example.
// Every function throws InputError, with a message for the user, if a file, a design or an option cannot be used.

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "netlist/board/board.hpp"
#include "netlist/chip/chip.hpp"
#include "netlist/grid/grid_design.hpp"
#include "netlist/input_error.hpp"
#include "netlist/verdict.hpp"
#include "render/scene.hpp"
#include "router/observer.hpp"
#include "router/options.hpp"

namespace gridroute {

/// A design of any kind, with its wiring. Copy it to keep the state before routing.
using Design = std::variant<GridDesign, Board, Chip>;

struct DesignFiles {
  std::filesystem::path design;             ///< .yaml (or .yml), .kicad_pcb, .dsn or .def (or .def.gz)
  std::filesystem::path routed;             ///< optional: a routed file, whose wiring replaces the design's
  std::vector<std::filesystem::path> lefs;  ///< chips only, the technology first
  std::filesystem::path obstructions;       ///< chips only, optional: qflow's .obs
  std::filesystem::path guides;             ///< chips only, optional: a global router's guides

  /// Those that are named.
  [[nodiscard]] std::vector<std::filesystem::path> all() const;
};

/// The extension in lower case, with ".yaml" for ".yml" and ".def" for ".def.gz".
std::string format_of(const std::filesystem::path& path);

Design load(const DesignFiles& files);

/// What a file would hold, and its name for messages.
struct NamedText {
  std::string name;
  std::string text;
};

/// As DesignFiles, in memory. The extension of the design's name says its format.
struct DesignTexts {
  NamedText design;
  std::optional<NamedText> routed;
  std::vector<NamedText> lefs;
  std::optional<NamedText> obstructions;
  std::optional<NamedText> guides;
  std::optional<NamedText> project;       ///< KiCad only: the .kicad_pro
  std::optional<NamedText> custom_rules;  ///< and the .kicad_dru
};

Design parse(DesignTexts texts);

/// Holds a design that you have built or changed to what the readers ensure, and names the field that is wrong. Each
/// call below does this first.
void validate(const Design& design);

/// Adds wiring to the design, and checks it. Connections that stay open are a result, not an error.
RouteResult route(Design& design, const RouteOptions& options = {}, const Observer& observer = {});

/// Opens, violations and totals, by exact geometry.
Verdict check(const Design& design);

/// Rules that a design's file leaves out. Each means what it means in RouteOptions.
struct CheckOptions {
  std::vector<std::string> layers;  ///< wiring on any other is a violation; empty: all
  BoardLimits limits;               ///< boards only
  std::vector<std::string> waive;
};

Verdict check(const Design& design, const CheckOptions& options);

/// A routed grid or chip does not record which wiring is new. This sets Violation::in_input on the faults that the
/// design had before it was routed.
void mark_faults_of_input(const Design& unrouted, Verdict& verdict);

/// Whether all is connected, and no rule is broken but by the input.
bool is_clean(const Verdict& verdict);

/// What the design looks like, for render/picture.hpp or a window.
Scene make_scene(const Design& design, const Verdict& verdict);

/// The routed file: YAML, a KiCad board, a Specctra session or a DEF.
std::string to_text(const Design& design);

/// Writes the routed file or a picture (.png, .svg, .pdf), as the extension says, in one step. A KiCad board gets
/// copies of its project and rules beside it. Returns warnings for the user, about files that were in their way.
std::vector<std::string> save(const Design& design, const Verdict& verdict, const std::filesystem::path& path);

/// Throws if save() does not know this extension for this kind of design.
void check_can_save(const Design& design, const std::filesystem::path& path);

/// NAME.routed.yaml, NAME.routed.kicad_pcb, NAME.ses or NAME.routed.def, without a folder, for the design that was read
/// from `input`.
std::filesystem::path routed_file_name(const Design& design, const std::filesystem::path& input);

struct DefaultOutput {
  std::filesystem::path usual;
  std::filesystem::path name;  ///< that, or else NAME.2.EXT and so on, if the usual one is somebody else's file
};

/// Where the routed file and a picture can go, in the current folder, replacing nothing but earlier outputs.
std::vector<DefaultOutput> default_outputs(const Design& design, const DesignFiles& files);

/// Such as "1.2.3".
const char* version();

}  // namespace gridroute
