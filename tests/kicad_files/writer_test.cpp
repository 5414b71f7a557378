#include "netlist/files.hpp"
#include "netlist/own_files.hpp"
#include "tests/kicad_files/board_text.hpp"
#include "tests/scratch_folder.hpp"

namespace gridroute::kicad_file_tests {
namespace {

using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

std::string two_pins() { return pin("P1", "3 10", 1) + pin("P2", "27 10", 1); }

std::string with_a_track(const std::string& text) {
  Board board = read_text(text);
  board.tracks.push_back({0, 3, {1, 500'000}, at(27, 10), 250'000});
  return kicad::write_board(board);
}

TEST(KicadWriter, AddsWiringInTheFilesOwnStyleAndChangesNothingElse) {
  const std::string old_text = board_text(two_pins());
  EXPECT_EQ(kicad::write_board(read_text(old_text)), old_text);
  std::string written = with_a_track(old_text);
  const std::string start =
      "\n  (segment (start 0.000001 -0.5) (end 27 10) (width 0.25) (layer \"B.Cu\") (net 1) (tstamp ";
  ASSERT_THAT(written, HasSubstr(start));
  EXPECT_EQ(written.erase(written.find(start), start.size() + kBlankSeal.size() + 2), old_text);

  const std::string new_text =
      "(kicad_pcb\r\n\t(version 20260206)\r\n\t(layers (0 \"F.Cu\" signal) (4 \"In1.Cu\" signal) (6 \"In2.Cu\" signal) "
      "(2 \"B.Cu\" signal))\r\n\t(gr_rect (start 0 0) (end 30 20) (layer \"Edge.Cuts\"))\r\n"
      "\t(via (at 1 1) (size 1) (net \"a{slash}\\\"b\"))\r\n)\r\n";
  EXPECT_EQ(read_text(new_text).nets.at(0).name, "a/\"b");
  EXPECT_THAT(with_a_track(new_text), HasSubstr("\r\n\t\t(net \"a{slash}\\\"b\")\r\n\t\t(uuid \""));
}

TEST(KicadWriter, TextThatOnlyBeginsLikeASealIsLeftAlone) {
  const std::string group = "(group \"" + std::string(kSealPrefix) + "\" (members a b c d e f))";
  const std::string written = with_a_track(board_text(two_pins() + group));
  EXPECT_THAT(written, HasSubstr(group));
  EXPECT_TRUE(is_sealed(written));
}

TEST(KicadWriter, RemovesWiringThatIsGoneWithItsMentionInGroups) {
  Board board = board_with(R"((segment (start 1 1) (end 2 1) (width 0.2) (layer "F.Cu") (net 1) (tstamp gone))
    (via (at 2 1) (size 1) (drill 0.5) (net 1) (tstamp stays)) (group "" (members gone stays)))");
  board.tracks.clear();
  const std::string written = kicad::write_board(board);
  EXPECT_THAT(written, Not(HasSubstr("gone")));
  EXPECT_THAT(written, HasSubstr("(members stays)"));
  EXPECT_EQ(read_text(written).vias.size(), 1);
}

TEST(KicadWriter, WritesAnewWhatWasChangedOrComesFromAnotherBoard) {
  const Board read = board_with(R"((segment (start 1 1) (end 2 1) (width 0.2) (layer "F.Cu") (net 1) (tstamp track))
    (via (at 2 1) (size 1) (drill 0.5) (net 1) (tstamp barrel)))");
  const auto written = [&](const auto& change) {
    Board board = read;
    change(board);
    return kicad::write_board(board);
  };
  EXPECT_THAT(written([](Board& board) { board.tracks[0].width = 300'000; }),
              testing::AllOf(HasSubstr("(width 0.3)"), Not(HasSubstr("tstamp track")), HasSubstr("tstamp barrel")));
  EXPECT_THAT(written([](Board& board) { board.via_types[board.vias[0].type].drill = 400'000; }),
              testing::AllOf(HasSubstr("(drill 0.4)"), Not(HasSubstr("tstamp barrel")), HasSubstr("tstamp track")));
  EXPECT_THAT(written([](Board& board) { board.tracks[0].source = -1; }),
              testing::AllOf(HasSubstr("(width 0.2)"), Not(HasSubstr("tstamp track"))));
  const std::string copied = written([](Board& board) { board.tracks.emplace_back(board.tracks[0]).b = at(1, 5); });
  EXPECT_THAT(copied, testing::AllOf(HasSubstr("tstamp track"), HasSubstr("(end 1 5)")));

  Board bare = board_with(two_pins());
  bare.tracks = read.tracks;
  EXPECT_THAT(kicad::write_board(bare), HasSubstr("(segment (start 1 1) (end 2 1)"));
}

TEST(KicadWriter, DropsOnlyTheFillsThatNewCopperOfAnotherNetCrosses) {
  const auto zone = [](int net, const std::string& layer) {
    return fmt::format(R"((zone (net {}) (layer "{}") (polygon {}) (filled_polygon (layer "{}") {})))", net, layer,
                       "(pts (xy 0 0) (xy 30 0) (xy 30 20))", layer, "(pts (xy 1 1) (xy 29 1) (xy 29 19))");
  };
  EXPECT_THAT(with_a_track(board_text(two_pins() + zone(2, "B.Cu"))), Not(HasSubstr("filled_polygon")));
  EXPECT_THAT(with_a_track(board_text(two_pins() + zone(2, "F.Cu"))), HasSubstr("filled_polygon"));
  EXPECT_THAT(with_a_track(board_text(two_pins() + zone(1, "B.Cu"))), HasSubstr("filled_polygon"));
}

TEST(KicadRouted, BlamesNewWiringMovedPartsAndLostLockedWiring) {
  const std::string locked = R"((segment locked (start 3 10) (end 5 10) (width 0.2) (layer "F.Cu") (net 1)))";
  const Board design = board_with(two_pins() + locked);
  const Board same = kicad::read_routed({"routed", kicad::write_board(routed(design))}, design);
  EXPECT_TRUE(same.import_faults.empty());
  EXPECT_EQ(same.tracks.front().status, WiringStatus::locked);
  EXPECT_EQ(same.tracks.back().status, WiringStatus::added);
  EXPECT_EQ(check(Design(same)).total().unconnected, 0);

  const Board other = kicad::read_routed({"routed", board_text(pin("P1", "3 10", 1) + pin("P2", "26 10", 1))}, design);
  ASSERT_EQ(other.import_faults.size(), 2);
  EXPECT_THAT(other.import_faults[0].text, HasSubstr("part P2"));
  EXPECT_EQ(other.import_faults[1].kind, FaultKind::lost_wiring);
}

TEST(KicadOutputs, OnlyUnchangedFilesOfOursAreReplaced) {
  const TestFolder folder;
  const auto named = [&](const char* name) { return folder / name; };
  const fs::path output = named("out.kicad_pcb");
  const auto run = [&] { return save(routed(std::get<Board>(load({named("in.kicad_pcb")}))), {}, output); };
  write_file(named("in.kicad_pcb"), board_text(two_pins()));
  write_file(named("in.kicad_pro"), "{}");
  write_file(named("in.kicad_dru"), "(version 1)");
  EXPECT_TRUE(run().empty());
  EXPECT_EQ(check(load({output})).total().unconnected, 0);
  EXPECT_EQ(free_or_own_name(output, {}), output);

  write_file(named("in.kicad_pro"), R"({"second": 1})");
  fs::remove(named("in.kicad_dru"));
  EXPECT_TRUE(run().empty());
  EXPECT_THAT(read_file(named("out.kicad_pro")), HasSubstr("second"));
  EXPECT_FALSE(fs::exists(named("out.kicad_dru")));

  const std::string edited = read_file(named("out.kicad_pro")) + "\n";
  write_file(named("out.kicad_pro"), edited);
  EXPECT_THAT(run(), testing::ElementsAre(HasSubstr("out.kicad_pro")));
  EXPECT_EQ(read_file(named("out.kicad_pro")), edited);
  write_file(output, read_file(output) + "\n");
  EXPECT_EQ(free_or_own_name(output, {}), named("out.2.kicad_pcb"));
}

TEST(KicadPictures, ShowPartsWithYDownward) {
  const Design design = load({GRIDROUTE_SOURCE_DIR "/designs/logger.kicad_pcb"});
  const Scene scene = make_scene(design, check(design));
  EXPECT_TRUE(scene.y_down);
  EXPECT_EQ(scene.parts.at(0).name, "U1");
  EXPECT_NEAR(scene.parts[0].body.centre().y, 112, 1e-3);
}

}  // namespace
}  // namespace gridroute::kicad_file_tests
