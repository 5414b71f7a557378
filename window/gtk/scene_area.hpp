#pragma once

#include <gtkmm/drawingarea.h>

#include <optional>

#include "window/gtk/controls.hpp"

namespace gridroute {

/// Shows the editor's view, in the screen's own pixels, and tells the editor of the pointer.
class SceneArea : public Gtk::DrawingArea {
 public:
  explicit SceneArea(Controls& controls);

  /// Nothing while the pointer is elsewhere.
  [[nodiscard]] const std::optional<PixelPoint>& pointer() const { return pointer_; }

 private:
  bool on_draw(const Cairo::RefPtr<Cairo::Context>& screen) override;
  bool on_button_press_event(GdkEventButton* event) override;
  bool on_button_release_event(GdkEventButton* event) override;
  bool on_motion_notify_event(GdkEventMotion* event) override;
  bool on_leave_notify_event(GdkEventCrossing* event) override;
  bool on_scroll_event(GdkEventScroll* event) override;
  PixelPoint track(double x, double y);

  Controls& controls_;
  Editor& editor_;
  std::optional<PixelPoint> pointer_;
};

}  // namespace gridroute
