#include "window/gtk/widgets.hpp"

#include <fmt/core.h>
#include <glibmm/markup.h>
#include <gtkmm/cellrendererprogress.h>

#include <algorithm>
#include <set>

namespace gridroute {

Glib::ustring displayable(const std::string& bytes) {
  return Glib::convert_return_gchar_ptr_to_ustring(g_utf8_make_valid(bytes.c_str(), -1));
}

void update_label(Gtk::Label& label, const std::string& text) {
  const Glib::ustring valid = displayable(text);
  if (label.get_text().raw() != valid.raw()) label.set_text(valid);
}

Gtk::Label& make_label(const std::string& text, bool bold) {
  auto* label = Gtk::make_managed<Gtk::Label>();
  const Glib::ustring escaped = Glib::Markup::escape_text(displayable(text));
  label->set_markup(bold ? "<b>" + escaped + "</b>" : escaped);
  label->set_xalign(0);
  return *label;
}

Gtk::Label& make_swatch_label(Colour colour, const std::string& text) {
  const bool white = colour == kPaper;
  Gtk::Label& label = make_label(text);
  label.set_markup(fmt::format("<span foreground='#{:06x}'>{}</span> {}", (white ? kFaintInk : colour).rgb,
                               white ? "□" : "■", label.get_label().raw()));
  label.set_ellipsize(Pango::ELLIPSIZE_END);
  return label;
}

Gtk::Box& make_box(Gtk::Orientation orientation, int spacing, std::initializer_list<Gtk::Widget*> children) {
  auto* box = Gtk::make_managed<Gtk::Box>(orientation, spacing);
  for (Gtk::Widget* child : children) box->add(*child);
  return *box;
}

TableView::TableView(const std::vector<TableColumn>& columns) {
  Gtk::TreeModelColumnRecord record;
  record.add(row_number_);
  store_ = Gtk::ListStore::create(record);
  tree_.set_model(store_);
  for (int number = 0; number < std::ssize(columns); ++number) add_column(columns[number], number);
  tree_.set_fixed_height_mode();
  tree_.set_enable_search(false);
  tree_.get_selection()->signal_changed().connect([this] {
    if (!updating_ && on_select) on_select(selected_ids());
  });
  set_policy(Gtk::POLICY_NEVER, Gtk::POLICY_AUTOMATIC);
  set_shadow_type(Gtk::SHADOW_IN);
  add(tree_);
}

void TableView::add_column(const TableColumn& column, int number) {
  auto* view = Gtk::make_managed<Gtk::TreeViewColumn>(column.title);
  view->set_sizing(Gtk::TREE_VIEW_COLUMN_FIXED);
  view->set_fixed_width(std::max(column.width, 56));
  view->set_expand(column.width == 0);
  const auto row_at = [this](const Gtk::TreeIter& at) -> const TableRow& { return rows_[at->get_value(row_number_)]; };
  if (column.kind == TableColumn::Kind::bar) {
    auto* bar = Gtk::make_managed<Gtk::CellRendererProgress>();
    view->pack_start(*bar);
    view->set_cell_data_func(*bar, [=](Gtk::CellRenderer*, const Gtk::TreeIter& at) {
      bar->property_text() = row_at(at).cells[number];
      bar->property_value() = static_cast<int>(100 * row_at(at).bar);
    });
  } else {
    auto* text = Gtk::make_managed<Gtk::CellRendererText>();
    const float alignment = column.kind == TableColumn::Kind::number ? 1 : 0;
    text->property_xalign() = alignment;
    text->property_xpad() = 6;
    text->property_ellipsize() = Pango::ELLIPSIZE_END;
    text->property_single_paragraph_mode() = true;
    text->property_foreground() = "#e0364c";
    view->set_alignment(alignment);
    view->pack_start(*text);
    view->set_cell_data_func(*text, [=](Gtk::CellRenderer*, const Gtk::TreeIter& at) {
      text->property_text() = displayable(row_at(at).cells[number]);
      text->property_foreground_set() = row_at(at).alarming;
    });
  }
  tree_.append_column(*view);
}

void TableView::set_rows(Rows rows) {
  if (rows == rows_) return;
  updating_ = true;
  tree_.get_selection()->unselect_all();
  if (rows.size() != rows_.size()) {
    tree_.unset_model();
    store_->clear();
    for (int number = 0; number < std::ssize(rows); ++number) store_->append()->set_value(row_number_, number);
    rows_ = std::move(rows);
    tree_.set_model(store_);
  } else {
    rows_ = std::move(rows);
    tree_.queue_draw();
  }
  updating_ = false;
}

std::vector<int> TableView::selected_ids() {
  std::vector<int> ids;
  for (const Gtk::TreePath& path : tree_.get_selection()->get_selected_rows()) ids.push_back(rows_[path[0]].id);
  return ids;
}

void TableView::select_ids(const std::vector<int>& ids) {
  const std::set<int> wanted(ids.begin(), ids.end());
  const std::vector<int> selected = selected_ids();
  if (wanted == std::set<int>(selected.begin(), selected.end())) return;
  updating_ = true;
  tree_.get_selection()->unselect_all();
  for (int number = 0; number < std::ssize(rows_); ++number) {
    if (!wanted.contains(rows_[number].id)) continue;
    Gtk::TreePath path;
    path.push_back(number);
    tree_.get_selection()->select(path);
    if (rows_[number].id == ids.back()) tree_.scroll_to_row(path);
  }
  updating_ = false;
}

}  // namespace gridroute
