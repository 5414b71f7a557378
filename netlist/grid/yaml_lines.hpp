#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gridroute::yaml {

/// One parsing event. The events of a list's or a map's contents follow its own.
struct Event {
  enum class Kind : std::uint8_t {
    scalar,  ///< `length` bytes of text at `start`
    list,
    map,
    alias,  ///< stands for the event at index `start`
    lines,  ///< `length` bytes of simple lines at `start`, each an entry of the enclosing list
  };
  Kind kind = Kind::scalar;
  bool decoded = false;     ///< a scalar's text is in the document's store of decoded text, not in the file
  bool null = false;        ///< a scalar that YAML reads as "nothing"
  std::uint32_t place = 0;  ///< offset in the file, for messages
  std::uint32_t start = 0;
  std::uint32_t length = 0;  ///< for a list or a map: the number of events inside it
};

/// Scans the simple line at `position`: a list entry that is one flow collection of words, numbers and quoted text
/// without escapes, such as `  - {name: a, pins: [[1, 2]]}`. Nearly all of a large design is such lines.
/// On success, replaces `events` with the entry's and returns the start of the next line. Otherwise returns 0.
/// The byte after `text` must be readable and zero, as in a std::string.
std::uint32_t scan_simple_line(std::string_view text, std::uint32_t position, std::vector<Event>& events);

bool is_null_word(std::string_view word);

}  // namespace gridroute::yaml
