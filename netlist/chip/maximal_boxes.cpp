// The maximal rectangles of a union of boxes, by a sweep from the bottom up.

#include <fmt/core.h>

#include <tuple>

#include "netlist/chip/geometry.hpp"
#include "netlist/input_error.hpp"

namespace gridroute::chip {
namespace {

/// Real layouts have about as many maximal rectangles as boxes, but a diagonal stack of n has n squared.
constexpr std::size_t kMostPerBox = 4;
constexpr std::size_t kMostBeyond = 10'000;

/// Keeps its lists from one union to the next, since most unions are a handful of boxes.
class Sweep {
 public:
  /// `boxes` are in order of y0.
  std::vector<Box> run(std::span<const Box> boxes) {
    crossing_.clear();
    growing_.clear();
    done_.clear();
    for (auto next = boxes.begin(); next != boxes.end() || !crossing_.empty();) {
      Coord level = next != boxes.end() ? next->y0 : crossing_.front().y1;
      for (const Box& box : crossing_) level = std::min(level, box.y1);
      std::erase_if(crossing_, [&](const Box& box) { return box.y1 == level; });
      for (; next != boxes.end() && next->y0 == level; ++next) {
        crossing_.insert(std::ranges::upper_bound(crossing_, next->x0, {}, &Box::x0), *next);
      }
      find_runs(level);
      grow(level);
      if (done_.size() + growing_.size() > kMostPerBox * boxes.size() + kMostBeyond) {
        throw InputError(fmt::format("{} shapes of one net or cell overlap in too many ways, near ( {} {} )",
                                     boxes.size(), done_.back().x0, done_.back().y0));
      }
    }
    return done_;
  }

 private:
  void find_runs(Coord level) {
    runs_.clear();
    for (const Box& box : crossing_) {
      if (!runs_.empty() && box.x0 <= runs_.back().x1) {
        runs_.back().x1 = std::max(runs_.back().x1, box.x1);
      } else {
        runs_.push_back({box.x0, level, box.x1, level});
      }
    }
  }

  /// A rectangle that no run holds ends here, and its parts within the runs go on. Each run begins one too.
  void grow(Coord level) {
    grown_ = runs_;
    auto first = runs_.begin();
    for (const Box& box : growing_) {
      while (first != runs_.end() && first->x1 <= box.x0) ++first;
      if (first == runs_.end() || first->x0 > box.x0 || first->x1 < box.x1) {
        done_.push_back({box.x0, box.y0, box.x1, level});
      }
      for (auto run = first; run != runs_.end() && run->x0 < box.x1; ++run) {
        grown_.push_back({std::max(box.x0, run->x0), box.y0, std::min(box.x1, run->x1), level});
      }
    }
    std::ranges::sort(grown_, {}, [](const Box& box) { return std::tuple(box.x0, box.x1, box.y0); });
    const auto same_sides = [](const Box& a, const Box& b) { return a.x0 == b.x0 && a.x1 == b.x1; };
    grown_.erase(std::unique(grown_.begin(), grown_.end(), same_sides), grown_.end());
    growing_.swap(grown_);
  }

  std::vector<Box> crossing_;  // the boxes just above the line, from the left
  std::vector<Box> runs_;      // the stretches that they cover
  std::vector<Box> growing_;   // the rectangles that lack only their top, from the left
  std::vector<Box> grown_;
  std::vector<Box> done_;
};

}  // namespace

std::vector<Box> maximal_boxes(std::vector<Box> boxes) {
  std::erase_if(boxes, [](const Box& box) { return !box.has_area(); });
  if (boxes.size() < 2) return boxes;
  std::ranges::sort(boxes, {}, [](const Box& box) { return std::tuple(box.y0, box.x0); });
  thread_local Sweep sweep;
  return sweep.run(boxes);
}

}  // namespace gridroute::chip
