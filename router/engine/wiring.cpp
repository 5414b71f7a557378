#include "router/engine/wiring.hpp"

#include <algorithm>

#include "router/engine/draft.hpp"

namespace gridroute {

Wiring::Wiring(AnySpace& space)
    : space_(space),
      tuning_(space.tuning()),
      extent_(space.extent()),
      tiles_(space),
      first_terminal_{0},
      hopeless_(space.net_count()),
      trees_(space.net_count()),
      boxes_(space.net_count()) {
  for (NetId net = 0; net < space.net_count(); ++net) {
    const int count = space.terminal_count(net);
    for (int terminal = 0; terminal < count; ++terminal) {
      Window& box = terminal_boxes_.emplace_back();
      const std::span<const Access> accesses = space.accesses(net, terminal);
      for (const Access& access : accesses) box.add(access.node);
      if (!Sprawl::is_one(box)) continue;
      std::vector<Window> runs(accesses.size() / Sprawl::kRun + 1);
      for (std::size_t i = 0; i < accesses.size(); ++i) runs[i / Sprawl::kRun].add(accesses[i].node);
      sprawls_.push_back({net, terminal, std::move(runs)});
    }
    first_terminal_.push_back(first_terminal_.back() + count);
    if (count < 2) continue;
    routable_.push_back(net);
    connections_ += count - 1;
  }
  open_ = connections_;
  groups_.resize(terminal_boxes_.size());
}

void Wiring::take_over(const Wiring& original) {
  for (const NetId net : routable_) commit(net, original.tree(net));
  groups_ = original.groups_;
  hopeless_ = original.hopeless_;
  hopeless_total_ = original.hopeless_total_;
}

Window Wiring::span(NetId net) const {
  Window all;
  for (int terminal = 0; terminal < terminals(net); ++terminal) all.add(terminal_box(net, terminal));
  return all;
}

std::span<const Sprawl> Wiring::sprawls(NetId net) const {
  return {std::ranges::lower_bound(sprawls_, net, {}, &Sprawl::net),
          std::ranges::upper_bound(sprawls_, net, {}, &Sprawl::net)};
}

std::vector<const Path*> sorted_paths(const Tree& tree) {
  std::vector<const Path*> paths;
  paths.reserve(tree.branches.size());
  for (const Branch& branch : tree.branches) paths.push_back(branch.path.get());
  std::ranges::sort(paths);
  return paths;
}

int Wiring::open(NetId net) const { return open_connections(trees_[net], terminals(net)); }

void Wiring::commit(NetId net, Tree tree) {
  Tree& current = trees_[net];
  std::size_t more_nodes = 0;
  for_each_branch_not_in(current, tree, [&](const Branch& gone) {
    space_.release(net, *gone.path);
    tiles_.count(*gone.path, -1);
    more_nodes -= gone.path->nodes.size();
  });
  for_each_branch_not_in(tree, current, [&](const Branch& fresh) {
    space_.occupy(net, *fresh.path);
    tiles_.count(*fresh.path, 1);
    more_nodes += fresh.path->nodes.size();
  });
  nodes_ += more_nodes;
  open_ += open_connections(tree, terminals(net)) - open(net);
  boxes_[net] = {};
  for (const Branch& branch : tree.branches) boxes_[net].add(branch.box);
  if (in_trial_ && std::ranges::find(saved_, net, &Saved::first) == saved_.end()) {
    saved_.emplace_back(net, std::move(current));
  }
  current = std::move(tree);
}

void Wiring::give_up_on_opens(NetId net, const Tree& fullest) {
  Draft draft(fullest, terminals(net));
  for (int terminal = 0; terminal < terminals(net); ++terminal) {
    groups_[first_terminal_[net] + terminal] = draft.island(terminal);
  }
  const int hopeless = open_connections(fullest, terminals(net));
  hopeless_total_ += hopeless - std::exchange(hopeless_[net], hopeless);
}

void Wiring::begin_trial() { in_trial_ = true; }

void Wiring::keep_trial() {
  in_trial_ = false;
  saved_.clear();
}

void Wiring::roll_back() {
  in_trial_ = false;
  for (auto& [net, tree] : saved_) commit(net, std::move(tree));
  saved_.clear();
}

}  // namespace gridroute
