#include <gmock/gmock.h>

#include <cmath>
#include "api/gridroute.hpp"
#include "netlist/files.hpp"
#include "netlist/grid/generate.hpp"
#include "tests/formats/error_of.hpp"

namespace gridroute {
namespace {

GridDesign wall_with_a_gap() {
  return {.width = 20,
          .height = 10,
          .blockages = {{.x0 = 9, .y0 = 0, .x1 = 10, .y1 = 7}},
          .nets = {{.name = "a", .pins = {{1, 1, 0}, {18, 1, 0}}}}};
}

TEST(Library, RoutesADesignBuiltInCode) {
  Design design = wall_with_a_gap();
  EXPECT_EQ(check(design).total().unconnected, 1);
  EXPECT_EQ(route(design).verdict.total().length, 31);
  EXPECT_EQ(check(design).total().unconnected, 0);
}

Design example(const std::string& name) {
  const std::string folder = GRIDROUTE_SOURCE_DIR "/designs/";
  DesignFiles files{.design = folder + name};
  if (name.ends_with(".def")) files.lefs = {folder + "tiny.lef"};
  return load(files);
}

template <class Kind>
using Spoilers = std::vector<std::pair<std::string, void (*)(Kind&)>>;

/// Every call must refuse each spoilt design, with a message that starts as given.
template <class Kind>
void expect_refusals(const Design& sound, const Spoilers<Kind>& spoilers) {
  for (const auto& [message, spoil] : spoilers) {
    Design design = sound;
    spoil(std::get<Kind>(design));
    EXPECT_THAT(error_of([&] { route(design); }), testing::StartsWith(message));
    EXPECT_THAT(error_of([&] { check(design); }), testing::StartsWith(message));
    EXPECT_THAT(error_of([&] { check(design, CheckOptions()); }), testing::StartsWith(message));
    EXPECT_THAT(error_of([&] { to_text(design); }), testing::StartsWith(message));
    EXPECT_THAT(error_of([&] { make_scene(design, {}); }), testing::StartsWith(message));
  }
}

TEST(Library, RefusesAGridThatNoFileCouldHold) {
  using G = GridDesign;
  expect_refusals<G>(
      wall_with_a_gap(),
      {{"width is 0, outside the limits of 1 to 32000", [](G& g) { g.width = 0; }},
       {"the number of layers is 0", [](G& g) { g.layers.clear(); }},
       {"layers[1] repeats the name 'm'",
        [](G& g) {
          g.layers = {{"m"}, {"m"}};
        }},
       {"blockages[0] reaches off the grid", [](G& g) { g.blockages[0].layer = 1; }},
       {"blockages[0] has its corners reversed", [](G& g) { std::swap(g.blockages[0].x0, g.blockages[0].x1); }},
       {"costs.via is -1,", [](G& g) { g.costs.via = -1; }},
       {"costs.bend is nan,", [](G& g) { g.costs.bend = NAN; }},
       {"regions[0].cost is 0.5,",
        [](G& g) {
          g.regions = {{{}, 0.5}};
        }},
       {"map[0] may hold only", [](G& g) { g.map = {".a."}; }},
       {"keepouts[0].nets[0] is 1, which is no index",
        [](G& g) {
          g.keepouts = {{{}, {1}}};
        }},
       {"nets[0].pins[0] of net a is off the grid", [](G& g) { g.nets[0].pins[0].y = 10; }},
       {"nets[1] repeats the name 'a'", [](G& g) { g.nets.push_back({"a"}); }},
       {"nets 'a' and 'b' both have a pin",
        [](G& g) {
          g.nets.push_back({"b", {{1, 1, 0}}});
        }},
       {"nets[0].rules.width must be odd", [](G& g) { g.nets[0].rules.width = 2; }},
       {"nets[0].rules.layers has no layer", [](G& g) { g.nets[0].rules.layers = 2; }},
       {"nets[0].wires[0] has no point", [](G& g) { g.nets[0].wires.emplace_back(); }},
       {"nets[0].fixed[0] leaves the grid", [](G& g) {
          g.nets[0].fixed = {{{-1, 0, 0}}};
        }}});
}

TEST(Library, RefusesABoardThatNoFileCouldHold) {
  using B = Board;
  const Spoilers<B> spoilers{{"pads[1].net is 9999, which is no index", [](B& b) { b.pads[1].net = 9999; }},
                             {"pads[0].shapes is empty", [](B& b) { b.pads[0].shapes.clear(); }},
                             {"pads[0].layers must be", [](B& b) { b.pads[0].layers = layer_bit(40); }},
                             {"nets[0].net_class is -1", [](B& b) { b.nets[0].net_class = -1; }},
                             {"nets[0].pads[0] is 9999", [](B& b) { b.nets[0].pads = {9999}; }},
                             {"pads[",
                              [](B& b) {
                                for (BoardNet& net : b.nets) net.pads.clear();
                              }},
                             {"tracks[0].layer is 7", [](B& b) { b.tracks = {{.layer = 7}}; }},
                             {"tracks[0].b.x is",
                              [](B& b) {
                                b.tracks = {{.b = {INT64_MAX, 0}}};
                              }},
                             {"vias[0].type is 99", [](B& b) { b.vias = {{.type = 99}}; }},
                             {"zones[0].shape.points is empty", [](B& b) { b.zones = {{}}; }},
                             {"import_faults[0] names an item",
                              [](B& b) {
                                b.import_faults = {{.item = {ItemId::Kind::via, 99}}};
                              }},
                             {"jumpers[0] must be two pads of one net",
                              [](B& b) {
                                b.jumpers = {{b.nets[1].pads[0], b.nets[2].pads[0]}};
                              }},
                             {"outline is empty", [](B& b) { b.outline.clear(); }},
                             {"rules.classes is empty", [](B& b) { b.rules.classes.clear(); }},
                             {"rules.classes[0].width is -1", [](B& b) { b.rules.classes[0].width = -1; }},
                             {"rules.classes[0].via_types[0] is 99", [](B& b) { b.rules.classes[0].via_types = {99}; }},
                             {"rules.custom[0].a.nets is 99", [](B& b) { b.rules.custom = {{.a = {.nets = 99}}}; }},
                             {"rules.pairs[0].positive is -1", [](B& b) { b.rules.pairs = {{}}; }}};
  for (const char* name : {"chaser.dsn", "logger.kicad_pcb"}) expect_refusals(example(name), spoilers);
}

TEST(Library, RefusesAChipThatNoFileCouldHold) {
  using C = Chip;
  expect_refusals<C>(example("counter.def"),
                     {{"def_unit is 0", [](C& c) { c.def_unit = 0; }},
                      {"die has its corners reversed", [](C& c) { std::swap(c.die.x0, c.die.x1); }},
                      {"layers[0].width is -2", [](C& c) { c.layers[0].width = -2; }},
                      {"layers[0].x_tracks must ascend",
                       [](C& c) {
                         c.layers[0].x_tracks = {2, 1};
                       }},
                      {"layers[0].corners[0].rows is empty", [](C& c) { c.layers[0].corners = {{}}; }},
                      {"components[0].macro is 99", [](C& c) { c.components[0].macro = 99; }},
                      {"blockages[0].layer is 99", [](C& c) { c.blockages = {{99}}; }},
                      {"nets[0].pins[0].pin is 99", [](C& c) { c.nets[0].pins[0].pin = 99; }},
                      {"nets[0].rule is 5", [](C& c) { c.nets[0].rule = 5; }},
                      {"nets[0].added.vias[0].type is 99", [](C& c) { c.nets[0].added.vias = {{99}}; }}});
}

TEST(Library, WritesNothingThatCouldNotBeRead) {
  GridDesign grid = wall_with_a_gap();
  grid.nets[0].wires = {{{1, 1, 0}, {1, -5, 0}}};
  EXPECT_EQ(check(grid).violations.at(0).kind, FaultKind::outside);
  EXPECT_EQ(error_of([&] { to_text(grid); }), "nets[0].wires[0] leaves the grid");

  grid.nets = {{.pins = {{0, 0, 0}, {3, 0, 0}}, .wires = {{{0, 0, 0}, {3, 0, 0}}}}, {.name = "n1"}};
  EXPECT_EQ(check(parse({{"nameless.yaml", to_text(grid)}})).nets[0].name, "n1_");

  Design board = example("logger.kicad_pcb");
  std::get<Board>(board).tracks = {{.net = 999}};
  EXPECT_THAT(error_of([&] { to_text(board); }), testing::StartsWith("tracks[0].net is 999"));

  Design chip = example("counter.def");
  std::get<Chip>(chip).nets.erase(std::get<Chip>(chip).nets.begin());
  EXPECT_THAT(error_of([&] { to_text(chip); }), testing::HasSubstr("no longer has this file's nets"));
  std::get<Chip>(chip).source = {};
  EXPECT_THAT(error_of([&] { to_text(chip); }), testing::HasSubstr("read from a DEF"));
}

TEST(Library, NamesAnOptionByItsField) {
  const auto refusal = [](const std::string& name, const RouteOptions& options) {
    Design design = example(name);
    return error_of([&] { route(design, options); });
  };
  EXPECT_EQ(refusal("demo.yaml", {.keep_tracks = true}), "`keep_tracks` is only for chips");
  EXPECT_EQ(refusal("demo.yaml", {.time_limit = NAN}), "`time_limit` must be 0 or more");
  EXPECT_EQ(refusal("demo.yaml", {.net_order = {1, 1}}), "net_order[1] repeats a net");
  EXPECT_THAT(refusal("chaser.dsn", {.board = {.via_cost = -1}}), testing::StartsWith("`via_cost` is -1"));
  EXPECT_THAT(error_of([] { generate({.width = -3}); }), testing::StartsWith("width is -3"));
}

TEST(Library, AnErrorHasItsPlaceAsFields) {
  const auto fields = [](const auto& call) {
    try {
      call();
    } catch (const InputError& error) {
      return std::tuple(error.file, error.line, error.column, error.cause);
    }
    return std::tuple<std::string, std::size_t, std::size_t, std::string>();
  };
  using testing::FieldsAre;
  EXPECT_THAT(fields([] {
                parse({{"a.yaml", "name: x\ngrid: {width: 0, height: 1}"}});
              }),
              FieldsAre("a.yaml", 2, 15, testing::StartsWith("width must")));
  EXPECT_THAT(fields([] { load({"missing.dsn"}); }),
              FieldsAre("missing.dsn", 0, 0, testing::StartsWith("cannot read")));
}

TEST(Library, ReadsFromMemoryWhatItReadsFromFiles) {
  const auto text = [](const std::string& name) {
    return NamedText{name, "\xEF\xBB\xBF" + read_file(GRIDROUTE_SOURCE_DIR "/designs/" + name)};
  };
  for (const DesignTexts& texts : {DesignTexts{text("demo.yaml")}, DesignTexts{text("chaser.dsn")},
                                   DesignTexts{.design = text("counter.def"), .lefs = {text("tiny.lef")}},
                                   DesignTexts{.design = text("logger.kicad_pcb"),
                                   .project = text("logger.kicad_pro"),
                                   .custom_rules = text("logger.kicad_dru")}}) {
    Design parsed = parse(texts);
    Design loaded = example(texts.design.name);
    EXPECT_TRUE(is_clean(route(parsed).verdict));
    route(loaded);
    EXPECT_EQ(to_text(parsed), to_text(loaded)) << texts.design.name;
  }
}

TEST(Library, CancellingFromAProgressReportLeavesALegalResult) {
  Design design = load({.design = GRIDROUTE_SOURCE_DIR "/designs/four-layer.yaml"});
  std::stop_source cancel;
  const RouteResult result =
      route(design, {}, {.on_progress = [&](const Progress&) { cancel.request_stop(); }, .stop = cancel.get_token()});
  EXPECT_TRUE(result.stopped);
  EXPECT_THAT(check(design).violations, testing::IsEmpty());
}

}  // namespace
}  // namespace gridroute
