#pragma once

// The toolbar and the side panel of each mode.

#include <gtkmm/searchentry.h>

#include "window/gtk/controls.hpp"

namespace gridroute {

Gtk::Widget& make_layout_toolbar(Controls& controls);
Gtk::Widget& make_layout_panel(Controls& controls, Gtk::SearchEntry& net_search);
Gtk::Widget& make_maze_toolbar(Controls& controls);
Gtk::Widget& make_maze_panel(Controls& controls);

/// The algorithms' names, in their enumeration's order.
std::vector<std::string> algorithm_titles();

}  // namespace gridroute
