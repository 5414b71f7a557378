#include "router/board/route_board.hpp"

#include <bit>
#include <functional>

#include "router/board/ball_grids.hpp"
#include "router/board/fine_routing.hpp"
#include "router/board/finish/finish.hpp"
#include "router/board/finish/limited_nets.hpp"
#include "router/board/jumpers.hpp"
#include "router/board/narrowest_spot.hpp"
#include "router/board/option_rules.hpp"
#include "router/board/planes.hpp"
#include "router/board/remedies.hpp"
#include "router/board/rip_up.hpp"
#include "router/board/stranded_pads.hpp"
#include "router/flow/flow.hpp"
#include "router/selection.hpp"

namespace gridroute {
namespace pcb {
namespace {

/// A board is started afresh while at most so many connections are open that only other nets' tracks block, and the
/// expansions so far are below the effort's. On one side each start settles on other ways round, so luck counts for
/// more.
constexpr int kFewBlocked = 4;
constexpr int kMostRestarts = 8;
constexpr std::array<std::uint64_t, 3> kRestartWorkByEffort{0, 60'000'000, 400'000'000};
constexpr std::uint64_t kOneSidedWorkFactor = 8;
constexpr int kLimitRounds = 6;
constexpr Coord kRipUpInPitches = 8;

/// Nothing if the options rip nothing up.
std::optional<Board> ripped_up(const Board& board, const std::vector<bool>& nets, const RouteOptions& options) {
  if (options.reroute) return without_loose_wiring(board, nets);
  if (options.mend) return without_broken_wiring(board, nets, options.board.limits());
  return std::nullopt;
}

/// Its retries are, first, those without the wiring of earlier runs, then one with the ways that fine routing has
/// found, and then fresh starts. If in the end preferences gave way for lack of room, a last one holds to them from the
/// start.
class BoardDriver final : public flow::Driver {
 public:
  BoardDriver(Board& board, Run& run)
      : result_(board),
        selected_(select_board_nets(board, run.options())),
        ripped_up_(ripped_up(board, selected_, run.options())),
        design_(ripped_up_ ? *ripped_up_ : board),
        resolver_(design_, run.options().board.limits()),
        shared_{run, resolver_, selected_layers(board, run.options())} {
    shared_.layer_plan = plan_layers(design_, shared_.layers, run.options().board);
    // Only negotiation can tell that connections need a plane. One net after another, it just has its price.
    if (!run.negotiates()) shared_.planes_given_up = shared_.layer_plan.planes.size();
    const std::vector<BallGrid> grids = find_ball_grids(design_);
    if (!grids.empty()) shared_.ball_grid = grids.front();
    shared_.easings = find_easings(design_, resolver_, costly_easings(board, run.options().board));
    shared_.first_easings = easings_for_grids(design_, resolver_, grids, shared_.easings);
    shared_.stranded = find_stranded_pads(design_, shared_.layers);
  }

  [[nodiscard]] const std::vector<bool>& selected() const override { return selected_; }

  Verdict route_once() override {
    Outcome outcome = route_from(with_fine_routes_ ? *with_fine_routes_ : start());
    latest_ = std::move(outcome.board);
    return std::move(outcome.verdict);
  }

  void keep_latest() override {
    best_ = std::move(latest_);
    best_start_ = loosened_;
    best_is_short_of_room_ = shared_.run.avoidable_concessions > 0;
  }

  bool prepare_retry(const Verdict& best) override {
    if (rip_up_earlier_routes(best)) return true;
    if (shared_.run.is_long()) return false;
    if (!std::exchange(tried_fine_routing_, true) && (count_blocked(best) <= kFewBlocked || has_work_left(1))) {
      with_fine_routes_ = with_fine_routes(start(), best_, best, shared_);
      if (with_fine_routes_) return true;
    }
    if (shared_.strict) return false;
    if (is_worth_a_restart(best)) {
      ++shared_.run.restarts;
      return true;
    }
    shared_.strict =
        best_is_short_of_room_ && !best.concessions.empty() && count_blocked(best) == 0 && has_work_left(1);
    return shared_.strict;
  }

  void finish(Verdict& best) override {
    const Board& design = best_start_ ? *best_start_ : design_;
    add_jumpers(best);
    find_narrowest_spots(design, shared_, best.opens);
    Outcome outcome = finished_within_limits({std::move(best_), std::move(best)}, design);
    best = std::move(outcome.verdict);
    result_ = std::move(outcome.board);
    std::ranges::move(notes_on_planes(result_, shared_.layer_plan), std::back_inserter(best.notes));
    if (best_start_) best.notes.emplace_back("wiring from an earlier run was in the way, and was routed again");
    if (auto note = note_on_jumpers(result_, shared_)) best.notes.push_back(std::move(*note));
    const Run& run = shared_.run;
    if (run.options().board.advise && run.options().effort != Effort::fast && run.negotiates() && !run.was_stopped())
      best.remedies = find_remedies(
          result_, best, run, std::bind_front(&BoardDriver::open_after_trial, this, count_blocked(best) > kFewBlocked));
  }

 private:
  /// With many open, finer lattices would take long and tell little.
  std::size_t open_after_trial(bool has_many_open, Board board, RouteOptions options) {
    Run& run = shared_.run;
    if (options.time_limit) *options.time_limit -= run.stop().seconds();
    Run trial(std::move(options), {.stop = run.observer().stop});
    BoardDriver driver(board, trial);
    if (has_many_open) driver.shared_.refinements = 0;
    Verdict verdict = driver.route_once();
    driver.keep_latest();
    driver.add_jumpers(verdict);
    run.expanded += trial.expanded;
    return verdict.opens.size();
  }

