#include "python/keywords.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gridroute::python {
namespace {

/// A count, or names.
void take_layers(Keywords& keywords, std::vector<std::string>& layers) {
  keywords.take("layers", [&](py::handle value) {
    const bool is_one = py::isinstance<py::str>(value) || !py::isinstance<py::iterable>(value);
    layers = is_one ? std::vector<std::string>{py::str(value)} : value.cast<std::vector<std::string>>();
  });
}

/// `limits` is a BoardLimits, or the router's BoardOptions.
template <class Limits>
void take_board_limits(Keywords& keywords, Limits& limits) {
  keywords.store("edge_clearance", limits.edge_clearance);
  keywords.store("hole_clearance", limits.hole_clearance);
  keywords.store("min_width", limits.min_width);
}

/// From a dict whose keys are each a name or a tuple of names.
void take_lengths(Keywords& keywords, std::string_view name, std::vector<NetsLength>& lengths) {
  keywords.take(name, [&](py::handle value) {
    for (const auto& [nets, length] : value.cast<py::dict>()) {
      const bool is_one = py::isinstance<py::str>(nets);
      lengths.push_back({is_one ? std::vector{nets.cast<std::string>()} : nets.cast<std::vector<std::string>>(),
                         length.cast<double>()});
    }
  });
}

void take_board_options(Keywords& keywords, BoardOptions& board) {
  take_board_limits(keywords, board);
  keywords.store("via_cost", board.via_cost);
  keywords.take("layer_costs", [&](py::handle value) {
    for (const auto& [layer, factor] : value.cast<py::dict>())
      board.layer_costs.push_back({layer.cast<std::string>(), factor.cast<double>()});
  });
  keywords.store("couple_pairs", board.couple_pairs);
  keywords.store("pairs", board.pairs);
  take_lengths(keywords, "widths", board.widths);
  take_lengths(keywords, "matches", board.matches);
  keywords.store("widen_supplies", board.widen_supplies);
  keywords.store("stitch", board.stitch);
  keywords.store("stitch_pitch", board.stitch_pitch);
  keywords.store("thermal_vias", board.thermal_vias);
  keywords.store("blind_vias", board.blind_vias);
  keywords.store("vias_in_pads", board.vias_in_pads);
  keywords.store("jumpers", board.jumpers);
  keywords.store("advise", board.advise);
}

}  // namespace

Keywords::Keywords(const py::kwargs& arguments) {
  for (const auto& [name, value] : arguments) given_.emplace_back(name.cast<std::string>(), value);
}

void Keywords::take(std::string_view name, const std::function<void(py::handle)>& use) {
  if (given_.empty()) return;
  known_.push_back(name);
  const auto found = std::ranges::find_if(given_, [&](const auto& entry) { return entry.first == name; });
  if (found == given_.end()) return;
  const py::handle value = found->second;
  given_.erase(found);
  try {
    if (!value.is_none()) use(value);
  } catch (const py::cast_error&) {
    throw py::type_error(fmt::format("`{}` cannot be {:.100}", name, std::string(py::repr(value))));
  } catch (const InputError& error) {
    throw InputError(fmt::format("`{}`: {}", name, error.what()));
  }
}

void Keywords::finish() const {
  if (given_.empty()) return;
  const std::string& name = given_.front().first;
  throw py::type_error(fmt::format("there is no option {}; {}", quoted_excerpt(name), suggestion(name, known_)));
}

SearchOptions take_search_options(Keywords& keywords) {
  SearchOptions options;
  keywords.store("algorithm", options.algorithm);
  keywords.store("heuristic", options.heuristic);
  keywords.store("weight", options.weight);
  keywords.store("moves", options.moves);
  return options;
}

void take_run_options(Keywords& keywords, RouteOptions& options) {
  keywords.store("effort", options.effort);
  keywords.store("time_limit", options.time_limit);
  keywords.store("seed", options.seed);
  keywords.store("threads", options.threads);
  keywords.store("nets", options.nets);
  keywords.store("skip_nets", options.skip_nets);
  take_layers(keywords, options.layers);
  keywords.store("reroute", options.reroute);
  keywords.store("mend", options.mend);
  keywords.store("keep_tracks", options.keep_tracks);
  keywords.store("waive", options.waive);
  take_board_options(keywords, options.board);
}

std::vector<NamedText> take_lef_texts(Keywords& keywords) {
  std::vector<std::string> given;
  keywords.store("lefs", given);
  std::vector<NamedText> lefs;
  lefs.reserve(given.size());
  for (std::string& lef : given) lefs.push_back({fmt::format("lefs[{}]", lefs.size()), std::move(lef)});
  return lefs;
}

CheckOptions take_check_options(Keywords& keywords) {
  CheckOptions options;
  take_layers(keywords, options.layers);
  take_board_limits(keywords, options.limits);
  keywords.store("waive", options.waive);
  return options;
}

PictureOptions take_picture_options(Keywords& keywords) {
  PictureOptions options;
  keywords.store("width", options.size.width);
  keywords.store("height", options.size.height);
  keywords.take("crop", [&](py::handle value) {
    const auto [x0, y0, x1, y1] = value.cast<std::array<float, 4>>();
    options.crop.emplace().include(ScenePoint{x0, y0});
    options.crop->include(ScenePoint{x1, y1});
  });
  keywords.take("layer", [&](py::handle value) { options.layer = py::str(value); });
  keywords.store("layers_apart", options.layers_apart);
  keywords.store("for_print", options.for_print);
  return options;
}

GenerateOptions take_random_design(Keywords& keywords) {
  GenerateOptions options;
  keywords.store("width", options.width);
  keywords.store("height", options.height);
  keywords.store("pins", options.pins);
  keywords.store("density", options.density);
  keywords.store("maze", options.maze);
  return options;
}

ReportFormat to_report_format(const std::string& word) {
  constexpr std::array<std::string_view, 4> kFormats{"text", "json", "csv", "markdown"};
  return static_cast<ReportFormat>(parse_word(word, kFormats));
}

PictureFormat to_picture_format(const std::string& word) {
  return static_cast<PictureFormat>(parse_word(word, std::array<std::string_view, 3>{"png", "svg", "pdf"}));
}

}  // namespace gridroute::python
