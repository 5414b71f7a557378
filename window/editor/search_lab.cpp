#include "window/editor/search_lab.hpp"

#include <algorithm>
#include <cmath>

#include "netlist/input_error.hpp"
#include "router/option_names.hpp"

namespace gridroute {
namespace {

/// Other nets' pins and wires are in the way; the net's own are not.
std::unique_ptr<CostGrid> grid_for(GridDesign design, NetId net) {
  design.nets[net].wires.clear();
  auto grid = std::make_unique<CostGrid>(design);
  for (const Cell pin : design.nets[net].pins) {
    for (const CellId cell : grid->pin_cells(pin)) grid->let_in(cell, true);
  }
  return grid;
}

}  // namespace

void SearchLab::run(const GridDesign& design, NetId net, Algorithm algorithm) {
  clear();
  if (net == kNoNet || design.nets[net].pins.size() < 2) throw InputError("Place a source and a target first.");
  const SearchOptions options{.algorithm = algorithm};
  algorithm_ = algorithm;
  net_ = net;
  moves_ = moves_for(options, design.moves);
  grid_ = grid_for(design, net);
  sources_ = grid_->pin_cells(design.nets[net].pins[0]);
  targets_ = grid_->pin_cells(design.nets[net].pins[1]);
  search_ = make_search(*grid_, options, moves_);
  record(std::string(title_of(algorithm)));
}

void SearchLab::replan(const GridDesign& design, std::span<const Cell> cells) {
  counts_.clear();
  const std::unique_ptr<CostGrid> now = grid_for(design, net_);
  std::vector<CellId> changed;
  bool wires_gone = false;
  for (const Cell cell : cells) {
    if (!now->contains({cell.x, cell.y})) continue;
    for (const CellId id : now->pin_cells({cell.x, cell.y, kAllLayers})) {
      wires_gone = wires_gone || now->owner(id) != grid_->owner(id);
      if (now->blocked(id) != grid_->blocked(id)) changed.push_back(id);
    }
  }
  if (wires_gone) {
    run(design, net_, algorithm_);
  } else {
    for (const CellId id : changed) grid_->set_blocked(id, now->blocked(id));
    search_->cells_changed(changed);
    record("D* Lite, replanning");
  }
  count("A*, afresh", make_search(*now, {.algorithm = Algorithm::astar}, moves_)->find(sources_, targets_));
  step(SIZE_MAX);
}

void SearchLab::record(std::string label) {
  std::vector<SearchEvent> events;
  FoundPath path = search_->find(sources_, targets_, &events);
  count(std::move(label), path);
  // D* Lite visits a cell that has just been blocked, to take back its label.
  std::erase_if(events, [&](const SearchEvent& event) {
    return event.kind != SearchEvent::Kind::restart && grid_->blocked(grid_->id(event.cell));
  });
  playback_ = Playback(std::move(events), std::move(path), algorithm_);
}

void SearchLab::count(std::string label, const FoundPath& path) {
  std::erase_if(counts_, [&](const SearchCount& count) { return count.label == label; });
  counts_.push_back({std::move(label), path.expanded, path.found() ? std::optional(path.length) : std::nullopt});
}

void SearchLab::clear() {
  search_.reset();
  playback_ = {};
  playing_ = false;
  steps_owed_ = 0;
}

void SearchLab::forget() {
  clear();
  counts_.clear();
}

void SearchLab::step(std::size_t count) {
  playing_ = false;
  playback_.step(count);
}

bool SearchLab::advance(double seconds) {
  if (!playing_) return false;
  // A path has far fewer cells than its search, and would flash by at the same speed.
  steps_owed_ += seconds * (playback_.searching() ? steps_per_second
                                                  : std::min(steps_per_second, 5 * std::sqrt(steps_per_second)));
  const auto due = static_cast<std::size_t>(steps_owed_);
  steps_owed_ -= static_cast<double>(due);
  for (std::size_t done = 0; done < due; ++done) {
    const bool was_searching = playback_.searching();
    playback_.step();
    if (was_searching != playback_.searching()) break;
  }
  playing_ = !playback_.finished();
  return due > 0;
}

}  // namespace gridroute
