#pragma once

// Ejection chains: a path is forced across other nets, those are routed again, and whichever finds no way is forced in
// its turn. Repair and reclaiming are made of them.

#include <vector>

#include "router/engine/eviction.hpp"

namespace gridroute {

/// How a path is forced through. Prices are in steps.
struct Forcing {
  double present_factor;    ///< for each overlapping step; up to 16 times as much, at random
  int margins;              ///< of Tuning::margin, round a search; up to 8 times as many
  double mends;             ///< of Tuning::mend, cut out of a victim; up to 8 times as many
  double crossing_history;  ///< for the nodes at which it crosses another branch
  double branch_history;    ///< for the whole of that branch
};

class Ejector {
 public:
  Ejector(Job& job, Purpose purpose);

  /// For a way that crosses nothing. Most such searches fail, so it is quick to.
  [[nodiscard]] Method legal() const;
  /// For a way that may cross other nets. Each call draws other prices.
  Method forced();

  /// Forces one open connection of the net. Returns the nets that have lost one by it. `boldness` divides the
  /// price of crossing them.
  std::vector<NetId> force(NetId net, double boldness = 1);
  /// Commits a tree that may cross other nets, and routes those again. Returns the ones that found no way.
  std::vector<NetId> intrude(NetId net, Tree tree);
  /// Forces the losers' connections in turn. Returns whether, in the end, no more than `wanted` are open, and the
  /// trial that is under way has left no conflict. `daring` multiplies how far a chain is followed.
  bool follow_chain(std::vector<NetId> losers, int wanted, int daring = 1);

  [[nodiscard]] const std::vector<NetId>& nets_forced() const { return forced_; }

 private:
  void add_history(std::span<const Node> nodes, double steps);
  void add_branch_history(const Victim& victim);

  Job& job_;
  Wiring& wiring_;
  Purpose purpose_;
  Forcing forcing_;
  std::vector<NetId> forced_;
};

}  // namespace gridroute
