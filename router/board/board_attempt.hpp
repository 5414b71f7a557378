#pragma once

// Routing some nets of a board, from the lattice to checked copper.

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "router/board/pairs/paired_space.hpp"
#include "router/flow/attempt.hpp"

namespace gridroute::pcb {

/// A board with new wiring, none of which the checker could blame on a path.
struct Outcome {
  Board board;
  Verdict verdict;
  std::vector<ItemId> dangling;
  std::vector<int> strays;  ///< by net, the connections that the engine knows to be open

  [[nodiscard]] int open() const { return static_cast<int>(verdict.opens.size()); }
  [[nodiscard]] int open(NetId net) const { return verdict.nets[net].tally.unconnected; }
  /// After a change to the board's wiring. Connections that are still open keep their reasons.
  void check_again(const BoardRun& shared);
};

/// Takes the reasons of a verdict's open connections from an earlier verdict on much the same wiring.
void carry_reasons(const Verdict& earlier, Verdict& later);

struct AttemptOptions {
  int refinements = 2;  ///< how often the lattice's pitch may be halved while connections are open
  /// For fine routing, a lattice of this pitch over only a part of the board. It leaves next to no margin for rounding.
  Coord pitch = 0;
  Box area;
  std::vector<NetId> placeholders;  ///< see NetPlan
  bool routes_all = false;          ///< and so couples pairs, and may give up planes
  /// Told the layer of a plane that is to take many tracks. Returns new islands for the nets that relied on it.
  std::function<std::map<NetId, NetIslands>(int)> on_plane_lost;
};

class BoardAttempt final : public flow::Attempt {
 public:
  /// Is to join the `islands` of each net that has any. All wiring on the board stays. The board must outlive this.
  BoardAttempt(const Board& board, std::vector<NetIslands> islands, BoardRun& shared,
               const AttemptOptions& options = {});

  /// Takes it through the flow.
  Outcome solve();
  /// Routes some nets afresh, between other islands. The other nets make room as they can.
  Outcome solve_again(const std::map<NetId, NetIslands>& islands);
  /// The same, but only the paths that are in their way move, so that zones stay much as they are.
  Outcome repair_again(const std::map<NetId, NetIslands>& islands);
  [[nodiscard]] const NetIslands& islands(NetId net) const { return stage_->space.layout().islands[net]; }

  Router& router() override { return stage_->router; }
  [[nodiscard]] Reserve room_in_reserve() const override;
  void make_room() override;
  Reserve refinement_in_reserve() override;
  bool refine() override;
  void keep_refinement() override {
    on_trial_.reset();
    if (router().open_connections() < unrefined_open_) unrefined_.reset();
  }
  void end_refining() override;
  Verdict lay_and_check() override;
  std::optional<flow::Blame> blame(const Violation& fault) override;
  std::vector<flow::OpenEnds> ends_of(std::span<const Open> opens) override;
  void explain(Open& open, const flow::OpenEnds& ends) override;

 private:
  /// All that a stage is made from.
  struct Snapshot {
    Layout layout;
    std::vector<Trunk> trunks;
    std::size_t planes_given_up = 0;
    std::vector<Tree> trees;  ///< of the nets, then of the trunks

    /// Replaces each path, of trees and leads, by the same on another lattice.
    void carry_paths(const std::function<Path(const Path&)>& carry);
  };
  /// A plane or some coupling given up. If that gains nothing, it is taken back and not tried again.
  struct Sacrifice {
    Snapshot before;
    bool* helps;
  };
  /// A space with the router that works on it.
  struct Stage {
    Stage(Snapshot& from, Run& run)
        : space(std::move(from.layout), run.stop()),
          pairs(std::make_shared<PairedSpace>(space, std::move(from.trunks))),
          router(pairs, run),
          planes_given_up(from.planes_given_up) {}
    BoardSpace space;
    std::shared_ptr<PairedSpace> pairs;
    Router router;
    std::size_t planes_given_up;
  };

  [[nodiscard]] Snapshot snapshot() const;
  void move_to(Snapshot snapshot);
  /// Returns whether any net has gained one.
  bool ease(Snapshot& next, Easings easings, const std::function<Easings(NetId)>& wanted) const;
  void uncouple_detours();
  void give_up_plane(Snapshot next);
  void replace_islands(const std::map<NetId, NetIslands>& islands);
  Outcome conclude(Verdict verdict);
  [[nodiscard]] Rules rules_for(const std::vector<NetPlan>& plans, Preferences preferences,
                                std::size_t planes_given_up) const;
  bool ease_nets_in_trouble(Easings easings);
  [[nodiscard]] bool is_coarse() const;
  bool yield();
  void take_back_sacrifice();
  /// Those that the net may have, and has not yet.
  [[nodiscard]] Easings easings_left(NetId net) const;
  [[nodiscard]] Easings easings_for_room(NetId net) const;
  [[nodiscard]] BoardLattice lattice_for(const Rules& rules) const;
  [[nodiscard]] bool has_plane_left() const;
  void halve_pitch();
  /// The trunks that are coupled, and whose nets in the engine pass the test.
  [[nodiscard]] std::vector<NetId> trunks_that(const std::function<bool(NetId)>& test) const;
  [[nodiscard]] std::vector<NetId> coupled_trunks() const {
    return trunks_that([](NetId) { return true; });
  }
  [[nodiscard]] std::vector<NetId> trunks_of(NetId net) const;
  [[nodiscard]] std::vector<NetId> open_trunks() const;
  /// By the engine's net: whether it is open, or in the way of one that is.
  [[nodiscard]] std::vector<bool> nets_in_trouble();
  /// Leaves the pads of these trunks to their pairs' own nets. Returns whether there are any.
  bool uncouple(const std::vector<NetId>& trunks);
  /// Uncouples ever more trunks, the nearest to the open connections first, until fewer are open.
  void uncouple_for_room();
  /// Gives an uncoupled trunk leads from its nets' present ways. Nothing if either net is open.
  [[nodiscard]] std::optional<Exchange> plan_recoupling(NetId id, Trunk& trunk) const;
  void recouple();
  [[nodiscard]] int count_strays(NetId net) const;

  const Board& board_;
  BoardRun& shared_;
  int refinements_;
  bool routes_all_;
  std::function<std::map<NetId, NetIslands>(int)> on_plane_lost_;
  int halvings_ = 0;
  int easings_ = 0;           ///< of the nets in trouble
  bool is_overfull_ = false;  ///< when the pitch was last halved
  bool planes_help_ = true;
  bool uncoupling_helps_ = true;               ///< of trunks that are in the way
  std::map<NetId, NetIslands> islands_apart_;  ///< of the nets of pairs, before trunks join any
  std::unique_ptr<Stage> stage_;
  std::optional<Snapshot> unrefined_;  ///< from before the refinements that have gained nothing so far
  int unrefined_open_ = 0;
  std::optional<Sacrifice> on_trial_;  ///< if the last refinement made one
  Outcome outcome_;                    ///< of the last check
};

}  // namespace gridroute::pcb
