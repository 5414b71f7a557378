#include "render/picture.hpp"

#include <algorithm>
#include <cmath>

#include "render/gif.hpp"
#include "render/legend.hpp"
#include "render/painter.hpp"
#include "render/panel_scene.hpp"
#include "render/png.hpp"

namespace gridroute {
namespace {

// Sizes in pixels.
constexpr double kLeastWidth = 640;
constexpr double kHeadingHeight = 72;
constexpr double kOverhang = 14;  // room for names and marks at the design's edge
constexpr double kLeastArea = 32;
constexpr double kTallestArea = 8000;

constexpr double kSecondsOnLastFrame = 2.5;

/// Pixels for one unit of the scene: as few as show the detail, since every pixel must be compressed.
double picture_scale(const Scene& scene, double side) {
  if (!scene.on_cells()) return (scene.labels.size() < 200 ? 1000 : 1600) / side;
  if (side > 1024) return 2048 / side;
  return std::clamp(std::floor((side < 64 ? 960 : 1400) / side), 2.0, 48.0);
}

/// With more shapes than this, an SVG file would be too large for a browser, and slower to write than to route.
constexpr std::size_t kMostVectorShapesOfChip = 100'000;
constexpr std::size_t kMostVectorShapes = 500'000;

std::size_t shapes_shown(const Scene& scene) {
  std::size_t shapes = 0;
  for (const Sheet& sheet : scene.sheets) shapes += sheet.shapes.size();
  for (const ScenePanel& panel : scene.panels) {
    for (const Sheet& sheet : panel.scene->sheets) {
      if (!Look().in(panel).shows(sheet)) continue;
      shapes +=
          std::ranges::count_if(sheet.shapes, [&](const SceneShape& shape) { return shape.bounds.meets(panel.part); });
    }
  }
  return shapes;
}

bool is_too_detailed(const Scene& scene) {
  return shapes_shown(scene) > (scene.kind == SceneKind::chip ? kMostVectorShapesOfChip : kMostVectorShapes);
}

/// Puts the layout on a vector page as one image.
void paint_as_image(Canvas& page, const Scene& scene, const Viewport& view) {
  const Surface image = make_image(static_cast<int>(std::ceil(view.frame.x + view.frame.width)),
                                   static_cast<int>(std::ceil(view.frame.bottom())));
  Canvas canvas(image.get());
  canvas.fill(view.frame.grown(kHeadingHeight), kPaper);
  paint_framed(canvas, scene, view);
  auto* const png = new std::string(encode_png(image.get()));
  const auto free_png = [](void* bytes) { delete static_cast<std::string*>(bytes); };
  if (cairo_surface_set_mime_data(image.get(), CAIRO_MIME_TYPE_PNG, reinterpret_cast<const unsigned char*>(png->data()),
                                  png->size(), free_png, png) != CAIRO_STATUS_SUCCESS) {
    free_png(png);
  }
  cairo_set_source_surface(page.cairo(), image.get(), 0, 0);
  cairo_paint(page.cairo());
}

/// Where things stand on a page.
class Page {
 public:
  /// The legend explains `samples`.
  Page(const Scene& scene, const Scene& samples, PictureSize size)
      : bounds_(scene.bounds.empty() ? SceneBox{0, 0, 1, 1} : scene.bounds),
        area_(area_for(scene, size)),
        legend_(samples, area_.width) {
    if (size.height > 0)
      area_.height = std::max(size.height - kHeadingHeight - legend_.height() - 2 * kOverhang, kLeastArea);
    height_ = size.height > 0 ? size.height : area_.bottom() + legend_.height() + 2 * kOverhang;
  }

  [[nodiscard]] int width() const { return static_cast<int>(area_.right() + kPageMargin); }
  [[nodiscard]] int height() const { return static_cast<int>(height_); }

  void paint(Canvas& canvas, const Scene& scene) const {
    const Viewport view = Viewport::fitting(scene, bounds_, area_.grown(kOverhang), kOverhang);
    !canvas.is_image() && is_too_detailed(scene) ? paint_as_image(canvas, scene, view)
                                                 : paint_framed(canvas, scene, view);
    paint_heading(canvas, scene.title, scene.caption, area_.width);
    legend_.paint(canvas, {kPageMargin, area_.bottom() + kOverhang});
  }

  [[nodiscard]] std::string draw(const Scene& scene, PictureFormat format) const {
    return draw_page(width(), height(), format, [&](Canvas& canvas) { paint(canvas, scene); });
  }

 private:
  [[nodiscard]] PixelBox area_for(const Scene& scene, PictureSize size) const {
    constexpr float kLeastSide = 1e-3F;
    double scale = picture_scale(scene, std::max({bounds_.width(), bounds_.height(), kLeastSide}));
    double width = std::max(std::ceil(bounds_.width() * scale), kLeastWidth);
    if (size.width > 0) {
      width = size.width - 2 * kPageMargin;
      scale = std::min(width / std::max(bounds_.width(), kLeastSide),
                       kTallestArea / std::max(bounds_.height(), kLeastSide));
    }
    return {kPageMargin, kHeadingHeight, width, std::max(std::ceil(bounds_.height() * scale), 1.0)};
  }

  SceneBox bounds_;
  PixelBox area_;
  Legend legend_;
  double height_ = 0;
};

/// The legend explains every frame. Making a vast scene takes longer than drawing it, so of those only some are looked
/// at, and the last.
Page page_for(const Film& film, PictureSize size) {
  constexpr std::size_t kShapesPerSkippedFrame = 50'000;
  Scene scene;
  Scene samples;
  for (std::size_t frame = 0; frame < film.frames; ++frame) {
    collect_samples(scene = film.scene_at(frame), samples);
    if (frame + 2 < film.frames)
      frame = std::min(frame + shapes_shown(scene) / kShapesPerSkippedFrame, film.frames - 2);
  }
  return {scene, samples, size};
}

}  // namespace

std::string draw_picture(const Scene& scene, PictureFormat format, PictureSize size) {
  Scene samples;
  collect_samples(scene, samples);
  return Page(scene, samples, size).draw(scene, format);
}

void draw_frames(const Film& film, PictureFormat format, PictureSize size, const TakeFrame& take) {
  const Page page = page_for(film, size);
  for (std::size_t frame = 0; frame < film.frames; ++frame) take(frame, page.draw(film.scene_at(frame), format));
}

std::string draw_animation(const Film& film, PictureSize size, double frames_per_second) {
  const Page page = page_for(film, size);
  const Surface image = make_image(page.width(), page.height());
  Canvas canvas(image.get());
  GifWriter gif(page.width(), page.height());
  for (std::size_t frame = 0; frame < film.frames; ++frame) {
    canvas.fill({0, 0, 1.0 * page.width(), 1.0 * page.height()}, kPaper);
    page.paint(canvas, film.scene_at(frame));
    gif.add(image.get(),
            frame + 1 < film.frames ? 1 / frames_per_second : std::max(kSecondsOnLastFrame, 1 / frames_per_second));
  }
  return std::move(gif).finish();
}

}  // namespace gridroute
