#include "router/engine/router.hpp"

#include "router/engine/conflicts.hpp"
#include "router/engine/stages.hpp"

namespace gridroute {

Router::Router(std::shared_ptr<AnySpace> space, Run& run)
    : run_(run), space_(std::move(space)), job_(std::make_unique<Job>(*space_, run)) {}

Router::~Router() { run_.expanded += expanded(); }

void Router::sequential(const Finder& finder) {
  Joiner custom(job_->wiring(), finder, run_.stop());
  route_in_sequence(*job_, finder ? custom : job_->joiner());
  expanded_by_finder_ += custom.expanded();
}

bool Router::negotiate(Reserve reserve) { return gridroute::negotiate(*job_, reserve); }
void Router::settle() { gridroute::settle(*job_); }
void Router::repair(Reserve reserve) { gridroute::repair(*job_, reserve); }
void Router::reclaim() { reclaim(job_->wiring().nets()); }
void Router::reclaim(std::span<const NetId> nets) { run_.avoidable_concessions += gridroute::reclaim(*job_, nets); }
bool Router::exchange(const Exchange& exchange) { return gridroute::exchange(*job_, exchange); }
void Router::favour(std::span<const NetId> nets) { gridroute::favour(*job_, nets); }
void Router::tidy() { gridroute::tidy(*job_); }

const Tree& Router::tree(NetId net) const { return job_->wiring().tree(net); }
void Router::set_tree(NetId net, Tree tree) { job_->wiring().commit(net, std::move(tree)); }

void Router::rip_up(NetId net, std::span<const std::size_t> branches) {
  const Tree& old = tree(net);
  std::vector<bool> gone(old.branches.size());
  for (const std::size_t branch : branches) gone[branch] = true;
  const auto cuts =
      whole_branches(old, [&](const Branch& branch) -> bool { return gone[&branch - old.branches.data()]; });
  set_tree(net, Draft(old, job_->wiring().terminals(net), cuts).finish());
}

int Router::open_connections() const { return job_->wiring().open(); }
int Router::open_connections(NetId net) const { return job_->wiring().open(net); }
int Router::possible_connections() const { return job_->wiring().wanted(); }
std::vector<StrayIsland> Router::strays(NetId net) { return find_strays(*job_, net); }
std::uint64_t Router::expanded() const { return job_->expanded() + expanded_by_finder_; }

}  // namespace gridroute
