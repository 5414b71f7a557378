#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/gridroute.hpp"
#include "check/board_check.hpp"
#include "check/chip_check.hpp"
#include "check/grid_check.hpp"
#include "check/waivers.hpp"
#include "netlist/files.hpp"
#include "netlist/grid/yaml.hpp"
#include "netlist/gzip.hpp"
#include "netlist/kicad/kicad.hpp"
#include "netlist/lefdef/lefdef.hpp"
#include "netlist/specctra/specctra.hpp"
#include "netlist/validate.hpp"
#include "render/board_scene.hpp"
#include "render/chip_scene.hpp"
#include "render/grid_scene.hpp"
#include "render/picture.hpp"
#include "router/board/route_board.hpp"
#include "router/chip/route_chip.hpp"
#include "router/grid/route_grid.hpp"
#include "router/validate_options.hpp"

namespace gridroute {

namespace {

namespace fs = std::filesystem;

/// The name of the routed file, for each kind of Design in turn.
struct RoutedName {
  std::string_view infix;
  std::string_view extension;
};
constexpr std::array<RoutedName, 3> kRoutedNames{{{".routed", ".yaml"}, {"", ".ses"}, {".routed", ".def"}}};

/// Null for any other design.
const Board* as_kicad_board(const Design& design) {
  const auto* board = std::get_if<Board>(&design);
  return board != nullptr && kicad::is_kicad_board(*board) ? board : nullptr;
}

RoutedName routed_name_of(const Design& design) {
  return as_kicad_board(design) != nullptr ? RoutedName{".routed", kicad::kBoardExtension}
                                           : kRoutedNames[design.index()];
}

void note_stale_fills(const Board& board, Verdict& verdict) {
  if (const std::size_t count = kicad::count_stale_fills(board); count > 0) {
    verdict.notes.push_back(
        fmt::format("new wiring crosses the old fill of {}, which is left out: in KiCad, choose Edit > Fill All Zones",
                    count_text(count, "zone")));
  }
}

std::string routed_text(const GridDesign& design) { return to_yaml(design); }
std::string routed_text(const Board& board) {
  validate(board);
  validate_wiring_in_reach(board);
  return kicad::is_kicad_board(board) ? kicad::write_board(board) : write_ses(board);
}
std::string routed_text(const Chip& chip) {
  validate(chip);
  return write_def(chip);
}

/// A scene looks up the nets that the verdict names.
void validate_fit(const Design& design, const Verdict& verdict) {
  std::visit(
      [&](const auto& kind) {
        const Field top;
        top["verdict.nets"].require(verdict.nets.empty() || verdict.nets.size() == kind.nets.size(),
                                    "are those of another design");
        top.each("verdict.opens", verdict.opens,
                 [&](const Field& at, const Open& open) { at["net"].index_into(open.net, kind.nets); });
        top.each("verdict.violations", verdict.violations,
                 [&](const Field& at, const Violation& fault) { at["net"].index_into(fault.net, kind.nets, kOrNone); });
      },
      design);
}

void refuse_board_options(const RouteOptions& options) {
  const BoardOptions& board = options.board;
  if (board.edge_clearance || board.hole_clearance || board.min_width || board.via_cost)
    throw InputError("`edge_clearance`, `hole_clearance`, `min_width` and `via_cost` are only for boards");
  for (const auto& [is_given, name] : {std::pair{options.mend, "mend"},
                                       {!board.layer_costs.empty(), "layer_costs"},
                                       {!board.couple_pairs, "couple_pairs"},
                                       {!board.pairs.empty(), "pairs"},
                                       {!board.widths.empty(), "widths"},
                                       {!board.matches.empty(), "matches"},
                                       {!board.widen_supplies, "widen_supplies"},
                                       {!board.stitch, "stitch"},
                                       {board.stitch_pitch.has_value(), "stitch_pitch"},
                                       {board.thermal_vias, "thermal_vias"},
                                       {board.blind_vias, "blind_vias"},
                                       {board.vias_in_pads, "vias_in_pads"},
                                       {board.jumpers, "jumpers"},
                                       {!board.advise, "advise"}}) {
    if (is_given) throw InputError(fmt::format("`{}` is only for boards", name));
  }
}

}  // namespace

void validate(const Design& design) {
  std::visit([](const auto& kind) { validate(kind); }, design);
}

RouteResult route(Design& design, const RouteOptions& options, const Observer& observer) {
  if (options.search.moves && !std::holds_alternative<GridDesign>(design)) {
    throw InputError("`moves` is only for grid designs");
  }
  if (!std::holds_alternative<Board>(design)) refuse_board_options(options);
  if (options.keep_tracks && !std::holds_alternative<Chip>(design)) throw InputError("`keep_tracks` is only for chips");
  validate(design);
  validate(options, std::visit([](const auto& kind) { return kind.nets.size(); }, design));
  RouteResult result = std::visit([&](auto& kind) { return route(kind, options, observer); }, design);
  if (const Board* board = as_kicad_board(design)) note_stale_fills(*board, result.verdict);
  waive(result.verdict, options.waive);
  return result;
}

Verdict check(const Design& design) {
  validate(design);
  return std::visit([](const auto& kind) { return check(kind); }, design);
}

bool is_clean(const Verdict& verdict) {
  return verdict.total().unconnected == 0 && std::ranges::all_of(verdict.violations, &Violation::in_input);
}

Scene make_scene(const Design& design, const Verdict& verdict) {
  validate(design);
  validate_fit(design, verdict);
  return std::visit([&](const auto& kind) { return make_scene(kind, verdict); }, design);
}

void check_can_save(const Design& design, const fs::path& path) {
  const std::string_view extension = routed_name_of(design).extension;
  if (format_of(path) == extension || is_standard_stream(path) || picture_format(path.string())) return;
  throw InputError(path.string(),
                   fmt::format("this design can be written as {}, or drawn as .png, .svg or .pdf", extension));
}

std::string to_text(const Design& design) {
  return std::visit([](const auto& kind) { return routed_text(kind); }, design);
}

std::vector<std::string> save(const Design& design, const Verdict& verdict, const fs::path& path) {
  check_can_save(design, path);
  if (const auto format = picture_format(path.string())) {
    write_file(path, draw_picture(make_scene(design, verdict), *format));
    return {};
  }
  const std::string text = to_text(design);
  extension_of(path) == ".gz" ? write_file(path, gzipped(text)) : write_file(path, text);
  const Board* board = as_kicad_board(design);
  return board != nullptr && !is_standard_stream(path) ? kicad::copy_project_files(*board, path)
                                                       : std::vector<std::string>();
}

fs::path routed_file_name(const Design& design, const fs::path& input) {
  const auto [infix, extension] = routed_name_of(design);
  return without_gzip_suffix(input_name(input)).stem().concat(infix).concat(extension);
}

const char* version() { return GRIDROUTE_VERSION; }

}  // namespace gridroute
