#include <gmock/gmock.h>

#include <cmath>

#include "api/sketch.hpp"
#include "netlist/files.hpp"
#include "tests/formats/error_of.hpp"
#include "tests/scratch_folder.hpp"

namespace gridroute {
namespace {

BoardSketch two_parts() {
  return {.outline = {{0, 0}, {30, 0}, {30, 20}, {0, 20}},
          .layers = 4,
          .track_width = 0.3,
          .parts = {{.name = "J1",
                     .at = {5, 10},
                     .angle = 90,
                     .pads = {{.net = "a \"b\"\\", .at = {2, 0}, .size = {1.6, 1.6}, .drill = 0.8, .round = true},
                              {.net = "GND", .at = {-2, 0}, .size = {1.6, 1.6}, .drill = 0.8}}},
                    {.name = "R1",
                     .at = {25, 10},
                     .back = true,
                     .pads = {{.name = "A", .net = "a \"b\"\\", .at = {0, -2}, .size = {1, 0.6}},
                              {.net = "GND", .at = {0, 2}, .size = {1, 0.6}}}}},
          .zones = {{.net = "GND", .layer = "In1.Cu"}},
          .keepouts = {{.outline = {{14, 0}, {16, 0}, {16, 14}, {14, 14}}}}};
}

TEST(Sketch, ABoardHasWhatWasSaidAndIsSavedWithItsRules) {
  Design design = build(two_parts());
  const Board& board = std::get<Board>(design);
  ASSERT_EQ(board.pads.size(), 4);
  EXPECT_EQ(board.pads[0].name, "J1-1");
  EXPECT_EQ(board.nets[board.pads[0].net].name, "a \"b\"\\");
  EXPECT_EQ(board.pads[0].at, board.to_point({5, 8}));
  EXPECT_EQ(board.pads[0].layers, 0b1111);
  EXPECT_EQ(board.pads[2].name, "R1-A");
  EXPECT_EQ(board.pads[2].at, board.to_point({25, 8}));
  EXPECT_EQ(board.pads[2].layers, 0b1000);
  EXPECT_EQ(board.zones.at(0).layer, 1);

  const Verdict verdict = route(design).verdict;
  EXPECT_TRUE(is_clean(verdict) && verdict.violations.empty());
  EXPECT_GT(verdict.nets[board.pads[0].net].tally.length, 23) << "round the keepout";

  const TestFolder folder;
  save(design, verdict, folder / "built.kicad_pcb");
  const Design again = load({folder / "built.kicad_pcb"});
  EXPECT_EQ(std::get<Board>(again).class_of(0).width, 300'000);
  EXPECT_NEAR(check(again).total().length, verdict.total().length, 1e-6);
}

TEST(Sketch, ABoardsMistakeIsNamedByItsField) {
  const auto refusal = [](void (*spoil)(BoardSketch&)) {
    BoardSketch sketch = two_parts();
    spoil(sketch);
    return error_of([&] { build(sketch); });
  };
  using testing::StartsWith;
  EXPECT_EQ(refusal([](BoardSketch& s) { s.outline.resize(2); }), "outline needs three corners or more");
  EXPECT_EQ(refusal([](BoardSketch& s) { s.layers = 3; }), "layers must be even");
  EXPECT_THAT(refusal([](BoardSketch& s) { s.clearance = NAN; }), StartsWith("clearance is nan"));
  EXPECT_THAT(refusal([](BoardSketch& s) { s.parts[1].pads[1].size = {}; }), StartsWith("parts[1].pads[1].size is 0"));
  EXPECT_THAT(refusal([](BoardSketch& s) { s.parts[0].pads[0].drill = 2; }), StartsWith("parts[0].pads[0].drill"));
  EXPECT_EQ(refusal([](BoardSketch& s) { s.zones[0].net = "GDN"; }), "zones[0].net is no pad's net");
  EXPECT_EQ(refusal([](BoardSketch& s) { s.zones[0].layer = "F.cu"; }),
            "zones[0].layer is 'F.cu'; did you mean 'F.Cu'?");
}

ChipSketch two_inverters() {
  return {.lefs = {{"tiny.lef", read_file(GRIDROUTE_SOURCE_DIR "/designs/tiny.lef")}},
          .die = {0, 0, 12, 8},
          .cells = {{"u1", "INV", {2, 2}}, {"u2", "INV", {8, 2}, "FN"}},
          .ports = {{"in", "m3", {0, 3.32, 0.6, 3.48}}},
          .blockages = {{"m3", {5, 0, 6, 6}}},
          .nets = {{"a", {{"", "in"}, {"u1", "A"}}}, {"b", {{"u1", "Y"}, {"u2", "A"}}}}};
}

TEST(Sketch, AChipIsRoutedAndSavedAsADef) {
  Design design = build(two_inverters());
  EXPECT_EQ(std::get<Chip>(design).components.at(1).orientation, chip::Orientation::fn);
  EXPECT_EQ(std::get<Chip>(design).blockages.size(), 1);
  EXPECT_EQ(check(design).total().unconnected, 2);
  EXPECT_TRUE(is_clean(route(design).verdict));
  const std::string text = to_text(design);
  EXPECT_THAT(text, testing::HasSubstr("- u2 INV + PLACED ( 8000 2000 ) FN ;"));
  EXPECT_TRUE(is_clean(check(parse({.design = {"built.def", text}, .lefs = two_inverters().lefs}))));
}

TEST(Sketch, AChipsMistakeIsNamedWithoutALineThatNobodyWrote) {
  const auto refusal = [](void (*spoil)(ChipSketch&)) {
    ChipSketch sketch = two_inverters();
    spoil(sketch);
    return error_of([&] { build(sketch); });
  };
  EXPECT_EQ(refusal([](ChipSketch& s) { s.die = {}; }), "die needs x0 < x1 and y0 < y1");
  EXPECT_EQ(refusal([](ChipSketch& s) { s.nets[1].name = "a b"; }),
            "nets[1].name is 'a b', which cannot be a name in a DEF");
  EXPECT_EQ(refusal([](ChipSketch& s) { s.nets.erase(s.nets.begin()); }), "ports[0] is a pin of no net");
  EXPECT_THAT(refusal([](ChipSketch& s) { s.cells[0].macro = "NOR9"; }),
              testing::AllOf(testing::HasSubstr("NOR9"), testing::Not(testing::HasSubstr(".def"))));
  EXPECT_THAT(refusal([](ChipSketch& s) { s.lefs[0].text = "LAYER"; }), testing::StartsWith("tiny.lef:"));
}

}  // namespace
}  // namespace gridroute
