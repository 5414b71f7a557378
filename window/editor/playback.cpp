#include "window/editor/playback.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "router/grid/wire_cells.hpp"

namespace gridroute {
namespace {

using Kind = SearchEvent::Kind;

std::uint64_t key_of(Cell cell) {
  return static_cast<std::uint64_t>(cell.layer) << 40 | static_cast<std::uint64_t>(cell.y) << 20 | cell.x;
}

/// Every cell of the path from its end; of an any-angle path, only the corners.
Wire backtrace_of(Wire wire) {
  std::ranges::reverse(wire);
  if (wire.empty() || !follows_cells(wire)) return wire;
  Wire cells{wire.front()};
  for_each_wire_step(wire, [&](Cell, Cell to) { cells.push_back(to); });
  return cells;
}

}  // namespace

Playback::Playback(std::vector<SearchEvent> events, FoundPath path, Algorithm algorithm)
    : events_(std::move(events)), path_(std::move(path)), algorithm_(algorithm), backtrace_(backtrace_of(path_.wire)) {
  while (searching() && events_[next_event_].kind != Kind::expand) apply(events_[next_event_++]);
}

void Playback::step(std::size_t count) {
  for (; count > 0 && searching(); --count) expand_one();
  traced_ += std::min(count, backtrace_.size() - traced_);
}

void Playback::expand_one() {
  do {
    apply(events_[next_event_++]);
  } while (searching() && events_[next_event_].kind != Kind::expand);
}

void Playback::apply(const SearchEvent& event) {
  if (event.kind == Kind::restart) return reached_.clear();
  ReachedCell& reached = reached_[key_of(event.cell)];
  if (event.kind == Kind::retract) {
    reached.in_frontier = false;
    if (!reached.explored) reached_.erase(key_of(event.cell));
    return;
  }
  const bool expands = event.kind == Kind::expand;
  reached = {event.cell, event.g, event.h, !expands, expands || reached.explored};
  expanded_ += expands ? 1 : 0;
}

std::string Playback::status() const {
  if (searching()) return fmt::format("expanding  ·  {} explored", count_text(expanded_, "cell"));
  const std::string explored = count_text(path_.expanded, "cell") + " explored";
  if (!finished()) return "tracing back  ·  " + explored;
  if (path_.found()) return fmt::format("length {}  ·  {}", length_text(path_.length), explored);
  return fmt::format("{}  ·  {}", path_.gave_up ? "gave up at its work limit" : "there is no path", explored);
}

std::vector<ReachedCell> Playback::frontier(std::size_t most) const {
  // Each algorithm breaks ties its own way, and the recording tells how.
  constexpr std::size_t kLookAhead = 4096;
  std::unordered_map<std::uint64_t, std::size_t> turns;
  for (std::size_t index = next_event_; index < std::min(events_.size(), next_event_ + kLookAhead); ++index) {
    if (events_[index].kind == Kind::expand) turns.emplace(key_of(events_[index].cell), index);
  }
  const auto rank = [&](const ReachedCell& reached) {
    const float priority = algorithm_ == Algorithm::greedy ? reached.h : reached.g + reached.h;
    const auto turn = turns.find(key_of(reached.cell));
    return std::tuple(std::llround(priority * 1000.0), turn == turns.end() ? SIZE_MAX : turn->second, reached.cell);
  };
  std::vector<ReachedCell> cells;
  for (const auto& [key, reached] : reached_) {
    if (reached.in_frontier) cells.push_back(reached);
  }
  std::ranges::sort(cells, {}, rank);
  cells.resize(std::min(cells.size(), most));
  return cells;
}

SearchPicture Playback::picture() const {
  SearchPicture picture;
  for (const auto& [key, reached] : reached_) {
    (reached.in_frontier ? picture.frontier : picture.explored).push_back(reached.cell);
  }
  if (traced_ > 0) picture.paths.push_back(corner_points(traced()));
  return picture;
}

}  // namespace gridroute
