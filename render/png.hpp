#pragma once

#include <cairo.h>

#include <string>

namespace gridroute {

/// The PNG file of an image from make_image. Cairo's own writer, which tries every filter on every row, would take
/// longer than routing and drawing most designs.
std::string encode_png(cairo_surface_t* image);

}  // namespace gridroute
