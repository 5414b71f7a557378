#pragma once

#include "render/painter.hpp"

namespace gridroute {

/// Writes nets' names inside their pins or, on a grid, beside them where they cover no pin and no other name.
void paint_labels(Canvas& canvas, const Scene& scene, const Viewport& view, const Look& look);

}  // namespace gridroute
