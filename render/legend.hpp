#pragma once

// What stands around a drawing on a page: the heading, the frame and the legend.

#include <string>
#include <string_view>
#include <vector>

#include "render/canvas.hpp"

namespace gridroute {

inline constexpr double kPageMargin = 24;

/// At the top of a page whose content is `width` wide.
void paint_heading(Canvas& canvas, std::string_view title, std::string_view caption, double width);

/// The scene, with a rim if its background is as pale as the page.
void paint_framed(Canvas& canvas, const Scene& scene, const Viewport& view);

/// The word for a role in legends and messages.
std::string_view role_name(const Scene& scene, Role role);

/// A sample and a name for each thing that a scene shows, in rows.
class Legend {
 public:
  Legend(const Scene& scene, double width);
  [[nodiscard]] double height() const;
  void paint(Canvas& canvas, PixelPoint corner) const;

 private:
  struct Entry {
    std::string name;
    Role role;
    Colour colour;
    PixelPoint offset;
  };

  void add(std::string_view name, Role role, Colour colour);

  double width_;
  Colour background_;
  PixelPoint next_;
  std::vector<Entry> entries_;
};

}  // namespace gridroute
