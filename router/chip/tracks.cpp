#include "router/chip/tracks.hpp"

#include <fmt/core.h>

#include <numeric>
#include <optional>
#include <tuple>

#include "check/chip_further_rules.hpp"
#include "netlist/chip/def_source.hpp"
#include "netlist/input_error.hpp"

namespace gridroute::chip {
namespace {

constexpr std::size_t kMaxLines = 65'000;
constexpr Area kMostLinesOfLayer = 4'000'000;  // before thinning
constexpr Area kUsualSites = 600'000'000;
constexpr Area kMaxSites = 3'000'000'000;
constexpr std::size_t kMaxViaForms = 9;

void add_lines(std::vector<Coord>& lines, const std::vector<Coord>& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

[[noreturn]] void refuse_size(const Chip& chip) {
  const std::string cause = fmt::format(
      "the die is too large: the limits are {} tracks each way and {} track crossings "
      "in the rows and columns that have pins",
      kMaxLines, kMaxSites);
  const DefSource* const def = def_of(chip);
  if (def == nullptr) throw InputError(cause);
  throw InputError::at_offset(def->file, def->text, def->die.begin, cause);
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
  if (area.width() / pitch > kMostLinesOfLayer) refuse_size(chip);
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
    form.cuts += static_cast<int>(&part == &form.cut);
    part = {shape.layer, part.layer < 0 ? shape.box : hull(part.box, shape.box)};
  }
  if (form.cut.layer < 0 || !form.below.box.contains(Point{}) || !form.above.box.contains(Point{})) return {};
  return form;
}

/// Those that take the least from the tracks beside them come first.
void rank(const Chip& chip, std::vector<ViaForm>& forms) {
  const auto across = [&](const Shape& pad) {
    return chip.layers[pad.layer].horizontal ? pad.box.height() : pad.box.width();
  };
  std::ranges::sort(forms, {}, [&](const ViaForm& form) {
    return std::tuple(across(form.above), across(form.below), form.below.box.area() + form.above.box.area(),
                      !chip.via_types[form.type].is_default, form.type);
  });
}

/// The DEF's own vias, and those whose pads are too small for the ENCLOSURE rules, serve only where there are no
/// others.
std::vector<std::vector<ViaForm>> ranked_vias(const Chip& chip) {
  std::vector<std::vector<ViaForm>> vias(chip.layers.size());
  for (int type = 0; type < std::ssize(chip.via_types); ++type) {
    if (const auto form = form_of(chip, type)) vias[form->below.layer].push_back(*form);
  }
  const auto is_own = [&](const ViaForm& form) { return chip.via_types[form.type].origin == ViaOrigin::def; };
  const auto is_bare = [&](const ViaForm& form) {
    const Layer& cuts = chip.layers[form.cut.layer];
    return !is_enclosed(cuts, true, form.cut.box, {&form.below.box, 1}) ||
           !is_enclosed(cuts, false, form.cut.box, {&form.above.box, 1});
  };
  for (std::vector<ViaForm>& forms : vias) {
    if (!std::ranges::all_of(forms, is_own)) std::erase_if(forms, is_own);
    if (!std::ranges::all_of(forms, is_bare)) std::erase_if(forms, is_bare);
    rank(chip, forms);
    std::vector<ViaForm> distinct;
    for (const ViaForm& form : forms) {
      const auto same = [&](const ViaForm& other) {
        return other.below == form.below && other.above == form.above && other.cuts >= form.cuts;
      };
      const auto has_as_many = [&](const ViaForm& other) { return other.cuts >= form.cuts; };
      const bool is_wanted = distinct.size() < kMaxViaForms || std::ranges::none_of(distinct, has_as_many);
      if (is_wanted && std::ranges::none_of(distinct, same)) distinct.push_back(form);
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
    Level level;
    level.layer = index;
    level.horizontal = layer.horizontal;
    level.wires = allowed[levels.size()];
    levels.push_back(std::move(level));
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

/// The stretches along x, or along y, that are near a pin of some net, in order and apart.
std::vector<std::pair<Coord, Coord>> busy_stretches(const Chip& chip, bool along_y, Coord margin) {
  std::vector<std::pair<Coord, Coord>> all;
  for (const Net& net : chip.nets) {
    for (const PinRef pin : net.pins) {
      for (const Shape& shape : shapes_of(chip, pin)) {
        const Box box = (along_y ? shape.box.transposed() : shape.box).grown(margin);
        if (all.empty() || box.x0 < all.back().first || box.x1 > all.back().second) all.emplace_back(box.x0, box.x1);
      }
    }
  }
  std::ranges::sort(all);
  std::vector<std::pair<Coord, Coord>> merged;
  for (const auto& [low, high] : all) {
    if (merged.empty() || low > merged.back().second) merged.emplace_back(low, high);
    merged.back().second = std::max(merged.back().second, high);
  }
  return merged;
}

/// Keeps all tracks near pins, and elsewhere one in `stride`.
class Thinning {
 public:
  Thinning(const Chip& chip, const Layer& lowest)
      : chip_(chip),
        margin_(static_cast<Coord>(std::min<Area>(kMaxCoord, kBusyPitches * (Area{lowest.width} + lowest.spacing)))) {}

  [[nodiscard]] bool is_at_most() const { return stride_ == kLongestStride; }
  void tighten() {
    if (stride_ == 1) busy_ = {busy_stretches(chip_, false, margin_), busy_stretches(chip_, true, margin_)};
    stride_ *= 2;
  }

  [[nodiscard]] std::vector<Coord> kept(const std::vector<Coord>& lines, bool horizontal) const {
    const auto& busy = busy_[horizontal ? 1 : 0];
    std::vector<Coord> result;
    auto stretch = busy.begin();
    for (std::size_t index = 0; index < lines.size(); ++index) {
      while (stretch != busy.end() && stretch->second < lines[index]) ++stretch;
      if (index % stride_ == 0 || (stretch != busy.end() && stretch->first <= lines[index]))
        result.push_back(lines[index]);
    }
    return result;
  }

 private:
  static constexpr Area kBusyPitches = 48;
  static constexpr std::size_t kLongestStride = 32;

  const Chip& chip_;
  Coord margin_;
  std::size_t stride_ = 1;
  std::array<std::vector<std::pair<Coord, Coord>>, 2> busy_;
};

/// False if there are too many lines or sites.
bool lay_out_lines(const Chip& chip, Tracks& tracks, std::vector<std::vector<Coord>> own, const Thinning& thinning) {
  std::vector<Level>& levels = tracks.levels;
  for (std::size_t index = 0; index < levels.size(); ++index)
    own[index] = thinning.kept(own[index], levels[index].horizontal);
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
    if (stops.empty())
      stops = thinning.kept(lines_of(chip, tracks, chip.layers[level.layer], !level.horizontal), !level.horizontal);
    level.xs = Axis(level.horizontal ? stops : lines);
    level.ys = Axis(level.horizontal ? lines : stops);
    add_lines(all_xs, level.xs.values());
    add_lines(all_ys, level.ys.values());
    sites += Area{level.xs.size()} * level.ys.size();
    if (sites > (thinning.is_at_most() ? kMaxSites : kUsualSites)) return false;
  }
  tracks.xs = Axis(std::move(all_xs));
  tracks.ys = Axis(std::move(all_ys));
  return std::max(tracks.xs.size(), tracks.ys.size()) <= int{kMaxLines};
}

Coord mean_pitch(const Level& level) {
  const auto mean = [&](const Axis& axis) {
    return std::max(level.square.box.width(), (axis.values().back() - axis[0]) / std::max(1, axis.size() - 1));
  };
  return std::max(1, (mean(level.xs) + mean(level.ys)) / 2);
}

void add_pin_tracks(std::span<const PinTrack> extra, Tracks& tracks, std::vector<std::vector<Coord>>& own) {
  for (const auto& [layer, span] : extra) {
    const int index = tracks.level_of[layer];
    Level& level = tracks.levels[index];
    if (!std::ranges::binary_search(own[index], level.horizontal ? span.y0 : span.x0)) level.pin_tracks.push_back(span);
  }
  for (std::size_t index = 0; index < own.size(); ++index) {
    const Level& level = tracks.levels[index];
    for (const Box& span : level.pin_tracks) own[index].push_back(level.horizontal ? span.y0 : span.x0);
    sort_unique(own[index]);
  }
}

/// The slimmest via that the rule names, or else of the technology's, with enough cuts if any has.
ViaForm via_for(const Chip& chip, const Tracks& tracks, int layer, int rule) {
  int cuts = std::max(cuts_needed(chip, layer, layer + 1, wire_width(chip, rule, layer)),
                      cuts_needed(chip, layer + 2, layer + 1, wire_width(chip, rule, layer + 2)));
  std::vector<ViaForm> forms;
  if (rule != kDefaultRule) {
    cuts = std::max(cuts, chip.wire_rules[rule].layers[layer + 1].cuts);
    for (const int type : chip.wire_rules[rule].vias) {
      if (const auto form = form_of(chip, type); form && form->below.layer == layer) forms.push_back(*form);
    }
    rank(chip, forms);
  }
  std::ranges::copy(tracks.vias[layer], std::back_inserter(forms));
  const auto enough = std::ranges::find_if(forms, [&](const ViaForm& form) { return form.cuts >= cuts; });
  return enough != forms.end() ? *enough : forms.front();
}

/// A non-default rule's profile asks for at least the room that the default one does.
Profile profile_of(const Chip& chip, const Tracks& tracks, std::size_t index, int rule) {
  const Level& level = tracks.levels[index];
  const Layer& layer = chip.layers[level.layer];
  const bool is_default = rule == kDefaultRule;
  const auto spaced = [&](int on, Piece piece) {
    if (!is_default) piece.spacing = std::max(piece.spacing, chip.wire_rules[rule].layers[on].spacing);
    return piece;
  };
  const Coord width = wire_width(chip, rule, level.layer);
  Profile profile{.square = spaced(level.layer, tracks.rules[level.layer].wire(Box{}.grown(width / 2)))};
  if (!is_default) profile.square.spacing = std::max(profile.square.spacing, layer.spacing_for(width, kMaxCoord));
  if (index + 1 == tracks.levels.size() || tracks.vias[level.layer].empty()) return profile;

  const ViaForm form = via_for(chip, tracks, level.layer, rule);
  const auto pad = [&](int on, const Box& box, const Piece& usual) {
    return spaced(on, tracks.rules[on].alone(with_extension(chip.layers[on], is_default ? box : hull(box, usual.box))));
  };
  Box lower = form.below.box;
  const bool reached_by_vias = level.layer > 0;
  if (reached_by_vias && lower.area() < layer.min_area) lower = hull(lower, least_wire(tracks, layer, {}));
  profile.via_type = form.type;
  profile.lower_pad = pad(level.layer, lower, level.lower_pad);
  profile.cut = {form.cut.layer, tracks.rules[form.cut.layer].wire(form.cut.box)};
  profile.upper_pad = pad(form.above.layer, form.above.box, level.upper_pad);
  return profile;
}

void choose_profiles(const Chip& chip, Tracks& tracks) {
  const std::size_t count = tracks.levels.size();
  for (std::size_t level = 0; level < count; ++level) {
    static_cast<Profile&>(tracks.levels[level]) = profile_of(chip, tracks, level, kDefaultRule);
  }
  tracks.profiles.resize(chip.wire_rules.size());
  for (const Net& net : chip.nets) {
    while (net.rule != kDefaultRule && tracks.profiles[net.rule].size() < count) {
      tracks.profiles[net.rule].push_back(profile_of(chip, tracks, tracks.profiles[net.rule].size(), net.rule));
    }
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

Tracks::Tracks(const Chip& chip, const std::vector<bool>& allowed, Packing packing, std::span<const PinTrack> extra)
    : level_of(chip.layers.size(), -1),
      rules(chip.layers.begin(), chip.layers.end()),
      vias(ranked_vias(chip)),
      snap(
          static_cast<Coord>(std::min<Area>(kMaxCoord, std::lcm(Area{chip.manufacturing_grid}, Area{chip.def_unit})))) {
  choose_levels(chip, allowed, *this);
  choose_profiles(chip, *this);
  std::vector<std::vector<Coord>> own = tracks_of_levels(chip, *this, packing);
  add_pin_tracks(extra, *this, own);
  Thinning thinning(chip, chip.layers[levels.front().layer]);
  for (bool first = true;; first = false) {
    const bool fits = lay_out_lines(chip, *this, own, thinning);
    if (first) pitch = mean_pitch(levels.front());
    if (fits) break;
    if (thinning.is_at_most()) refuse_size(chip);
    thinning.tighten();
  }
}

Box with_extension(const Layer& layer, const Box& pad) {
  if (layer.wire_extension == 0) return pad;
  const Box ends = Box{}.grown(layer.wire_extension, layer.width / 2);
  return hull(pad, layer.horizontal ? ends : ends.transposed());
}

int cuts_needed(const Chip& chip, int layer, int cut_layer, Coord breadth) {
  int cuts = 1;
  for (const MinimumCut& rule : chip.layers[layer].minimum_cuts) {
    if (breadth > rule.width && rule.sides.has(layer, cut_layer)) cuts = std::max(cuts, rule.count);
  }
  return cuts;
}

Box least_wire(const Tracks& tracks, const Layer& layer, Point centre) {
  const Area length = (layer.min_area + layer.width - 1) / layer.width;
  const Coord half = tracks.snapped_up(static_cast<Coord>(std::min<Area>(kMaxCoord, (length + 1) / 2)));
  const Box box = Box{}.grown(std::max(half, layer.width / 2), layer.width / 2);
  return (layer.horizontal ? box : box.transposed()) + centre;
}

}  // namespace gridroute::chip
