#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "router/engine/best_first.hpp"
#include "router/engine/query.hpp"
#include "router/engine/zeroed_array.hpp"

namespace gridroute {

/// One search's labels and queue. Labels are indexed within the window and stamped, so the same warm memory serves
/// search after search without clearing.
struct FrontMemory {
  static constexpr std::uint8_t kClosed = 1;
  static constexpr std::uint8_t kTarget = 2;
  static constexpr std::uint8_t kToll = 4;  ///< the target costs something to enter

  struct Label {
    Cost cost;
    std::uint16_t stamp;
    Move move;
    std::uint8_t flags;
  };

  struct State {
    Node node;
    std::uint16_t paid = 0;  ///< 1: stands for the terminal behind a toll target
  };

  void begin(std::size_t size) {
    if (size > labels.size() || ++stamp == 0) {
      const std::size_t capacity = size > labels.size() ? size + size / 2 : labels.size();
      labels = {};
      labels = ZeroedArray<Label>(capacity);
      stamp = 1;
    }
    open.clear();
  }

  ZeroedArray<Label> labels;
  BucketQueue<State> open;
  std::uint16_t stamp = 0;
};

/// A thread's scratch: a front for each end.
using SearchMemory = std::array<FrontMemory, 2>;

/// Weighted A* from one end of a query. It keeps no direction in its state: bends are priced from the parent.
template <NetView View>
class Front {
 public:
  using State = FrontMemory::State;

  Front(const View& view, const Query& query, Side start, int layers, Cost step, FrontMemory& memory)
      : view_(view),
        query_(query),
        memory_(memory),
        sources_(start == Side::from ? query.from : query.to),
        targets_(start == Side::from ? query.to : query.from),
        aim_(start == Side::from ? query.to_aim : query.from_aim),
        x0_(query.window.x0),
        y0_(query.window.y0),
        width_(query.window.width()),
        height_(query.window.height()),
        weight_(static_cast<std::uint64_t>(query.prices.weight * 256)),
        pressure_(query.prices.pressure),
        history_mask_(query.prices.history ? ~Cost{0} : 0),
        limit_(query.prices.limit),
        step_(step) {
    memory.begin(std::size_t{width_} * height_ * layers);
    labels_ = memory.labels.data();
    stamp_ = memory.stamp;
    for (const Access& access : targets_) mark_target(access);
    for (const Access& access : query.others) mark_target(access);
    for (const Access& access : sources_) {
      if (const Cost toll = toll_of(access); toll < limit_) improve(access.node, toll, kNoMove, memory.open);
    }
  }

  /// Searches on. `answer` gets the work done, and the path if there is one.
  [[gnu::flatten]] SearchEnd advance(std::uint64_t budget, Answer& answer) {
    const auto outcome = best_first(*this, memory_.open, budget);
    answer.expanded += outcome.expanded;
    level_ = std::max(level_, memory_.open.level());
    if (outcome.end == SearchEnd::found) trace_back(outcome.goal.node, answer);
    return outcome.end;
  }

  /// The highest priority reached. Of two fronts, the higher is the nearer to paying for what is in the way.
  [[nodiscard]] Cost level() const { return level_; }
  [[nodiscard]] bool met_window() const { return met_window_; }

  bool close(State state) {
    Label& label = label_of(state.node);
    if ((label.flags & FrontMemory::kClosed) != 0) return state.paid != 0;
    label.flags |= FrontMemory::kClosed;
    return true;
  }

  bool is_goal(State state) {
    return state.paid != 0 || (label_of(state.node).flags & ~FrontMemory::kClosed) == FrontMemory::kTarget;
  }

  void expand(State state, BucketQueue<State>& open) {
    const Label here = label_of(state.node);
    if ((here.flags & FrontMemory::kToll) != 0) [[unlikely]] {
      const Cost cost = here.cost + toll_of(*cheapest_target(state.node));
      if (cost < limit_) open.push(cost, {state.node, 1});
    }
    view_.for_each_step(state.node, here.move, [&](const Step& step) {
      if (step.to.x - x0_ >= width_ || step.to.y - y0_ >= height_) {
        met_window_ = true;
      } else if (step.overlap == 0) {
        improve(step.to, here.cost + step.cost + (step.history & history_mask_), step.move, open);
      } else if (pressure_ != kForbidden) {
        improve(step.to, here.cost + step.cost + surcharge(step.overlap, step.history), step.move, open);
      }
    });
  }

 private:
  using Label = FrontMemory::Label;

  Label& label_of(Node node) {
    return labels_[(std::size_t{node.layer} * height_ + (node.y - y0_)) * width_ + (node.x - x0_)];
  }

  /// PathFinder's price, (1 + history) x (1 + pressure x overlap), less the plain step.
  [[nodiscard]] Cost surcharge(unsigned overlap, Cost history) const {
    history &= history_mask_;
    const std::uint64_t price = std::uint64_t{pressure_} * overlap * (step_ + history) / step_;
    return history + static_cast<Cost>(std::min<std::uint64_t>(price, 1U << 18U));
  }

