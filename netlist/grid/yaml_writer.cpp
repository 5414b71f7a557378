#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <charconv>
#include <set>
#include <span>

#include "netlist/grid/grid_limits.hpp"
#include "netlist/grid/yaml.hpp"
#include "netlist/input_error.hpp"
#include "netlist/own_files.hpp"
#include "netlist/validate.hpp"
#include "netlist/words.hpp"

namespace gridroute {
namespace {

/// Whether every YAML reader takes the name for text without quotes.
bool is_plain_word(std::string_view name) {
  constexpr std::array<std::string_view, 9> kSpecial{"null", "true", "false", "yes", "no", "on", "off", "y", "n"};
  const auto is_word_byte = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '-'); };
  return !name.empty() && std::ranges::all_of(name, is_word_byte) && std::isalpha(name.front()) != 0 &&
         std::ranges::none_of(kSpecial, [&](std::string_view special) { return same_word(name, special); });
}

/// In double quotes, with an escape for whatever YAML bars or takes for a line break. yaml-cpp's emitter misses some.
std::string quoted_name(std::string_view name) {
  namespace utf = boost::locale::utf;
  std::string text = "\"";
  for (const auto* next = name.begin(); next != name.end();) {
    const auto* const here = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, name.end());
    if (code >= utf::incomplete) {
      text += "\uFFFD";
      next = here + 1;
    } else if (code < ' ' || (code >= 0x7F && code <= 0xA0) || code == 0x2028 || code == 0x2029 || code == 0xFEFF ||
               code == 0xFFFE || code == 0xFFFF) {
      text += fmt::format("\\u{:04x}", code);
    } else {
      text.append(code == '"' || code == '\\' ? "\\" : "").append(here, next);
    }
  }
  return text + '"';
}

/// Appends piece by piece: several times faster than a format string, or yaml-cpp's emitter, for each number.
class DesignWriter {
 public:
  std::string write(const GridDesign& design, bool marked) && {
    if (marked) put(kCommentMark, "\n");
    if (!design.name.empty()) put("name: ", Name{design.name}, "\n");
    put_grid(design);
    put("costs: {via: ", design.costs.via, ", bend: ", design.costs.bend, ", wrong_way: ", design.costs.wrong_way,
        "}\n");
    if (!design.map.empty()) put("map: |\n");
    for (const std::string& row : design.map) put("  ", row, "\n");
    if (!design.blockages.empty() || !design.keepouts.empty()) put("blockages:\n");
    for (const CellRect& blockage : design.blockages) put("  - {", blockage, "}\n");
    for (const GridKeepout& keepout : design.keepouts) put_keepout(design, keepout);
    if (!design.regions.empty()) put("regions:\n");
    for (const Region& region : design.regions) put("  - {", region.rect, ", cost: ", region.cost, "}\n");
    put(design.nets.empty() ? "nets: []\n" : "nets:\n");
    for (const GridNet& net : design.nets) put_net(design, net);
    if (std::ranges::any_of(design.nets, [](const GridNet& net) { return !net.wires.empty(); })) put("routes:\n");
    for (const GridNet& net : design.nets) put_routes(net);
    return std::move(text_);
  }

 private:
  struct Name {
    const std::string& text;
  };

  template <class... Pieces>
  void put(const Pieces&... pieces) {
    (append(pieces), ...);
  }

  void put_grid(const GridDesign& design) {
    put("grid: {width: ", design.width, ", height: ", design.height, ", layers: ");
    if (std::ranges::count(design.layers, GridLayer{}) == std::ssize(design.layers)) {
      put(static_cast<int>(design.layers.size()));
    } else {
      put(design.layers);
    }
    put(", moves: ", std::array{"4", "8", "any"}[static_cast<int>(design.moves)], "}\n");
  }

  void put_keepout(const GridDesign& design, const GridKeepout& keepout) {
    std::vector<Name> names;
    names.reserve(keepout.nets.size());
    for (const NetId net : keepout.nets) names.push_back({design.nets[net].name});
    put("  - {", keepout.rect, ", nets: ", names, "}\n");
  }

  void put_net(const GridDesign& design, const GridNet& net) {
    put("  - {name: ", Name{net.name}, ", pins: ", net.pins);
    const GridNetRules& rules = net.rules;
    if (rules.width != 1) put(", width: ", rules.width);
    if (rules.spacing != 0) put(", spacing: ", rules.spacing);
    if (rules.layers != kEveryGridLayer) {
      std::vector<int> layers;
      for (int layer = 0; layer < std::ssize(design.layers); ++layer) {
        if (rules.allows(layer)) layers.push_back(layer);
      }
      put(", layers: ", layers);
    }
    if (rules.priority != 0) put(", priority: ", rules.priority);
    put("}\n");
  }

  /// Each stretch of fixed or of loose wires is an entry, so that they keep their order.
  void put_routes(const GridNet& net) {
    const std::set<Wire> fixed(net.fixed.begin(), net.fixed.end());
    for (auto first = net.wires.begin(); first != net.wires.end();) {
      const bool is_fixed = fixed.contains(*first);
      const auto end =
          std::find_if(first, net.wires.end(), [&](const Wire& wire) { return fixed.contains(wire) != is_fixed; });
      put("  - {net: ", Name{net.name}, is_fixed ? ", fixed: true" : "", ", paths: ", std::span(first, end), "}\n");
      first = end;
    }
  }

  void append(std::string_view text) { text_ += text; }

  void append(int number) {
    std::array<char, 12> digits{};
    text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr - digits.data());
  }

  /// Without an exponent, which YAML 1.1 readers take for text.
  void append(double number) {
    std::array<char, 400> digits{};
    text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr);
  }

  void append(Name name) { is_plain_word(name.text) ? put(name.text) : put(quoted_name(name.text)); }

  void append(const Cell& cell) {
    put("[", cell.x, ", ", cell.y);
    if (cell.layer != kAllLayers) put(", ", cell.layer);
    put("]");
  }

  void append(const CellRect& rect) {
    put("rect: [", rect.x0, ", ", rect.y0, ", ", rect.x1, ", ", rect.y1, "]");
    if (rect.layer != kAllLayers) put(", layer: ", rect.layer);
  }

  void append(const GridLayer& layer) {
    put("{");
    if (!layer.name.empty()) put("name: ", Name{layer.name});
    if (layer.direction != Direction::none) {
      put(layer.name.empty() ? "" : ", ",
          "direction: ", layer.direction == Direction::horizontal ? "horizontal" : "vertical");
    }
    put("}");
  }

  template <class Entry>
  void append(const std::vector<Entry>& list) {
    append(std::span(list));
  }

  template <class Entry>
  void append(std::span<const Entry> list) {
    put("[");
    for (const Entry& entry : list) {
      if (&entry != list.data()) put(", ");
      put(entry);
    }
    put("]");
  }

  std::string text_;
};

}  // namespace

std::string to_yaml(const GridDesign& design, bool marked) {
  if (std::ranges::count(design.nets, "", &GridNet::name) > 0) {
    GridDesign named = design;
    name_the_nameless(named.nets);
    return to_yaml(named, marked);
  }
  validate(design);
  validate_wires_on_grid(design);
  std::string text = DesignWriter().write(design, marked);
  if (text.size() > kMaxYamlBytes) {
    throw InputError(fmt::format("as YAML, the design is larger than the limit of {} MB", kMaxYamlBytes >> 20));
  }
  return text;
}

}  // namespace gridroute
