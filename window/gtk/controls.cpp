#include "window/gtk/controls.hpp"

#include <gtkmm/checkmenuitem.h>
#include <gtkmm/separatormenuitem.h>
#include <gtkmm/togglebutton.h>

#include "window/gtk/widgets.hpp"

namespace gridroute {

std::string shortcut_text(const Command& command) {
  if (*command.shortcut == '\0') return {};
  const Gtk::AccelKey key(command.shortcut);
  return Gtk::AccelGroup::get_label(key.get_key(), key.get_mod());
}

void Controls::act(const std::function<void()>& action) {
  if (refreshing_ || updates_.empty()) return;
  editor_.attempt(action);
  refresh();
}

void Controls::on_revision(Mode mode, std::function<void()> update) {
  on_refresh([this, mode, update = std::move(update), seen = ~std::uint64_t{0}]() mutable {
    if (editor_.mode() == mode && std::exchange(seen, editor_.revision()) != editor_.revision()) update();
  });
}

void Controls::refresh() {
  refreshing_ = true;
  for (const std::function<void()>& update : updates_) editor_.attempt(update);
  refreshing_ = false;
}

Gtk::MenuItem& Controls::make_menu_item(const Command& command, const Glib::RefPtr<Gtk::AccelGroup>& shortcuts) {
  Gtk::MenuItem* item = nullptr;
  if (command.checked != nullptr) {
    auto* check = Gtk::make_managed<Gtk::CheckMenuItem>(command.label);
    on_refresh([this, check, &command] { check->set_active(command.checked(editor_)); });
    item = check;
  } else {
    item = Gtk::make_managed<Gtk::MenuItem>(command.label);
  }
  if (*command.shortcut != '\0') {
    const Gtk::AccelKey key(command.shortcut);
    item->add_accelerator("activate", shortcuts, key.get_key(), key.get_mod(), Gtk::ACCEL_VISIBLE);
  }
  item->signal_activate().connect([this, &command] { act([&] { command.perform(editor_); }); });
  on_refresh([this, item, &command] { item->set_sensitive(command.available(editor_)); });
  return *item;
}

Gtk::MenuBar& Controls::make_menu_bar(const Glib::RefPtr<Gtk::AccelGroup>& shortcuts) {
  auto* bar = Gtk::make_managed<Gtk::MenuBar>();
  Gtk::Menu* menu = nullptr;
  std::string title;
  for (const Command& command : commands()) {
    if (menu == nullptr || title != command.menu) {
      title = command.menu;
      menu = Gtk::make_managed<Gtk::Menu>();
      auto* heading = Gtk::make_managed<Gtk::MenuItem>("_" + title, true);
      heading->set_submenu(*menu);
      bar->append(*heading);
    }
    if (command.starts_group) menu->append(*Gtk::make_managed<Gtk::SeparatorMenuItem>());
    menu->append(make_menu_item(command, shortcuts));
  }
  return *bar;
}

Gtk::Button& Controls::make_button(std::string_view label, const std::string& hint) {
  const Command& action = command(label);
  Gtk::Button* button = nullptr;
  if (action.checked != nullptr) {
    auto* toggle = Gtk::make_managed<Gtk::ToggleButton>(action.label);
    on_refresh([this, toggle, &action] { toggle->set_active(action.checked(editor_)); });
    button = toggle;
  } else {
    button = Gtk::make_managed<Gtk::Button>(action.label);
  }
  button->set_focus_on_click(false);
  button->set_tooltip_text((hint.empty() ? action.label : hint) + " (" + shortcut_text(action) + ")");
  button->signal_clicked().connect([this, &action] { act([&] { action.perform(editor_); }); });
  on_refresh([this, button, &action] { button->set_sensitive(action.available(editor_)); });
  return *button;
}

Gtk::Box& Controls::make_strip(std::initializer_list<Gtk::Widget*> buttons) {
  Gtk::Box& strip = make_box(Gtk::ORIENTATION_HORIZONTAL, 0, buttons);
  strip.get_style_context()->add_class("linked");
  return strip;
}

Gtk::Widget& Controls::make_choice(const std::vector<std::string>& options, const char* hint,
                                   const std::function<int()>& get, const std::function<void(int)>& set) {
  auto* choice = Gtk::make_managed<Gtk::ComboBoxText>();
  for (const std::string& option : options) choice->append(option);
  choice->set_tooltip_text(hint);
  choice->set_focus_on_click(false);
  choice->signal_changed().connect([this, choice, set] { act([&] { set(choice->get_active_row_number()); }); });
  on_refresh([choice, get] {
    if (choice->get_active_row_number() != get()) choice->set_active(get());
  });
  return *choice;
}

}  // namespace gridroute
