#include "router/chip/metal_work.hpp"

#include <map>
#include <numeric>
#include "netlist/chip/def_source.hpp"

namespace gridroute::chip {
namespace {

constexpr int kPatchingRounds = 3;

/// Joins segments that overlap or continue one another.
void join_segments(std::vector<Segment>& segments) {
  const auto line = [](const Segment& segment) {
    const bool horizontal = segment.from.y == segment.to.y;
    return std::tuple(segment.layer, horizontal, horizontal ? segment.from.y : segment.from.x, segment.width);
  };
  for (Segment& segment : segments) {
    if (segment.to < segment.from) std::swap(segment.from, segment.to);
  }
  std::ranges::sort(segments, {}, [&](const Segment& segment) { return std::pair(line(segment), segment.from); });
  std::vector<Segment> joined;
  for (const Segment& segment : segments) {
    if (!joined.empty() && line(joined.back()) == line(segment) && segment.from <= joined.back().to) {
      if (joined.back().to < segment.to)
        std::tie(joined.back().to, joined.back().to_extension) = std::pair(segment.to, segment.to_extension);
    } else {
      joined.push_back(segment);
    }
  }
  segments = std::vector(joined.begin(), joined.end());  // with no room to spare
}

/// An island below the minimum area that has no room set aside for its patch.
struct SmallIsland {
  int layer = 0;
  Box extent;
  Point anchor;  ///< on the centre line of its metal
};

/// Patches one net by what its own metal shows.
class NetPatcher {
 public:
  NetPatcher(const Chip& chip, const Tracks& tracks, const Obstacles& obstacles, NetId net, Wiring& wiring)
      : chip_(chip), tracks_(tracks), obstacles_(obstacles), net_(net), wiring_(wiring) {}

  std::vector<SmallIsland> patch() {
    std::vector<Shape> shapes = shapes_of(chip_, wiring_);
    std::ranges::sort(shapes);
    for (auto shape = shapes.begin(); shape != shapes.end();) {
      layer_ = shape->layer;
      boxes_.clear();
      for (; shape != shapes.end() && shape->layer == layer_; ++shape) boxes_.push_back(shape->box);
      if (chip_.layers[layer_].cut || tracks_.level_of[layer_] < 0) continue;
      if (chip_.layers[layer_].min_area > 0) enlarge_islands();
      // A patch can leave a smaller gap beside it.
      for (int round = 0; round < kPatchingRounds && boxes_.size() > 1 && fill_notches();) ++round;
    }
    return std::move(left_);
  }

 private:
  void add(const Box& patch) {
    wiring_.patches.push_back({layer_, patch});
    boxes_.push_back(patch);
  }

  void enlarge_islands() {
    const Layer& layer = chip_.layers[layer_];
    const BoxIndex bins(boxes_);
    std::vector<bool> seen(boxes_.size());
    std::vector<Box> island;
    for (std::size_t first = 0; first < seen.size(); ++first) {
      if (seen[first]) continue;
      seen[first] = true;
      island.assign(1, boxes_[first]);
      for (std::size_t next = 0; next < island.size(); ++next) {
        bins.for_each(Box(island[next]), [&](int index, const Box& box) {
          if (!seen[index]) island.push_back(box);
          seen[index] = true;
        });
      }
      if (std::ranges::max(island, {}, &Box::area).area() < layer.min_area) enlarge(island);
    }
  }

  void enlarge(std::vector<Box>& island) {
    const Layer& layer = chip_.layers[layer_];
    const Box extent = std::accumulate(island.begin(), island.end(), island.front(), hull);
    const auto own = std::ssize(island);
    for (std::size_t next = 0; next < island.size(); ++next) {
      const Box box = island[next];
      obstacles_.for_each_near(layer_, box, [&](const Piece& piece, int owner) {
        if (owner == net_ && piece.box.touches(box) &&
            std::find(island.begin() + own, island.end(), piece.box) == island.end())
          island.push_back(piece.box);
      });
      if (union_area(island) >= layer.min_area) return;
    }
    const bool adds_nothing = union_area(std::span(island).subspan(own)) == union_area(island);
    if (adds_nothing) return;
    Point anchor = extent.centre();
    for (const Via& via : wiring_.vias) {
      const ViaType& type = chip_.via_types[via.type];
      if (!extent.contains(via.at) || (type.below != layer_ && type.above != layer_)) continue;
      anchor = via.at;
      const Box patch = least_wire(tracks_, layer, anchor);
      const Level& level = tracks_.levels[tracks_.level_of[layer_]];
      if (via.type == level.via_type && (level.lower_pad.box + anchor).contains(patch)) return add(patch);
    }
    left_.push_back({layer_, extent, anchor});
  }

