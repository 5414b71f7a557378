#include "router/board/site_maps.hpp"

#include "router/board/tile_painter.hpp"

namespace gridroute::pcb {
namespace {

/// Tiles are cut from blocks of at most so many sites, whose pages cost nothing until they are used.
constexpr std::size_t kBlockSites = 4 << 20;
/// In a smaller block, huge pages would waste too large a share.
constexpr std::size_t kSitesForHugePages = 1 << 20;
constexpr unsigned kMostHistory = 255;

unsigned tiles_along(int nodes) { return (nodes + SiteMaps::kSide - 1) / SiteMaps::kSide; }

}  // namespace

SiteMaps::SiteMaps(const BoardLattice& lattice, const Rules& rules, const Copper& fixed, const Polygons& outline)
    : rules_(rules),
      first_sheets_{0},
      columns_(tiles_along(lattice.extent().width)),
      tiles_(std::size_t{columns_} * tiles_along(lattice.extent().height)),
      crowding_(lattice.extent()) {
  for (const Profile& map : rules.maps()) {
    first_sheets_.push_back(first_sheets_.back() + (map.is_via() ? 1 : lattice.extent().layers));
  }
  painter_ = std::make_unique<TilePainter>(lattice, rules, fixed, outline, *this);
}

SiteMaps::~SiteMaps() = default;

void SiteMaps::take_over(const SiteMaps& original) {
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    const Site* tile = original.tiles_[index];
    if (tile == nullptr) continue;
    tiles_[index] = allocate_tile();
    std::transform(tile, tile + std::size_t{kSheet} * sheets(), tiles_[index].load(), [](Site site) {
      site.claim = {};
      return site;
    });
  }
  contested_ = original.contested_;
  crowding_ = original.crowding_;
}

Site* SiteMaps::allocate_tile() const {
  const std::size_t size = std::size_t{kSheet} * std::max(sheets(), 1);
  if (blocks_.empty() || used_of_block_ + size > blocks_.back().size()) {
    const std::size_t sites = size * std::min(kBlockSites / size + 1, tiles_.size() - made_);
    blocks_.emplace_back(sites, sites > kSitesForHugePages ? Use::dense : Use::sparse);
    used_of_block_ = 0;
  }
  Site* tile = blocks_.back().data() + used_of_block_;
  used_of_block_ += size;
  ++made_;
  return tile;
}

Site* SiteMaps::make_tile(unsigned column, unsigned row) const {
  const std::scoped_lock lock(mutex_);
  std::atomic<Site*>& entry = tiles_[row * columns_ + column];
  if (Site* tile = entry.load(std::memory_order_relaxed)) return tile;
  Site* tile = allocate_tile();
  painter_->paint(static_cast<int>(column * kSide), static_cast<int>(row * kSide), tile);
  entry.store(tile, std::memory_order_release);
  return tile;
}

void SiteMaps::stop_strides_around(int map, Node node) {
  const Window squares{(node.x - 1) / 2 * 2, (node.y - 1) / 2 * 2, node.x / 2 * 2 + 2, node.y / 2 * 2 + 2};
  for_each_in(squares, [&](int x, int y) { at(map, node_at(x, y, node.layer)).passed = 0; });
}

void SiteMaps::add_history(Node node, unsigned amount) {
  bool fresh = false;
  for (const Profile& map : rules_.maps()) {
    if (map.is_via()) continue;
    Site& site = at(map.map, node);
    fresh = site.history == 0;
    site.history = std::min(site.history + amount, kMostHistory);
  }
  if (fresh) contested_.push_back(node);
}

void SiteMaps::add_crowding(Node node) { crowding_[node] = std::min(crowding_[node] + 1U, kMostHistory); }

void SiteMaps::clear_history() {
  crowding_.clear();
  for (const Profile& map : rules_.maps()) {
    for (const Node node : contested_) at(map.map, node).history = 0;
  }
  contested_.clear();
}

}  // namespace gridroute::pcb
