#pragma once

// A board as the engine sees it: a lattice of eight headings, with two nodes to a track pitch.
//
// Fixed copper is drawn into the site maps exactly. Paths stamp claims around themselves, which guide the search and
// err on the safe side. Whether two paths do conflict is decided by exact geometry, so stubs off the lattice are judged
// like all else, and a wiring stays valid on a finer lattice.

#include <functional>
#include <span>
#include <vector>

#include "router/board/board_view.hpp"
#include "router/board/stamper.hpp"

namespace gridroute::pcb {

/// What a space is made from. It refers to the board and its rule resolver, and to nothing else.
struct Layout {
  const Board* board = nullptr;
  std::vector<NetPlan> plans;  ///< by net
  Rules rules;
  BoardLattice lattice;
  std::vector<NetIslands> islands;   ///< by net; empty for one that is not to be routed
  std::vector<StubShape> stubs;      ///< those of paths that will be adopted
  Lanes lanes;                       ///< the same
  std::optional<double> via_cost;    ///< in millimetres of track
  std::vector<double> layer_prices;  ///< by the board's layer, as factors on the cost of a step
  LayerMask jumper_layers = 0;       ///< whose tracks stand for wires, and so end only at vias
  bool strict = false;               ///< giving up a preference has a prohibitive price from the start
  bool congested = false;            ///< completion and speed come before few vias from the start
};

class BoardSpace {
 public:
  /// After a stop, the remaining terminals get no accesses.
  explicit BoardSpace(Layout layout, const StopSignal& stop = {});
  BoardSpace(const BoardSpace&) = delete;
  BoardSpace& operator=(const BoardSpace&) = delete;
  /// As AnySpace::replica().
  [[nodiscard]] std::unique_ptr<BoardSpace> replica() const;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const SiteMaps& maps() const { return maps_; }
  /// Bars the way in which the path takes its node at `index`: by its stub if it has one there, or as a track or a via.
  void forbid(NetId net, const Path& path, std::size_t index, bool as_via);
  [[nodiscard]] const Copper& fixed() const { return ground_->fixed; }

  [[nodiscard]] Extent extent() const { return layout_.lattice.extent(); }
  [[nodiscard]] Tuning tuning() const { return ground_->tuning; }
  [[nodiscard]] int net_count() const { return static_cast<int>(ground_->accesses.size()); }
  [[nodiscard]] int terminal_count(NetId net) const { return static_cast<int>(ground_->accesses[net].size()); }
  [[nodiscard]] std::span<const Access> accesses(NetId net, int terminal) const {
    return ground_->accesses[net][terminal];
  }
  [[nodiscard]] BoardView view(NetId net, Purpose purpose) const {
    return {parts(), net, ground_->costs[layout_.plans[net].is_paired ? 1 : 0][static_cast<std::size_t>(purpose)],
            ground_->vias[net]};
  }
  [[nodiscard]] StridingView rough_view(NetId net, Purpose purpose) const { return StridingView(view(net, purpose)); }

  [[nodiscard]] int room(const Window& tile) const;

  void occupy(NetId net, const Path& path) { change(net, path, Stamper::Change::claim); }
  void release(NetId net, const Path& path) { change(net, path, Stamper::Change::release); }
  void for_each_conflict(NetId net, const Path& path, const std::function<void(std::size_t)>& visit) const;

  /// The same for a track or a via off the lattice.
  void change(const Probe& piece, Stamper::Change change);
  [[nodiscard]] bool conflicts(const Probe& piece) const {
    return routed_.conflicts(piece) || (piece.profile->is_via() && routed_.has_via_too_near(piece));
  }

  void for_each_concession(NetId net, const Path& path, const std::function<void(std::size_t)>& visit) const;
  void add_history(Node node, Cost amount);
  void add_crowding(Node node) { maps_.add_crowding(node); }
  void clear_history() { maps_.clear_history(); }
  [[nodiscard]] Place place(Node node) const {
    return layout_.board->to_place(layout_.lattice.point(node), layout_.lattice.board_layer(node.layer));
  }

 private:
  /// What replicas share.
  struct Ground {
    explicit Ground(Layout from);

    Layout layout;
    Copper fixed;
    std::vector<Gates> gates;                                ///< by map
    std::vector<std::vector<std::vector<Access>>> accesses;  ///< by net and terminal
    std::vector<ViaChoices> vias;                            ///< by net
    std::array<std::array<StepCosts, kPurposes>, 2> costs;   ///< by NetPlan::is_paired and purpose
    Tuning tuning;
  };

  explicit BoardSpace(std::shared_ptr<Ground> ground);
  [[nodiscard]] BoardView::Parts parts() const {
    return {layout_.lattice, layout_.rules, maps_, routed_, layout_.stubs, ground_->gates};
  }
  void find_accesses(NetId net, const StopSignal& stop);
  [[nodiscard]] ViaChoices via_choices(NetId net) const;
  void change(NetId net, const Path& path, Stamper::Change change);
  [[nodiscard]] Probe probe_between(NetId net, Node from, Node to) const;
  [[nodiscard]] std::array<Probe, 3> probes_through_gate(NetId net, Node from, Node to) const;
  [[nodiscard]] bool conflicts_at(NetId net, std::span<const Node> nodes, std::size_t index) const;

  std::shared_ptr<Ground> ground_;
  Layout& layout_;
  Copper routed_;
  SiteMaps maps_;
  Stamper stamper_;
};

/// The prices of steps, and the engine's settings, that suit a layout.
StepCosts step_costs(const Layout& layout, Purpose purpose, bool is_paired = false);
Tuning tuning_for(const Layout& layout);

}  // namespace gridroute::pcb
