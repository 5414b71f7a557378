#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "router/engine/tree.hpp"

namespace gridroute {

/// A tree under the knife. Cuts split it into islands and leave loose ends; new paths join them again.
class Draft {
 public:
  /// The nodes of a branch from `first` to `last` inclusive.
  struct Stretch {
    std::size_t branch;
    std::size_t first;
    std::size_t last;
  };

  /// Where a cut has left a joint to be joined again.
  struct LooseEnd {
    Joint joint;
    Node node;
    int age;
    Joint whole;  ///< the island that it was part of
  };

  /// A terminal, or a node of a branch.
  struct Spot {
    Joint terminal = -1;
    std::size_t branch = 0;
    std::size_t index = 0;
  };

  /// `cuts` are in the order of the branches and of their nodes, and do not overlap.
  Draft(const Tree& tree, int terminals, std::span<const Stretch> cuts = {});

  [[nodiscard]] int terminals() const { return terminals_; }
  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }
  [[nodiscard]] const std::vector<LooseEnd>& loose_ends() const { return loose_ends_; }
  /// The same for all joints that are joined.
  Joint island(Joint joint);

  /// Adds a path between two islands. It is the last of branches() afterwards.
  void attach(Path path, const Spot& first, const Spot& last, int age);

  /// The tree without the branches that lead nowhere, and spliced where only two meet.
  [[nodiscard]] Tree finish() const;

 private:
  Joint new_joint();
  void link_branches();
  void keep_around(const Branch& branch, std::span<const Stretch> cuts);
  Joint joint_at(const Spot& spot);

  int terminals_;
  std::vector<Branch> branches_;
  std::vector<Joint> parent_;
  std::vector<LooseEnd> loose_ends_;
};

/// The branches that lead from one terminal to another, in order. None if they are not joined.
std::vector<std::size_t> branches_between(const Tree& tree, Joint from, Joint to);
/// Those as one path, as far as the first terminal that they pass.
Path way_between(const Tree& tree, int terminals, Joint from, Joint to);

/// The connections that a tree leaves open.
int open_connections(const Tree& tree, int terminals);

inline bool is_rigid(const Tree& tree) { return !tree.branches.empty() && tree.branches[0].path->rigid; }

}  // namespace gridroute
