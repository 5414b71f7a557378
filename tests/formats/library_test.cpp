#include <gmock/gmock.h>

#include "api/gridroute.hpp"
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

TEST(Library, RefusesADesignThatLeavesItsGrid) {
  const auto refusal = [](void (*spoil)(GridDesign&)) {
    Design design = wall_with_a_gap();
    spoil(std::get<GridDesign>(design));
    return error_of([&] { route(design); });
  };
  EXPECT_THAT(refusal([](GridDesign& grid) { grid.width = 0; }), testing::HasSubstr("outside the limits"));
  EXPECT_THAT(refusal([](GridDesign& grid) { grid.blockages[0].layer = 1; }), testing::HasSubstr("off the grid"));
  EXPECT_THAT(refusal([](GridDesign& grid) { grid.nets[0].pins[0].y = 10; }), testing::HasSubstr("net a is off"));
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
