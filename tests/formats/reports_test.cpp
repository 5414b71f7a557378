#include <gmock/gmock.h>

#include "api/reports.hpp"
#include "tests/formats/error_of.hpp"

namespace gridroute {
namespace {

GridDesign one_row() { return {.name = "row", .width = 4, .height = 1, .nets = {{"a", {{0, 0, 0}, {3, 0, 0}}}}}; }

TEST(Reports, AVerdictComesInEachFormat) {
  Design design = one_row();
  const RouteResult result = route(design);
  EXPECT_THAT(report(design, result, ReportFormat::text), testing::StartsWith("row: 100% complete"));
  EXPECT_EQ(report(design, result, *report_format("A.CSV")),
            "net,connections,unconnected,length,vias,bends\na,1,0,3,0,0\n");
  EXPECT_THAT(report(design, result, ReportFormat::markdown), testing::HasSubstr("| a | 1 | 0 | 3 | 0 | 0 |"));
  EXPECT_THAT(report(design, result, ReportFormat::json), testing::HasSubstr(R"("stopped":false)"));
  EXPECT_THAT(
      report(design, result.verdict, ReportFormat::json, {.wires = true}),
      testing::AllOf(testing::HasSubstr(R"("pins":[[0,0,0],[3,0,0]])"), testing::Not(testing::HasSubstr("stopped"))));
}

TEST(Reports, AFrontEndHasItsOwnWordsForOptions) {
  const Verdict verdict{.remedies = {{.kind = Remedy::Kind::jumpers, .gain = 1}}};
  for (const ReportFormat format : {ReportFormat::text, ReportFormat::json}) {
    EXPECT_THAT(report(Board(), verdict, format), testing::HasSubstr("(`jumpers`)"));
    EXPECT_THAT(report(Board(), verdict, format, {.reword = [](const std::string&) { return "reworded"; }}),
                testing::HasSubstr("reworded"));
  }
}

TEST(Reports, OnlyThetaIsSaidToTakeAnyAngle) {
  PathStudy study = study_paths({one_row()}, {.queries = {{{0, 0, 0}, {3, 0, 0}}},
                                              .search = {.moves = Moves::any},
                                              .algorithms = {Algorithm::astar, Algorithm::theta}});
  EXPECT_THAT(report(study, ReportFormat::text),
              testing::AllOf(testing::StartsWith("A*, 8 moves"), testing::HasSubstr("Theta*, any angle")));
}

TEST(Reports, APathStudyLeavesOutWhatCannotServe) {
  GridDesign grid = one_row();
  grid.regions = {{.rect = {.x0 = 1, .y0 = 0, .x1 = 1, .y1 = 0}, .cost = 3}};
  const PathQuery query{{0, 0, 0}, {3, 0, 0}};
  PathStudy study = study_paths({grid}, {.queries = {query}, .algorithms = {Algorithm::jps, Algorithm::astar}});
  EXPECT_TRUE(study.found_all());
  EXPECT_EQ(study.left_out.at(0).first, Algorithm::jps);
  EXPECT_THAT(report(study, ReportFormat::text), testing::HasSubstr("length 3, cost 5"));
  EXPECT_THAT(error_of([&] { study_paths({grid}, {}); }), testing::StartsWith("`queries` must hold one"));
  EXPECT_THAT(error_of([&] {
                study_paths({grid, grid}, {.queries = {{{0, 7, 0}, {3, 0, 0}}}});
              }),
              testing::HasSubstr("grid"));
}

}  // namespace
}  // namespace gridroute
