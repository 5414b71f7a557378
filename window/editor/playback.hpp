#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "render/grid_scene.hpp"
#include "router/search/path_search.hpp"

namespace gridroute {

/// What a search knows of a cell that it has reached.
struct ReachedCell {
  Cell cell;
  float g = 0;
  float h = 0;
  bool in_frontier = false;
  bool explored = false;  ///< it may be in the frontier again
};

/// Replays a recorded search. A step expands one cell or, once the search is over, traces the path back by one.
class Playback {
 public:
  Playback() = default;
  Playback(std::vector<SearchEvent> events, FoundPath path, Algorithm algorithm);

  void step(std::size_t count = 1);
  [[nodiscard]] bool searching() const { return next_event_ < events_.size(); }
  [[nodiscard]] bool finished() const { return !searching() && traced_ == backtrace_.size(); }
  /// A line on how far the search has come.
  [[nodiscard]] std::string status() const;

  [[nodiscard]] const std::unordered_map<std::uint64_t, ReachedCell>& reached() const { return reached_; }
  /// The first cells of the frontier, in the order in which the search would take them.
  [[nodiscard]] std::vector<ReachedCell> frontier(std::size_t most) const;
  /// The path so far, from the target.
  [[nodiscard]] std::span<const Cell> traced() const { return std::span(backtrace_).first(traced_); }
  /// The explored cells, the frontier and the path so far.
  [[nodiscard]] SearchPicture picture() const;

 private:
  void expand_one();
  void apply(const SearchEvent& event);

  std::vector<SearchEvent> events_;
  FoundPath path_;
  Algorithm algorithm_ = Algorithm::astar;
  Wire backtrace_;  ///< from the target
  std::size_t next_event_ = 0;
  std::size_t traced_ = 0;
  std::size_t expanded_ = 0;
  std::unordered_map<std::uint64_t, ReachedCell> reached_;
};

}  // namespace gridroute
