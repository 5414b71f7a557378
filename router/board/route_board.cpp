#include "router/board/route_board.hpp"

#include <fmt/format.h>

#include <chrono>
#include <memory>

#include "router/board/tighten.hpp"
#include "router/engine/router.hpp"
#include "router/selection.hpp"

namespace gridroute {
namespace pcb {
namespace {

constexpr int kPlaneRounds = 6;
constexpr int kMendingRounds = 3;

std::vector<bool> selected_nets(const Board& board, const RouteOptions& options) {
  std::vector<std::string> names;
  std::vector<std::string> classes;
  for (const BoardNet& net : board.nets) {
    names.push_back(net.name);
    classes.push_back(board.classes[net.net_class].name);
  }
  return select_nets(options, names, classes);
}

LayerMask selected_layers(const Board& board, const RouteOptions& options) {
  std::vector<std::string> names;
  names.reserve(board.layers.size());
  for (const BoardLayer& layer : board.layers) names.push_back(layer.name);
  const std::vector<bool> selected = select_layers(options, names);
  LayerMask layers = 0;
  for (int layer = 0; layer < std::ssize(selected); ++layer) layers |= selected[layer] ? layer_bit(layer) : 0;
  return layers;
}

void rip_up_wiring(Board& board, const std::vector<bool>& nets) {
  const auto is_loose = [&](const auto& item) {
    return item.net != kNoNet && nets[item.net] &&
           (item.status == WiringStatus::given || item.status == WiringStatus::added);
  };
  std::erase_if(board.tracks, is_loose);
  std::erase_if(board.vias, is_loose);
}

/// The same tree on a lattice of half the pitch.
Tree on_finer_lattice(const Tree& tree) {
  Tree finer;
  for (const Branch& branch : tree.branches) {
    Path path{{}, branch.path->first_stub, branch.path->last_stub};
    for (const Node node : branch.path->nodes) {
      const Node last = path.nodes.empty() ? Node{} : path.nodes.back();
      if (!path.nodes.empty() && last.layer == node.layer) {
        path.nodes.push_back(node_at(last.x / 2 + node.x, last.y / 2 + node.y, node.layer));
      }
      path.nodes.push_back(node_at(2 * node.x, 2 * node.y, node.layer));
    }
    finer.branches.emplace_back(std::move(path), branch.from, branch.to);
  }
  return finer;
}

/// A space with the router that works on it.
struct Attempt {
  Attempt(Layout layout, RouteOptions settings, const Observer& observer)
      : options(std::move(settings)), space(std::move(layout)), router(space, options, observer) {}

  [[nodiscard]] std::vector<Tree> trees() const {
    std::vector<Tree> all;
    all.reserve(space.net_count());
    for (NetId net = 0; net < space.net_count(); ++net) all.push_back(router.tree(net));
    return all;
  }

  RouteOptions options;
  BoardSpace space;
  Router router;
};

/// The board with an attempt's wiring, and the checker's word on it.
struct Outcome {
  Board board;
  BoardInspection inspection;

  [[nodiscard]] int open() const { return inspection.verdict.total().unconnected; }
};

class BoardRouter {
 public:
  BoardRouter(Board board, const RouteOptions& options, const Observer& observer)
      : board_(std::move(board)),
        options_(options),
        observer_(observer),
        selected_(selected_nets(board_, options)),
        layers_(selected_layers(board_, options)) {
    if (options.reroute) rip_up_wiring(board_, selected_);
  }

  RouteResult run(Board& routed) {
    begin(first_layout());
    if (negotiates()) {
      router().negotiate();
      router().repair();
      refine();
      router().tidy();
    } else {
      router().sequential();
    }
    Outcome outcome = mend_planes(legal_outcome());
    explain_opens(outcome);
    routed = std::move(outcome.board);
    return {std::move(outcome.inspection.verdict), expanded_ + router().expanded(), seconds(), router().stopped()};
  }

