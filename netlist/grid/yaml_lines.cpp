#include "netlist/grid/yaml_lines.hpp"

#include <array>

namespace gridroute::yaml {
namespace {

constexpr auto kWordBytes = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-")) {
    table[static_cast<unsigned char>(c)] = true;
  }
  return table;
}();

/// Accepts a strict subset of YAML, so it never has to explain a failure.
class LineScanner {
 public:
  LineScanner(const char* text, std::uint32_t position, std::vector<Event>& events)
      : text_(text), at_(position), events_(events) {}

  std::uint32_t entry() {
    skip_spaces();
    if (!take('-') || !take(' ') || (text_[at_] != '{' && text_[at_] != '[') || !value(0)) return 0;
    take('\r');
    return take('\n') ? at_ : 0;
  }

 private:
  static constexpr int kMaxDepth = 8;
  static constexpr std::size_t kMaxLineEvents = 8'000'000;

  bool take(char wanted) {
    if (text_[at_] != wanted) return false;
    ++at_;
    return true;
  }

  void skip_spaces() {
    while (text_[at_] == ' ') ++at_;
  }

  bool value(int depth) {
    skip_spaces();
    const char first = text_[at_];
    const bool scanned = first == '[' || first == '{' ? collection(first == '{', depth) : scalar();
    skip_spaces();
    return scanned;
  }

  bool collection(bool is_map, int depth) {
    if (depth == kMaxDepth) return false;
    const std::size_t index = events_.size();
    add(is_map ? Event::Kind::map : Event::Kind::list, at_++);
    const char closer = is_map ? '}' : ']';
    if (take(closer)) return true;
    do {
      skip_spaces();
      if (is_map && !(scalar() && take(':') && take(' '))) return false;
      if (events_.size() > kMaxLineEvents || !value(depth + 1)) return false;
    } while (take(','));
    events_[index].length = events_.size() - index - 1;
    return take(closer);
  }

  bool scalar() {
    const std::uint32_t place = at_;
    const char first = text_[at_];
    const bool quoted = take('"') || take('\'');
    const std::uint32_t start = at_;
    if (quoted) {
      while (text_[at_] != first && text_[at_] != '\\' && static_cast<unsigned char>(text_[at_]) >= ' ') ++at_;
    } else {
      while (kWordBytes[static_cast<unsigned char>(text_[at_])]) ++at_;
    }
    Event& event = add(Event::Kind::scalar, place);
    event.start = start;
    event.length = at_ - start;
    if (quoted) return take(first);
    event.null = (first == 'n' || first == 'N') && is_null_word({text_ + start, event.length});
    return event.length > (first == '-' ? 1U : 0U);
  }

  Event& add(Event::Kind kind, std::uint32_t place) {
    Event& event = events_.emplace_back();
    event.kind = kind;
    event.place = place;
    return event;
  }

  const char* text_;
  std::uint32_t at_;
  std::vector<Event>& events_;
};

}  // namespace

std::uint32_t scan_simple_line(std::string_view text, std::uint32_t position, std::vector<Event>& events) {
  events.clear();
  return LineScanner(text.data(), position, events).entry();
}

bool is_null_word(std::string_view word) { return word == "null" || word == "Null" || word == "NULL" || word == "~"; }

}  // namespace gridroute::yaml
