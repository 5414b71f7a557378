#include "router/search/clusters.hpp"

namespace gridroute::pathfinding {
namespace {

/// An opening narrower than this gets one gate, in its middle. Others get one at each end, where taut paths pass.
constexpr int kWideOpening = 6;

}  // namespace

Clusters::Clusters(const StepRules& rules)
    : rules_(rules),
      columns_((rules.grid().width() + kSide - 1) / kSide),
      clusters_(columns_ * ((rules.grid().height() + kSide - 1) / kSide)) {}

void Clusters::cells_changed(std::span<const CellId> cells) {
  const CostGrid& grid = rules_.grid();
  for (const CellId id : cells) {
    for (const int move : {4, 5, 6, 7}) {
      const Cell corner = shifted(grid.cell(id), move);
      ++clusters_[index_of({std::clamp(corner.x, 0, grid.width() - 1), std::clamp(corner.y, 0, grid.height() - 1)})]
            .version;
    }
  }
}

std::span<const Clusters::Gate> Clusters::gates(int index) {
  Cluster& cluster = clusters_[index];
  if (cluster.gates_version == cluster.version) return cluster.gates;
  cluster.gates_version = cluster.version;
  cluster.gates.clear();
  const CostGrid& grid = rules_.grid();
  const int x = index % columns_ * kSide;
  const int y = index / columns_ * kSide;
  const int width = std::min(kSide, grid.width() - x);
  const int height = std::min(kSide, grid.height() - y);
  for (int layer = 0; layer < grid.layer_count(); ++layer) {
    add_gates({{x + width - 1, y, layer}, height, 0}, cluster.gates);
    add_gates({{x, y, layer}, height, 1}, cluster.gates);
    add_gates({{x, y + height - 1, layer}, width, 2}, cluster.gates);
    add_gates({{x, y, layer}, width, 3}, cluster.gates);
  }
  return cluster.gates;
}

void Clusters::add_gates(const Border& border, std::vector<Gate>& gates) const {
  const CostGrid& grid = rules_.grid();
  const int layer = border.first.layer;
  const auto cell_at = [&](int along) { return grid.id(border.first) + along * (border.out < 2 ? grid.stride() : 1); };
  const auto add = [&](int along, int move) {
    const CellId outside = rules_.neighbour(cell_at(along), move);
    gates.push_back({cell_at(along), outside, rules_.cost(move, layer, outside)});
  };
  const Cell out = kShifts[border.out];
  int opening = 0;
  for (int along = 0; along <= border.length; ++along) {
    const bool open = along < border.length && !grid.closed(cell_at(along));
    const unsigned moves = open ? rules_.open_moves(cell_at(along), layer) : 0;
    if ((moves >> border.out & 1) != 0) {
      ++opening;
      continue;
    }
    if (opening >= kWideOpening) {
      add(along - opening, border.out);
      add(along - 1, border.out);
    } else if (opening > 0) {
      add(along - (opening + 1) / 2, border.out);
    }
    opening = 0;
    // A diagonal between two other nets' cells has no straight steps to stand for it.
    for (int move = 4; move < kFirstVia; ++move) {
      if ((moves >> move & 1) != 0 && kShifts[move].x * out.x + kShifts[move].y * out.y > 0) add(along, move);
    }
  }
}

}  // namespace gridroute::pathfinding
