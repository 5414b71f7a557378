#include <fmt/core.h>
#include <gtkmm/grid.h>
#include <gtkmm/scale.h>

#include <cmath>

#include "render/legend.hpp"
#include "window/gtk/panels.hpp"
#include "window/gtk/widgets.hpp"

namespace gridroute {
namespace {

Gtk::Widget& make_speed_control(Controls& controls) {
  // The slider holds the logarithm of the steps in a second.
  const double start = std::log10(controls.editor().lab().steps_per_second);
  auto* slider = Gtk::make_managed<Gtk::Scale>(Gtk::Adjustment::create(start, 0, 5, 0.1, 0.5));
  slider->set_draw_value(false);
  slider->set_hexpand();
  slider->signal_value_changed().connect([&controls, slider] {
    controls.act([&] {
      controls.editor().change_lab([&](SearchLab& lab) { lab.steps_per_second = std::pow(10, slider->get_value()); });
    });
  });
  Gtk::Label& speed = make_label("");
  speed.set_width_chars(13);
  speed.set_xalign(1);
  controls.on_refresh(
      [&] { update_label(speed, fmt::format("{:.0f} steps/s", controls.editor().lab().steps_per_second)); });
  return make_box(Gtk::ORIENTATION_HORIZONTAL, 4, {&make_label("Speed"), slider, &speed});
}

Gtk::Widget& make_colour_key() {
  const Scene maze{.kind = SceneKind::search};
  auto* key = Gtk::make_managed<Gtk::Grid>();
  key->set_column_homogeneous(true);
  key->set_row_spacing(4);
  int index = 0;
  for (const Role role : {Role::source, Role::target, Role::blockage, Role::explored, Role::frontier, Role::path}) {
    key->attach(make_swatch_label(colour_of(maze, role), std::string(role_name(maze, role))), index % 3, index / 3);
    ++index;
  }
  return *key;
}

}  // namespace

Gtk::Widget& make_maze_toolbar(Controls& controls) {
  Gtk::Widget& tools = Controls::make_strip(
      {&controls.make_button("Wall", "Paint obstacles"), &controls.make_button("Erase", "Erase obstacles and pins"),
       &controls.make_button("Source", "Place the current net's first pin"),
       &controls.make_button("Target", "Place the current net's second pin"),
       &controls.make_button("Pin", "Add a pin to the current net"),
       &controls.make_button("Move", "Drag a pin, and make its net the current one")});
  return make_box(Gtk::ORIENTATION_HORIZONTAL, 12,
                  {&tools, &controls.make_button("New Net", "Begin a net with the next pin"),
                   &Controls::make_strip({&controls.make_button("Undo"), &controls.make_button("Redo")}),
                   &controls.make_button("Grid Size…")});
}

Gtk::Widget& make_maze_panel(Controls& controls) {
  using Kind = TableColumn::Kind;
  Editor& editor = controls.editor();
  Gtk::Widget& algorithm = controls.make_choice(
      algorithm_titles(), "Algorithm", [&] { return static_cast<int>(editor.search_algorithm); },
      [&](int chosen) {
        editor.search_algorithm = static_cast<Algorithm>(chosen);
        editor.change_lab(&SearchLab::clear);
      });
  Gtk::Button& play = controls.make_button("Play or Pause");
  play.get_style_context()->add_class("suggested-action");
  controls.on_refresh(
      [&] { update_label(*static_cast<Gtk::Label*>(play.get_child()), editor.lab().playing() ? "Pause" : "Play"); });
  Gtk::Box& transport = Controls::make_strip({&play, &controls.make_button("Step", "Expand one cell"),
                                              &controls.make_button("Finish", "Skip to the result"),
                                              &controls.make_button("Clear", "Take the search off the maze")});
  transport.set_homogeneous();

  auto* counts = Gtk::make_managed<TableView>(
      std::vector<TableColumn>{{"Algorithm"}, {"Cells explored", Kind::bar, 150}, {"Length", Kind::number, 70}});
  counts->set_size_request(-1, 190);
  auto* frontier = Gtk::make_managed<TableView>(
      std::vector<TableColumn>{{"Cell"}, {"g", Kind::number, 80}, {"h", Kind::number, 80}, {"f", Kind::number, 80}});
  frontier->set_vexpand();
  for (TableView* table : {counts, frontier}) table->tree().get_selection()->set_mode(Gtk::SELECTION_NONE);
  controls.on_revision(Mode::maze, [&editor, counts, frontier] {
    counts->set_rows(count_table(editor.lab().counts()));
    frontier->set_rows(frontier_table(editor.lab().playback(), editor.document().grid()->layers.size() > 1));
  });
  return make_box(Gtk::ORIENTATION_VERTICAL, 8,
                  {&algorithm, &transport, &make_speed_control(controls), &make_colour_key(), counts,
                   &make_label("Frontier, next cell first", true), frontier});
}

}  // namespace gridroute
