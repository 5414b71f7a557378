#pragma once

#include <memory>
#include <vector>

#include "router/engine/lattice.hpp"

namespace gridroute {

/// A terminal's index or, from the net's terminal count on, a junction of branches.
using Joint = int;

/// A path between two joints. Paths never change, so trees share them and are cheap to copy and to compare.
struct Branch {
  Branch(Path nodes, Joint from, Joint to, int age = 0);

  std::shared_ptr<const Path> path;
  Joint from;  ///< at path->nodes.front()
  Joint to;
  Window box;
  int age;  ///< how often it has been rerouted
};

/// A net's wiring: a forest whose leaves are terminals. Three or more branches meet at each junction.
struct Tree {
  std::vector<Branch> branches;
};

}  // namespace gridroute
