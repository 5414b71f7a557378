#include "netlist/grid/changes.hpp"

#include <fmt/core.h>

#include <span>
#include <utility>

#include "netlist/grid/word_lines.hpp"

namespace gridroute {
namespace {

Change::Kind kind_of(const WordLines& lines) {
  if (lines.begins_with("block")) return Change::Kind::block;
  if (lines.begins_with("free")) return Change::Kind::free;
  if (lines.begins_with("start")) return Change::Kind::start;
  lines.fail(lines.words()[0], "expected `block`, `free`, `start` or `plan`");
}

void read_change_line(const WordLines& lines, std::span<const std::string_view> cells, const GridDesign& design,
                      std::vector<Change>& changes) {
  const Change::Kind kind = kind_of(lines);
  if (cells.empty()) lines.fail(lines.words()[0], "a cell must follow, as X,Y or X,Y,LAYER");
  if (kind == Change::Kind::start && cells.size() > 1) lines.fail(cells[1], "`start` takes one cell");
  for (const std::string_view word : cells) {
    try {
      changes.push_back({kind, read_cell(word, design)});
    } catch (const InputError& error) {
      lines.fail(word, error.what());
    }
  }
}

}  // namespace

Cell read_cell(std::string_view word, const GridDesign& design) {
  const auto commas = std::ranges::count(word, ',');
  const auto next_number = [&] {
    const std::size_t end = std::min(word.find(','), word.size());
    const auto number = number_in<int>(word.substr(0, end));
    if (!number || commas < 1 || commas > 2) throw InputError("expected a cell as X,Y or X,Y,LAYER, in whole numbers");
    word.remove_prefix(std::min(end + 1, word.size()));
    return *number;
  };
  const Cell cell{next_number(), next_number(), commas == 2 ? next_number() : kAllLayers};
  if (cell.x < 0 || cell.x >= design.width || cell.y < 0 || cell.y >= design.height) {
    throw InputError(fmt::format("{},{} is off the grid, which runs from 0,0 to {},{}", cell.x, cell.y,
                                 design.width - 1, design.height - 1));
  }
  if (commas == 2 && (cell.layer < 0 || cell.layer >= std::ssize(design.layers))) {
    throw InputError(
        fmt::format("there is no layer {}; the layers run from 0 to {}", cell.layer, design.layers.size() - 1));
  }
  return cell;
}

std::vector<std::vector<Change>> read_changes(std::string_view text, std::string_view file, const GridDesign& design) {
  std::vector<std::vector<Change>> plans;
  std::vector<Change> changes;
  for (WordLines lines(text, file); lines.next();) {
    const auto comment = std::ranges::find_if(lines.words(), [](std::string_view word) { return word[0] == '#'; });
    const std::span words(lines.words().begin(), comment);
    if (words.empty()) continue;
    if (!lines.begins_with("plan")) {
      read_change_line(lines, words.subspan(1), design, changes);
    } else if (words.size() > 1) {
      lines.fail(words[1], "`plan` stands alone on its line");
    } else {
      plans.push_back(std::exchange(changes, {}));
    }
  }
  if (!changes.empty()) plans.push_back(std::move(changes));
  return plans;
}

}  // namespace gridroute