 private:
  Router& router() { return attempt_->router; }
  [[nodiscard]] const Layout& layout() const { return attempt_->space.layout(); }
  [[nodiscard]] bool negotiates() const { return options_.strategy == Strategy::negotiate; }
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  Layout first_layout() {
    std::vector<NetIslands> islands = islands_by_net(board_);
    for (std::size_t net = 0; net < islands.size(); ++net) {
      // A net that one plane joins may yet be cut apart.
      const bool poured = std::ranges::find(board_.planes, static_cast<NetId>(net), &Plane::net) != board_.planes.end();
      wanted_.push_back(selected_[net] && (islands[net].size() > 1 || poured));
      if (!wanted_.back()) islands[net].clear();
    }
    Rules rules(board_, options_.board, wanted_, layers_, Preferences::kept);
    BoardLattice lattice(board_, rules);
    return {&board_, std::move(rules),       std::move(lattice), std::move(islands), std::vector<bool>(wanted_.size()),
            {},      options_.board.via_cost};
  }

  /// Leaves the present attempt for one on another layout.
  void begin(Layout next, std::vector<Tree> trees = {}) {
    if (attempt_) expanded_ += router().expanded();
    attempt_.reset();
    RouteOptions options = options_;
    if (options.time_limit) *options.time_limit -= seconds();
    attempt_ = std::make_unique<Attempt>(std::move(next), std::move(options), observer_);
    for (NetId net = 0; net < std::ssize(trees); ++net) {
      if (!trees[net].branches.empty()) router().set_tree(net, std::move(trees[net]));
    }
  }

  /// While connections are open, waives the preferences and halves the lattice's pitch.
  void refine() {
    for (int level = 0; level < KNOB("LEVELS", 2) && router().open_connections() > 0 && !router().stopped(); ++level) {
      Layout next = layout();
      next.rules = Rules(board_, options_.board, wanted_, layers_, Preferences::waived);
      for (NetId net = 0; net < std::ssize(wanted_); ++net) next.troubled[net] = router().open_connections(net) > 0;
      std::vector<Tree> trees = attempt_->trees();
      if (auto finer = next.lattice.refined(next.rules)) {
        next.lattice = std::move(*finer);
        std::ranges::transform(trees, trees.begin(), on_finer_lattice);
      } else if (level > 0) {
        break;
      }
      TRACE("refine: open %d at %.3f s\n", router().open_connections(), seconds());
      begin(std::move(next), std::move(trees));
      router().repair();
    }
  }

  /// The checker has the last word. What it faults is rerouted, and in the end left out.
  Outcome legal_outcome() {
    for (int round = 0;; ++round) {
      Outcome outcome{with_wiring(attempt_->space, attempt_->trees())};
      outcome.inspection = inspect(outcome.board);
      bool faulty = false;
      for (const BoardFault& fault : outcome.inspection.faults) faulty = rip_up(fault, outcome.board, round) || faulty;
      if (!faulty) return outcome;
      if (round < kMendingRounds) negotiates() ? router().repair() : router().sequential();
    }
  }

  /// Returns whether the fault is this run's.
  bool rip_up(const BoardFault& fault, const Board& board, int round) {
    bool ours = false;
    for (const auto& item : {std::optional(fault.item), fault.other}) {
      if (!item || item->kind == BoardItem::Kind::pad || ours) continue;
      const bool is_via = item->kind == BoardItem::Kind::via;
      if (item->index < (is_via ? std::ssize(board_.vias) : std::ssize(board_.tracks))) continue;
      ours = true;
      TRACE("fault: %s at %f %f\n", fault.violation.text.c_str(), fault.violation.place.x, fault.violation.place.y);
      const Stroke stroke =
          is_via ? Stroke{board.vias[item->index].at, board.vias[item->index].at} : board.tracks[item->index].stroke();
      const NetId net = is_via ? board.vias[item->index].net : board.tracks[item->index].net;
      const Window near =
          layout().lattice.within(bounds(stroke)).grown(round == 0 ? 2 : attempt_->space.tuning().reach);
      router().rip_up(net, round <= kMendingRounds ? near : Window::whole(layout().lattice.extent()));
    }
    return ours;
  }

