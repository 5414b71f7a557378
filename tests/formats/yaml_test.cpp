#include "netlist/grid/yaml.hpp"

#include <gmock/gmock.h>

#include "tests/formats/error_of.hpp"

namespace gridroute {
namespace {

using testing::HasSubstr;

constexpr const char* kEverything = R"(name: all
grid: {width: 10, height: 8, layers: [{name: M1, direction: horizontal}, {direction: vertical}], moves: 8}
costs: {via: 2.5, bend: 1, wrong_way: 0}
map: |
  ..#

  #...#
blockages:
  - {rect: [1, 4, 2, 5]}
  - {rect: [7, 0, 7, 3], layer: 1}
regions:
  - {rect: [0, 6, 9, 7], cost: 4}
nets:
  - {name: clk, pins: [[0, 0], [9, 7, 1]]}
  - {name: "d[0]", pins: [[5, 5, 0]]}
routes:
  - {net: clk, paths: [[[0, 0, 0], [0, 1, 0], [0, 1, 1]]]}
)";

GridDesign parsed(const std::string& text) { return parse_grid_design(text, "f.yaml"); }

std::string complaint(const std::string& text) {
  return error_of([&] { parsed(text); });
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string on_grid(const std::string& rest) { return "grid: {width: 5, height: 4, layers: 2}\n" + rest; }

TEST(Yaml, ReadsTheWholeFormat) {
  const GridDesign expected{
      .name = "all",
      .width = 10,
      .height = 8,
      .layers = {{"M1", Direction::horizontal}, {"", Direction::vertical}},
      .moves = Moves::eight,
      .costs = {2.5, 1, 0},
      .map = {"..#", "", "#...#"},
      .blockages = {{1, 4, 2, 5}, {7, 0, 7, 3, 1}},
      .regions = {{{0, 6, 9, 7}, 4}},
      .nets = {{"clk", {{0, 0, kAllLayers}, {9, 7, 1}}, {{{0, 0, 0}, {0, 1, 0}, {0, 1, 1}}}}, {"d[0]", {{5, 5, 0}}}}};
  EXPECT_EQ(parsed(kEverything), expected);
  EXPECT_EQ(parsed(to_yaml(expected)), expected);
}

TEST(Yaml, WaysOfSavingAndSpellingGiveTheSameDesign) {
  const std::vector<std::pair<std::string, std::string>> changes{
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"}\n", "}  # note\n"},
      {"}\n", "}\n\n"},
      {"}\n", "}\n\t# note\n\t\n"},
      {"name: all\n", "name: all\n\t# note\n"},
      {"[5, 5, 0]", "{x: 5, y: 5, layer: m1}"},
      {"[0, 1, 0]", "[0, 1, M1]"},
      {"pins: [[0, 0], [9, 7, 1]]", "from: [0, 0], to: [9, 7, 1]"},
      {", ", ",\t"},
      {", ", ","},
      {"  - ", "- "},
      {"pins", "PINS"},
      {"vertical", "Vertical"},
      {"name: all", "---\nname: all"},
      {"1]]]}\n", "1]]]}"},
      {"1]]]}\n", "1]]]}\n...\n"},
      {"[1, 4, 2, 5]", "[2, 5, 1, 4]"},
      {"[0, 6, 9, 7]", "[0, 6, 99, 99]"},
      {"width: 10", "width: 010"},
      {"width: 10", "width: 10.0"},
      {"[5, 5, 0]", "[5.0, 5.00, 0.0]"},
      {"#...#", "#   #  "},
      {"{name: clk, pins: [[0, 0], [9, 7, 1]]}",
       "name: clk\n    pins:\n      - [0, 0]\n      - - 9\n        - 7\n        - 1"}};
  for (const auto& [from, to] : changes) EXPECT_EQ(parsed(replaced(kEverything, from, to)), parsed(kEverything)) << to;
}

TEST(Yaml, ALayersNameMayLookLikeAFloat) {
  const GridDesign design =
      parsed("grid: {width: 2, height: 2, layers: ['1.0', '2.0']}\nnets: [[[0, 0, 1.0], [1, 1, 1]]]");
  EXPECT_EQ(design.nets.at(0).pins, (std::vector<Cell>{{0, 0, 0}, {1, 1, 1}}));
}

TEST(Yaml, SectionsMayComeInAnyOrderOrBeEmpty) {
  const GridDesign design = parsed("routes:\nnets: [{name: a, pins: []}]\ncosts:\ngrid: {width: 2, height: 3}");
  EXPECT_EQ(design, (GridDesign{.width = 2, .height = 3, .nets = {{"a"}}}));
}

TEST(Yaml, NamesKeepTheirSpelling) {
  for (const std::string name : {"NULL", "null", "~", "010", "no", "1e3", "0x1F", "-5", "a b", "шина"}) {
    EXPECT_EQ(parsed(on_grid("nets:\n  - {name: " + name + ", pins: []}\n")).nets.at(0).name, name);
    EXPECT_EQ(parsed(on_grid("nets:\n  - name: " + name + "\n    pins: []\n")).nets.at(0).name, name);
  }
}

TEST(Yaml, NamesThatOtherReadersWouldConvertAreQuoted) {
  for (const std::string name : {"NULL", "010", "No", "y", "1e3", "-", "a: b", "*a"}) {
    EXPECT_THAT(to_yaml({.width = 1, .height = 1, .nets = {{name}}}), HasSubstr("{name: \"" + name + "\", "));
  }
}

TEST(Yaml, AliasesAreFollowed) {
  const GridDesign design = parsed(on_grid("blockages:\n  - {rect: &r [1, 1, 2, 2], layer: 0}\n  - {rect: *r}\n"));
  EXPECT_THAT(design.blockages, testing::ElementsAre(CellRect{1, 1, 2, 2, 0}, CellRect{1, 1, 2, 2}));
}

TEST(Yaml, TextThatLooksLikeListEntriesStaysText) {
  const GridDesign design = parsed(on_grid("name: |\n  - [1]\n  - [2]\nblockages:\n  - {rect: [0, 0, 0, 0]}\n"));
  EXPECT_EQ(design.name, "- [1]\n- [2]\n");
  EXPECT_EQ(design.blockages.size(), 1);
  EXPECT_EQ(parsed(on_grid("name: \"a\n  - [1]\n  b\"\n")).name, "a - [1] b");
}

TEST(Yaml, ErrorsGiveThePlaceAndTheCause) {
  const std::string net_a = "nets:\n  - {name: a, pins: [[1, 1]]}\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "f.yaml:1:1: the file is empty"},
      {"- 1\n", "1:1: the design must be a map"},
      {"name: x\n", "1:1: the design needs the key 'grid'"},
      {"grid:\n", "1:1: grid must be a map"},
      {"grid: {widht: 5, height: 4}", "1:8: unknown key 'widht' in grid; did you mean 'width'?"},
      {"grid: {width: 5, height: 4, width: 6}", "1:29: the key 'width' is repeated"},
      {"grid: {width: five, height: 4}", "1:15: width must be a whole number from 1 to 32000, not 'five'"},
      {"grid: {width: 5.5, height: 4}", "1:15: width must be a whole number"},
      {"grid: {width: 5, height: 4, moves: 6}", "1:36: moves must be one of 4, 8, any"},
      {"grid: {width: 30000, height: 30000}", "1:7: the grid has 900000000 cells, more than the limit"},
      {"```yaml\n" + on_grid("```"), "1:1: a Markdown code fence"},
      {"name:\u00A0x\n" + on_grid(""), "1:6: not valid YAML, probably because of this no-break space"},
      {"grid:\n\twidth: 5\n", "2:1: YAML does not allow tabs"},
      {"grid: {width: 5, height: 4\nnets: []\n", "closing '}' is missing"},
      {on_grid("costs: {via: .nan}"), "2:14: the via cost must be a number"},
      {on_grid("costs: {via: -1}"), "2:14: the via cost must be a number from 0"},
      {on_grid("map: |\n  .....\n  ......\n"), "4:8: this row of the map is longer than the grid's width of 5"},
      {on_grid("map: |\n  .\n  .\n  .\n  .\n  #\n"), "7:3: the map has more rows"},
      {on_grid("map: |\n  ..*\n"), "3:5: a map holds only"},
      {on_grid("map: |\n  ..X\n"), "2:6: the letter X at [2, 0] has no partner"},
      {"map: [[0, 1], [0, 2]]", "1:19: a map holds only"},
      {"map: ''", "1:6: the map is empty"},
      {on_grid("obstacles: []"), "2:1: unknown key 'obstacles' in the design; did you mean 'blockages'?"},
      {on_grid("nets: [{source: [0, 0]}]"), "2:9: unknown key 'source' in a net; did you mean 'from'?"},
      {on_grid("nets: [{from: [0, 0]}]"), "2:8: a pin pair needs both"},
      {on_grid("nets: [{name: a}]"), "2:8: a net needs the key 'pins'"},
      {on_grid("nets:\n  - {name: d[0], pins: []}\n"), "3:12: put a name with brackets in quotes, as in \"d[0]\""},
      {on_grid("nets: [{pins: [], width: 2}]"), "2:26: a net's width must be odd"},
      {on_grid("nets: [{pins: [], layers: []}]"), "2:27: a net needs at least one layer"},
      {on_grid("blockages: [{rect: [0, 0, 1, 1], nets: [q]}]"), "2:41: the design has no net named 'q'"},
      {"grid: {width: 2, height: 2, layers: [top]}\nnets: [[[0, 0, tpo]]]", "2:16: no layer is named 'tpo'"},
      {on_grid("map:\n  ..\n  #.\n"), "3:3: write the map as `map: |`"},
      {on_grid("blockages:\n  - {rect: [5, 0, 6, 1]}\n"), "3:12: this rect is off the grid"},
      {on_grid("blockages:\n  - {rect: [0, 0, 1]}\n"), "3:12: a rect must be written [x0, y0, x1, y1]"},
      {on_grid("blockages:\n  - {rect: [0, 0, 1, 1], layer: 2}\n"), "3:33: layer must be a whole number from 0 to 1"},
      {on_grid("nets: 7"), "2:7: nets must be a list, not '7'"},
      {on_grid(net_a + "  - {name: b, pins: [[5, 0]]}\n"), "4:22: this pin of net 'b' is off the grid"},
      {on_grid(net_a + "  - {name: b, pins: [[0, 0, -1]]}\n"), "4:29: a layer must be"},
      {on_grid(net_a + "  - {name: b, pins: [[1, 1, 1]]}\n"),
       "4:22: nets 'a' and 'b' both have a pin on the cell [1, 1]"},
      {on_grid(net_a + "  - {name: a, pins: []}\n"), "4:12: there is already a net named 'a'"},
      {on_grid(net_a + "  - {name: , pins: []}\n"), "a net's name must be text, not nothing"},
      {on_grid(net_a + "route: []\n"), "4:1: unknown key 'route' in the design; did you mean 'routes'?"},
      {on_grid(net_a + "routes: [{net: b, paths: []}]"), "4:16: the design has no net named 'b'"},
      {on_grid(net_a + "routes: [{net: a, paths: [[[9, 0, 0]]]}]"), "4:28: this point is off the grid"},
      {on_grid("name: \"open\n" + net_a), "2:7: this quote is never closed"},
      {on_grid("---\nnets: []\n"), "3:1: a second YAML document"},
      {on_grid("name: caf\xE9\n"), "2:10: this is not UTF-8"},
      {on_grid("\x01"), "2:1: a control character"},
      {on_grid("nets: &x [*x]"), "2:11: this alias refers to the value that holds it"},
      {on_grid("nets: " + std::string(5000, '[')), "nested deeper than the limit"},
      {on_grid(","), "2:1: "},
      {",", "1:1: "}};
  for (const auto& [text, expected] : cases) EXPECT_THAT(complaint(text), HasSubstr(expected)) << text.substr(0, 200);
}