  /// Returns whether there were any.
  bool fill_notches() {
    const Clearance& rules = tracks_.rules[layer_];
    const std::vector<Box> merged = maximal_boxes(boxes_);
    const BoxIndex bins(merged);
    const std::size_t first_patch = wiring_.patches.size();
    for (const Box& box : merged) {
      bins.for_each(box.grown(rules.range(rules.least())), [&](int, const Box& other) {
        const Box shared = common(box, other);
        if (other < box || box.touches(other) || std::max(shared.width(), shared.height()) <= 0) return;
        const Box gap = gap_between(box, other);
        if (-shared.thickness() >= rules.least() && !rules.clash(exposed(box, bins), exposed(other, bins))) return;
        const auto is_filled = [&](const Shape& patch) { return patch.box.contains(gap); };
        if (bins.any_of(gap, [&](int, const Box& metal) { return metal.contains(gap); }) ||
            std::any_of(wiring_.patches.begin() + static_cast<std::ptrdiff_t>(first_patch), wiring_.patches.end(),
                        is_filled)) {
          return;
        }
        add(widened(gap, bins));
      });
    }
    return wiring_.patches.size() > first_patch;
  }

  /// Spreads a patch over the metal around it, so that it is no sliver which a tool with a coarser grid would lose.
  [[nodiscard]] Box widened(const Box& gap, const BoxIndex& bins) const {
    const Box limit = gap.grown(chip_.layers[layer_].width);
    std::vector<Box> around{gap};
    bins.for_each(gap, [&](int, const Box& box) { around.push_back(common(box, limit)); });
    Box best = gap;
    for (const Box& box : maximal_boxes(std::move(around))) {
      if (box.contains(gap) && box.area() > best.area()) best = box;
    }
    return best;
  }

  [[nodiscard]] Piece exposed(const Box& box, const BoxIndex& bins) const {
    Piece piece = tracks_.rules[layer_].alone(box);
    bins.for_each(box, [&](int, const Box& other) { piece.ends = Clearance::ends_left(piece, other); });
    return piece;
  }

  const Chip& chip_;
  const Tracks& tracks_;
  const Obstacles& obstacles_;
  NetId net_;
  Wiring& wiring_;
  int layer_ = 0;
  std::vector<Box> boxes_;
  std::vector<SmallIsland> left_;
};

/// Finds room for patches among the wiring of all nets on one layer.
class PatchFitter {
 public:
  /// Only wiring that touches one of the `sites` is heeded.
  PatchFitter(const Chip& chip, const Tracks& tracks, const Obstacles& obstacles, int layer, std::span<const Box> sites)
      : chip_(chip), tracks_(tracks), obstacles_(obstacles), layer_(layer) {
    const BoxIndex ground(sites);
    std::vector<Box> boxes;
    const auto add = [&](const Box& box) {
      if (ground.any_of(box, [](int, const Box&) { return true; })) boxes.push_back(box);
    };
    for (const Net& net : chip.nets) for_each_wiring_box(chip, net.added, layer, add);
    bins_ = BoxIndex(boxes);
  }

  /// The patch slides along the track until it is clear. If it never is, the checker will say so.
  [[nodiscard]] Box fit(NetId net, const SmallIsland& island) const {
    const Layer& layer = chip_.layers[layer_];
    const Box centred = least_wire(tracks_, layer, island.anchor);
    const Coord slack = (std::max(centred.width(), centred.height()) - layer.width) / 2;
    for (const int quarters : {0, 1, -1, 2, -2, 3, -3, 4, -4}) {
      const Coord shift = tracks_.snapped_down(slack / 4 * quarters);
      const Box patch = centred + (layer.horizontal ? Point{shift, 0} : Point{0, shift});
      if (is_clear(net, patch, island.extent)) return patch;
    }
    return centred;
  }

 private:
  [[nodiscard]] bool is_clear(NetId net, const Box& patch, const Box& island) const {
    const Clearance& rules = tracks_.rules[layer_];
    const Piece piece = rules.alone(patch);
    bool clear = !bins_.any_of(patch.grown(obstacles_.usual_range(layer_)), [&](int, const Box& box) {
      return !island.contains(box) && rules.clash(piece, rules.alone(box));
    });
    obstacles_.for_each_near(layer_, patch, [&](const Piece& other, int owner) {
      clear &= (owner == net && other.box.touches(island)) || !rules.clash(piece, other);
    });
    return clear;
  }

