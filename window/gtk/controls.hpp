#pragma once

#include <gtkmm/accelgroup.h>
#include <gtkmm/box.h>
#include <gtkmm/button.h>
#include <gtkmm/menubar.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "window/editor/commands.hpp"

namespace gridroute {

/// Makes widgets that act on the editor, and keeps every widget in step with it.
class Controls {
 public:
  explicit Controls(Editor& editor) : editor_(editor) {}

  [[nodiscard]] Editor& editor() { return editor_; }
  /// Runs what the user asked for, then refreshes. Signals that a refresh itself causes are ignored.
  void act(const std::function<void()>& action);
  void on_refresh(std::function<void()> update) { updates_.push_back(std::move(update)); }
  /// For updates that take time: called only in this mode, and only if the editor's revision has changed.
  void on_revision(Mode mode, std::function<void()> update);
  void refresh();
  /// For when the widgets are about to go.
  void disconnect() { updates_.clear(); }

  Gtk::MenuBar& make_menu_bar(const Glib::RefPtr<Gtk::AccelGroup>& shortcuts);
  /// A button for the command with this label, which stays pressed if the command is a switch that is on.
  Gtk::Button& make_button(std::string_view label, const std::string& hint = {});
  /// Joins buttons into one strip.
  static Gtk::Box& make_strip(std::initializer_list<Gtk::Widget*> buttons);
  Gtk::Widget& make_choice(const std::vector<std::string>& options, const char* hint, const std::function<int()>& get,
                           const std::function<void(int)>& set);

 private:
  Gtk::MenuItem& make_menu_item(const Command& command, const Glib::RefPtr<Gtk::AccelGroup>& shortcuts);

  Editor& editor_;
  std::vector<std::function<void()>> updates_;
  bool refreshing_ = false;
};

/// Such as "Ctrl+S"; empty if there is none.
std::string shortcut_text(const Command& command);

}  // namespace gridroute
