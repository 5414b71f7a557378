#include "window/gtk/dialogs.hpp"

#include <gtkmm/filechooserdialog.h>
#include <gtkmm/grid.h>
#include <gtkmm/messagedialog.h>
#include <gtkmm/spinbutton.h>

#include <array>

#include "window/gtk/controls.hpp"
#include "window/gtk/widgets.hpp"

namespace gridroute {
namespace {

Glib::RefPtr<Gtk::FileFilter> make_filter(const std::vector<std::string>& extensions) {
  Glib::RefPtr<Gtk::FileFilter> filter = Gtk::FileFilter::create();
  std::string name;
  for (const std::string& extension : extensions) {
    const Glib::ustring pattern = "*" + extension;
    filter->add_pattern(pattern);
    filter->add_pattern(pattern.uppercase());
    name += (name.empty() ? "" : ", ") + pattern.raw();
  }
  filter->set_name(name == "*" ? "All files" : name);
  return filter;
}

Gtk::Grid& make_form() {
  auto* form = Gtk::make_managed<Gtk::Grid>();
  form->set_row_spacing(4);
  form->set_column_spacing(18);
  form->set_border_width(14);
  return *form;
}

/// Columns of headed lists of what to do and how.
class HelpSheet {
 public:
  void add(const std::string& group, const std::string& what, const std::string& how) {
    constexpr int kRowsBeforeBreak = 14;
    if (group != group_) {
      group_ = group;
      if (list_ == nullptr || row_ >= kRowsBeforeBreak) {
        list_ = &make_form();
        columns.add(*list_);
        row_ = 0;
      }
      Gtk::Label& heading = make_label(group, true);
      heading.set_margin_top(row_ == 0 ? 0 : 12);
      list_->attach(heading, 0, row_++);
    }
    Gtk::Label& keys = make_label(how);
    keys.get_style_context()->add_class("dim-label");
    list_->attach(make_label(what), 0, row_);
    list_->attach(keys, 1, row_++);
  }

  Gtk::Box& columns = make_box(Gtk::ORIENTATION_HORIZONTAL, 10);

 private:
  Gtk::Grid* list_ = nullptr;
  std::string group_;
  int row_ = 0;
};

}  // namespace

Prompts::Unsaved Dialogs::ask_about_unsaved(const std::string& name) {
  Gtk::MessageDialog dialog(window_, displayable("Save the changes to “" + name + "”?"), false, Gtk::MESSAGE_WARNING,
                            Gtk::BUTTONS_NONE, true);
  dialog.set_title("Unsaved Changes");
  dialog.set_secondary_text("If you do not save them, they will be lost.");
  dialog.add_button("_Discard", Gtk::RESPONSE_NO);
  dialog.add_button("_Cancel", Gtk::RESPONSE_CANCEL);
  dialog.add_button("_Save", Gtk::RESPONSE_YES);
  dialog.set_default_response(Gtk::RESPONSE_YES);
  const int answer = dialog.run();
  if (answer == Gtk::RESPONSE_YES) return Unsaved::save;
  return answer == Gtk::RESPONSE_NO ? Unsaved::discard : Unsaved::cancel;
}

bool Dialogs::confirm_replacing(const std::string& name, const std::string& consequence) {
  Gtk::MessageDialog dialog(window_, displayable("Replace “" + name + "”?"), false, Gtk::MESSAGE_WARNING,
                            Gtk::BUTTONS_CANCEL, true);
  dialog.set_title("Replace File");
  dialog.set_secondary_text(consequence);
  dialog.add_button("_Replace", Gtk::RESPONSE_YES);
  dialog.set_default_response(Gtk::RESPONSE_CANCEL);
  return dialog.run() == Gtk::RESPONSE_YES;
}

std::vector<std::filesystem::path> Dialogs::choose_files(const FileRequest& request) {
  const bool saving = request.kind == FileRequest::Kind::save;
  Gtk::FileChooserDialog dialog(window_, request.title,
                                saving ? Gtk::FILE_CHOOSER_ACTION_SAVE : Gtk::FILE_CHOOSER_ACTION_OPEN);
  dialog.add_button("_Cancel", Gtk::RESPONSE_CANCEL);
  dialog.add_button(saving ? "_Save" : "_Open", Gtk::RESPONSE_ACCEPT);
  dialog.set_default_response(Gtk::RESPONSE_ACCEPT);
  dialog.set_select_multiple(request.kind == FileRequest::Kind::open_several);
  dialog.set_do_overwrite_confirmation();
  dialog.add_filter(make_filter(request.extensions));
  dialog.add_filter(make_filter({""}));
  dialog.set_current_folder((std::filesystem::current_path() / request.suggestion).parent_path());
  if (saving) dialog.set_current_name(displayable(request.suggestion.filename()));
  if (dialog.run() != Gtk::RESPONSE_ACCEPT) return {};
  const std::vector<std::string> names = dialog.get_filenames();
  return {names.begin(), names.end()};
}

std::optional<GridShape> Dialogs::ask_grid_shape(const GridShape& current) {
  Gtk::Dialog dialog("Grid Size", window_, true);
  Gtk::Grid& form = make_form();
  int row = 0;
  const auto add_number = [&](const char* name, int value, int most) {
    auto* number = Gtk::make_managed<Gtk::SpinButton>(Gtk::Adjustment::create(value, 1, most));
    number->set_activates_default();
    form.attach(make_label(name), 0, row);
    form.attach(*number, 1, row++);
    return number;
  };
  const std::array numbers{add_number("Width", current.width, kMaxGridSide),
                           add_number("Height", current.height, kMaxGridSide),
                           add_number("Layers", current.layers, kMaxGridLayers)};
  auto* moves = Gtk::make_managed<Gtk::ComboBoxText>();
  for (const char* name : {"4 directions", "8 directions", "Any angle"}) moves->append(name);
  moves->set_active(static_cast<int>(current.moves));
  form.attach(make_label("Moves"), 0, row);
  form.attach(*moves, 1, row);
  dialog.get_content_area()->add(form);
  dialog.add_button("_Cancel", Gtk::RESPONSE_CANCEL);
  dialog.add_button("_Apply", Gtk::RESPONSE_OK);
  dialog.set_default_response(Gtk::RESPONSE_OK);
  dialog.show_all();
  if (dialog.run() != Gtk::RESPONSE_OK) return std::nullopt;
  for (Gtk::SpinButton* number : numbers) number->update();
  return GridShape{numbers[0]->get_value_as_int(), numbers[1]->get_value_as_int(), numbers[2]->get_value_as_int(),
                   static_cast<Moves>(moves->get_active_row_number())};
}

void Dialogs::show_help() {
  HelpSheet sheet;
  for (const Command& command : commands()) {
    if (*command.shortcut != '\0') sheet.add(command.menu, command.label, shortcut_text(command));
  }
  sheet.add("Pointer", "Zoom", "Wheel");
  sheet.add("Pointer", "Pan", "Drag; in a maze, right button");
  sheet.add("Pointer", "Light up a net", "Click");
  sheet.add("Pointer", "Select more nets", "Ctrl+click");
  sheet.add("Pointer", "Zoom to a net", "Double-click in the list");
  Gtk::Dialog dialog("Shortcuts", window_, true);
  dialog.get_content_area()->add(sheet.columns);
  dialog.add_button("_Close", Gtk::RESPONSE_CLOSE);
  dialog.show_all();
  dialog.run();
}

}  // namespace gridroute