  [[nodiscard]] Cost toll_of(const Access& access) const {
    const unsigned overlap = view_.overlap(access);
    if (overlap != 0 && pressure_ == kForbidden) return kNoLimit;
    if (overlap == 0 && access.stub == kNoStub) return access.cost;
    return access.cost + surcharge(overlap, view_.history(access));
  }

  void mark_target(const Access& access) {
    const Cost toll = toll_of(access);
    if (toll >= limit_) return;
    Label& label = label_of(access.node);
    if (toll == 0) {
      label = {kNoLimit, stamp_, kNoMove, FrontMemory::kTarget};
    } else if (label.stamp != stamp_) {
      label = {kNoLimit, stamp_, kNoMove, FrontMemory::kTarget | FrontMemory::kToll};
    }
  }

  void improve(Node node, Cost cost, Move move, BucketQueue<State>& open) {
    Label& label = label_of(node);
    const bool seen = label.stamp == stamp_;
    if (seen && (label.cost <= cost || (label.flags & FrontMemory::kClosed) != 0)) return;
    const Cost estimate = view_.estimate(node, aim_);
    if (cost + estimate >= limit_) return;
    label = {cost, stamp_, move, seen ? label.flags : std::uint8_t{0}};
    open.push(cost + static_cast<Cost>(estimate * weight_ / 256), {node, 0});
  }

  const Access* cheapest_at(Node node, std::span<const Access> accesses, const Access* best = nullptr) const {
    for (const Access& access : accesses) {
      if (access.node == node && (best == nullptr || toll_of(access) < toll_of(*best))) best = &access;
    }
    return best;
  }

  [[gnu::noinline]] const Access* cheapest_target(Node node) const {
    return cheapest_at(node, query_.others, cheapest_at(node, targets_));
  }

  [[gnu::noinline]] void trace_back(Node node, Answer& answer) {
    answer.first = cheapest_target(node);
    answer.cost = label_of(node).cost + toll_of(*answer.first);
    answer.nodes.push_back(node);
    for (Move move = label_of(node).move; move != kNoMove; move = label_of(node).move) {
      node = view_.step_back(node, move);
      answer.nodes.push_back(node);
    }
    answer.last = cheapest_at(node, sources_);
  }

  const View& view_;
  const Query& query_;
  FrontMemory& memory_;
  std::span<const Access> sources_;
  std::span<const Access> targets_;
  Aim aim_;
  unsigned x0_;
  unsigned y0_;
  unsigned width_;
  unsigned height_;
  std::uint64_t weight_;
  Cost pressure_;
  Cost history_mask_;
  Cost limit_;
  Cost step_;
  Label* labels_ = nullptr;
  std::uint16_t stamp_ = 0;
  Cost level_ = 0;
  bool met_window_ = false;
};

/// Searches from one end and, if that takes long, from the other as well; the first to finish wins. A search towards a
/// hemmed-in end floods all that is cheaper than the way in, while a search from that end pays at once and is done.
template <NetView View>
Answer search_lattice(const View& view, const Query& query, int layers, Cost step, SearchMemory& memory) {
  const std::uint64_t head_start = 64 + 6 * static_cast<std::uint64_t>(query.from_aim.box.distance(query.to_aim.box));
  std::array<std::optional<Front<View>>, 2> fronts;
  Answer answer;
  for (std::uint64_t turn = 0; answer.expanded < query.prices.budget; ++turn) {
    const Side side = turn % 2 == 0 ? Side::from : Side::to;
    auto& front = fronts[turn % 2];
    const auto& rival = fronts[1 - turn % 2];
    if (!front) front.emplace(view, query, side, layers, step, memory[turn % 2]);
    const std::uint64_t slice = std::max(head_start, answer.expanded / 4);
    const bool leads = turn < 2 || front->level() >= rival->level();
    const SearchEnd end = front->advance(leads ? slice : slice / 4, answer);
    if (end == SearchEnd::exhausted && !front->met_window()) answer.sealed = side;
    if (end != SearchEnd::paused) break;
  }
  return answer;
}

/// What a search would pay for the nodes of a path, overlap and history aside.
template <NetView View>
Cost cost_of_steps(const View& view, std::span<const Node> nodes, Cost step) {
  Cost total = 0;
  Move arrived = kNoMove;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    std::optional<Step> taken;
    const auto take = [&](const Step& candidate) {
      if (candidate.to == nodes[i]) taken = candidate;
    };
    view.for_each_step(nodes[i - 1], arrived, take);
    if (!taken) {  // Two paths were spliced at a sharper turn than a search would make.
      total += 4 * step;
      view.for_each_step(nodes[i - 1], kNoMove, take);
    }
    total += taken ? taken->cost : step;
    arrived = taken ? taken->move : kNoMove;
  }
  return total;
}

}  // namespace gridroute
