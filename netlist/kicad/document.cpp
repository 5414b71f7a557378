#include "netlist/kicad/document.hpp"

#include <algorithm>
#include <array>

namespace gridroute::kicad {
namespace {

/// With the zero that ends a std::string.
constexpr auto kEndsBareWord = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c) table[c] = sexpr::is_space(static_cast<char>(c)) || c == '(' || c == ')' || c == 0;
  return table;
}();

char escaped_by(char letter) {
  constexpr std::string_view kLetters = "nrt";
  constexpr std::string_view kMeanings = "\n\r\t";
  const std::size_t found = kLetters.find(letter);
  return found == std::string_view::npos ? letter : kMeanings[found];
}

}  // namespace

Document::Document(std::string_view text, std::string_view file, Contents contents)
    : Tree(text, file), contents_(contents) {
  constexpr std::size_t kBytesPerToken = 8;
  std::size_t at = skip_blanks(0);
  if (const std::size_t zero = source_.find('\0'); zero != std::string_view::npos) {
    fail(zero, contents == Contents::board ? "this is a binary file, not a KiCad board" : "this is a binary file");
  }
  if (contents == Contents::board) require_board(at);
  text_ = source_;
  case_sensitive_ = true;
  tokens_.reserve(std::min(source_.size() / kBytesPerToken, sexpr::kMaxElements));
  ends_.reserve(tokens_.capacity());
  if (contents == Contents::board) {
    require_end(add_element(at));
    return;
  }
  tokens_.push_back({});
  ends_.push_back(0);
  while (at < source_.size()) {
    if (source_[at] == ')') fail(at, "this bracket closes nothing");
    at = add_element(at);
  }
  tokens_[0].end = static_cast<std::uint32_t>(tokens_.size());
}

std::size_t Document::add_element(std::size_t at) {
  std::vector<std::uint32_t> open;
  do {
    require_token(at, open);
    if (source_[at] == ')') {
      tokens_[open.back()].end = static_cast<std::uint32_t>(tokens_.size());
      ends_[open.back()] = static_cast<std::uint32_t>(++at);
      open.pop_back();
    } else if (source_[at] == '(') {
      open.push_back(static_cast<std::uint32_t>(tokens_.size()));
      at = sexpr::skip_spaces(source_, at + 1);
      at = text_[at] == '"' ? add_quoted_word(at) : add_bare_word(at);
    } else {
      at = source_[at] == '"' ? add_quoted_word(at) : add_bare_word(at);
    }
    at = skip_blanks(at);
  } while (!open.empty());
  return at;
}

void Document::require_board(std::size_t start) const {
  if (!source_.substr(start).starts_with('(') ||
      !source_.substr(sexpr::skip_spaces(source_, start + 1)).starts_with("kicad_pcb")) {
    fail(start, "not a KiCad board, which begins with \"(kicad_pcb\"");
  }
}

/// A line that begins with '#' is a comment.
std::size_t Document::skip_blanks(std::size_t at) const {
  for (;;) {
    const std::size_t next = sexpr::skip_spaces(source_, at);
    if (next == source_.size() || source_[next] != '#') return next;
    if (at > 0 && source_.substr(at, next - at).find_first_of("\r\n") == std::string_view::npos) return next;
    at = std::min(source_.find_first_of("\r\n", next), source_.size());
  }
}

std::size_t Document::add_bare_word(std::size_t at) {
  std::size_t end = at;
  for (const char* const text = text_.c_str(); !kEndsBareWord[static_cast<unsigned char>(text[end])];) ++end;
  tokens_.push_back({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end - at), 0});
  ends_.push_back(static_cast<std::uint32_t>(end));
  return end;
}

std::size_t Document::add_quoted_word(std::size_t at) {
  std::size_t from = at + 1;
  std::size_t to = from;
  for (; text_[from] != '"'; ++from, ++to) {
    if (text_[from] == '\0' || (text_[from] == '\n' && contents_ == Contents::board))
      fail(at, "a quote is not closed on its line");
    const bool escapes = text_[from] == '\\' && text_[from + 1] != '\0';
    text_[to] = escapes ? escaped_by(text_[++from]) : text_[from];
  }
  tokens_.push_back({static_cast<std::uint32_t>(at + 1), static_cast<std::uint32_t>(to - at - 1), 0});
  ends_.push_back(static_cast<std::uint32_t>(from + 1));
  return from + 1;
}

Span Document::span(Element element) const {
  const Token& token = tokens_[element.index()];
  const std::size_t begin =
      token.end != 0 ? source_.rfind('(', token.offset - 1) : token.offset - (element.is_quoted() ? 1 : 0);
  return {begin, ends_[element.index()]};
}

std::string_view Document::spelling(Element element) const {
  const auto [begin, end] = span(element);
  return source_.substr(begin, end - begin);
}

bool has_flag(Element list, std::string_view flag) {
  for (const Element word : list.words()) {
    if (word.is(flag) && !word.is_quoted()) return true;
  }
  const Element own = list.list(flag);
  return own && !(*own.words()).is_any({"no", "false"});
}

}  // namespace gridroute::kicad
