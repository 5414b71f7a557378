#pragma once

#include <cairo.h>

#include <cstdint>

#include "render/theme.hpp"
#include "render/viewport.hpp"

namespace gridroute {

/// Paints boxes and thin lines straight into an image's pixels. A design seen whole has up to a million of them, each
/// a few pixels large, and Cairo's cost for a shape does not fall with its size.
class Raster {
 public:
  /// Nothing outside `clip` is touched. Cairo may draw on the image again once the Raster is gone.
  Raster(cairo_surface_t* image, const PixelBox& clip);
  Raster(const Raster&) = delete;
  Raster& operator=(const Raster&) = delete;
  ~Raster();

  /// Edges move to the nearest pixel boundary, so that neighbours leave no seam. A box thinner than a pixel is faint.
  void fill(const PixelBox& box, Colour colour);

  /// For widths of a few pixels at most. The ends are square.
  void line(PixelPoint from, PixelPoint to, double width, Colour colour);

 private:
  void blend(int x0, int y0, int x1, int y1, Colour colour);
  void slanted_line(PixelPoint from, PixelPoint to, double width, Colour colour);

  cairo_surface_t* image_;
  std::uint32_t* pixels_;
  int stride_;
  int left_;
  int top_;
  int right_;
  int bottom_;
};

}  // namespace gridroute
