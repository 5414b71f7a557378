#include "tests/window/desktop.hpp"

#include "netlist/grid/yaml.hpp"

namespace gridroute::test {
namespace {

class RealWindow : public Desktop {
 public:
  /// Finds the empty maze, which is the one large black square on the screen.
  void find_maze() {
    ASSERT_TRUE(eventually([&] {
      const std::vector<std::uint32_t> pixels = screen();
      std::vector<int> in_column(kWidth);
      std::vector<int> in_row(kHeight);
      for (int at = 0; at < kWidth * kHeight; ++at) {
        if (pixels[at] == 0) ++in_column[at % kWidth], ++in_row[at / kWidth];
      }
      SceneBox box;
      for (int at = 0; at < kWidth * kHeight; ++at) {
        const int y = at / kWidth;
        if (in_column[at % kWidth] > 300 && in_row[y] > 300) box.include(scene_point({1.0 * (at % kWidth), 1.0 * y}));
      }
      corner_ = {box.x0, box.y0};
      cell_ = (box.width() + 1) / 40;
      return !box.empty() && box.width() == box.height();
    }));
  }

  [[nodiscard]] int x_of(double column) const { return static_cast<int>(corner_.x + (column + 0.5) * cell_); }
  [[nodiscard]] int y_of(double row) const { return static_cast<int>(corner_.y + (row + 0.5) * cell_); }

  void drag(Cell from, Cell to) {
    ASSERT_TRUE(xdotool({"mousemove", std::to_string(x_of(from.x)), std::to_string(y_of(from.y)), "mousedown", "1",
                         "mousemove", std::to_string(x_of(to.x)), std::to_string(y_of(to.y)), "mouseup", "1"}));
  }
  void key(const std::string& name) { ASSERT_TRUE(xdotool({"key", name})); }

  /// Looks above a cell's middle, where no number is written.
  bool shows(Cell cell, Role role) {
    const std::uint32_t colour = colour_of({.kind = SceneKind::search}, role).rgb;
    return eventually([&] { return screen()[y_of(cell.y - 0.31) * kWidth + x_of(cell.x)] == colour; });
  }

 private:
  PixelPoint corner_;
  double cell_ = 0;
};

TEST_F(RealWindow, DrawAWallRunLeeAndSave) {
  ASSERT_NO_FATAL_FAILURE(start());
  ASSERT_NO_FATAL_FAILURE(find_maze());
  drag({10, 0}, {10, 14});
  ASSERT_TRUE(shows({10, 7}, Role::blockage));
  key("s");
  drag({5, 5}, {5, 5});
  ASSERT_TRUE(shows({5, 5}, Role::source));
  key("t");
  drag({15, 5}, {15, 5});
  ASSERT_TRUE(shows({15, 5}, Role::target));
  key("period");
  ASSERT_TRUE(shows({4, 5}, Role::frontier));
  key("f");
  ASSERT_TRUE(shows({10, 15}, Role::path));
  EXPECT_TRUE(shows({1, 1}, Role::explored));
  EXPECT_TRUE(shows({38, 38}, Role::substrate));

  key("ctrl+s");
  ASSERT_TRUE(focus("^Save As$"));
  key("ctrl+a");
  ASSERT_TRUE(xdotool({"type", folder.path / "wall.yaml"}));
  // The dialog takes no Return until it has looked at the folder.
  ASSERT_TRUE(eventually([&] { return fs::exists(folder.path / "wall.yaml") || !xdotool({"key", "Return"}); }));
  Design design = load({folder.path / "wall.yaml"});
  EXPECT_EQ(route(design).verdict.total().length, 30);
}

TEST_F(RealWindow, RouteThenQuitAsksAndSaves) {
  const fs::path path = folder.path / "crossing.yaml";
  write_file(path, kCrossing);
  ASSERT_NO_FATAL_FAILURE(start({path}));
  key("ctrl+r");
  ASSERT_TRUE(focus("^\\*crossing.yaml"));
  key("ctrl+q");
  ASSERT_TRUE(focus("^Unsaved Changes$"));
  key("alt+s");
  ASSERT_TRUE(eventually([&] { return window->status().has_value(); }));
  EXPECT_EQ(window->status(), 0);
  EXPECT_EQ(check(load({path})).total().unconnected, 0);
}

TEST_F(RealWindow, ABadFileLeavesItOpen) {
  write_file(folder.path / "bad.yaml", "grid: [");
  ASSERT_NO_FATAL_FAILURE(start({folder.path / "bad.yaml"}));
  ASSERT_TRUE(focus("^Untitled maze"));
  key("ctrl+q");
  ASSERT_TRUE(eventually([&] { return window->status().has_value(); }));
  EXPECT_EQ(window->status(), 0);
}

}  // namespace
}  // namespace gridroute::test
