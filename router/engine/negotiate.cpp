// Negotiated congestion, after McMurchie and Ebeling, "PathFinder" (FPGA 1995). Nets may overlap at a price that rises
// with each pass, and nodes that stay contested remember it.

#include <algorithm>
#include <cmath>

#include "router/engine/conflicts.hpp"
#include "router/engine/knob.hpp"
#include "router/engine/stages.hpp"
#include "router/engine/tile_marks.hpp"

namespace gridroute {
namespace {

class Negotiation {
 public:
  explicit Negotiation(Job& job)
      : job_(job), wiring_(job.wiring()), tuning_(job.tuning()), pressure_(KNOB("P0", tuning_.first_pressure)) {}

  void run() {
    route_open_connections();
    const double patience = KNOB("NPAT", 1) * job_.patience();
    const std::uint64_t first_work = job_.work() - start_;
    const std::size_t first_suspects = suspects_.size();
    while (!suspects_.empty() && !job_.must_stop()) {
      const bool most_remain = suspects_.size() > std::max<std::size_t>(first_suspects / 2, 16);
      crowded_ = crowded_ || (most_remain && job_.work() - start_ > KNOB("CROWD", 10) * first_work);
      ++pass_;
      if (KNOB("TRACE", 0) > 1)
        TRACE("pass %d nets %zu nodes %zu pressure %.2f work %.2fM\n", pass_, suspects_.size(), contested_, pressure_,
              job_.work() * 1e-6);
      if (stalled()) {
        TRACE("stalled: pass %d nets %zu best %zu work %.2fM\n", pass_, suspects_.size(), least_, job_.work() * 1e-6);
        if (static_cast<double>(job_.work() - start_) > patience) break;
        reheat();
      }
      raise_pressure();
      mend_conflicts();
    }
    TRACE("negotiated: pass %d nets %zu best %zu work %.2fM\n", pass_, suspects_.size(), least_, job_.work() * 1e-6);
    drop_conflicts(wiring_, suspects_);
  }

 private:
  [[nodiscard]] Method method() const {
    return {.prices = {crowded_ ? Purpose::repair : Purpose::negotiate, job_.steps(pressure_), true,
                       job_.weight(KNOB("W", crowded_ ? tuning_.crowded_weight : tuning_.weight))},
            .margin = tuning_.margin,
            .margin_per_age = tuning_.margin / 4,
            .guided = KNOB("GUIDE", 1) > 0};
  }

  void route_open_connections() {
    const Order order = job_.options().order;
    suspects_ = nets_to_route(job_, order == Order::file ? Order::shortest : order);
    job_.report("negotiate", 1, wiring_.open());
    const Method how = method();
    job_.reroute(suspects_, [&](NetId net, Joiner& joiner, Random&) {
      Draft draft(wiring_.tree(net), wiring_.terminals(net));
      joiner.join_all(net, draft, how);
      return draft.finish();
    });
    for (const NetId net : suspects_) {
      if (wiring_.wanted(net) > 0 && !job_.must_stop()) wiring_.give_up_on_opens(net, wiring_.tree(net));
    }
    find_conflicts();
  }

  void mend_conflicts() {
    job_.report("negotiate", pass_, static_cast<int>(suspects_.size()) + wiring_.open());
    job_.random().shuffle(suspects_);
    const Method how = method();
    const Window everywhere = Window::whole(wiring_.extent());
    job_.reroute(suspects_, [&](NetId net, Joiner& joiner, Random&) -> std::optional<Tree> {
      const auto cuts = stretches_in_conflict(wiring_, net, KNOB("MEND", job_.tuning().mend), everywhere);
      if (cuts.empty()) return std::nullopt;
      Draft draft(wiring_.tree(net), wiring_.terminals(net), cuts);
      joiner.mend(net, draft, how);
      return draft.finish();
    });
    find_conflicts();
  }

  /// Narrows the suspects to those in conflict, adds the nets that they ran into, and adds to the history.
  void find_conflicts() {
    std::vector<NetId> rerouted;
    rerouted.swap(suspects_);
    contested_ = 0;
    TileMarks marks(wiring_.extent());
    inspect(
        rerouted, [](const Window&) { return true; }, &marks);
    if (suspects_.empty()) return;
    marks.freeze();
    std::ranges::sort(rerouted);
    const auto is_near = [&](const Window& box) { return marks.any_in(box.grown(job_.tuning().reach)); };
    std::vector<NetId> others;
    std::ranges::set_difference(wiring_.nets(), rerouted, std::back_inserter(others));
    std::erase_if(others, [&](NetId net) { return !is_near(wiring_.box(net)); });
    inspect(others, is_near, nullptr);
  }

  template <class Filter>
  void inspect(const std::vector<NetId>& nets, const Filter& worth_a_look, TileMarks* marks) {
    std::vector<std::vector<Node>> found(nets.size());
    const auto look = [&](std::size_t index, int) {
      for (const Branch& branch : wiring_.tree(nets[index]).branches) {
        if (!worth_a_look(branch.box)) continue;
        for (const std::size_t at : wiring_.space().conflicts(nets[index], *branch.path)) {
          found[index].push_back(branch.path->nodes[at]);
        }
      }
    };
    job_.workers().for_each(nets.size(), look, 128);
    const Cost history = job_.steps(KNOB("H", job_.tuning().history));
    for (std::size_t index = 0; index < nets.size(); ++index) {
      if (!found[index].empty()) suspects_.push_back(nets[index]);
      contested_ += found[index].size();
      for (const Node node : found[index]) {
        wiring_.space().add_history(node, history);
        if (marks != nullptr) marks->mark(node);
      }
    }
  }

  /// A slowly rising price settles more than a quick one, but takes more passes. So cheap passes raise it gently.
  void raise_pressure() {
    const double haste = static_cast<double>(job_.work() - last_work_) / (KNOB("W0", 1e6) * job_.effort());
    last_work_ = job_.work();
    const double growth =
        std::min(std::max(1 + haste, KNOB("GMIN", tuning_.gentle_growth)), KNOB("G", tuning_.pressure_growth));
    pressure_ = std::min(pressure_ * growth, KNOB("PMAX", tuning_.max_pressure));
  }

  /// While overlap is cheap, conflicts may well spread before they fall. So only the top price can stall.
  bool stalled() {
    if (pressure_ < KNOB("PMAX", tuning_.max_pressure) || suspects_.size() + least_ / 32 < least_) {
      least_ = suspects_.size();
      best_pass_ = pass_;
    }
    return pass_ - best_pass_ > KNOB("NP", 4) * std::sqrt(tuning_.patience * job_.effort());
  }

  /// Starts the schedule again from the present paths, which lets a knot come loose.
  void reheat() {
    crowded_ = true;
    pressure_ = KNOB("REP", 2) * tuning_.first_pressure;
    wiring_.space().clear_history();
  }

  Job& job_;
  Wiring& wiring_;
  const Tuning& tuning_;
  double pressure_;
  std::uint64_t start_ = job_.work();
  std::vector<NetId> suspects_;  // the nets that may be in conflict
  std::size_t contested_ = 0;    // their nodes in conflict
  std::uint64_t last_work_ = start_;
  bool crowded_ = false;
  int pass_ = 1;
  std::size_t least_ = SIZE_MAX;
  int best_pass_ = 0;
};

}  // namespace

void negotiate(Job& job) { Negotiation(job).run(); }

}  // namespace gridroute
