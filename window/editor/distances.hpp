#pragma once

#include "render/canvas.hpp"
#include "window/editor/playback.hpp"

namespace gridroute {

/// Writes in each cell that a search has reached its cost so far, if the cells have room for it.
void paint_distances(Canvas& canvas, const Viewport& view, const Playback& playback);

}  // namespace gridroute
