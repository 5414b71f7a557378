#pragma once

#include <span>
#include <vector>

#include "router/search/step_rules.hpp"

namespace gridroute::pathfinding {

/// A grid cut into squares that span all layers, and a few steps out of each that stand for all the others: any cell
/// that can be reached at all can be reached by these gates and by steps within squares.
class Clusters {
 public:
  static constexpr int kSide = 16;

  struct Gate {
    CellId inside;
    CellId outside;
    Ticks cost;
  };

  explicit Clusters(const StepRules& rules);

  [[nodiscard]] std::size_t count() const { return clusters_.size(); }
  [[nodiscard]] int index_of(Cell cell) const { return cell.y / kSide * columns_ + cell.x / kSide; }
  /// Rises whenever a cell in the cluster or next to it changes. Never 0.
  [[nodiscard]] std::uint32_t version(int cluster) const { return clusters_[cluster].version; }

  /// Found on first use, and again after a change.
  std::span<const Gate> gates(int cluster);
  void cells_changed(std::span<const CellId> cells);

 private:
  struct Cluster {
    std::uint32_t version = 1;
    std::uint32_t gates_version = 0;
    std::vector<Gate> gates;
  };

  /// The `length` cells from `first` on along one side of a cluster, on one layer, and the move that leaves by it.
  struct Border {
    Cell first;
    int length;
    int out;
  };

  void add_gates(const Border& border, std::vector<Gate>& gates) const;

  const StepRules& rules_;
  int columns_;
  std::vector<Cluster> clusters_;
};

}  // namespace gridroute::pathfinding