TEST(Yaml, AnAliasBombIsRefused) {
  std::string text = on_grid("nets:\n  - &a0 [1, 1]\n");
  for (int level = 1; level < 40; ++level) {
    const std::string below = "*a" + std::to_string(level - 1);
    text.append("  - &a")
        .append(std::to_string(level))
        .append(" [")
        .append(below)
        .append(", ")
        .append(below)
        .append("]\n");
  }
  EXPECT_THAT(complaint(text), HasSubstr("aliases expand the file beyond the limit"));
}

TEST(Yaml, ReadsAndWritesTheRulesOfSingleNets) {
  const GridDesign design = parsed(R"(grid: {width: 9, height: 9, layers: [top, bottom]}
blockages:
  - {rect: [4, 4, 5, 5], layer: bottom, nets: [vdd, n1_]}
nets:
  - {from: [0, 0], to: [8, 0]}
  - {name: vdd, pins: [[1, 7], [7, 7]], width: 3, spacing: 1, layers: top, priority: -2}
  - {name: n1, pins: []}
  - [[0, 2], [8, 2]]
routes:
  - {net: vdd, paths: [[[3, 7, 0], [7, 7, 0]]]}
  - {net: vdd, fixed: true, paths: [[[1, 7, 0], [3, 7, 0]]]}
)");
  EXPECT_EQ(design.nets.at(0).name, "n1_");
  EXPECT_EQ(design.nets.at(3).name, "n4");
  EXPECT_EQ(design.nets[1].rules, (GridNetRules{.width = 3, .spacing = 1, .layers = 1, .priority = -2}));
  EXPECT_EQ(design.nets[1].fixed, (std::vector<Wire>{{{1, 7, 0}, {3, 7, 0}}}));
  EXPECT_EQ(design.keepouts, (std::vector<GridKeepout>{{{4, 4, 5, 5, 1}, {1, 0}}}));
  EXPECT_TRUE(design.blockages.empty());
  EXPECT_EQ(parsed(to_yaml(design)), design);
}

