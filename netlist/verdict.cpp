#include "netlist/verdict.hpp"

#include <algorithm>

namespace gridroute {

double Tally::completion() const {
  return connections == 0 ? 1.0 : std::max(0.0, 1.0 - static_cast<double>(unconnected) / connections);
}

Tally Verdict::total() const {
  Tally sum;
  for (const auto& [name, tally] : nets) {
    sum.connections += tally.connections;
    sum.unconnected += tally.unconnected;
    sum.length += tally.length;
    sum.vias += tally.vias;
    sum.bends += tally.bends;
  }
  return sum;
}

int Verdict::routed_nets() const {
  return static_cast<int>(
      std::ranges::count_if(nets, [](const NetVerdict& net) { return net.tally.unconnected == 0; }));
}

}  // namespace gridroute