  void add_jumpers(Verdict& best) {
    const Run& run = shared_.run;
    if (!run.options().board.jumpers || best.opens.empty() || run.must_stop() || !allow_jumpers(design_, shared_))
      return;
    Outcome outcome = route_from(best_);
    if (flow::flaws_of(outcome.verdict) >= flow::flaws_of(best)) return;
    best_ = std::move(outcome.board);
    best = std::move(outcome.verdict);
    for (Open& open : best.opens) {
      if (!selected_[open.net]) open.reason = {.kind = Cause::Kind::not_selected};
    }
  }

  [[nodiscard]] const Board& start() const { return loosened_ ? *loosened_ : design_; }

  /// Routes the selected nets that are open, and those that are whole only as long as no track cuts their zones.
  Outcome route_from(const Board& board) {
    std::vector<bool> poured(board.nets.size());
    for (const Zone& zone : board.zones) {
      if (zone.net != kNoNet) poured[zone.net] = true;
    }
    std::vector<NetIslands> islands = islands_by_net(board, shared_);
    for (NetId net = 0; net < std::ssize(islands); ++net) {
      if (!selected_[net] || (islands[net].size() < 2 && !poured[net])) islands[net].clear();
    }
    shared_.run.avoidable_concessions = 0;
    return route_with_planes(board, std::move(islands), shared_);
  }

  /// While finishing leaves nets outside their limits on length and the like, routes the rest again round some of them.
  Outcome finished_within_limits(Outcome routed, const Board& given) {
    const auto finished = [&](Outcome outcome) {
      finish_wiring(outcome, given, selected_, shared_);
      return outcome;
    };
    Outcome best = finished(routed);
    Verdict latest = best.verdict;
    std::optional<Board> pinned;
    for (int round = 0; round < kLimitRounds && shared_.run.negotiates() && has_work_left(1); ++round) {
      pinned = with_limited_nets_first(pinned ? *pinned : given, routed.board, latest, shared_);
      if (!pinned) break;
      routed = route_from(*pinned);
      carry_reasons(best.verdict, routed.verdict);
      Outcome outcome = finished(routed);
      latest = outcome.verdict;
      if (latest.opens.size() > best.verdict.opens.size()) break;
      if (flow::flaws_of(latest) < flow::flaws_of(best.verdict)) best = std::move(outcome);
    }
    return best;
  }

  /// First for the nets that are open or have wiring near the ends of an open connection, and then for all.
  bool rip_up_earlier_routes(const Verdict& best) {
    const auto is_selected = [&](const Open& open) -> bool { return selected_[open.net]; };
    if (shared_.run.options().mend || std::ranges::none_of(best.opens, is_selected)) return false;
    for (const bool all : {false, true}) {
      if (std::exchange(tried_ripping_up_[all ? 1 : 0], true)) continue;
      std::vector<bool> nets =
          all ? selected_ : nets_near(design_, best.opens, kRipUpInPitches * resolver_.track_pitch());
      for (std::size_t net = 0; net < nets.size(); ++net) nets[net] = nets[net] && selected_[net];
      std::optional<Board> rest = without_earlier_routes(start(), nets);
      if (!rest) continue;
      loosened_ = std::move(rest);
      return true;
    }
    return false;
  }

  /// The open connections that only other nets' tracks block.
  [[nodiscard]] int count_blocked(const Verdict& verdict) const {
    using Kind = Cause::Kind;
    return static_cast<int>(std::ranges::count_if(verdict.opens, [&](const Open& open) {
      const Kind kind = open.reason.kind;
      return selected_[open.net] &&
             (kind == Kind::blocked || kind == Kind::no_path || kind == Kind::zone_cut || kind == Kind::rejected);
    }));
  }

  [[nodiscard]] bool has_work_left(std::uint64_t factor) const {
    const Run& run = shared_.run;
    return run.expanded < factor * kRestartWorkByEffort[static_cast<std::size_t>(run.options().effort)] &&
           !run.must_stop();
  }

  [[nodiscard]] bool is_worth_a_restart(const Verdict& best) const {
    const int restarts = shared_.run.restarts;
    const auto is_starved = [](const Violation& fault) {
      return fault.kind == FaultKind::starved_thermal && !fault.in_input;
    };
    const auto blocked = count_blocked(best) + std::ranges::count_if(best.violations, is_starved);
    LayerMask layers = 0;
    for (const Open& open : best.opens) layers |= design_.track_layers(open.net) & shared_.layers;
    const bool one_sided = std::popcount(layers) == 1;
    const bool planes_give_room = one_sided && restarts == 0 && !design_.zones.empty();  // see planes.cpp
    return blocked > 0 && (blocked <= kFewBlocked || planes_give_room) && restarts < kMostRestarts &&
           has_work_left(one_sided ? kOneSidedWorkFactor : 1);
  }

  Board& result_;
  std::vector<bool> selected_;
  std::optional<Board> ripped_up_;
  const Board& design_;
  RuleResolver resolver_;
  BoardRun shared_;
  std::optional<Board> loosened_;    ///< the design without some wiring of earlier runs
  std::optional<Board> best_start_;  ///< what that was for the best result
  std::array<bool, 2> tried_ripping_up_{};
  std::optional<Board> with_fine_routes_;
  bool tried_fine_routing_ = false;
  bool best_is_short_of_room_ = false;
  Board latest_;
  Board best_;
};

}  // namespace
}  // namespace pcb

RouteResult route(Board& board, const RouteOptions& options, const Observer& observer) {
  require_plain_search(options.search, "boards");
  const pcb::OptionRules option_rules(board, options.board);
  Run run(options, observer);
  pcb::BoardDriver driver(board, run);
  return flow::route(driver, run);
}

}  // namespace gridroute
