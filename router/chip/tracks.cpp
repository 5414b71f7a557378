#include "router/chip/tracks.hpp"

#include <fmt/core.h>

#include <numeric>
#include <optional>
#include <tuple>

#include "netlist/input_error.hpp"

namespace gridroute::chip {
namespace {

constexpr std::size_t kMaxLines = 65'000;
constexpr Area kMaxSites = 600'000'000;
constexpr std::size_t kMaxViaForms = 9;

void add_lines(std::vector<Coord>& lines, const std::vector<Coord>& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

[[noreturn]] void refuse_size(const Chip& chip) {
  throw InputError(fmt::format("design {} is too large: the limits are {} tracks each way and {} track crossings",
                               chip.name, kMaxLines, kMaxSites));
}

/// The layer's tracks of one direction: the DEF's, or else from the LEF's pitch. There is at least one.
std::vector<Coord> lines_of(const Chip& chip, const Tracks& tracks, const Layer& layer, bool horizontal) {
  const Box area = horizontal ? routing_area(chip).transposed() : routing_area(chip);
  std::vector<Coord> lines;
  for (const Coord line : horizontal ? layer.y_tracks : layer.x_tracks) {
    if (line >= area.x0 && line <= area.x1) lines.push_back(tracks.snapped_down(line + tracks.snap / 2));
  }
  if (!lines.empty()) return lines;
  const Coord pitch =
      tracks.snapped_up(std::max(horizontal ? layer.pitch.y : layer.pitch.x, layer.width + layer.spacing));
  if (area.width() / pitch > Area{kMaxLines}) refuse_size(chip);
  Coord line = tracks.snapped_up((horizontal ? chip.die.y0 : chip.die.x0) + pitch / 2);
  do {
    lines.push_back(line);
  } while ((line += pitch) <= area.x1);
  return lines;
}

/// A bottom layer such as sky130's li1, which cells use for their own wiring and which conducts poorly.
bool is_local_interconnect(const Layer& layer, const Layer& next) {
  constexpr double kPoorer = 10;
  if (layer.resistance > 0 && next.resistance > 0) return layer.resistance > kPoorer * next.resistance;
  return layer.name == "li" || layer.name == "li1" || layer.name == "LI" || layer.name == "LI1";
}

std::optional<ViaForm> form_of(const Chip& chip, int type) {
  const ViaType& via = chip.via_types[type];
  if (via.below < 0 || via.above != via.below + 2 || !chip.layers[via.below + 1].cut) return {};
  ViaForm form{type, {-1, {}}, {-1, {}}, {-1, {}}};
  for (const Shape& shape : via.shapes) {
    if (shape.layer < via.below || shape.layer > via.above) return {};
    Shape& part = shape.layer == via.below ? form.below : shape.layer == via.above ? form.above : form.cut;
    part = {shape.layer, part.layer < 0 ? shape.box : hull(part.box, shape.box)};
  }
  if (form.cut.layer < 0 || !form.below.box.contains(Point{}) || !form.above.box.contains(Point{})) return {};
  return form;
}

/// The technology's vias come before the DEF's own; then those that take the least from the tracks beside them.
std::vector<std::vector<ViaForm>> ranked_vias(const Chip& chip) {
  std::vector<std::vector<ViaForm>> vias(chip.layers.size());
  for (int type = 0; type < std::ssize(chip.via_types); ++type) {
    if (const auto form = form_of(chip, type)) vias[form->below.layer].push_back(*form);
  }
  const auto across = [&](const Shape& pad) {
    return chip.layers[pad.layer].horizontal ? pad.box.height() : pad.box.width();
  };
  const auto is_own = [&](const ViaForm& form) { return chip.via_types[form.type].origin == ViaOrigin::def; };
  for (std::vector<ViaForm>& forms : vias) {
    if (!std::ranges::all_of(forms, is_own)) std::erase_if(forms, is_own);
    std::ranges::sort(forms, {}, [&](const ViaForm& form) {
      return std::tuple(across(form.above), across(form.below), form.below.box.area() + form.above.box.area(),
                        !chip.via_types[form.type].is_default, form.type);
    });
    std::vector<ViaForm> distinct;
    for (const ViaForm& form : forms) {
      const auto same = [&](const ViaForm& other) { return other.below == form.below && other.above == form.above; };
      if (distinct.size() < kMaxViaForms && std::ranges::none_of(distinct, same)) distinct.push_back(form);
    }
    forms = std::move(distinct);
  }
  return vias;
}

void choose_levels(const Chip& chip, const std::vector<bool>& allowed, Tracks& tracks) {
  std::vector<Level>& levels = tracks.levels;
  for (int index = 0; index < std::ssize(chip.layers); ++index) {
    const Layer& layer = chip.layers[index];
    if (layer.cut) continue;
    levels.push_back({.layer = index,
                      .horizontal = layer.horizontal,
                      .wires = allowed[levels.size()],
                      .square = tracks.rules[index].wire(Box{}.grown(layer.width / 2))});
  }
  while (levels.size() > 1 && !levels.back().wires) levels.pop_back();
  if (levels.size() > 1 && is_local_interconnect(chip.layers[levels[0].layer], chip.layers[levels[1].layer])) {
    levels.erase(levels.begin());
  }
  for (int level = 0; level < std::ssize(levels); ++level) tracks.level_of[levels[level].layer] = level;
}

/// The least pitch at which the vias from the level below can stand side by side.
Coord tight_pitch(const Chip& chip, const Tracks& tracks, std::size_t index) {
  const Level& level = tracks.levels[index];
  const Level& below = tracks.levels[index - 1];
  const Piece pad = below.via_type < 0 ? level.square : below.upper_pad;
  const auto across = [&](const Box& box) { return level.horizontal ? box.height() : box.width(); };
  return tracks.snapped_up(std::max(std::max(across(pad.box), chip.layers[level.layer].width) + pad.spacing,
                                    across(below.cut.piece.box) + below.cut.piece.spacing));
}

/// Each level's own tracks. Those of the two lowest layers always stay, as the cells' pins are drawn to suit them.
std::vector<std::vector<Coord>> tracks_of_levels(const Chip& chip, Tracks& tracks, Packing packing) {
  std::vector<std::vector<Coord>> result;
  const int lowest = static_cast<int>(std::ranges::find(chip.layers, false, &Layer::cut) - chip.layers.begin());
  for (const Level& level : tracks.levels) {
    std::vector<Coord>& lines = result.emplace_back(lines_of(chip, tracks, chip.layers[level.layer], level.horizontal));
    if (packing == Packing::given || result.size() == 1 || level.layer <= lowest + 2) continue;
    const Coord pitch = tight_pitch(chip, tracks, result.size() - 1);
    const Coord first = lines.front();
    const auto count = static_cast<std::size_t>((lines.back() - first) / pitch) + 1;
    if (count <= lines.size() + lines.size() / 16 || count > kMaxLines / 4) continue;
    lines.resize(count);
    for (std::size_t line = 0; line < count; ++line) lines[line] = first + static_cast<Coord>(line) * pitch;
    tracks.packed = true;
  }
  return result;
}

void lay_out_lines(const Chip& chip, Tracks& tracks, Packing packing) {
  std::vector<Level>& levels = tracks.levels;
  const std::vector<std::vector<Coord>> own = tracks_of_levels(chip, tracks, packing);
  std::vector<Coord> all_xs;
  std::vector<Coord> all_ys;
  Area sites = 0;
  for (std::size_t index = 0; index < levels.size(); ++index) {
    Level& level = levels[index];
    std::vector<Coord> lines = own[index];
    std::vector<Coord> stops;
    for (const std::size_t other : {index - 1, index + 1}) {
      if (other < levels.size() && levels[other].horizontal != level.horizontal) add_lines(stops, own[other]);
    }
    if (index > 0 &&
        levels[index - 1].horizontal == level.horizontal) {  // parallel layers meet at the lower one's sites
      add_lines(lines, (level.horizontal ? levels[index - 1].ys : levels[index - 1].xs).values());
      add_lines(stops, (level.horizontal ? levels[index - 1].xs : levels[index - 1].ys).values());
    }
    if (stops.empty()) stops = lines_of(chip, tracks, chip.layers[level.layer], !level.horizontal);
    level.xs = Axis(level.horizontal ? stops : lines);
    level.ys = Axis(level.horizontal ? lines : stops);
    add_lines(all_xs, level.xs.values());
    add_lines(all_ys, level.ys.values());
    sites += Area{level.xs.size()} * level.ys.size();
    if (sites > kMaxSites) refuse_size(chip);
  }
  tracks.xs = Axis(std::move(all_xs));
  tracks.ys = Axis(std::move(all_ys));
  if (std::max(tracks.xs.size(), tracks.ys.size()) > int{kMaxLines}) refuse_size(chip);
}

Coord mean_pitch(const Level& level) {
  const auto mean = [&](const Axis& axis) {
    return std::max(level.square.box.width(), (axis.values().back() - axis[0]) / std::max(1, axis.size() - 1));
  };
  return std::max(1, (mean(level.xs) + mean(level.ys)) / 2);
}

void choose_vias(const Chip& chip, Tracks& tracks) {
  for (std::size_t index = 0; index + 1 < tracks.levels.size(); ++index) {
    Level& level = tracks.levels[index];
    if (tracks.vias[level.layer].empty()) continue;
    const ViaForm& form = tracks.vias[level.layer].front();
    const Layer& layer = chip.layers[level.layer];
    Box lower = form.below.box;
    const bool reached_by_vias = level.layer > 0;
    if (reached_by_vias && lower.area() < layer.min_area) lower = hull(lower, least_wire(tracks, layer, {}));
    level.via_type = form.type;
    level.lower_pad = tracks.rules[level.layer].alone(lower);
    level.cut = {form.cut.layer, tracks.rules[form.cut.layer].wire(form.cut.box)};
    level.upper_pad = tracks.rules[form.above.layer].alone(form.above.box);
  }
}

}  // namespace

Axis::Axis(std::vector<Coord> values) : values_(std::move(values)) {
  sort_unique(values_);
  const Coord span = values_.back() - values_.front();
  while ((span >> shift_) > 4 * size()) ++shift_;
  for (int bucket = 0, index = 0; bucket <= span >> shift_; ++bucket) {
    while (values_[index] < values_.front() + (bucket << shift_)) ++index;
    shortcuts_.push_back(static_cast<std::uint16_t>(index));
  }
}

Tracks::Tracks(const Chip& chip, const std::vector<bool>& allowed, Packing packing)
    : level_of(chip.layers.size(), -1),
      rules(chip.layers.begin(), chip.layers.end()),
      vias(ranked_vias(chip)),
      snap(
          static_cast<Coord>(std::min<Area>(kMaxCoord, std::lcm(Area{chip.manufacturing_grid}, Area{chip.def_unit})))) {
  choose_levels(chip, allowed, *this);
  choose_vias(chip, *this);
  lay_out_lines(chip, *this, packing);
  pitch = mean_pitch(levels.front());
}

Box least_wire(const Tracks& tracks, const Layer& layer, Point centre) {
  const Area length = (layer.min_area + layer.width - 1) / layer.width;
  const Coord half = tracks.snapped_up(static_cast<Coord>(std::min<Area>(kMaxCoord, (length + 1) / 2)));
  const Box box = Box{}.grown(std::max(half, layer.width / 2), layer.width / 2);
  return (layer.horizontal ? box : box.transposed()) + centre;
}

}  // namespace gridroute::chip
