#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/picture.hpp"
#include "render/scene.hpp"

namespace gridroute {

/// One row of a comparison.
struct ComparedRun {
  std::string label;                 ///< such as "Lee, shortest first"
  std::optional<double> completion;  ///< from 0 to 1; none if the combination does not apply
  double spread = 0;                 ///< drawn as a whisker on either side of the completion
  std::string note;                  ///< a few words after the bar: figures, or why it does not apply
  std::optional<Scene> layout;
  std::optional<double> layout_completion;  ///< if the bar is a mean over more runs than the one drawn
};

/// The runs' layouts side by side, above a bar chart of their completion.
std::string draw_comparison(std::string_view title, std::span<const ComparedRun> runs, PictureFormat format);

struct SweepPoint {
  int nets = 0;
  double completion = 0;  ///< from 0 to 1
  double spread = 0;
};

struct SweepCurve {
  std::string label;
  std::vector<SweepPoint> points;  ///< by rising number of nets
};

/// Completion against the number of nets.
std::string draw_sweep(std::string_view title, std::span<const SweepCurve> curves, PictureFormat format);

}  // namespace gridroute
