// Reads a design section by section. Begin at DsnReader::read.

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "netlist/geometry/polygons.hpp"
#include "netlist/specctra/dsn_clauses.hpp"
#include "netlist/specctra/dsn_outline.hpp"
#include "netlist/specctra/dsn_own_rules.hpp"
#include "netlist/specctra/dsn_pair_rules.hpp"
#include "netlist/specctra/dsn_placement.hpp"
#include "netlist/specctra/specctra.hpp"
#include "netlist/specctra/wiring.hpp"
#include "netlist/system.hpp"

namespace gridroute {
namespace specctra {
namespace {

constexpr double kInch = 25'400 * kMicron;  ///< the unit of a design that names none

DsnSpelling read_spelling(const Document& document) {
  DsnSpelling spelling;
  spelling.name = (*document.root().words()).text();
  spelling.quote = document.quote();
  if (const Element resolution = document.root().list("resolution")) {
    const Element unit = resolution.word(0, "a unit and a count");
    const Element count = resolution.word(1, "a unit and a count");
    read_unit(unit);
    if (count.number() < 1 || count.number() > 1e9) count.fail("a resolution must be from 1 to 1000000000");
    spelling.unit = unit.text();
    for (char& letter : spelling.unit) letter = static_cast<char>(std::tolower(letter));
    spelling.steps_per_unit = std::llround(count.number());
  }
  return spelling;
}

std::vector<BoardLayer> read_layers(Element root) {
  const Element structure = root.list("structure");
  if (!structure) root.fail("the design has no (structure ...)");
  std::vector<BoardLayer> layers;
  for (const Element layer : structure.lists("layer")) {
    const std::string_view name = name_of(layer);
    if (layers.size() == kMaxBoardLayers) layer.fail(fmt::format("more than {} layers", kMaxBoardLayers));
    if (std::ranges::count(layers, name, &BoardLayer::name) > 0) layer.fail(fmt::format("a second layer {}", name));
    layers.push_back({std::string(name), layer.value("type").is("power"), layer.value("direction").is("off")});
  }
  if (layers.empty()) structure.fail("the design has no (layer ...)");
  return layers;
}

/// A section that is repeated, in another file, or put inside another by a lost bracket would otherwise be skipped.
void refuse_stray_sections(Element root) {
  for (const std::string_view tag : {"structure", "placement", "library", "network", "wiring"}) {
    if (const Element again = *root.lists(tag).without_first(1)) again.fail(fmt::format("a second ({} ...)", tag));
    for (const Element section : root.lists()) {
      if (const Element inner = section.list(tag)) {
        inner.fail(fmt::format("({} ...) lies inside ({} ...); a ')' is missing above", tag, section.text()));
      }
    }
    for (const Element parent : {root, root.list(tag)}) {
      if (const Element file = parent.list("file"))
        file.fail("(file ...) is not followed; put that file's text in its place");
    }
  }
}

WiringStatus status_of(Element wire) {
  const Element type = wire.value("type");
  if (type.is("fix")) return WiringStatus::locked;
  return type.is("protect") ? WiringStatus::kept : WiringStatus::given;
}

class DsnReader {
 public:
  explicit DsnReader(const Document& document)
      : root_(document.root()),
        structure_(root_.list("structure")),
        dsn_({.layers = read_layers(root_)}),
        board_(dsn_.board),
        nets_(board_) {
    dsn_.spelling = read_spelling(document);
    dsn_.unit = scale_of(root_, {kInch});
    scale_ = scale_of(structure_, dsn_.unit);
  }

  Board read() && {
    refuse_stray_sections(root_);
    read_controls(structure_, board_);
    read_outline(structure_, scale_, dsn_.shapes, board_);
    Library library(dsn_, root_.list("library"));
    PlacementReader placement(dsn_, library);
    placement.read(root_.list("placement"), structure_);
    nets_.read(root_.list("network"));
    const NetScopes scopes(dsn_, library, nets_, root_);
    placement.assign_conductors();
    read_keepout_areas();
    read_planes();
    read_wiring(library);
    add_layer_planes();
    if (board_.zones.size() > kMaxPlanes) structure_.fail(fmt::format("more than {} planes", kMaxPlanes));
    resolve_rules(scopes);
    board_.source = SourceRecord::keep(std::make_shared<DsnSpelling>(std::move(dsn_.spelling)));
    return std::move(board_);
  }

 private:
  void read_keepout_areas() {
    Cover cut_outs;
    for (const Element list : structure_.lists()) {
      for (RuledKeepout& entry : read_keepouts(dsn_, list, scale_)) {
        if (entry.is_cut_out) add_shape(cut_outs, entry.keepout.shape);
        if (entry.is_cut_out && entry.rules.empty()) continue;
        if (!entry.rules.empty()) dsn_.item_rules.keepouts.emplace_back(board_.keepouts.size(), entry.rules);
        board_.keepouts.push_back(std::move(entry.keepout));
      }
    }
    if (!cut_outs.empty()) board_.outline = difference(board_.outline, cut_outs);
    if (board_.outline.empty()) structure_.fail("keepouts cover the whole board");
  }

  void add_zone(Zone zone, const OwnRules& rules) {
    if (!rules.empty()) dsn_.item_rules.zones.emplace_back(board_.zones.size(), rules);
    board_.zones.push_back(std::move(zone));
  }

