#include "router/board/open_ground.hpp"

namespace gridroute::pcb {
namespace {

std::uint8_t is_touched(Site site) { return (site.owner | site.marginal | site.gate | site.cut_edges) != 0; }

void mark_layer(Site* sites, std::size_t width, int height) {
  // For a row of squares and the row before it: by its middle column, whether a square is clear.
  std::vector<std::uint8_t> clear(width);
  std::vector<std::uint8_t> before(width);
  std::vector<std::uint8_t> touched(width);
  for (int y = 0; y + 2 < height; y += 2, sites += 2 * width, clear.swap(before)) {
    for (std::size_t x = 0; x < width; ++x) {
      touched[x] = is_touched(sites[x]) | is_touched(sites[x + width]) | is_touched(sites[x + 2 * width]);
    }
    for (std::size_t x = 1; x + 1 < width; x += 2) {
      clear[x] = (touched[x - 1] | touched[x] | touched[x + 1]) == 0;
      if (x > 1) sites[x - 1 + width].passed = clear[x - 2] & clear[x];
      sites[x + width].passed = clear[x];
      sites[x].passed = clear[x] & before[x];
    }
  }
}

}  // namespace

void mark_open_ground(int gauge, const Extent& extent, SiteMaps& maps) {
  for (int layer = 0; layer < extent.layers; ++layer) {
    mark_layer(&maps.at(gauge, node_at(0, 0, layer)), extent.width, extent.height);
  }
}

}  // namespace gridroute::pcb
