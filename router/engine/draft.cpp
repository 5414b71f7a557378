#include "router/engine/draft.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace gridroute {
namespace {

int joint_count(const std::vector<Branch>& branches, int terminals) {
  int count = terminals;
  for (const Branch& branch : branches) count = std::max({count, branch.from + 1, branch.to + 1});
  return count;
}

/// The nodes from `first` to `last` inclusive, with the stubs of the ends that remain.
Path slice(const Path& path, std::size_t first, std::size_t last) {
  const auto begin = path.nodes.begin();
  return {{begin + static_cast<std::ptrdiff_t>(first), begin + static_cast<std::ptrdiff_t>(last) + 1},
          first == 0 ? path.first_stub : kNoStub,
          last + 1 == path.nodes.size() ? path.last_stub : kNoStub};
}

/// How many branches meet at each joint, and which: with one or two left, the XOR of their indices names them.
struct Incidence {
  int degree = 0;
  std::size_t branches = 0;

  void change(std::size_t branch, int by) {
    degree += by;
    branches ^= branch;
  }
};

Joint far_end(const Branch& branch, Joint near) { return branch.from == near ? branch.to : branch.from; }

/// Appends a branch to a path that has come as far as its joint `near`.
void extend(Path& path, const Branch& branch, Joint near) {
  const Path& next = *branch.path;
  const bool forward = branch.from == near;
  if (path.nodes.empty()) {
    path.first_stub = forward ? next.first_stub : next.last_stub;
  } else {
    path.nodes.pop_back();
  }
  if (forward) {
    path.nodes.insert(path.nodes.end(), next.nodes.begin(), next.nodes.end());
  } else {
    path.nodes.insert(path.nodes.end(), next.nodes.rbegin(), next.nodes.rend());
  }
  path.last_stub = forward ? next.last_stub : next.first_stub;
}

}  // namespace

Branch::Branch(Path nodes, Joint from, Joint to, int age)
    : path(std::make_shared<const Path>(std::move(nodes))), from(from), to(to), age(age) {
  for (const Node node : path->nodes) box.add(node);
}

Draft::Draft(const Tree& tree, int terminals, std::span<const Stretch> cuts)
    : terminals_(terminals), parent_(joint_count(tree.branches, terminals)) {
  std::iota(parent_.begin(), parent_.end(), 0);
  branches_.reserve(tree.branches.size() + 2 * cuts.size() + 2);
  for (const Branch& branch : tree.branches) parent_[island(branch.from)] = island(branch.to);
  for (std::size_t index = 0; index < tree.branches.size(); ++index) {
    std::size_t count = 0;
    while (count < cuts.size() && cuts[count].branch == index) ++count;
    keep_around(tree.branches[index], cuts.first(count));
    cuts = cuts.subspan(count);
  }
  if (!loose_ends_.empty()) link_branches();
}

void Draft::keep_around(const Branch& branch, std::span<const Stretch> cuts) {
  if (cuts.empty()) {
    branches_.push_back(branch);
    return;
  }
  const std::vector<Node>& nodes = branch.path->nodes;
  const Joint whole = island(branch.from);
  const auto loosen = [&](Joint joint, std::size_t index) {
    loose_ends_.push_back({joint, nodes[index], branch.age + 1, whole});
    return joint;
  };
  if (branch.path->rigid) {
    loosen(branch.from, 0);
    loosen(branch.to, nodes.size() - 1);
    return;
  }
  for (std::size_t gap = 0; gap <= cuts.size(); ++gap) {
    const bool is_first = gap == 0;
    const bool is_last = gap == cuts.size();
    const std::size_t begin = is_first ? 0 : cuts[gap - 1].last + 1;
    const std::size_t end = is_last ? nodes.size() : cuts[gap].first;
    if (end >= begin + 2) {
      const Joint from = is_first ? branch.from : loosen(new_joint(), begin);
      const Joint to = is_last ? branch.to : loosen(new_joint(), end - 1);
      branches_.emplace_back(slice(*branch.path, begin, end - 1), from, to, branch.age);
    } else if (is_first) {
      loosen(branch.from, 0);
    } else if (is_last) {
      loosen(branch.to, nodes.size() - 1);
    }
  }
}

void Draft::link_branches() {
  std::iota(parent_.begin(), parent_.end(), 0);
  std::vector<bool> in_use(parent_.size());
  for (const Branch& branch : branches_) {
    parent_[island(branch.from)] = island(branch.to);
    in_use[branch.from] = in_use[branch.to] = true;
  }
  std::erase_if(loose_ends_, [&](const LooseEnd& end) { return end.joint >= terminals_ && !in_use[end.joint]; });
}

