#include "check/chip_check.hpp"
#include "tests/chip/chips.hpp"

namespace gridroute::chip {
namespace {

std::string error_of(const std::string& def, const std::string& more_lef = "") {
  try {
    chip_from(def, more_lef);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::vector<Box> boxes_of(const std::vector<Shape>& shapes) {
  std::vector<Box> boxes(shapes.size());
  std::ranges::transform(shapes, boxes.begin(), &Shape::box);
  return boxes;
}

TEST(LefDef, ReadsLayerRules) {
  const Chip chip = chip_from(counter_def());
  ASSERT_EQ(chip.layers.size(), 7U);
  const Layer& m2 = chip.layers[2];
  EXPECT_FALSE(m2.horizontal);
  EXPECT_EQ(chip.microns(m2.width), 0.16);
  EXPECT_EQ(m2.min_area, 70'000 * 16);
  EXPECT_EQ(m2.spacing_for(4 * 600, 4 * 2000), 4 * 160) << "a row holds for metal that is wider than it says";
  EXPECT_EQ(m2.spacing_for(4 * 601, 4 * 1000), 4 * 160);
  EXPECT_EQ(m2.spacing_for(4 * 601, 4 * 1001), 4 * 400);
  EXPECT_EQ(m2.line_ends.at(0).within, 4 * 50);
  EXPECT_EQ(m2.x_tracks.size(), 62U);
  EXPECT_THAT(chip.notes, IsEmpty());
}

TEST(LefDef, PlacesCellsInAllEightOrientations) {
  const std::string lef = "MACRO M ORIGIN 1 1 ; SIZE 4 BY 2 ; OBS LAYER m1 ; RECT -1 -1 0 -0.5 ; END END M";
  const std::vector<std::pair<std::string, Box>> cases{{"N", {0, 0, 1000, 500}},     {"S", {3000, 1500, 4000, 2000}},
                                                       {"W", {1500, 0, 2000, 1000}}, {"E", {0, 3000, 500, 4000}},
                                                       {"FN", {3000, 0, 4000, 500}}, {"FS", {0, 1500, 1000, 2000}},
                                                       {"FW", {0, 0, 500, 1000}},    {"FE", {1500, 3000, 2000, 4000}}};
  for (const auto& [name, box] : cases) {
    const Chip chip =
        chip_from(def_with("COMPONENTS 1 ; - c M + PLACED ( 100 200 ) " + name + " ; END COMPONENTS"), lef);
    EXPECT_EQ(fixed_shapes(chip).at(0).box, nanometres(box.x0 + 100, box.y0 + 200, box.x1 + 100, box.y1 + 200)) << name;
  }
}

TEST(LefDef, ReadsPathsPolygonsAndRepeatsInMacros) {
  const Chip chip = chip_from(def_with(""), R"(MACRO M PROPERTY p "a ; END M" ; # END M
    OBS LAYER m1 ; WIDTH 0.2 ; PATH 0 0 1 0 ; POLYGON 0 0 2 0 2 1 1 1 1 2 0 2 ;
    RECT MASK 1 ITERATE 0 0 1 1 DO 2 BY 1 STEP 3 0 ; END END M)");
  EXPECT_THAT(
      boxes_of(chip.macros.back().obstructions),
      ElementsAre(nanometres(-100, -100, 1100, 100), nanometres(0, 0, 2000, 1000), nanometres(0, 1000, 1000, 2000),
                  nanometres(0, 0, 1000, 1000), nanometres(3000, 0, 4000, 1000)));
}

TEST(LefDef, ReadsViaArraysAndPorts) {
  const Chip chip = chip_from(def_with(R"(VIAS 9 ;
    - v + VIARULE r + CUTSIZE 100 100 + LAYERS m1 v1 m2 + CUTSPACING 200 200 + ENCLOSURE 10 20 30 40 + ROWCOL 1 2 ;
    END VIAS PINS 1 ; - p + NET n + PORT + LAYER m2 ( 0 0 ) ( 100 300 ) + FIXED ( 1000.0 1000 ) W
    + PORT + LAYER m3 ( 0 0 ) ( 10 10 ) + PLACED ( 0 0 ) N ; END PINS)"));
  EXPECT_THAT(boxes_of(chip.via_types.back().shapes),
              ElementsAre(nanometres(-210, -70, 210, 70), nanometres(-230, -90, 230, 90),
                          nanometres(-200, -50, -100, 50), nanometres(100, -50, 200, 50)));
  EXPECT_THAT(boxes_of(chip.ports.at(0).shapes),
              ElementsAre(nanometres(700, 1000, 1000, 1100), nanometres(0, 0, 10, 10)));
}

TEST(LefDef, RegularWiresReachPastTheirEndsAndSpecialOnesDoNot) {
  const Chip chip = chip_from(def_with(R"(NONDEFAULTRULES 1 ; - wide + LAYER m1 WIDTH 400 ; END NONDEFAULTRULES
    SPECIALNETS 1 ; - VDD + USE POWER + ROUTED m1 400 + SHAPE STRIPE ( 0 500 ) ( 900 * ) ; END SPECIALNETS
    NETS 2 ; - a + ROUTED m1 ( 1000 2000 ) ( 2000 * ) via12 ( * 3000 0 ) RECT ( -10 -20 30 40 ) ;
    - b + NONDEFAULTRULE wide + FIXED m1 ( 1000 5000 ) ( 2000 * ) ; END NETS)"));
  const Wiring& wiring = chip.nets.at(0).given;
  EXPECT_EQ(wiring.segments.at(0).box(), nanometres(920, 1920, 2080, 2080));
  EXPECT_EQ(wiring.segments.at(1).box(), nanometres(1920, 1920, 2080, 3000));
  EXPECT_EQ(wiring.patches.at(0), (Shape{2, nanometres(1990, 2980, 2030, 3040)}));
  EXPECT_EQ(chip.nets.at(1).locked.segments.at(0).box(), nanometres(800, 4800, 2200, 5200));
  EXPECT_EQ(chip.nets.at(2).special.segments.at(0).box(), nanometres(0, 300, 900, 700));
}

TEST(LefDef, LineEndsTabsAndLetterCaseChangeNothing) {
  const auto messy = [](const std::string& text) {
    return replaced(replaced(replaced(replaced(replaced(text, "\n", "\r\n"), " ;", ";"), " ", "\t"), "LAYER", "layer"),
                    "PLACED", "Placed");
  };
  const std::vector<FixedShape> clean = fixed_shapes(chip_from(counter_def()));
  EXPECT_TRUE(std::ranges::equal(clean, fixed_shapes(chip_from(messy(counter_def()), "", messy(tiny_lef()))), {},
                                 &FixedShape::box, &FixedShape::box));
}

TEST(LefDef, ErrorsGiveFileLineAndCause) {
  EXPECT_THAT(error_of(def_with("COMPONENTS 1 ;\n- c NOR9 ;\nEND COMPONENTS")),
              HasSubstr("a.def:5:5: unknown macro NOR9"));
  EXPECT_THAT(error_of(def_with("TRACKS X 0 DO 2 STEP 5 LAYER m9 ;")), HasSubstr("a.def:4:30: unknown layer m9"));
  EXPECT_THAT(error_of(def_with("NETS 1 ; - n ( c A ) ; END NETS")), HasSubstr("a.def:4:16: unknown component c"));
  EXPECT_THAT(
      error_of(def_with("COMPONENTS 1 ; - c INV ; END COMPONENTS NETS 2 ; - a ( c A ) ; - b ( c A ) ; END NETS")),
      HasSubstr("pin c/A is already on net a"));
  EXPECT_THAT(error_of(def_with("COMPONENTS 2 ; - c INV + PLACED ( 0 0 ) N - d INV ; END COMPONENTS")),
              HasSubstr("expected '+' or ';'"));
  EXPECT_THAT(error_of(def_with("DIEAREA ( 0 0 ) ( 1e12 5 ) ;")), HasSubstr("beyond the limit"));
  EXPECT_THAT(error_of(def_with(""), "MACRO M\n SIZE 1 BY x ;"), HasSubstr("more.lef:2:12: expected a number"));
  EXPECT_THAT(error_of(def_with(""), "MACRO M OBS LAYER m1 ; RECT ITERATE 0 0 1 1 DO 99999 BY 99999 STEP 0 0 ;"),
              HasSubstr("from 1 to"));
  EXPECT_THAT(
      error_of(def_with(""), "VIA v VIARULE r ; CUTSIZE 0.1 0.1 ; LAYERS m1 v1 m2 ;\n ENCLOSURE 0 0 0 -0.06 ; END v"),
      testing::ContainsRegex("more.lef:2:.*ENCLOSURE leaves no metal"));
}

TEST(LefDef, EveryTruncationIsRefused) {
  const std::string def = counter_def();
  for (std::size_t size = 0; size < def.size() - 2; size += 37)
    EXPECT_THAT(error_of(def.substr(0, size)), HasSubstr("a.def:")) << size;
}

TEST(LefDef, SpecialWiringOfASignalNetJoinsOnlyWhatItTouches) {
  const Chip chip = chip_from(
      def_with("PINS 2 ;" + port_at("p", "n", "m1", 1000, 1000) + port_at("q", "n", "m1", 5000, 1000) + R"(END PINS
    SPECIALNETS 1 ; - n + ROUTED m1 160 ( 1000 1000 ) ( 2000 * ) NEW m1 160 ( 4000 1000 ) ( 5000 * ) ; END SPECIALNETS
    NETS 1 ; - n ( PIN p ) ( PIN q ) ; END NETS)"));
  EXPECT_EQ(check(chip).total().unconnected, 1);
}

TEST(LefDef, ARoutingMayNotMoveACellOrDropAPin) {
  const Chip placed = chip_from(counter_def());
  const auto compare = [&](const std::string& from, const std::string& to) {
    require_same_design(placed, chip_from(replaced(counter_def(), from, to)), "b.def");
  };
  EXPECT_NO_THROW(compare("( PIN clk ) ( bit0 CLK )", "( bit0 CLK ) ( PIN clk )"));
  EXPECT_THAT([&] { compare("( bit0 CLK )", ""); }, testing::ThrowsMessage<InputError>(HasSubstr("net clk differs")));
  EXPECT_THROW(compare("PLACED ( 2000 2000 )", "PLACED ( 1600 2000 )"), InputError);
}

TEST(LefDef, WriterAddsWiringAndKeepsEveryOtherByte) {
  const std::string def =
      def_with("NETS 2 ;\n- a\\[1\\]   + USE SIGNAL ; # note\n- b + ROUTED m1 ( 0 0 ) ( 9 * ) + WEIGHT 2 ;\nEND NETS");
  Chip chip = chip_from(def);
  const std::string mark = "# Written by gridroute\n";
  EXPECT_EQ(write_def(chip), mark + def);
  EXPECT_EQ(write_def(chip_from(mark + def)), mark + def);
  chip.nets[0].added = {{{0, {400, 400}, {800, 400}, 640, 320, 320}}, {{0, {800, 400}}}, {{2, {0, 0, 80, 160}}}};
  chip.nets[1].given = {};
  EXPECT_EQ(write_def(chip), mark + def_with(R"(NETS 2 ;
- a\[1\]   + USE SIGNAL
      + ROUTED m1 ( 100 100 ) ( 200 100 )
      NEW m1 ( 200 100 ) via12
      NEW m2 ( 10 20 ) RECT ( -10 -20 10 20 ) ; # note
- b + WEIGHT 2 ;
END NETS)"));
}

}  // namespace
}  // namespace gridroute::chip
