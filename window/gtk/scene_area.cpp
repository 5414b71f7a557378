#include "window/gtk/scene_area.hpp"

#include <cmath>

namespace gridroute {

SceneArea::SceneArea(Controls& controls) : controls_(controls), editor_(controls.editor()) {
  add_events(Gdk::BUTTON_PRESS_MASK | Gdk::BUTTON_RELEASE_MASK | Gdk::POINTER_MOTION_MASK | Gdk::LEAVE_NOTIFY_MASK |
             Gdk::SCROLL_MASK | Gdk::SMOOTH_SCROLL_MASK);
  set_can_focus();
  set_size_request(320, 240);
  controls.on_refresh([this] {
    if (editor_.view().needs_paint()) queue_draw();
  });
}

bool SceneArea::on_draw(const Cairo::RefPtr<Cairo::Context>& screen) {
  const int density = get_scale_factor();
  screen->scale(1.0 / density, 1.0 / density);
  editor_.attempt([&] {
    editor_.view().resize(get_allocated_width() * density, get_allocated_height() * density);
    editor_.view().paint(screen->cobj());
  });
  return true;
}

PixelPoint SceneArea::track(double x, double y) {
  return pointer_.emplace(PixelPoint{std::round(x * get_scale_factor()), std::round(y * get_scale_factor())});
}

bool SceneArea::on_button_press_event(GdkEventButton* event) {
  if (event->type != GDK_BUTTON_PRESS) return true;  // a double click also comes as two single ones
  grab_focus();
  controls_.act([&] { editor_.press(track(event->x, event->y), event->button != GDK_BUTTON_PRIMARY); });
  return true;
}

bool SceneArea::on_button_release_event(GdkEventButton* event) {
  controls_.act([&] {
    editor_.move(track(event->x, event->y));
    editor_.release((event->state & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) != 0);
  });
  return true;
}

bool SceneArea::on_motion_notify_event(GdkEventMotion* event) {
  controls_.act([&] { editor_.move(track(event->x, event->y)); });
  return true;
}

bool SceneArea::on_leave_notify_event(GdkEventCrossing* /*event*/) {
  controls_.act([&] { pointer_.reset(); });
  return true;
}

bool SceneArea::on_scroll_event(GdkEventScroll* event) {
  double notches = event->direction == GDK_SCROLL_SMOOTH ? -event->delta_y : 0;
  if (event->direction == GDK_SCROLL_UP) notches = 1;
  if (event->direction == GDK_SCROLL_DOWN) notches = -1;
  controls_.act([&] { editor_.view().zoom(track(event->x, event->y), std::pow(1.25, notches)); });
  return true;
}

}  // namespace gridroute
