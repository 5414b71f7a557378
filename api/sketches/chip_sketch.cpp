// Spells a sketch as a DEF.

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "api/sketch.hpp"
#include "api/sketches/parse_spelt.hpp"
#include "netlist/field.hpp"
#include "netlist/words.hpp"

namespace gridroute {
namespace {

constexpr double kFarthestMicrons = 1e5;
constexpr int kMostUnits = 20'000;

/// A DEF has no way to quote a name.
std::string_view def_word(const Field& at, const std::string& word) {
  const bool is_syntax = word == "PIN" || (word.size() == 1 && word.find_first_of("-+*()") == 0);
  if (word.empty() || is_syntax || word != printable(word) || word.find_first_of(" ;\"") != std::string::npos ||
      word.starts_with('#') || word.ends_with('\\')) {
    at.fail(fmt::format("is {}, which cannot be a name in a DEF", quoted_excerpt(word)));
  }
  return word;
}

class DefSpeller {
 public:
  explicit DefSpeller(const ChipSketch& sketch) : sketch_(sketch) {}

  std::string spell() && {
    top_["units_per_micron"].within(sketch_.units_per_micron, 1, kMostUnits);
    text_ = fmt::format("VERSION 5.8 ;\nDESIGN {} ;\nUNITS DISTANCE MICRONS {} ;\nDIEAREA {} ;\n",
                        def_word(top_["name"], sketch_.name), sketch_.units_per_micron, box(top_["die"], sketch_.die));
    for (const ChipSketch::Net& net : sketch_.nets) {
      for (const auto& [cell, pin] : net.pins) {
        if (cell.empty()) net_of_port_.emplace(pin, net.name);
      }
    }
    add_section("COMPONENTS", "cells", sketch_.cells);
    add_section("PINS", "ports", sketch_.ports);
    add_section("BLOCKAGES", "blockages", sketch_.blockages);
    add_section("NETS", "nets", sketch_.nets);
    return std::move(text_) + "END DESIGN\n";
  }

 private:
  template <class Item>
  void add_section(std::string_view keyword, std::string_view member, const std::vector<Item>& items) {
    text_ += fmt::format("{} {} ;\n", keyword, items.size());
    top_.each(member, items, [&](const Field& at, const Item& item) { text_ += "- " + entry(at, item) + " ;\n"; });
    text_ += fmt::format("END {}\n", keyword);
  }

  [[nodiscard]] std::string point(const Field& at, SketchPoint place) const {
    for (const double value : place) at.within(value, -kFarthestMicrons, kFarthestMicrons);
    return fmt::format("( {} {} )", std::llround(place[0] * sketch_.units_per_micron),
                       std::llround(place[1] * sketch_.units_per_micron));
  }

  [[nodiscard]] std::string box(const Field& at, const SketchBox& rect) const {
    at.require(rect[0] < rect[2] && rect[1] < rect[3], "needs x0 < x1 and y0 < y1");
    return point(at, {rect[0], rect[1]}) + ' ' + point(at, {rect[2], rect[3]});
  }

  [[nodiscard]] std::string entry(const Field& at, const ChipSketch::Cell& cell) const {
    return fmt::format("{} {} + PLACED {} {}", def_word(at["name"], cell.name), def_word(at["macro"], cell.macro),
                       point(at["at"], cell.at), def_word(at["orientation"], cell.orientation));
  }

  [[nodiscard]] std::string entry(const Field& at, const ChipSketch::Port& port) const {
    const auto net = net_of_port_.find(port.name);
    at.require(net != net_of_port_.end(), "is a pin of no net");
    return fmt::format("{} + NET {} + LAYER {} {} + PLACED ( 0 0 ) N", def_word(at["name"], port.name), net->second,
                       def_word(at["layer"], port.layer), box(at["rect"], port.rect));
  }

  [[nodiscard]] std::string entry(const Field& at, const ChipSketch::Blockage& blockage) const {
    return fmt::format("LAYER {} RECT {}", def_word(at["layer"], blockage.layer), box(at["rect"], blockage.rect));
  }

  [[nodiscard]] static std::string entry(const Field& at, const ChipSketch::Net& net) {
    std::string text(def_word(at["name"], net.name));
    at.each("pins", net.pins, [&](const Field& field, const auto& pin) {
      text += fmt::format(" ( {} {} )", pin.first.empty() ? "PIN" : def_word(field, pin.first),
                          def_word(field, pin.second));
    });
    return text;
  }

  const ChipSketch& sketch_;
  Field top_;
  std::map<std::string_view, std::string_view> net_of_port_;
  std::string text_;
};

}  // namespace

Design build(const ChipSketch& sketch) {
  return parse_spelt({.design = {"sketch.def", DefSpeller(sketch).spell()}, .lefs = sketch.lefs});
}

}  // namespace gridroute
