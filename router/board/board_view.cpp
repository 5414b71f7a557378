#include "router/board/board_view.hpp"

namespace gridroute::pcb {

int BoardView::gate_length(Node node, int heading) const {
  return parts_.gates[parts_.rules.track(net_).map].at(node)[heading / 2];
}

Step BoardView::gate_step(Node node, Move arrived, int heading) const {
  const int turn = arrived < kVia ? eighths_between(arrived, heading) : 0;
  const int length = turn > 2 ? 0 : gate_length(node, heading);
  if (length == 0) return {};
  const Site* site = &site_of(node);
  Cost cost = turn == 0 ? 0 : (turn == 1 ? bend_ : right_angle_);
  unsigned overlap = 0;
  for (int i = 0; i < length; ++i) {
    site = &site_of(node_at(node.x + kEast[heading] * (i + 1), node.y + kNorth[heading] * (i + 1), node.layer));
    cost += steps_[node.layer][heading] + site->marginal * marginal_;
    overlap += site->claim.foreign(key_) ? 1 : 0;
  }
  return {node_at(node.x + kEast[heading] * length, node.y + kNorth[heading] * length, node.layer),
          static_cast<Move>(kGate + heading), cost, site->history * history_, overlap};
}

unsigned BoardView::stub_overlap(const Access& access) const {
  if (!parts_.stubs[access.stub].has_track()) {
    return parts_.maps.at(via_of(parts_, net_, parts_.stubs[access.stub], access.node).map, access.node)
                   .claim.foreign(key_)
               ? kViaOverlap
               : 0;
  }
  unsigned overlap = 0;
  for_each_probe(parts_, net_, access.stub, access.node,
                 [&](const Probe& probe) { overlap += parts_.routed.conflicts(probe) ? 2 : 0; });
  return overlap;
}

}  // namespace gridroute::pcb
