#pragma once

#include <cairo.h>

#include <cstdint>
#include <cstring>
#include <string_view>

#include "render/painter.hpp"

namespace gridroute::test {

inline std::uint32_t pixel_at(cairo_surface_t* image, PixelPoint point) {
  cairo_surface_flush(image);
  const unsigned char* row =
      cairo_image_surface_get_data(image) + static_cast<int>(point.y) * cairo_image_surface_get_stride(image);
  return reinterpret_cast<const std::uint32_t*>(row)[static_cast<int>(point.x)] & 0xffffffU;
}

inline int count_pixels(cairo_surface_t* image, Colour colour) {
  int count = 0;
  for (int y = 0; y < cairo_image_surface_get_height(image); ++y) {
    for (int x = 0; x < cairo_image_surface_get_width(image); ++x) {
      count += pixel_at(image, {x + 0.5, y + 0.5}) == colour.rgb ? 1 : 0;
    }
  }
  return count;
}

/// By libpng, through Cairo.
inline Surface decode_png(std::string_view bytes) {
  const auto read = [](void* source, unsigned char* out, unsigned int count) {
    auto& rest = *static_cast<std::string_view*>(source);
    if (count > rest.size()) return CAIRO_STATUS_READ_ERROR;
    std::memcpy(out, rest.data(), count);
    rest.remove_prefix(count);
    return CAIRO_STATUS_SUCCESS;
  };
  return {cairo_image_surface_create_from_png_stream(read, &bytes), cairo_surface_destroy};
}

/// A scene painted without text, to be asked for colours by place.
struct Painted {
  Painted(const Scene& scene, const Viewport& viewport, Look look = {}, const SceneIndex* index = nullptr)
      : view(viewport), image(make_image(static_cast<int>(view.frame.right()), static_cast<int>(view.frame.bottom()))) {
    look.labels = false;
    Canvas canvas(image.get());
    canvas.fill(view.frame, kPaper);
    paint_scene(canvas, scene, view, look, index);
  }
  explicit Painted(const Scene& scene, Look look = {})
      : Painted(scene, Viewport::fitting(scene, scene.bounds, {0, 0, 400, 400}), std::move(look)) {}

  [[nodiscard]] std::uint32_t at(float x, float y) const {
    return pixel_at(image.get(), view.to_pixels(ScenePoint{x, y}));
  }

  Viewport view;
  Surface image;
};

}  // namespace gridroute::test