Joint Draft::new_joint() {
  parent_.push_back(static_cast<Joint>(parent_.size()));
  return parent_.back();
}

Joint Draft::island(Joint joint) {
  while (parent_[joint] != joint) joint = parent_[joint] = parent_[parent_[joint]];
  return joint;
}

Joint Draft::joint_at(const Spot& spot) {
  if (spot.terminal >= 0) return spot.terminal;
  const Branch old = branches_[spot.branch];
  const std::size_t last = old.path->nodes.size() - 1;
  // An end that hangs on a stub is not the terminal itself: the stub must outlive the branch.
  if (spot.index == 0 && old.path->first_stub == kNoStub) return old.from;
  if (spot.index == last && old.path->last_stub == kNoStub) return old.to;
  const Joint joint = new_joint();
  parent_[joint] = old.from;
  Path before = slice(*old.path, 0, spot.index);
  Path after = slice(*old.path, spot.index, last);
  before.last_stub = after.first_stub = kNoStub;
  branches_[spot.branch] = Branch(std::move(before), old.from, joint, old.age);
  branches_.emplace_back(std::move(after), joint, old.to, old.age);
  return joint;
}

void Draft::attach(Path path, const Spot& first, const Spot& last, int age) {
  const Joint from = joint_at(first);
  const Joint to = joint_at(last);
  parent_[island(from)] = island(to);
  branches_.emplace_back(std::move(path), from, to, age);
}

Tree Draft::finish() const {
  std::vector<Incidence> at(parent_.size());
  std::vector<bool> done(branches_.size());
  for (std::size_t index = 0; index < branches_.size(); ++index) {
    at[branches_[index].from].change(index, 1);
    at[branches_[index].to].change(index, 1);
  }
  for (Joint start = terminals_; start < std::ssize(at); ++start) {
    for (Joint joint = start; joint >= terminals_ && at[joint].degree == 1;) {
      const std::size_t index = at[joint].branches;
      done[index] = true;
      at[joint].change(index, -1);
      joint = far_end(branches_[index], joint);
      at[joint].change(index, -1);
    }
  }

  const auto is_splice = [&](Joint joint) { return joint >= terminals_ && at[joint].degree == 2; };
  std::vector<Joint> renamed(at.size());
  for (Joint joint = 0, next = 0; joint < std::ssize(at); ++joint) {
    if (joint < terminals_ || at[joint].degree > 2) renamed[joint] = next++;
  }
  Tree tree;
  tree.branches.reserve(branches_.size());
  for (std::size_t index = 0; index < branches_.size(); ++index) {
    const Branch& branch = branches_[index];
    if (done[index] || (is_splice(branch.from) && is_splice(branch.to))) continue;
    if (!is_splice(branch.from) && !is_splice(branch.to)) {
      tree.branches.push_back(branch);
      tree.branches.back().from = renamed[branch.from];
      tree.branches.back().to = renamed[branch.to];
      continue;
    }
    const Joint start = is_splice(branch.from) ? branch.to : branch.from;
    Path path;
    int age = 0;
    Joint joint = start;
    for (std::size_t piece = index;; piece ^= at[joint].branches) {
      extend(path, branches_[piece], joint);
      done[piece] = true;
      age = std::max(age, branches_[piece].age);
      joint = far_end(branches_[piece], joint);
      if (!is_splice(joint)) break;
    }
    path.nodes.shrink_to_fit();
    tree.branches.emplace_back(std::move(path), renamed[start], renamed[joint], age);
  }
  return tree;
}

std::vector<std::size_t> branches_between(const Tree& tree, Joint from, Joint to) {
  std::vector<std::size_t> way;
  const std::function<bool(Joint)> leads_there = [&](Joint joint) {
    for (std::size_t index = 0; index < tree.branches.size() && joint != to; ++index) {
      const Branch& branch = tree.branches[index];
      if ((branch.from != joint && branch.to != joint) || (!way.empty() && way.back() == index)) continue;
      way.push_back(index);
      if (leads_there(far_end(branch, joint))) return true;
      way.pop_back();
    }
    return joint == to;
  };
  leads_there(from);
  return way;
}

Path way_between(const Tree& tree, int terminals, Joint from, Joint to) {
  Path path;
  for (const std::size_t index : branches_between(tree, from, to)) {
    extend(path, tree.branches[index], from);
    from = far_end(tree.branches[index], from);
    if (from < terminals) break;
  }
  return path;
}

int open_connections(const Tree& tree, int terminals) {
  // A forest has as many parts as it has joints less branches.
  return std::max(0, joint_count(tree.branches, terminals) - static_cast<int>(tree.branches.size()) - 1);
}

}  // namespace gridroute
