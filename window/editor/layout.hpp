#pragma once

#include <utility>

#include "api/gridroute.hpp"
#include "render/scene_index.hpp"

namespace gridroute {

/// A design as it is inspected: checked, drawn and indexed.
struct Layout {
  Layout(const Design& design, Verdict checked)
      : verdict(std::move(checked)), scene(make_scene(design, verdict)), index(scene) {}

  const Verdict verdict;
  const Scene scene;
  const SceneIndex index;
};

}  // namespace gridroute
