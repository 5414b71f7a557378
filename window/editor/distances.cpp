#include "window/editor/distances.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace gridroute {
namespace {

constexpr double kSmallestCell = 15;  // pixels
constexpr double kSmallestText = 7;
constexpr double kSmallestCellForDecimals = 30;

struct Distance {
  float g = 0;
  bool on_bright = false;
};

/// By cell, the least over the layers.
std::map<Cell, Distance> distances_in(const SceneBox& seen, const Playback& playback) {
  std::map<Cell, Distance> distances;
  for (const auto& [key, reached] : playback.reached()) {
    const ScenePoint centre{static_cast<float>(reached.cell.x), static_cast<float>(reached.cell.y)};
    if (!seen.meets(SceneBox::around(centre, 1)) || !std::isfinite(reached.g)) continue;
    Distance& distance = distances.try_emplace({reached.cell.x, reached.cell.y}, Distance{reached.g}).first->second;
    distance = {std::min(distance.g, reached.g), distance.on_bright || reached.in_frontier || reached.g == 0};
  }
  for (const Cell cell : playback.traced()) {
    if (const auto found = distances.find({cell.x, cell.y}); found != distances.end()) found->second.on_bright = true;
  }
  return distances;
}

}  // namespace

void paint_distances(Canvas& canvas, const Viewport& view, const Playback& playback) {
  if (view.scale < kSmallestCell) return;
  // Shaping text is slow and most numbers recur, so each is drawn once and then stamped.
  std::map<std::string, Surface> stamps;
  const int side = static_cast<int>(view.scale);
  for (const auto& [cell, distance] : distances_in(view.visible(), playback)) {
    const std::string text = length_text(view.scale < kSmallestCellForDecimals ? std::round(distance.g) : distance.g);
    const double size = std::floor(view.scale * std::min(0.5, 1.25 / static_cast<double>(text.size())));
    if (size < kSmallestText) continue;
    const auto [stamp, is_new] = stamps.try_emplace(text, nullptr, cairo_surface_destroy);
    if (is_new) {
      stamp->second.reset(cairo_image_surface_create(CAIRO_FORMAT_A8, side, side));
      Canvas(stamp->second.get()).text({side / 2.0, side / 2.0}, text, {.size = size, .align = Align::centre});
    }
    const PixelPoint corner =
        view.to_pixels(ScenePoint{static_cast<float>(cell.x) - 0.5F, static_cast<float>(cell.y) - 0.5F});
    set_colour(canvas.cairo(), distance.on_bright ? Colour{0x000000} : Colour{0xdce6ff});
    cairo_mask_surface(canvas.cairo(), stamp->second.get(), std::round(corner.x), std::round(corner.y));
  }
}

}  // namespace gridroute
