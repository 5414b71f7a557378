#pragma once

#include "render/scene.hpp"

namespace gridroute {

/// On the page or the screen, where y grows downward.
struct PixelPoint {
  double x = 0;
  double y = 0;
  bool operator==(const PixelPoint&) const = default;
};

struct PixelBox {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return x + width; }
  [[nodiscard]] double bottom() const { return y + height; }
  [[nodiscard]] PixelPoint centre() const { return {x + width / 2, y + height / 2}; }
  [[nodiscard]] PixelBox grown(double by) const { return {x - by, y - by, width + 2 * by, height + 2 * by}; }
  bool operator==(const PixelBox&) const = default;
};

/// Which part of a scene shows in which rectangle of pixels.
struct Viewport {
  PixelBox frame;
  PixelPoint origin;  ///< where the scene's (0, 0) falls
  double scale = 1;   ///< pixels for one unit of the scene
  bool y_up = false;

  /// Centres `box` in the frame, as large as it fits inside the margin.
  static Viewport fitting(const Scene& scene, const SceneBox& box, const PixelBox& frame, double margin = 0);

  [[nodiscard]] PixelPoint to_pixels(ScenePoint point) const {
    return {origin.x + point.x * scale, origin.y + point.y * (y_up ? -scale : scale)};
  }
  [[nodiscard]] PixelBox to_pixels(const SceneBox& box) const {
    const PixelPoint corner = to_pixels(ScenePoint{box.x0, y_up ? box.y1 : box.y0});
    return {corner.x, corner.y, box.width() * scale, box.height() * scale};
  }
  [[nodiscard]] ScenePoint to_scene(PixelPoint point) const;
  [[nodiscard]] SceneBox visible() const;

  void pan(double right, double down);
  /// What is at `fixed` stays there.
  void zoom(PixelPoint fixed, double factor);
  bool operator==(const Viewport&) const = default;
};

}  // namespace gridroute
