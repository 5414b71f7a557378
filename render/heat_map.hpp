#pragma once

#include <vector>

#include "render/canvas.hpp"
#include "render/scene.hpp"

namespace gridroute {

/// How crowded each part of a scene is: the area of wire in each of some square tiles, over all layers.
class HeatMap {
 public:
  explicit HeatMap(const Scene& scene);

  /// From 0 to 1, which is the most crowded tile.
  [[nodiscard]] float heat_at(ScenePoint point) const { return heat_[tile_at(point)]; }

  /// Over a scene that has been painted, with a key in the frame's corner.
  void paint(Canvas& canvas, const Viewport& view) const;

 private:
  [[nodiscard]] std::size_t tile_at(ScenePoint point) const;
  void add_run(ScenePoint from, ScenePoint to, float width);

  SceneBox bounds_;
  float side_;
  int columns_;
  int rows_;
  std::vector<float> heat_;
};

}  // namespace gridroute
