#include "tests/kicad_rules/rules_board.hpp"

namespace gridroute::kicad_rules_test {
namespace {

constexpr std::string_view kWide = "clearance (min 0.7mm)";

/// Whether a rule with the condition holds between new tracks of two nets.
bool holds(std::string_view condition, NetId a, NetId b, int layer = 0) {
  const Board board =
      read({.net_settings = R"("classes": [{"name": "HV", "nets": ["HV1"]}])", .rules = rule(kWide, condition)});
  EXPECT_EQ(between_tracks(board, a, b, layer), between_tracks(board, b, a, layer));
  return between_tracks(board, a, b, layer) == 700;
}

TEST(CustomRules, ConditionsOnNets) {
  EXPECT_TRUE(holds("A.NetName == 'hv*' && B.NetName == '/bus/S?'", kHv, kS1));
  EXPECT_FALSE(holds("A.NetName == 'hv*' && B.NetName == '/bus/S?'", kHv, kGnd));
  EXPECT_TRUE(holds("A.hasNetclass('HV') && A.NetClass != B.NetClass", kHv, kGnd));
  EXPECT_FALSE(holds("A.NetClass != B.NetClass", kS1, kGnd));
  EXPECT_TRUE(holds("A.inDiffPair('D') && !AB.isCoupledDiffPair()", kDn, kGnd));
  EXPECT_FALSE(holds("A.inDiffPair('D') && !AB.isCoupledDiffPair()", kDn, kDp));
  EXPECT_TRUE(holds("A.Net != B.Net", kDn, kDp));
}

TEST(CustomRules, CommentsEndWithAnyKindOfLine) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    const Board board = read({.rules = fmt::format("{0}# wide{0}{1}{0}# (rule{0}", end, rule(kWide, ""))});
    EXPECT_EQ(between_tracks(board, kHv, kS1, 0), 700);
  }
}

TEST(CustomRules, OrBindsMoreTightlyThanAnd) {
  EXPECT_FALSE(holds("A.NetName == 'HV1' || A.NetName == 'D_P' && B.NetName == 'GND'", kHv, kS1));
  EXPECT_TRUE(holds("A.NetName == 'HV1' || (A.NetName == 'D_P' && B.NetName == 'GND')", kHv, kS1));
}

TEST(CustomRules, AMissingPropertyIsNeitherEqualNorUnequal) {
  EXPECT_FALSE(holds("A.Pad_Type != 'SMD'", kHv, kS1));
  EXPECT_TRUE(holds("!(A.Pad_Type == 'SMD')", kHv, kS1));
}

TEST(CustomRules, Layers) {
  EXPECT_TRUE(holds("A.Layer == 'Top'", kHv, kS1, 0));
  EXPECT_FALSE(holds("A.Layer == 'Top'", kHv, kS1, 3));
  EXPECT_TRUE(holds("L == 'In*'", kHv, kS1, 2));
  const Board board = read({.rules = rule(kWide, "", "(layer outer)")});
  EXPECT_EQ(between_tracks(board, kHv, kS1, 3), 700);
  EXPECT_EQ(between_tracks(board, kHv, kS1, 1), 200);
}

TEST(CustomRules, PadsAreToldApart) {
  const Board board =
      read({.rules = rule(kWide, "A.memberOfFootprint('Lib:Head*') && A.isPlated() && A.Pad_Number == '1'")});
  const RuleResolver rules(board);
  for (int pad = 0; pad < std::ssize(board.pads); ++pad)
    EXPECT_EQ(clearance(board, RuleResolver::track(kNoNet), rules.pad(pad)),
              board.pads[pad].name == "J1-1" ? 700 : 200);
}

TEST(CustomRules, TheLastMatchWinsEvenOverTheMinimumButNotOverAPadsOwnClearance) {
  Board board = read({.minimums = R"("min_clearance": 0.15)",
                      .rules = "(version 1)\n# a comment\n" + rule(kWide) +
                               rule("clearance (min (1mil + 0.0246mm) * 2)", "A.NetName == 'HV1'")});
  EXPECT_EQ(between_tracks(board, kHv, kS1), 100);
  EXPECT_EQ(between_tracks(board, kGnd, kS1), 700);
  board.pads[1].clearance = 300 * kMicron;
  EXPECT_EQ(clearance(board, RuleResolver::track(kGnd), RuleResolver(board).pad(1)), 300);
}

