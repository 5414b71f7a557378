#include "router/board/remedies.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "netlist/input_error.hpp"
#include "router/board/option_rules.hpp"

namespace gridroute::pcb {
namespace {

/// Of the present size. The second is tried if the first does not make all connections.
constexpr std::array kFinerShares{0.75, 0.5};
/// The trials end once they have taken this share of the routing's own work, or the second amount if that is more.
constexpr double kShareOfWork = 0.15;
constexpr double kLeastWork = 4e6;
/// With more open than this, trials are slow, and the first that makes all connections is the last.
constexpr int kManyOpen = 4;

/// Whether no rule and no layer could help.
bool is_beyond_help(const Open& open) {
  using Why = Cause::Kind;
  const Why why = open.reason.kind;
  return why == Why::not_selected || why == Why::stopped || why == Why::no_copper || why == Why::in_keepout ||
         why == Why::outside || why == Why::fixed_by_design;
}

void scale(Coord& length, double share) { length = std::llround(static_cast<double>(length) * share); }

/// Returns the default class's.
Coord scale_clearances(Board& board, double share) {
  for (NetClass& sizes : board.rules.classes) {
    scale(sizes.clearance, share);
    for (auto& row : sizes.clearances) {
      for (Coord& clearance : row) scale(clearance, share);
    }
  }
  for (Rule& rule : board.rules.custom) {
    if (rule.constraint == Constraint::clearance) scale(rule.value, share);
  }
  for (Pad& pad : board.pads) {
    if (pad.clearance) scale(*pad.clearance, share);
  }
  if (board.rules.minimums) scale(board.rules.minimums->clearance, share);
  return board.rules.classes[0].clearance;
}

/// Returns the default class's diameter, or 0 if it has no via.
Coord scale_vias(Board& board, double share) {
  for (ViaType& type : board.via_types) {
    scale(type.radius, share);
    scale(type.drill, share);
    for (LayerShape& copper : type.shapes) copper.shape = disc({}, type.radius);
  }
  for (Rule& rule : board.rules.custom) {
    const Constraint kind = rule.constraint;
    if (kind == Constraint::min_via_diameter || kind == Constraint::min_drill || kind == Constraint::min_annular_width)
      scale(rule.value, share);
  }
  if (auto& minimums = board.rules.minimums) {
    for (Minimum* minimum : {&minimums->via_diameter, &minimums->drill, &minimums->annular_width})
      scale(minimum->value, share);
  }
  const std::vector<int>& usual = board.rules.classes[0].via_types;
  return usual.empty() ? 0 : 2 * board.via_types[usual[0]].radius;
}

/// They come last in the list, which does not matter to what goes through the board.
void add_two_layers(Board& board) {
  const LayerMask all = board.all_layers();
  board.layers.insert(board.layers.end(), {{"trial layer 1"}, {"trial layer 2"}});
  const auto extend = [&, more = board.all_layers()](LayerMask& layers) { layers |= (layers & all) == all ? more : 0; };
  const auto extend_copper = [&](auto& item) {
    const LayerMask before = item.layers;
    extend(item.layers);
    item.shapes[0].layers |= item.layers & ~before;
  };
  std::ranges::for_each(board.pads, extend_copper);
  std::ranges::for_each(board.via_types, extend_copper);
  for (Hole& hole : board.holes) extend(hole.layers);
  for (Keepout& keepout : board.keepouts) extend(keepout.layers);
  for (Rule& rule : board.rules.custom) extend(rule.layers);
  for (NetClass& sizes : board.rules.classes) extend(sizes.layers);
}

class Adviser {
 public:
  Adviser(const Board& routed, const Verdict& verdict, const Run& run, const Trial& trial)
      : run_(run),
        trial_(trial),
        start_(routed),
        options_(run.options()),
        open_(verdict.opens.size()),
        end_(static_cast<double>(run.expanded) +
             std::max(kLeastWork, kShareOfWork * static_cast<double>(run.expanded))) {
    std::vector<bool> in_trouble(routed.nets.size());
    for (const Open& open : verdict.opens) {
      if (is_beyond_help(open)) continue;
      ++wanted_;
      is_walled_in_ = is_walled_in_ || open.reason.kind != Cause::Kind::blocked;
      for (const NetId net : open.reason.nets) in_trouble[net] = true;
    }
    // Nets with zones would take long, and might come out worse.
    for (const Zone& zone : routed.zones) {
      if (zone.net != kNoNet) in_trouble[zone.net] = false;
    }
    const auto is_in_the_way = [&](const auto& item) {
      return item.status == WiringStatus::added && in_trouble[item.net];
    };
    std::erase_if(start_.tracks, is_in_the_way);
    std::erase_if(start_.vias, is_in_the_way);
    options_.effort = Effort::fast;
    options_.reroute = options_.mend = false;
    options_.board.advise = options_.board.couple_pairs = false;
  }

  std::vector<Remedy> advise() {
    if (wanted_ == 0) return {};
    try_layers();
    try_rerouting();
    try_finer(Remedy::Kind::clearance, scale_clearances);
    if (std::popcount(usable_layers()) > 1) try_vias();
    if (wanted_ > kManyOpen && !is_walled_in_ && std::ranges::count(remedies_, wanted_, &Remedy::gain) == 0)
      try_all_together();
    std::ranges::stable_sort(remedies_, std::greater{}, &Remedy::gain);
    return remedies_;
  }

