#pragma once

// Small widgets that the panels share.

#include <gtkmm/box.h>
#include <gtkmm/comboboxtext.h>
#include <gtkmm/label.h>
#include <gtkmm/liststore.h>
#include <gtkmm/scrolledwindow.h>
#include <gtkmm/treeview.h>

#include <functional>
#include <string>
#include <vector>

#include "render/theme.hpp"
#include "window/editor/tables.hpp"

namespace gridroute {

/// GTK takes only UTF-8, and names in designs are any bytes.
Glib::ustring displayable(const std::string& bytes);

/// Changes the label only if the text is new, since each change lays the window out again.
void update_label(Gtk::Label& label, const std::string& text);

Gtk::Label& make_label(const std::string& text, bool bold = false);
/// A square of the colour, then the text.
Gtk::Label& make_swatch_label(Colour colour, const std::string& text);
Gtk::Box& make_box(Gtk::Orientation orientation, int spacing, std::initializer_list<Gtk::Widget*> children = {});

struct TableColumn {
  enum class Kind : std::uint8_t { text, number, bar };
  const char* title;
  Kind kind = Kind::text;
  int width = 0;  ///< 0: what the others leave
};

/// Shows Rows. Cells are fetched as they come into view, so that a long table costs little.
class TableView : public Gtk::ScrolledWindow {
 public:
  explicit TableView(const std::vector<TableColumn>& columns);

  void set_rows(Rows rows);
  /// Selects the rows with these ids, without calling on_select.
  void select_ids(const std::vector<int>& ids);
  [[nodiscard]] Gtk::TreeView& tree() { return tree_; }

  std::function<void(std::vector<int> ids)> on_select;

 private:
  void add_column(const TableColumn& column, int number);
  [[nodiscard]] std::vector<int> selected_ids();

  Gtk::TreeModelColumn<int> row_number_;
  Glib::RefPtr<Gtk::ListStore> store_;
  Gtk::TreeView tree_;
  Rows rows_;
  bool updating_ = false;
};

}  // namespace gridroute