TEST(CustomRules, WhatCannotBeDecidedTakesTheStricterOutcomeAndIsNamed) {
  const Board raised = read({.rules = rule(kWide, "A.fromTo('U1-1', 'J1-1')")});
  EXPECT_EQ(between_tracks(raised, kHv, kS1), 700);
  EXPECT_THAT(raised.notes, Contains(HasSubstr("the rule 'r' cannot always be decided")));
  EXPECT_EQ(between_tracks(read({.rules = rule("clearance (min 0.1mm)", "A.fromTo('U1-1', 'J1-1')")}), kHv, kS1), 200);
  EXPECT_THAT(read({.rules = rule(kWide, "A.intersectsArea('MIDDLE') && A.Type == 'Via'")}).notes, IsEmpty());
}

TEST(CustomRules, ARuleBetweenTwoPadsBearsOnlyOnNetsThatHaveBoth) {
  EXPECT_TRUE(holds("A.fromTo('u1-1', 'J1')", kHv, kS1));
  EXPECT_FALSE(holds("A.fromTo('u1-1', 'J1')", kGnd, kS1));
  EXPECT_TRUE(holds("A.fromTo('U?-*', 'J1-2')", kGnd, kS1));
  EXPECT_FALSE(holds("A.fromTo('U1-1', 'J1-2')", kHv, kS1));
  const Board board = read({.rules = rule("length (max 30mm)", "A.fromTo('U1-1', 'J1-1')")});
  ASSERT_EQ(board.rules.unchecked.size(), 1U);
  EXPECT_THAT(board.rules.unchecked[0].nets, ElementsAre(kHv));
}

TEST(CustomRules, AnAreasRuleHoldsForAllOfATrackThatTouchesIt) {
  const auto with_track_from = [](double x, const char* function) {
    return faults_of({.rules = rule(kWide, fmt::format("A.{}('MIDDLE')", function)),
                      .items = track(kHv, x, 9, 22, 9) + track(kS1, 21, 9.5, 22, 9.5)});
  };
  EXPECT_THAT(with_track_from(18.09, "intersectsArea"), ElementsAre(FaultKind::clearance));
  EXPECT_THAT(with_track_from(18.11, "intersectsArea"), IsEmpty());
  EXPECT_THAT(with_track_from(15, "enclosedByArea"), IsEmpty());
}

TEST(CustomRules, ViasAreSizedByThem) {
  const Board board =
      read({.rules = rule("hole_size (min 0.5mm)", "A.NetName == 'HV1'") + rule("annular_width (min 0.15mm)") +
                     rule("via_diameter (opt 0.9mm)", "A.NetName == 'GND'")});
  EXPECT_EQ(via_of(board, kHv), std::pair(800L, 500L));
  EXPECT_EQ(via_of(board, kS1), std::pair(600L, 300L));
  EXPECT_EQ(via_of(board, kGnd), std::pair(900L, 300L));
}

TEST(CustomRules, EachConstraintHasItsFault) {
  const std::string items = track(kHv, 10, 15, 14, 15) + via(kS1, 12, 16) + via(kS1, 13.5, 16);
  const auto faults = [&](const std::string& rules) {
    const std::vector<FaultKind> kinds = faults_of({.rules = rules, .items = items});
    return std::set(kinds.begin(), kinds.end());
  };
  EXPECT_THAT(faults(rule("silk_clearance (min 9mm)") + rule("courtyard_clearance (min 9mm)")), IsEmpty());
  EXPECT_THAT(faults(rule("hole_clearance (min 0.8mm)")), ElementsAre(FaultKind::hole_clearance));
  EXPECT_THAT(faults(rule("hole_to_hole (min 1.3mm)", "A.Net == B.Net")), ElementsAre(FaultKind::hole_to_hole));
  EXPECT_THAT(faults(rule("hole_to_hole (min 1.3mm)", "A.Net != B.Net")), IsEmpty());
  EXPECT_THAT(faults(rule("edge_clearance (min 4mm)", "A.Type == 'Via'")), ElementsAre(FaultKind::boundary));
  EXPECT_THAT(faults(rule("physical_clearance (min 1mm)", "A.Type == 'Via' && B.Type == 'Via'")),
              ElementsAre(FaultKind::clearance));
  EXPECT_THAT(faults(rule("track_width (max 0.15mm)")), ElementsAre(FaultKind::width));
  EXPECT_THAT(faults(rule("via_diameter (max 0.55mm)")), ElementsAre(FaultKind::via_size));
  EXPECT_THAT(faults(rule("disallow via")), ElementsAre(FaultKind::disallowed));
  EXPECT_THAT(faults(rule("disallow via") + rule("disallow via", "A.NetName == '*S1'", "(severity ignore)")),
              IsEmpty());
  EXPECT_THAT(faults(rule("assertion \"A.Diameter > 0.7mm\"", "A.Type == 'Via'")), ElementsAre(FaultKind::disallowed));
  EXPECT_THAT(faults(rule("length (max 3.5mm)")), ElementsAre(FaultKind::length));
  EXPECT_THAT(faults(rule("via_count (max 1)")), ElementsAre(FaultKind::via_count));
}

