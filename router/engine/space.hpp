#pragma once

// What the engine asks of a kind of design. Begin reading here, then go on to router.hpp.
//
// A space is a lattice with rules: who may stand where, at what cost. It stores which nets are near each node, and
// how contested the node has been. The engine owns the paths and sets the prices. It calls the const members from many
// threads at once, and the others from one thread while nothing else runs (but see Tuning::changes_at_once).
//
// A net never sees its own paths as overlap: they stay in place while it searches. claim.hpp does that bookkeeping.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "netlist/verdict.hpp"
#include "router/engine/lattice.hpp"

namespace gridroute {

/// A space's own code for a kind of step, from which it can step back.
using Move = std::uint8_t;
inline constexpr Move kNoMove = 255;

/// A step that fixed things allow. The reverse step must be allowed too, as searches run from either end.
struct Step {
  Node to;
  Move move = kNoMove;
  Cost cost = 0;         ///< length, and any price of a bend, a via or the wrong way
  Cost history = 0;      ///< what add_history() has left on `to`
  unsigned overlap = 0;  ///< 0 if no other net's path is in the way; otherwise 1, or more for a step that blocks more
};

/// What a search is for. A space may price steps differently for each: a mild preferred direction helps negotiation,
/// and tidying wants the true cost, with costly vias and bends. A negotiation that proves congested goes on at repair's
/// prices, which should put completion first. To `reclaim`, a step that gives up a preference costs more than any
/// detour.
enum class Purpose : std::uint8_t { sequential, negotiate, repair, reclaim, tidy };
inline constexpr std::size_t kPurposes = 5;

/// A space as one net sees it. It is made for each search and should be cheap.
template <class V>
concept NetView = requires(const V& view, Node node, Move move, const Aim& aim, const Access& access,
                           void (*visit)(const Step&)) {
  /// Visits the steps out of `node`, which was reached by `move` or is a source (kNoMove). This is the inner loop.
  view.for_each_step(node, move, visit);
  /// The node from which `move` led to `node`.
  { view.step_back(node, move) } -> std::same_as<Node>;
  /// A lower bound on the cost from `node` to the aim.
  { view.estimate(node, aim) } -> std::same_as<Cost>;
  /// As Step::overlap and Step::history, for standing on the access node with its stub.
  { view.overlap(access) } -> std::same_as<unsigned>;
  { view.history(access) } -> std::same_as<Cost>;
  /// Optional: `concession(access)`, the price of a stub that gives up a preference.
};

/// How the engine should treat a space. Prices are in steps, that is in multiples of `step`; distances are in nodes.
struct Tuning {
  Cost step = 16;                   ///< the cost of a plain step between neighbouring nodes
  int reach = 0;                    ///< how far apart two paths' nodes can be and yet conflict, stubs included
  int margin = 8;                   ///< how far a first search may stray from the box round its ends
  int mend = 12;                    ///< the nodes cut away on either side of a fresh conflict
  double weight = 1.3;              ///< of the estimate, while negotiating
  double congested_weight = 2;      ///< the same once the design has proved congested, and while repairing
  double tidy_weight = 1.1;         ///< the same while tidying
  double first_present_factor = 2;  ///< the price of one overlapping step in the first pass
  double present_growth = 1.3;      ///< from pass to pass
  double gentle_growth = 1.3;       ///< the same, while passes take very little work
  double max_present_factor = 100;
  double history = 0.5;  ///< added to a node in each pass that finds it in conflict
  double patience = 1;   ///< scales the work spent without progress before negotiation and repair give up
  double endgame = 1;    ///< scales repair's patience again for the last few connections
  /// A few nets that only take turns at being open have tried all their ways after so many attempts, times `patience`.
  /// On one layer the ways are many more, and this does not hold.
  double stale_attempts = 200;
  double polish = 1;  ///< scales the work spent on tidying
  /// Whether vias cost so much that a long way round is often better. A branch is then rerouted whole, towards any part
  /// of its net, as long as the design is not congested.
  bool roams = false;
  bool is_rough_enough = false;  ///< whether paths of the rough view lie as close together as any
  /// A negotiation that may be abandoned is not judged jammed before it has had so many passes at the top price, unless
  /// it is very crowded. With more than the share of its connections open at its end, repair is not expected to finish.
  int passes_at_top_price = 0;
  double repairable_share = 0.005;
  bool has_preferences = false;  ///< whether the space has for_each_concession()
  bool prices_crowds = false;    ///< whether it has add_crowding(), and that is of use
  int mending_rounds = 24;       ///< how often wiring that the checker rejects is routed again before it is left out
  bool changes_at_once = false;  ///< whether several threads may occupy and release paths at the same time
  bool tries_at_once = false;    ///< whether the space has replicas; see trials.hpp
  /// The batches in a pass, and the nets in one if there are twice as many. Larger batches keep threads busier, which
  /// matters where searches are long, but more of their plans clash.
  std::size_t batches = 16;
  std::size_t least_batch = 1;
};

template <class S>
concept Space = requires(S& space, const S& fixed, NetId net, int terminal, const Path& path, Node node, Cost cost,
                         void (*visit)(std::size_t)) {
  { fixed.extent() } -> std::convertible_to<Extent>;
  { fixed.tuning() } -> std::convertible_to<Tuning>;
  { fixed.net_count() } -> std::convertible_to<int>;
  /// A terminal is an island of a net that is already joined within itself: a pin, a pad with its kept wiring, a plane.
  /// A net that is not to be routed has none.
  { fixed.terminal_count(net) } -> std::convertible_to<int>;
  /// Empty if the terminal cannot be reached. A plane need list only the nodes near its net's other terminals.
  { fixed.accesses(net, terminal) } -> std::convertible_to<std::span<const Access>>;
  { fixed.view(net, Purpose::negotiate) } -> NetView;
  /// Optional: `with_view(net, purpose, use)`, which returns `use(view)`, where some nets need another type of view.
  /// Optional: `rough_view(net, purpose)`, a view with fewer nodes, for searches that need not find every way. Its
  /// `steps_in(move)` tells how many times step_back() must be called to undo a move.
  /// Adds or removes a path with its stubs. A net's paths share nodes where they meet, and may run in either direction.
  space.occupy(net, path);
  space.release(net, path);
  /// Visits, in rising order, the index of each node of the path that is too near another net's path (index 0 and the
  /// last stand for the stubs too), whether or not the path is occupied. If A conflicts with B, then B must with A.
  /// It may also report faults that no single step shows, such as two of the path's own vias too close together.
  fixed.for_each_conflict(net, path, visit);
  /// Optional: `for_each_concession(net, path, visit)`, the same for the nodes at which the path gives up a preference.

  /// Makes a node cost more for everyone, saturating; and forgets all of that.
  space.add_history(node, cost);
  space.clear_history();
  /// Optional: `add_crowding(node)`, which adds a little history to all of the node's tile, on all layers.
  /// Optional, and turns the global stage on: `int room(const Window& tile) const`, the number of path nodes that would
  /// fill a tile on all layers, or 0 if fixed things close it.
  /// Where a node is, for progress pictures.
  { fixed.place(node) } -> std::same_as<Place>;
};

}  // namespace gridroute