TEST(Yaml, AMapStandsAloneWithItsPinsAsLetters) {
  const GridDesign expected{
      .width = 4,
      .height = 2,
      .map = {".#..", "...."},
      .nets = {{"A", {{3, 0, kAllLayers}, {0, 1, kAllLayers}}}, {"ST", {{3, 1, kAllLayers}, {0, 0, kAllLayers}}}}};
  for (const std::string text :
       {"map: |\n  T#.A\n  A..S\n", "map: |\n  T10A\n  A00S\n", "map: |\n  T 1 0 A\n  A, 0, 0, S\n",
        "map:\n  - [T, 1, 0, A]\n  - [A, 0, 0, S]\n", "{\n\t\"map\":[\"T#.A\",\n\t\"A..S\"]}"}) {
    EXPECT_EQ(parsed(text), expected) << text;
  }
  const GridDesign more = parsed("grid: {layers: 2}\nmap: [A.B.B]\nnets: [{name: A, pins: [[1, 0]], priority: 1}]");
  EXPECT_EQ(more.nets.at(0).pins.size(), 2);
  EXPECT_EQ(more.nets[0].rules.priority, 1);
  EXPECT_EQ(more.width * more.layers.size(), 10);
}

TEST(Yaml, UnprintableNamesAreKeptAndEscaped) {
  const GridDesign design = parsed(on_grid(R"(nets: [{name: "a\_\N\x7f\x9b\ufffe\"\\é", pins: []}])"));
  EXPECT_EQ(design.nets.at(0).name, "a\u00A0\u0085\x7F\u009B\uFFFE\"\\é");
  EXPECT_THAT(to_yaml(design), HasSubstr(R"("a\u00a0\u0085\u007f\u009b\ufffe\"\\é")"));
  EXPECT_EQ(parsed(to_yaml(design)), design);
  EXPECT_THAT(complaint(on_grid(R"("\x9b31m": 1)")), HasSubstr("'?31m'"));
}

}  // namespace
}  // namespace gridroute