  const Chip& chip_;
  const Tracks& tracks_;
  const Obstacles& obstacles_;
  int layer_;
  BoxIndex bins_;
};

/// A LEF may be finer than the DEF. An edge that the DEF cannot state moves outward.
Box in_whole_units(const Chip& chip, const Tracks& tracks, const Box& box) {
  const auto down = [&](Coord edge) { return edge % chip.def_unit == 0 ? edge : tracks.snapped_down(edge); };
  return {down(box.x0), down(box.y0), -down(-box.x1), -down(-box.y1)};
}

/// Draws each patch that it can as wires side by side. DEF had no patches before 5.8, and the readers of such files
/// lack them or, like Magic, round them in another way than wires.
void draw_patches_as_wires(const Chip& chip, Wiring& wiring) {
  std::erase_if(wiring.patches, [&](const Shape& patch) {
    const Coord width = chip.layers[patch.layer].width;
    const bool upright = patch.box.height() > patch.box.width();
    const Box lines = (upright ? patch.box.transposed() : patch.box).grown(-width / 2);
    if (lines.height() < 0 || lines.width() == 0 || width / 2 % chip.def_unit != 0) return false;
    const auto point = [&](Coord along, Coord across) { return upright ? Point{across, along} : Point{along, across}; };
    for (Coord line = lines.y0; line < lines.y1 + width; line += width) {
      const Coord across = std::min(line, lines.y1);
      wiring.segments.push_back(
          {patch.layer, point(lines.x0, across), point(lines.x1, across), width, width / 2, width / 2});
    }
    return true;
  });
  join_segments(wiring.segments);
  extend_at_vias(chip, wiring);
}

}  // namespace

Wiring draw_tree(const Chip& chip, const Tracks& tracks, const ChipSpace& space, NetId net, const Tree& tree) {
  Wiring wiring;
  const Terminals& terminals = space.terminals();
  const NetTerms* const ruled = space.ruled_terms(net);
  const auto profile = [&](Node from, Node to) -> const Profile& {
    const Sites* const wide = ruled == nullptr ? nullptr : ruled->wide_between(from, to);
    return wide != nullptr ? wide->profile(from.layer) : tracks.levels[from.layer];
  };
  const auto run = [&](Node from, Node to) {
    const Coord width = profile(from, to).square.box.width();
    wiring.segments.push_back(
        {tracks.levels[from.layer].layer, tracks.point(from), tracks.point(to), width, width / 2, width / 2});
  };
  const auto through = [&](Node lower) {
    wiring.vias.push_back({profile(lower, node_at(lower.x, lower.y, lower.layer + 1)).via_type, tracks.point(lower)});
  };
  for (const Branch& branch : tree.branches) {
    const std::span<const Node> nodes = branch.path->nodes;
    // Under a rule, the width can change at any node.
    for (std::size_t step = 0; ruled != nullptr && step + 1 < nodes.size(); ++step)
      for_each_part(nodes.subspan(step, 2), run, through);
    if (ruled == nullptr) for_each_part(nodes, run, through);
    for (const Stub stub : {branch.path->first_stub, branch.path->last_stub}) {
      if (stub == kNoStub) continue;
      const PlacedStub& placed = terminals.stubs[stub];
      if (const auto& via = placed.plan->via) wiring.vias.push_back({via->type, via->at + placed.corner});
      if (const auto& patch = placed.plan->patch) wiring.patches.push_back({patch->layer, patch->box + placed.corner});
      for (Segment segment : placed.plan->segments) {
        segment.from = segment.from + placed.corner;
        segment.to = segment.to + placed.corner;
        if (ruled != nullptr && !ruled->tapers().cover(chip.layers[segment.layer], segment.box())) {  // on kept wiring
          segment.width = wire_width(chip, chip.nets[net].rule, segment.layer);
          segment.from_extension = segment.to_extension = segment.width / 2;
        }
        wiring.segments.push_back(segment);
      }
    }
  }
  join_segments(wiring.segments);
  sort_unique(wiring.vias);
  wiring.vias.shrink_to_fit();
  extend_at_vias(chip, wiring);
  sort_unique(wiring.patches);
  return wiring;
}

void add_patches(Chip& chip, const Tracks& tracks, const Obstacles& obstacles, std::span<const NetId> nets,
                 Workers& workers) {
  std::vector<std::vector<SmallIsland>> left(nets.size());
  workers.for_each(nets.size(), [&](std::size_t index, int) {
    left[index] = NetPatcher(chip, tracks, obstacles, nets[index], chip.nets[nets[index]].added).patch();
  });
  std::map<int, std::vector<Box>> sites;  // by layer
  for (const std::vector<SmallIsland>& of_net : left) {
    for (const SmallIsland& island : of_net) {
      const Box patch = least_wire(tracks, chip.layers[island.layer], island.anchor);
      sites[island.layer].push_back(
          patch.grown(std::max(patch.width(), patch.height()) / 2 + obstacles.usual_range(island.layer)));
    }
  }
  std::map<int, PatchFitter> fitters;
  for (std::size_t index = 0; index < nets.size(); ++index) {
    for (const SmallIsland& island : left[index]) {
      const PatchFitter& fitter =
          fitters.try_emplace(island.layer, chip, tracks, obstacles, island.layer, sites[island.layer]).first->second;
      chip.nets[nets[index]].added.patches.push_back({island.layer, fitter.fit(nets[index], island)});
    }
  }
  const bool is_old = def_of(chip) != nullptr && def_of(chip)->old_version.end != 0;
  for (const NetId net : nets) {
    Wiring& wiring = chip.nets[net].added;
    for (Shape& patch : wiring.patches) patch.box = in_whole_units(chip, tracks, patch.box);
    if (is_old && chip.nets[net].rule == kDefaultRule) draw_patches_as_wires(chip, wiring);
  }
}

}  // namespace gridroute::chip
