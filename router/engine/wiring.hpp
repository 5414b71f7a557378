#pragma once

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "router/engine/any_space.hpp"
#include "router/engine/tile_plan.hpp"
#include "router/engine/tree.hpp"

namespace gridroute {

/// A terminal that reaches far, so that a search wants only a few of its accesses.
struct Sprawl {
  static constexpr std::size_t kRun = 64;
  static bool is_one(const Window& box) { return box.width() + box.height() > 64; }

  NetId net;
  int terminal;
  std::vector<Window> runs;  ///< the box round each run of its accesses
};

/// Every net's tree, kept in step with the space's occupancy. Changes can be rolled back.
class Wiring {
 public:
  /// A net's tree as it was before a change.
  using Saved = std::pair<NetId, Tree>;

  explicit Wiring(AnySpace& space);

  /// Gets the trees and the groups of a wiring on a space of which this one's is a replica.
  void take_over(const Wiring& original);

  [[nodiscard]] AnySpace& space() const { return space_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] const TilePlan& tiles() const { return tiles_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }

  /// The nets with two terminals or more.
  [[nodiscard]] const std::vector<NetId>& nets() const { return routable_; }
  [[nodiscard]] int terminals(NetId net) const { return first_terminal_[net + 1] - first_terminal_[net]; }
  /// The box round a terminal's access nodes, and round all of a net's.
  [[nodiscard]] const Window& terminal_box(NetId net, int terminal) const {
    return terminal_boxes_[first_terminal_[net] + terminal];
  }
  [[nodiscard]] Window span(NetId net) const;
  /// The terminals that are no pins, but planes or kept wiring.
  [[nodiscard]] std::span<const Sprawl> sprawls(NetId net) const;
  /// Calls `visit(accesses)` for runs of a terminal's accesses, except those for whose box `is_near` fails.
  template <class IsNear, class Visit>
  void for_each_run(NetId net, int terminal, const IsNear& is_near, const Visit& visit) const {
    const std::span<const Access> all = space_.accesses(net, terminal);
    if (!Sprawl::is_one(terminal_box(net, terminal))) return visit(all);
    const std::span<const Sprawl> of_net = sprawls(net);
    const std::vector<Window>& runs = std::ranges::lower_bound(of_net, terminal, {}, &Sprawl::terminal)->runs;
    for (std::size_t run = 0, first = 0; first < all.size(); ++run, first += Sprawl::kRun) {
      if (is_near(runs[run])) visit(all.subspan(first, std::min(Sprawl::kRun, all.size() - first)));
    }
  }

  [[nodiscard]] const Tree& tree(NetId net) const { return trees_[net]; }
  /// The box round a net's branches.
  [[nodiscard]] const Window& box(NetId net) const { return boxes_[net]; }
  void commit(NetId net, Tree tree);
  /// Whether different nets may be committed on several threads at once.
  [[nodiscard]] bool commits_at_once() const { return tuning_.changes_at_once && !in_trial_; }

  /// Of all paths together.
  [[nodiscard]] std::size_t nodes() const { return nodes_; }
  [[nodiscard]] int connections() const { return connections_; }
  [[nodiscard]] int open() const { return open_; }
  [[nodiscard]] int open(NetId net) const;

  /// Records that fixed things alone keep the islands of this tree for the net apart.
  void give_up_on_opens(NetId net, const Tree& fullest);
  /// Terminals of different groups cannot be joined.
  [[nodiscard]] int group(NetId net, int terminal) const { return groups_[first_terminal_[net] + terminal]; }
  /// The open connections that might yet be made.
  [[nodiscard]] int wanted() const { return open_ - hopeless_total_; }
  [[nodiscard]] int wanted(NetId net) const { return open(net) - hopeless_[net]; }

  /// Starts to save each tree that a commit replaces, once for each net.
  void begin_trial();
  [[nodiscard]] const std::vector<Saved>& trial() const { return saved_; }
  void keep_trial();
  void roll_back();

 private:
  AnySpace& space_;
  Tuning tuning_;
  Extent extent_;
  TilePlan tiles_;
  std::vector<NetId> routable_;
  std::vector<int> first_terminal_;
  std::vector<Window> terminal_boxes_;
  std::vector<Sprawl> sprawls_;
  std::vector<int> groups_;
  std::vector<int> hopeless_;
  std::vector<Tree> trees_;
  std::vector<Window> boxes_;
  std::vector<Saved> saved_;
  bool in_trial_ = false;
  int connections_ = 0;
  int hopeless_total_ = 0;
  alignas(128) std::atomic<std::size_t> nodes_ = 0;  // apart from what all threads read
  std::atomic<int> open_ = 0;
};

/// By their addresses.
std::vector<const Path*> sorted_paths(const Tree& tree);

/// Calls `visit` with each branch of `tree` whose path `other` does not have.
template <class Visit>
void for_each_branch_not_in(const Tree& tree, const Tree& other, Visit visit) {
  // Trees that derive from each other mostly keep their order, so a search from the last hit is short.
  constexpr std::size_t kMostScans = 64;
  const std::size_t size = other.branches.size();
  std::size_t next = 0;
  std::size_t steps = 0;
  std::vector<const Path*> sorted;  // once it has proved long
  for (const Branch& branch : tree.branches) {
    if (steps > kMostScans * size) {
      if (sorted.empty()) sorted = sorted_paths(other);
      if (!std::ranges::binary_search(sorted, branch.path.get())) visit(branch);
      continue;
    }
    const bool is_shared = branch.path.use_count() > 1;
    std::size_t tried = is_shared ? 0 : size;
    while (tried < size && other.branches[(next + tried) % size].path != branch.path) ++tried;
    steps += is_shared ? tried : 0;
    if (tried == size) {
      visit(branch);
    } else {
      next = (next + tried + 1) % size;
    }
  }
}

}  // namespace gridroute