  /// Other nets' tracks may have cut a plane that a net relied on. Such a net is routed again between the pieces.
  Outcome mend_planes(Outcome best) {
    if (board_.planes.empty()) return best;
    Outcome latest = best;
    for (int round = 0; round < kPlaneRounds && !router().stopped(); ++round) {
      Layout next = layout();
      std::vector<Tree> trees = attempt_->trees();
      bool cut = false;
      for (NetId net = 0; net < std::ssize(wanted_); ++net) {
        if (!wanted_[net] || latest.inspection.verdict.nets[net].tally.unconnected <= router().open_connections(net))
          continue;
        next.islands[net] = split_islands(next.islands[net], without_new_wiring(latest.board, net), net);
        trees[net] = {};
        cut = true;
      }
      if (!cut) break;
      TRACE("planes: open %d at %.3f s\n", latest.open(), seconds());
      begin(std::move(next), std::move(trees));
      if (negotiates()) {
        router().repair();
      } else {
        router().sequential();
      }
      latest = legal_outcome();
      if (latest.open() < best.open()) best = latest;
    }
    return best;
  }

  [[nodiscard]] Board without_new_wiring(Board board, NetId net) const {
    const auto erase_from = [net](auto& items, std::size_t kept) {
      const auto first = items.begin() + static_cast<std::ptrdiff_t>(kept);
      items.erase(std::remove_if(first, items.end(), [net](const auto& item) { return item.net == net; }), items.end());
    };
    erase_from(board.tracks, board_.tracks.size());
    erase_from(board.vias, board_.vias.size());
    return board;
  }

  void explain_opens(Outcome& outcome) {
    std::vector<Open>& opens = outcome.inspection.verdict.opens;
    std::vector<Cause> causes;
    for (std::size_t i = 0; i < opens.size(); ++i) {
      const NetId net = opens[i].net;
      if (!wanted_[net]) {
        opens[i].cause = "the net was not selected";
        continue;
      }
      if (i == 0 || opens[i - 1].net != net) causes = router().causes(net);
      opens[i].cause = cause_of(opens[i], outcome.inspection.opens[i], causes);
    }
  }

  [[nodiscard]] std::string cause_of(const Open& open, std::pair<BoardItem, BoardItem> ends,
                                     const std::vector<Cause>& causes) const {
    const NetIslands& islands = layout().islands[open.net];
    const auto terminal_of = [&](BoardItem item) {
      const auto holds = [&](const Island& island) {
        return std::ranges::find(island.items, item) != island.items.end();
      };
      return static_cast<int>(std::ranges::find_if(islands, holds) - islands.begin());
    };
    const std::array terminals{terminal_of(ends.first), terminal_of(ends.second)};
    for (const int end : {0, 1}) {
      if (terminals[end] < std::ssize(islands) && attempt_->space.accesses(open.net, terminals[end]).empty()) {
        return fmt::format("no legal track can reach {}", end == 0 ? open.from : open.to);
      }
    }
    const auto name = [this](NetId net) { return board_.nets[net].name; };
    for (const Cause& cause : causes) {
      if (std::ranges::find_first_of(cause.terminals, terminals) != cause.terminals.end()) return cause.text(name);
    }
    return causes.empty() ? "other nets' tracks cut its plane apart" : causes.front().text(name);
  }

  Board board_;  ///< without this run's wiring
  const RouteOptions& options_;
  const Observer& observer_;
  std::vector<bool> selected_;
  LayerMask layers_;
  std::vector<bool> wanted_;  ///< the selected nets that may need wiring
  std::unique_ptr<Attempt> attempt_;
  std::uint64_t expanded_ = 0;  ///< by earlier attempts
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace
}  // namespace pcb

RouteResult route(Board& board, const RouteOptions& options, const Observer& observer) {
  return pcb::BoardRouter(board, options, observer).run(board);
}

}  // namespace gridroute
