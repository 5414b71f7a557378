#include "router/board/carried_paths.hpp"

#include <map>

#include "router/engine/draft.hpp"

namespace gridroute::pcb {

Path on_finer_lattice(const Path& coarse) {
  const std::vector<Node>& nodes = coarse.nodes;
  Path path{{}, coarse.first_stub, coarse.last_stub, coarse.rigid};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node node = nodes[i];
    if (i > 0 && nodes[i - 1].layer == node.layer && !is_gate(nodes[i - 1], node)) {
      path.nodes.push_back(node_at(nodes[i - 1].x + node.x, nodes[i - 1].y + node.y, node.layer));
    }
    path.nodes.push_back(node_at(2 * node.x, 2 * node.y, node.layer));
  }
  return path;
}

Tree on_joined_islands(Tree tree, const NetIslands& apart, const NetIslands& joined) {
  for (Branch& branch : tree.branches) {
    for (gridroute::Joint* joint : {&branch.from, &branch.to}) {
      if (*joint >= std::ssize(apart)) {
        *joint -= static_cast<gridroute::Joint>(apart.size() - joined.size());
        continue;
      }
      const auto holds_it = [&](const Island& island) {
        return std::ranges::count(island.items, apart[*joint].items[0]) > 0;
      };
      *joint = static_cast<gridroute::Joint>(std::ranges::find_if(joined, holds_it) - joined.begin());
    }
  }
  return tree;
}

Tree on_present_islands(const Tree& tree, int terminals, const BoardSpace& space, NetId net) {
  const std::vector<StubShape>& stubs = space.layout().stubs;
  const auto is_same = [&](Stub one, Stub other) {
    return one == other || (one != kNoStub && other != kNoStub && stubs[one] == stubs[other]);
  };
  std::map<Node, std::vector<std::pair<Stub, gridroute::Joint>>> ways_in;
  for (const Branch& branch : tree.branches) {
    for (const Node end : {branch.path->nodes.front(), branch.path->nodes.back()}) ways_in.try_emplace(end);
  }
  Draft draft({}, space.terminal_count(net));
  for (gridroute::Joint terminal = 0; terminal < draft.terminals(); ++terminal) {
    for (const Access& access : space.accesses(net, terminal)) {
      if (const auto end = ways_in.find(access.node); end != ways_in.end())
        end->second.emplace_back(access.stub, terminal);
    }
  }
  const auto terminal_at = [&](Node node, Stub stub) {
    const auto& ways = ways_in[node];
    const auto way = std::ranges::find_if(ways, [&](const auto& one) { return is_same(one.first, stub); });
    return way == ways.end() ? -1 : way->second;
  };
  for (const Branch& branch : tree.branches) {
    const Path& path = *branch.path;
    const gridroute::Joint from = terminal_at(path.nodes.front(), path.first_stub);
    const gridroute::Joint to = terminal_at(path.nodes.back(), path.last_stub);
    if (std::max(branch.from, branch.to) < terminals && std::min(from, to) >= 0 &&
        draft.island(from) != draft.island(to))
      draft.attach(path, {from}, {to}, branch.age);
  }
  return draft.finish();
}

}  // namespace gridroute::pcb
