// Reads a board item by item. Begin at read_board.

#include <fmt/core.h>

#include "netlist/board/supplies.hpp"
#include "netlist/kicad/drawings.hpp"
#include "netlist/kicad/edges.hpp"
#include "netlist/kicad/footprints.hpp"
#include "netlist/kicad/kicad.hpp"
#include "netlist/kicad/net_ties.hpp"
#include "netlist/kicad/project.hpp"
#include "netlist/kicad/solder_mask.hpp"
#include "netlist/kicad/stackup.hpp"
#include "netlist/kicad/wiring.hpp"
#include "netlist/kicad/zones.hpp"
#include "netlist/system.hpp"

namespace gridroute::kicad {
namespace {

/// The title block outranks the project, and that the copy of its variables in the board's file.
Variables read_board_variables(Element root, const std::map<std::string, std::string>& of_project) {
  Variables variables;
  const Element title = root.list("title_block");
  for (const auto& [name, tag] :
       {std::pair{"TITLE", "title"}, {"ISSUE_DATE", "date"}, {"REVISION", "rev"}, {"COMPANY", "company"}}) {
    if (const Element value = title.value(tag)) variables.emplace(name, value.text());
  }
  for (const Element comment : title.lists("comment")) {
    variables.emplace(fmt::format("COMMENT{}", (*comment.words()).text()), (*comment.words().without_first(1)).text());
  }
  variables.insert(of_project.begin(), of_project.end());
  for (const Element property : root.lists("property")) {
    variables.emplace((*property.words()).text(), (*property.words().without_first(1)).text());
  }
  return variables;
}

/// Up to KiCad 8, a setting for plots says so. Later files list the sides on which vias are covered.
bool opens_mask_at_vias(Element setup) {
  const Element tenting = setup.list("tenting");
  if (!tenting) return has_flag(setup.list("pcbplotparams"), "viasonmask");
  return !has_flag(tenting, "front") || !has_flag(tenting, "back");
}

/// KiCad takes tracks on a layer of any type. One that is typed `power` is kept free of them only if it is used as a
/// plane: inside the board, with a zone and without tracks. A supply's zone over most of the board makes a plane that
/// the router spares anyway, but may fall back on.
void settle_power_layers(Board& board) {
  LayerMask planes = 0;
  for (const Zone& zone : board.zones) planes |= layer_bit(zone.layer);
  const auto area_of = [](const Box& box) {
    return static_cast<double>(box.width()) * static_cast<double>(box.height());
  };
  for (const Zone& zone : board.zones) {
    if (zone.net != kNoNet && !is_ground(board, zone.net) &&
        4 * area_of(bounds(zone.shape)) >= 3 * area_of(bounds(board.outline)))
      planes &= ~layer_bit(zone.layer);
  }
  for (const Track& track : board.tracks) planes &= ~layer_bit(track.layer);
  for (int layer = 0; layer < std::ssize(board.layers); ++layer) {
    board.layers[layer].power &= has_layer(planes, layer) && layer > 0 && layer + 1 < std::ssize(board.layers);
  }
}

/// As rules that count only where they ask for more than the others.
void add_least_clearances(Reading& reading) {
  BoardRules& rules = reading.board.rules;
  std::map<Coord, ItemSet> pads_by_clearance;
  for (const auto& [pad, least] : reading.least_clearances) {
    if (least <= reading.board.class_of(reading.board.pads[pad].net).clearance) continue;
    std::vector<bool>& pads = pads_by_clearance[least][static_cast<std::size_t>(ItemList::pads)];
    pads.resize(pad + 1);  // they come in rising order
    pads[pad] = true;
  }
  for (auto& [least, pads] : pads_by_clearance) {
    rules.custom.push_back({.name = "the item's own clearance",
                            .value = least,
                            .rank = Rank::pair,
                            .a = {.items = static_cast<int>(rules.item_sets.size())},
                            .doubtful = true});
    rules.item_sets.push_back(std::move(pads));
  }
}

void read_items(Reading& reading) {
  const Owner none;
  for (const Element item : reading.file.document.root().lists()) {
    if (item.is_any({"footprint", "module"})) {
      read_footprint(reading, item);
    } else if (item.is("zone")) {
      read_zone(reading, item, none);
    } else if (!item.is_any({"segment", "arc", "via"})) {
      read_drawing(reading, item, none);
    }
  }
  read_wiring(reading);
}

}  // namespace

Board read_board(ProjectFiles files) {
  const auto file = std::make_shared<BoardFile>(std::move(files));
  const Element root = file->document.root();
  Reading reading(*file);
  Board& board = reading.board;
  board.name = os::path_from(file->files.board.name).stem().string();
  board.y_down = true;
  std::map<std::string, std::string> project_variables;
  if (file->files.project) project_variables = read_text_variables(*file->files.project);
  reading.variables = read_board_variables(root, project_variables);
  reading.context.opens_solder_mask_at_vias = opens_mask_at_vias(root.list("setup"));
  reading.context.is_kicad6 = file->version <= kKicad6Version;
  read_items(reading);
  make_outline(reading);
  settle_power_layers(board);
  read_stackup(root, board);
  guard_mask_openings(reading, read_rules(board, reading.context, file->files.project, file->files.custom_rules));
  add_least_clearances(reading);
  keep_holes_off_ties(board);
  if (reading.has_back_drills) add_unchecked(board, "the back-drilling and countersinking of holes");
  const auto has_zone = [&](int pad) {
    const NetId net = pad < std::ssize(board.pads) ? board.pads[pad].net : kNoNet;
    return net != kNoNet && std::ranges::count(board.zones, net, &Zone::net) > 0;
  };
  if (board.rules.min_spokes > 0 && board.rules.minimums->starved_thermal == Severity::error &&
      std::ranges::any_of(reading.pads_with_own_spokes, has_zone))
    add_unchecked(board, "the number of spokes of pads with spoke templates");
  board.source = SourceRecord::keep(file);
  return std::move(board);
}

bool is_kicad_board(const Board& board) { return file_of(board) != nullptr; }

}  // namespace gridroute::kicad