TEST(CustomRules, WhatIsNotCheckedBearsOnlyOnItsNets) {
  const Board board =
      read({.rules = rule("skew (min 0.1mm)", "A.NetName == 'HV1'") +
                     rule("diff_pair_uncoupled (max 2mm)", "", "(layer outer)") + rule("diff_pair_gap (opt 0.2mm)") +
                     rule("novelty (min 1mm)", "A.Type == 'Pad' && B.Type == 'Pad'") +
                     rule("assertion \"A.Size_X > 1mm\"", "A.Type == 'Pad'")});
  ASSERT_EQ(board.rules.unchecked.size(), 2U);
  EXPECT_THAT(board.rules.unchecked[0].nets, ElementsAre(kHv));
  EXPECT_THAT(board.rules.unchecked[1].nets, ElementsAre(kDp, kDn));
}

TEST(CustomRules, ThoseOfZonesGoIntoThePads) {
  const Board board =
      read({.rules = rule("zone_connection solid", "A.Pad_Type == 'SMD'") +
                     rule("thermal_relief_gap (min 0.8mm)", "B.isPlated()") + rule("min_resolved_spokes 3"),
            .items = R"((zone (net 5) (net_name "GND") (layer "F.Cu") (connect_pads (clearance 0.3)) (min_thickness 0.2)
                                (fill (thermal_gap 0.4) (thermal_bridge_width 0.4)) (polygon (pts (xy 1 1) (xy 29 1) (xy 29 19) (xy 1 19)))))"});
  const PadThermal& surface = board.pads[board.nets[kGnd].pads[0]].thermal;
  const PadThermal& drilled = board.pads[board.nets[kGnd].pads[1]].thermal;
  EXPECT_EQ(surface.connection, ZoneConnection::solid);
  EXPECT_EQ(surface.gap, std::nullopt);
  EXPECT_EQ(drilled.connection, std::nullopt);
  EXPECT_EQ(drilled.gap, 800 * kMicron);
  EXPECT_EQ(board.rules.min_spokes, 3);
}

TEST(CustomRules, BadOnesAreRefusedWithTheirPlace) {
  EXPECT_THAT(error_of({.rules = "\n(rule r (constraint clearance (min 0.2)))"}), HasSubstr("b.kicad_dru:2:"));
  EXPECT_THAT(error_of({.rules = rule("clearance (min 0.2)")}), HasSubstr("needs a unit"));
  EXPECT_THAT(error_of({.rules = rule("clearance (min 1mm / 0)")}), HasSubstr("at most"));
  EXPECT_THAT(error_of({.rules = rule(kWide, "A.Type == ")}), HasSubstr("expected a value at the end"));
  EXPECT_THAT(error_of({.rules = rule(kWide, "C.Type == 'Via'")}), HasSubstr("'C' is no item"));
  EXPECT_THAT(error_of({.rules = rule(kWide, std::string(5000, '('))}), HasSubstr("nested"));
  EXPECT_THAT(error_of({.rules = rule(kWide, std::string(5000, '!'))}), HasSubstr("nested"));
  EXPECT_THAT(error_of({.rules = "(rule r (constraint"}), HasSubstr("b.kicad_dru:1:"));
  EXPECT_THAT(error_of({.rules = "(rule r))"}), HasSubstr("b.kicad_dru:1:9"));
  EXPECT_THAT(error_of({.rules = "(rules)"}), HasSubstr("expected (rule ...)"));
}

}  // namespace
}  // namespace gridroute::kicad_rules_test
