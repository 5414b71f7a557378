#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "window/editor/playback.hpp"

namespace gridroute {

/// What one algorithm did on the present maze.
struct SearchCount {
  std::string label;
  std::uint64_t explored = 0;
  std::optional<double> length;
};

/// Runs searches between the first two pins of a net, and plays them back.
class SearchLab {
 public:
  /// Records a search and leaves it paused at its start. Throws InputError if the algorithm cannot serve the design.
  void run(const GridDesign& design, NetId net, Algorithm algorithm);

  /// Whether the search on show is D* Lite's, which can follow changes.
  [[nodiscard]] bool can_replan() const { return active() && algorithm_ == Algorithm::dstar; }
  /// Repairs the search for a design that has changed at these cells, and shows the result at once.
  void replan(const GridDesign& design, std::span<const Cell> cells);

  /// Takes the search off the screen; the counts stay.
  void clear();
  /// For when the maze has changed.
  void forget();

  [[nodiscard]] bool active() const { return search_ != nullptr; }
  [[nodiscard]] Algorithm algorithm() const { return algorithm_; }
  [[nodiscard]] bool playing() const { return playing_; }
  void set_playing(bool playing) { playing_ = playing && !playback_.finished(); }
  /// Pauses.
  void step(std::size_t count);
  /// Plays for so long. True if that changes the picture.
  bool advance(double seconds);

  [[nodiscard]] const Playback& playback() const { return playback_; }
  [[nodiscard]] const std::vector<SearchCount>& counts() const { return counts_; }

  double steps_per_second = 200;

 private:
  void record(std::string label);
  void count(std::string label, const FoundPath& path);

  Algorithm algorithm_ = Algorithm::lee;
  NetId net_ = kNoNet;
  Moves moves_ = Moves::four;
  std::unique_ptr<CostGrid> grid_;
  std::unique_ptr<PathSearch> search_;
  std::vector<CellId> sources_;
  std::vector<CellId> targets_;
  Playback playback_;
  bool playing_ = false;
  double steps_owed_ = 0;
  std::vector<SearchCount> counts_;
};

}  // namespace gridroute
