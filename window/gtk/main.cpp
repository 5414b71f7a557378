// gridroute-window [DESIGN [ROUTED]] [--lef FILE]... [--obstructions FILE]
// `gridroute view` starts this program, so that the command line itself needs no GTK.

#include <fmt/core.h>
#include <gtk/gtk.h>
#include <gtkmm/application.h>

#include <optional>
#include <span>

#include "window/gtk/main_window.hpp"

namespace {

std::optional<gridroute::DesignFiles> parse_arguments(std::span<char*> words) {
  gridroute::DesignFiles files;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const bool has_value = index + 1 < words.size();
    if (word == "--lef" && has_value) {
      files.lefs.emplace_back(words[++index]);
    } else if (word == "--obstructions" && has_value) {
      files.obstructions = words[++index];
    } else if (word.starts_with('-') || !files.routed.empty()) {
      return std::nullopt;
    } else {
      (files.design.empty() ? files.design : files.routed) = word;
    }
  }
  return files;
}

}  // namespace

int main(int count, char** words) {
  const auto files = parse_arguments(std::span(words, count).subspan(1));
  if (!files) {
    fmt::print(stderr, "usage: gridroute-window [DESIGN [ROUTED]] [--lef FILE]... [--obstructions FILE]\n");
    return 2;
  }
  if (gtk_init_check(nullptr, nullptr) == FALSE) {
    fmt::print(stderr, "gridroute-window: cannot open the display; is DISPLAY set to one that is running?\n");
    return 2;
  }
  const Glib::RefPtr<Gtk::Application> application = Gtk::Application::create("", Gio::APPLICATION_NON_UNIQUE);
  gridroute::MainWindow window(*files);
  return application->run(window);
}
