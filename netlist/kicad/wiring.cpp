#include "netlist/kicad/wiring.hpp"

#include <fmt/core.h>

#include <bit>

#include "netlist/kicad/figures.hpp"
#include "netlist/kicad/own_ids.hpp"
#include "netlist/kicad/pads.hpp"

namespace gridroute::kicad {
namespace {

constexpr std::size_t kMaxViaTypes = 1000;

WiringStatus read_status(Element item, const std::string& fingerprint) {
  if (has_flag(item, "locked")) return WiringStatus::locked;
  return is_own_id(id_of(item).text(), fingerprint) ? WiringStatus::routed : WiringStatus::given;
}

void add_track(Reading& reading, Element item) {
  const Element layer =
      item.list("layer") ? item.list("layer").word(0, "a name") : required_list(item, "layers").word(0, "a name");
  Track track{.net = reading.net_of(item),
              .layer = reading.copper_layer(layer),
              .a = point_in(item, "start"),
              .b = point_in(item, "end"),
              .width = read_size(required_list(item, "width").word(0, "a size")),
              .source = SourceRecord::item(reading.file.wiring.size())};
  if (item.is("arc") && read_arc(item).size() > 2) track.mid = point_in(item, "mid");
  track.status = read_status(item, fingerprint(track));
  reading.budget.spend(item, track.shape());
  reading.board.tracks.push_back(track);
  reading.file.as_read.emplace_back(track);
  const LayerSet layers = reading.layers_of(item);
  for (int side = 0; side < 2; ++side) {
    if (!layers.mask[side]) continue;
    const Coord margin = reading.mask_margin_of(item).value_or(reading.mask_margin);
    reading.openings.push_back({.side = side, .shapes = {track.shape()}, .margin = margin});
  }
}

ViaType read_via_type(const Reading& reading, Element via) {
  ViaType type{.layers = reading.board.all_layers(), .drill = positive_length_in(via, "drill").value_or(0)};
  if (has_flag(via, "blind") || has_flag(via, "buried") || has_flag(via, "micro")) {
    const Element ends = required_list(via, "layers");
    const int one = reading.copper_layer(ends.word(0, "two layers"));
    const int other = reading.copper_layer(ends.word(1, "two layers"));
    type.layers = layer_bit(std::max(one, other) + 1) - layer_bit(std::min(one, other));
  }
  if (has_flag(via, "start_end_only")) {
    type.passed = between_ends(type.layers);
    type.layers &= ~type.passed;
  } else if (type.drill > 0) {
    type.optional_lands = optional_lands_of(via, type.layers);
  }
  for_each_stack_layer(reading, via, type.layers, [&](LayerMask layers, Element form) {
    const Coord radius = (read_size(required_list(form.list("size") ? form : via, "size").word(0, "a size")) + 1) / 2;
    type.shapes.push_back({layers, disc({}, radius)});
    type.radius = std::max(type.radius, radius);
  });
  return type;
}

/// Those that the via asks for itself. The board's setting holds for all other vias, and is a rule.
void add_via_openings(Reading& reading, Element item, const Via& via) {
  const Element tenting = item.list("tenting");
  const ViaType& type = reading.board.via_types[via.type];
  for (int side = 0; tenting && side < 2; ++side) {
    // KiCad 9 lists the covered sides. KiCad 10 says yes or no of each, or none if the board decides.
    const char* const name = side == 0 ? "front" : "back";
    const bool is_open = tenting.lists().empty() ? !has_flag(tenting, name) : tenting.value(name).is("no");
    if (is_open && has_layer(type.layers, reading.outer_layer(side)))
      reading.openings.push_back({.side = side, .shapes = {disc(via.at, type.radius)}, .margin = reading.mask_margin});
  }
}

}  // namespace

std::vector<Coord> measures_of(const ViaType& type) {
  std::vector<Coord> measures(std::bit_width(type.layers) + 1, -1);
  measures.back() = type.drill;
  for (const auto& [layers, shape] : type.shapes) {
    for (LayerMask rest = layers; rest != 0; rest &= rest - 1) measures[std::countr_zero(rest)] = shape.radius;
  }
  measures.push_back(static_cast<Coord>(type.optional_lands));
  return measures;
}

void read_wiring(Reading& reading) {
  Board& board = reading.board;
  std::map<std::vector<Coord>, int> types;
  for (const Element item : reading.file.document.root().lists()) {
    if (item.is_any({"segment", "arc"})) {
      add_track(reading, item);
    } else if (item.is("via")) {
      ViaType type = read_via_type(reading, item);
      reading.budget.spend(item, type.shapes[0].shape);
      reading.has_back_drills |= is_back_drilled(item);
      const auto [known, is_new] = types.try_emplace(measures_of(type), static_cast<int>(types.size()));
      if (types.size() > kMaxViaTypes) item.fail(fmt::format("more than {} kinds of via", kMaxViaTypes));
      if (is_new) {
        type.name = fmt::format("{:g}/{:g} mm via", to_millimetres(2.0 * type.radius), to_millimetres(type.drill));
        board.via_types.push_back(std::move(type));
      }
      board.vias.push_back({.net = reading.net_of(item),
                            .type = known->second,
                            .at = point_in(item, "at"),
                            .source = SourceRecord::item(reading.file.wiring.size())});
      Via& via = board.vias.back();
      via.status = read_status(item, fingerprint(via, board.via_types[via.type]));
      reading.file.as_read.emplace_back(via);
      add_via_openings(reading, item, via);
    } else {
      continue;
    }
    reading.file.wiring.push_back(item);
  }
  reading.file.via_types = board.via_types;
}

}  // namespace gridroute::kicad
