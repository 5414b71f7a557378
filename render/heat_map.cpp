#include "render/heat_map.hpp"

#include <algorithm>
#include <cmath>

namespace gridroute {
namespace {

constexpr float kTilesAlong = 48;
constexpr float kLeastCells = 3;

float tile_side(const Scene& scene, const SceneBox& bounds) {
  const float side = std::max({bounds.width(), bounds.height(), 1e-3F}) / kTilesAlong;
  return scene.on_cells() ? std::max(std::ceil(side), kLeastCells) : side;
}

void paint_key(Canvas& canvas, const PixelBox& frame) {
  constexpr int kSteps = 40;
  const PixelBox card{frame.x + 12, frame.bottom() - 44, 290, 32};
  canvas.fill(card, kInk.faded(0.92F));
  for (int step = 0; step < kSteps; ++step) {
    canvas.fill({card.x + 80 + 3 * step, card.y + 10, 3, 12}, heat_colour(static_cast<float>(step) / (kSteps - 1)));
  }
  canvas.text({card.x + 72, card.centre().y}, "little wire", {12, kPaper, Align::right});
  canvas.text({card.x + 208, card.centre().y}, "most wire", {12, kPaper});
}

}  // namespace

HeatMap::HeatMap(const Scene& scene)
    : bounds_(scene.bounds.empty() ? SceneBox{0, 0, 1, 1} : scene.bounds),
      side_(tile_side(scene, bounds_)),
      columns_(std::max(static_cast<int>(std::lround(bounds_.width() / side_)), 1)),
      rows_(std::max(static_cast<int>(std::lround(bounds_.height() / side_)), 1)),
      heat_(static_cast<std::size_t>(columns_) * rows_) {
  for (const Sheet& sheet : scene.sheets) {
    if (sheet.role != Role::wire) continue;
    for (const SceneShape& shape : sheet.shapes) {
      const std::span<const ScenePoint> points = sheet.points_of(shape);
      for (std::size_t index = 1; index < points.size(); ++index)
        add_run(points[index - 1], points[index], shape.width);
      const SceneBox& box = shape.bounds;
      if (points.empty()) add_run({box.x0, box.y0}, {box.x1, box.y1}, std::min(box.width(), box.height()));
    }
  }
  const float most = std::ranges::max(heat_);
  for (float& heat : heat_) heat = most > 0 ? heat / most : 0;
}

std::size_t HeatMap::tile_at(ScenePoint point) const {
  const auto index = [](float offset, float length, int count) {
    const auto tiles = static_cast<float>(count);
    return static_cast<std::size_t>(std::clamp(offset / std::max(length, 1e-6F) * tiles, 0.0F, tiles - 1));
  };
  return index(point.y - bounds_.y0, bounds_.height(), rows_) * columns_ +
         index(point.x - bounds_.x0, bounds_.width(), columns_);
}

void HeatMap::add_run(ScenePoint from, ScenePoint to, float width) {
  const float length = std::hypot(to.x - from.x, to.y - from.y);
  const float pieces = std::ceil(std::min(4 * length / side_, 8 * kTilesAlong));
  for (int piece = 0; piece < static_cast<int>(pieces); ++piece) {
    const float along = (static_cast<float>(piece) + 0.5F) / pieces;
    heat_[tile_at({std::lerp(from.x, to.x, along), std::lerp(from.y, to.y, along)})] += width * length / pieces;
  }
}

void HeatMap::paint(Canvas& canvas, const Viewport& view) const {
  const PixelBox area = view.to_pixels(bounds_);
  const auto x_of = [&](int column) { return std::round(area.x + area.width * column / columns_); };
  const auto y_of = [&](int row) { return std::round(area.y + area.height * (view.y_up ? rows_ - row : row) / rows_); };
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column) {
      canvas.fill({x_of(column), y_of(row), x_of(column + 1) - x_of(column), y_of(row + 1) - y_of(row)},
                  heat_colour(heat_[row * columns_ + column]));
    }
  }
  paint_key(canvas, view.frame);
}

}  // namespace gridroute
