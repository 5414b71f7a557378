#include "netlist/grid/yaml_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "netlist/words.hpp"

namespace gridroute::yaml {
namespace {

/// Decimal only, so that 010 is ten. A whole number may end in ".0", as programs write those that they hold as floats.
template <class Number>
bool convert(std::string_view text, Number& number) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view rest = text.substr(end - text.data());
  const bool is_whole =
      std::is_integral_v<Number> && rest.starts_with('.') && rest.find_first_not_of('0', 1) == std::string_view::npos;
  return error == std::errc() && (rest.empty() || is_whole);
}

std::size_t index_of(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find_if(words, [&](std::string_view known) { return same_word(word, known); }) - words.begin();
}

/// What people write for a key that is spelled otherwise, and that key.
constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"obstacles", "blockages"},
    {"obstructions", "blockages"},
    {"walls", "blockages"},
    {"blocks", "blockages"},
    {"blocked", "blockages"},
    {"keepouts", "blockages"},
    {"pairs", "nets"},
    {"pin_pairs", "nets"},
    {"connections", "nets"},
    {"netlist", "nets"},
    {"pins", "nets"},
    {"wires", "routes"},
    {"maze", "map"},
    {"size", "grid"},
    {"grid_size", "grid"},
    {"board", "grid"},
    {"columns", "width"},
    {"cols", "width"},
    {"rows", "height"},
    {"source", "from"},
    {"src", "from"},
    {"start", "from"},
    {"target", "to"},
    {"sink", "to"},
    {"goal", "to"},
    {"end", "to"},
    {"dst", "to"},
    {"dest", "to"},
    {"destination", "to"},
    {"terminals", "pins"},
    {"points", "pins"},
    {"id", "name"},
    {"net", "name"},
    {"clearance", "spacing"},
    {"locked", "fixed"},
    {"z", "layer"},
    {"col", "x"},
    {"column", "x"},
    {"row", "y"},
});

std::string key_suggestion(std::string_view word, std::span<const std::string_view> keys) {
  for (const auto& [synonym, key] : kSynonyms) {
    if (same_word(word, synonym) && index_of(key, keys) < keys.size()) return suggestion(key, keys);
  }
  return suggestion(word, keys);
}

}  // namespace

Value::Value(const Document& document, const Event& event)
    : document_(&document),
      event_(event.kind == Event::Kind::alias ? &document.events[event.start] : &event),
      place_(event.place) {}

std::string_view Value::spelling() const {
  if (event_->kind != Event::Kind::scalar) return {};
  return {(event_->decoded ? document_->decoded : document_->text).data() + event_->start, event_->length};
}

void Value::fail_on_type(std::string_view what, std::string_view expected) const {
  std::string found = is_list() ? "a list" : "a map";
  if (event_->kind == Event::Kind::scalar) found = spelling().empty() ? "nothing" : quoted_excerpt(spelling());
  fail(fmt::format("{} must be {}, not {}", what, expected, found));
}

std::string_view Value::text(std::string_view what) const {
  if (event_->kind != Event::Kind::scalar || (event_->null && spelling().empty())) fail_on_type(what, "text");
  return spelling();
}

bool Value::is_integer() const {
  int value = 0;
  return convert(spelling(), value);
}

int Value::integer(std::string_view what, int least, int most) const {
  int value = 0;
  if (!convert(spelling(), value) || value < least || value > most) {
    fail_on_type(what, fmt::format("a whole number from {} to {}", least, most));
  }
  return value;
}

double Value::number(std::string_view what, double least, double most) const {
  double value = 0;
  if (!convert(spelling(), value) || !(value >= least && value <= most)) {
    fail_on_type(what, fmt::format("a number from {} to {}", least, most));
  }
  return value;
}

std::size_t Value::choice(std::string_view what, std::span<const std::string_view> words) const {
  const std::size_t index = index_of(spelling(), words);
  if (index == words.size()) fail_on_type(what, fmt::format("one of {}", fmt::join(words, ", ")));
  return index;
}

void Value::find_fields(std::string_view what, std::span<const std::string_view> keys, std::size_t required,
                        std::span<Value> values) const {
  if (event_->kind != Event::Kind::map) fail_on_type(what, fmt::format("a map ({})", fmt::join(keys, ", ")));
  for (const Event* entry = event_ + 1; entry != after(event_); entry = after(after(entry))) {
    const Value key(*document_, *entry);
    const std::string_view word = key.text("a key");
    const std::size_t index = index_of(word, keys);
    if (index == keys.size()) {
      key.fail(fmt::format("unknown key {} in {}; {}", quoted_excerpt(word), what, key_suggestion(word, keys)));
    }
    if (values[index].event_ != nullptr) key.fail(fmt::format("the key '{}' is repeated in {}", word, what));
    values[index] = Value(*document_, *after(entry));
    // yaml-cpp places an empty value at whatever follows it.
    if (!values[index]) values[index].place_ = key.place_;
  }
  for (std::size_t i = 0; i < required; ++i) {
    if (values[i].event_ == nullptr) fail(fmt::format("{} needs the key '{}'", what, keys[i]));
  }
}

}  // namespace gridroute::yaml