 private:
  [[nodiscard]] LayerMask usable_layers() const {
    return selected_layers(start_, options_) & start_.track_layers(kNoNet);
  }

  [[nodiscard]] bool may_add_layers() const {
    return start_.layers.size() >= 2 && start_.layers.size() + 2 <= kMaxBoardLayers;
  }

  /// For tracks on the usable layers of a changed board, and on `more`.
  [[nodiscard]] RouteOptions with_layers(const Board& board, LayerMask more) const {
    RouteOptions options = options_;
    options.board.layer_costs.clear();
    options.layers.clear();
    const LayerMask layers = usable_layers() | more;
    for (int layer = 0; layer < std::ssize(board.layers); ++layer) {
      if (has_layer(layers, layer)) options.layers.push_back(board.layers[layer].name);
    }
    return options;
  }

  /// Returns whether all is made.
  bool attempt(Remedy remedy, Board board, const RouteOptions& options) {
    if (run_.must_stop() || static_cast<double>(run_.expanded) > end_) return false;
    try {
      remedy.gain = std::min(static_cast<int>(open_) - static_cast<int>(trial_(std::move(board), options)), wanted_);
    } catch (const InputError&) {  // The change has taken the board past a limit, such as that on its size.
      return false;
    }
    const auto is_no_worse = [&](const Remedy& other) {
      return other.kind == remedy.kind && other.gain >= remedy.gain;
    };
    if (remedy.gain > 0 && std::ranges::none_of(remedies_, is_no_worse)) remedies_.push_back(remedy);
    if (wanted_ > kManyOpen && remedy.gain == wanted_) end_ = 0;
    return remedy.gain == wanted_;
  }

  void try_option(Remedy::Kind kind, bool BoardOptions::*flag) {
    RouteOptions options = options_;
    if (!std::exchange(options.board.*flag, true)) attempt({kind}, start_, options);
  }

  void try_finer(Remedy::Kind kind, Coord (*change)(Board&, double)) {
    for (const double share : kFinerShares) {
      Board board = start_;
      const Coord size = change(board, share);
      if (size == 0 || attempt({.kind = kind, .size = to_millimetres(size)}, std::move(board), options_)) return;
    }
  }

  void try_vias() {
    try_finer(Remedy::Kind::via, scale_vias);
    if (start_.rules.minimums) {
      try_option(Remedy::Kind::vias_in_pads, &BoardOptions::vias_in_pads);
    } else if (Board board = start_; !std::exchange(board.rules.vias_in_pads, true)) {
      attempt({Remedy::Kind::vias_in_pads}, std::move(board), options_);
    }
    if (!start_.rules.classes[0].blind_vias.empty()) try_option(Remedy::Kind::blind_vias, &BoardOptions::blind_vias);
  }

  /// First those that the board has and does not use, then new ones.
  void try_layers() {
    const LayerMask usable = usable_layers();
    if (std::popcount(usable) == 1 && start_.layers.size() > 1)
      try_option(Remedy::Kind::jumpers, &BoardOptions::jumpers);
    for (int layer = 0; layer < std::ssize(start_.layers); ++layer) {
      if (has_layer(usable, layer)) continue;
      Board board = start_;
      board.layers[layer].power = board.layers[layer].off = false;
      const RouteOptions options = with_layers(board, layer_bit(layer));
      if (attempt({.kind = Remedy::Kind::layer, .layer = board.layers[layer].name}, board, options)) return;
    }
    if (!may_add_layers()) return;
    Board board = start_;
    add_two_layers(board);
    attempt({Remedy::Kind::more_layers}, board, with_layers(board, ~start_.all_layers()));
  }

  /// With so much room it is quick, so it is tried however long the others took.
  void try_all_together() {
    if (!may_add_layers()) return;
    Board board = start_;
    add_two_layers(board);
    scale_clearances(board, kFinerShares.back());
    scale_vias(board, kFinerShares.back());
    RouteOptions options = with_layers(board, ~start_.all_layers());
    options.effort = Effort::normal;
    end_ = std::numeric_limits<double>::infinity();
    attempt({Remedy::Kind::all_together}, std::move(board), options);
  }

  /// The input's wiring is a fixed thing to the engine, so it shows as walls.
  void try_rerouting() {
    const auto is_loose = [](const auto& item) { return item.status == WiringStatus::given; };
    if (!is_walled_in_ ||
        (std::ranges::none_of(start_.tracks, is_loose) && std::ranges::none_of(start_.vias, is_loose)))
      return;
    RouteOptions options = options_;
    options.reroute = true;
    attempt({Remedy::Kind::reroute}, start_, options);
  }

  const Run& run_;
  const Trial& trial_;
  Board start_;
  RouteOptions options_;
  std::size_t open_;
  double end_;
  int wanted_ = 0;
  bool is_walled_in_ = false;
  std::vector<Remedy> remedies_;
};

}  // namespace

std::vector<Remedy> find_remedies(const Board& routed, const Verdict& verdict, const Run& run, const Trial& trial) {
  return verdict.opens.empty() ? std::vector<Remedy>{} : Adviser(routed, verdict, run, trial).advise();
}

}  // namespace gridroute::pcb
