#pragma once

#include <span>
#include <string_view>

#include "window/editor/editor.hpp"

namespace gridroute {

/// Something that the user can ask for. The menus, the buttons and the help sheet are all made from these.
struct Command {
  const char* menu;
  const char* label;     ///< unique
  const char* shortcut;  ///< as GTK spells accelerators; may be empty
  void (*run)(Editor&);
  bool (*enabled)(Editor&) = nullptr;  ///< null: always
  bool (*checked)(Editor&) = nullptr;  ///< for a switch or a choice
  bool starts_group = false;

  [[nodiscard]] bool available(Editor& editor) const { return enabled == nullptr || enabled(editor); }
  /// Does nothing unless it is available. An error becomes the editor's message.
  void perform(Editor& editor) const;
};

/// In the order of the menus.
std::span<const Command> commands();

/// Throws std::out_of_range if there is none with this label.
const Command& command(std::string_view label);

}  // namespace gridroute
