#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

#include "netlist/input_error.hpp"

namespace gridroute {

/// The whole word as a number.
template <class Number>
std::optional<Number> number_in(std::string_view word) {
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

/// Reads a text a line at a time, as words between spaces or tabs. Blank lines are skipped.
class WordLines {
 public:
  WordLines(std::string_view text, std::string_view file) : text_(text), rest_(text), file_(file) {}

  /// Goes to the next line that has words. Returns false at the end.
  bool next() {
    words_.clear();
    while (words_.empty() && !rest_.empty()) {
      for (std::string_view line = take(rest_, "\r\n"); !line.empty();) {
        if (const std::string_view word = take(line, " \t"); !word.empty()) words_.push_back(word);
        if (words_.size() > kMaxWords) fail(words_.back(), "too many words on one line");
      }
    }
    return !words_.empty();
  }

  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }

  /// Whether the line begins with a lower-case keyword, in any letter case.
  [[nodiscard]] bool begins_with(std::string_view keyword) const {
    return std::ranges::equal(words_.front(), keyword, [](char a, char b) { return (a | 0x20) == b; });
  }

  /// Throws InputError at `place`, which is part of the text.
  [[noreturn]] void fail(std::string_view place, std::string_view cause) const {
    throw InputError::at_offset(file_, text_, place.data() - text_.data(), cause);
  }
  [[noreturn]] void fail_at_end(std::string_view cause) const { fail(text_.substr(text_.size()), cause); }

 private:
  static constexpr std::size_t kMaxWords = 1'000'000;

  /// Removes the text up to and including the first of two separators, and returns it without the separator.
  static std::string_view take(std::string_view& text, std::string_view separators) {
    const auto end = std::ranges::find_if(text, [&](char c) { return c == separators[0] || c == separators[1]; });
    const std::string_view taken(text.begin(), end);
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view file_;
  std::vector<std::string_view> words_;
};

}  // namespace gridroute