  void read_planes() {
    for (const Element list : structure_.lists("plane")) {
      const Element net = list.word(0, "a name");
      ZoneSettings settings;
      const OwnRules rules = dsn_.scopes.read_own(list, scale_, &settings.min_width);
      for (const Figure& figure : dsn_.shapes.figures(list, scale_)) {
        const LayerMask layers = dsn_.shapes.layers(figure.layer);
        if (layers == 0)
          add_note(board_, fmt::format("a plane on the unknown layer {} is ignored", figure.layer.text()));
        for (int layer = 0; layer < std::ssize(board_.layers); ++layer) {
          if (!has_layer(layers, layer) || net.text().empty()) continue;
          dsn_.shapes.spend(list, figure.shape);
          add_zone({nets_.net_named(net), layer, figure.shape, settings}, rules);
        }
      }
    }
  }

  /// A power layer that names one net, and has no plane drawn on it, is all that net's.
  void add_layer_planes() {
    LayerMask drawn = 0;
    for (const Zone& zone : board_.zones) drawn |= layer_bit(zone.layer);
    int layer = -1;
    for (const Element list : structure_.lists("layer")) {
      const Elements names = list.list("use_net").words();
      if (!board_.layers[++layer].power || names.empty() || has_layer(drawn, layer)) continue;
      if (!names.without_first(1).empty()) {
        add_note(board_, fmt::format("layer {} names several nets but has no planes, so it joins none", name_of(list)));
        continue;
      }
      for (Polygons& piece : split_pieces(board_.outline)) {
        add_zone({nets_.net_named(*names), layer, to_shape(std::move(piece))}, {});
        dsn_.shapes.spend(list, board_.zones.back().shape);
      }
    }
  }

  void read_wiring(Library& library) {
    const Element section = root_.list("wiring");
    WiringReader reader{
        dsn_.shapes, scale_of(section, dsn_.unit), board_.via_types,
        [&](Element name, Point /*at*/) {
          const std::optional<int> type = library.via_type(name);
          if (!type) name.fail(fmt::format("the library has no padstack {} with copper", name.text()));
          return type;
        },
        [](Element name, Point /*at*/) { name.fail(fmt::format("the design has no layer {}", name.text())); }};
    for (const Element list : section.lists()) {
      if (!list.is_any({"wire", "via"})) continue;
      const Element name = list.value("net");
      const NetId net = name.text().empty() ? kNoNet : nets_.net_named(name);
      const WiringStatus status = status_of(list);
      std::optional<Coord> own_width;  // says nothing about new wiring
      const OwnRules rules = dsn_.scopes.read_own(list, reader.scale, &own_width);
      reader.read(list, net, status);
      if (!rules.empty() && reader.wiring.zones.empty()) dsn_.item_rules.wiring.emplace_back(net, rules);
      for (Zone& zone : std::exchange(reader.wiring.zones, {})) {
        if (net != kNoNet) {
          add_zone(std::move(zone), rules);
          continue;
        }
        const LayerShape copper{layer_bit(zone.layer), std::move(zone.shape)};
        if (status != WiringStatus::locked) dsn_.spelling.filled_wires.push_back(copper);
        loose_copper_.emplace_back(copper, rules);
      }
    }
    board_.tracks = std::move(reader.wiring.tracks);
    board_.vias = std::move(reader.wiring.vias);
  }

  /// Nothing pours a filled wire without a net again, so it is as fixed as a pad.
  void add_loose_copper() {
    int count = 0;
    for (auto& [copper, rules] : loose_copper_) {
      OwnRules own;
      own.add(rules);
      if (!own.empty()) dsn_.item_rules.pads.emplace_back(board_.pads.size(), own);
      board_.pads.push_back({.name = fmt::format("(filled wire {})", ++count),
                             .at = bounds(copper.shape).centre(),
                             .shapes = {copper},
                             .layers = copper.layers});
    }
  }

  void resolve_rules(const NetScopes& scopes) {
    Coord edge_clearance = 0;
    for (const Element boundary : structure_.lists("boundary")) {
      const OwnRules own = dsn_.scopes.read_own(boundary, scale_);
      edge_clearance = std::max({edge_clearance, own.least, scopes.named().widest(own.clearance_class)});
    }
    const Element where = root_.list("network") ? root_.list("network") : structure_;
    RuleList rules(board_.rules, where);
    const ClassNames names = make_classes(board_, scopes, edge_clearance, rules, where);
    add_pair_rules(dsn_, root_, nets_, scopes, rules);
    add_loose_copper();  // only now, since `nets_` refers to the pads' names
    apply_own_rules(board_, dsn_.item_rules, scopes.named(), names);
  }

  Element root_;
  Element structure_;
  DsnContext dsn_;
  Board& board_;
  Scale scale_;  ///< the structure's
  NetworkReader nets_;
  std::vector<std::pair<LayerShape, OwnRules>> loose_copper_;
};

}  // namespace
}  // namespace specctra

Board read_dsn(std::string_view text, std::string_view file) {
  const specctra::Document document(text, file, "pcb", "Specctra design (DSN)");
  Board board = specctra::DsnReader(document).read();
  board.name = os::path_from(file).stem().string();
  return board;
}

}  // namespace gridroute
