#include "router/board/net_graph.hpp"

namespace gridroute::pcb {
namespace {

/// Where a via is filed among the joints by place.
int layer_of(const Profile& via) { return -1 - via.via_type; }

}  // namespace

std::vector<Point> Line::from(int joint) const {
  return joints[0] == joint ? points : std::vector<Point>(points.rbegin(), points.rend());
}

void drop_needless_points(std::vector<Point>& points) {
  std::size_t kept = 0;
  for (const Point point : points) {
    while (kept >= 2 && cross(points[kept - 1] - points[kept - 2], point - points[kept - 1]) == 0) --kept;
    if (kept == 0 || points[kept - 1] != point) points[kept++] = point;
  }
  points.resize(kept);
}

NetGraph::NetGraph(const Layout& layout, NetId net, const Tree& tree, std::span<const Path> leads, Copper& copper)
    : layout_(layout), net_(net), copper_(copper) {
  for (const Branch& branch : tree.branches) add_vias(*branch.path);
  for (const Path& lead : leads) add_vias(lead);
  const auto terminals = std::ssize(layout.islands[net]);
  for (const Branch& branch : tree.branches) {
    const Path& path = *branch.path;
    add_tracks(path);
    if (branch.from < terminals) add_end(path.first_stub, path.nodes.front());
    if (branch.to < terminals) add_end(path.last_stub, path.nodes.back());
  }
  for (const Path& lead : leads) {
    add_tracks(lead);
    add_end(lead.first_stub, lead.nodes.front());
    const Node last = lead.nodes.back();
    joints_[joint_at(layout.lattice.point(last), layout.lattice.board_layer(last.layer))].pinned = true;
  }
  joints_by_place_.clear();
}

void NetGraph::add_vias(const Path& path) {
  const auto add_via = [&](Node node, int other_layer) {
    const Profile& via = *layout_.rules.via(net_, layout_.lattice.board_layer(node.layer), other_layer);
    const Point at = layout_.lattice.point(node);
    const auto [place, is_new] = joints_by_place_.try_emplace({at, layer_of(via)}, static_cast<int>(joints_.size()));
    if (is_new) set_via(add_joint(at), &via);
  };
  const auto has_via = [&](Stub stub) { return stub != kNoStub && layout_.stubs[stub].has_via(); };
  const std::vector<Node>& nodes = path.nodes;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    if (nodes[i - 1].layer != nodes[i].layer) add_via(nodes[i], layout_.lattice.board_layer(nodes[i - 1].layer));
  }
  if (has_via(path.first_stub)) add_via(nodes.front(), layout_.stubs[path.first_stub].via_to);
  if (has_via(path.last_stub)) add_via(nodes.back(), layout_.stubs[path.last_stub].via_to);
}

void NetGraph::add_tracks(const Path& path) {
  const std::vector<Node>& nodes = path.nodes;
  std::vector<Point> points;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const int layer = layout_.lattice.board_layer(nodes[i].layer);
    const Point point = layout_.lattice.point(nodes[i]);
    if (i > 0 && is_gate(nodes[i - 1], nodes[i])) {
      const Lanes::Course course = layout_.lanes.course(layer, points.back(), point);
      points.insert(points.end(), {course[1], course[2]});
    }
    points.push_back(point);
    if (i + 1 < nodes.size() && nodes[i + 1].layer == nodes[i].layer) continue;
    const std::array ends{joint_at(points.front(), layer), joint_at(points.back(), layer)};
    add_line({std::exchange(points, {}), ends, layer, layout_.rules.width(net_, layer),
              layout_.rules.track(net_).radii[layer]});
  }
}

void NetGraph::add_end(Stub stub, Node node) {
  const Point end = layout_.lattice.point(node);
  const int layer = layout_.lattice.board_layer(node.layer);
  const int joint = joint_at(end, layer);
  if (stub == kNoStub) entries_.emplace_back(joint, layer);
  if (stub == kNoStub || !layout_.stubs[stub].has_track()) {
    joints_[joint].pinned = true;
    joints_[joint].on_plane = joints_[joint].on_plane || stub != kNoStub;
    return;
  }
  const StubShape& shape = layout_.stubs[stub];
  const int track_layer = shape.has_via() ? shape.via_to : layer;
  const int origin = joint_at(shape.origin, track_layer);
  joints_[origin].pinned = joints_[origin].in_pad = true;
  const bool frozen = shape.radius != layout_.rules.track(net_).radii[track_layer] || shape.has_via();
  add_line({{shape.origin, shape.bend, end}, {origin, joint}, track_layer, shape.width, shape.radius, frozen});
}

int NetGraph::joint_at(Point at, int layer) {
  for (const int index : layout_.rules.of(net_).vias) {
    const Profile& via = layout_.rules.profile(index);
    const auto found = joints_by_place_.find({at, layer_of(via)});
    if (found != joints_by_place_.end() && has_layer(via.joins, layer)) return found->second;
  }
  const auto [place, is_new] = joints_by_place_.try_emplace({at, layer}, static_cast<int>(joints_.size()));
  return is_new ? add_joint(at) : place->second;
}

int NetGraph::add_joint(Point at) {
  joints_.push_back({at});
  return static_cast<int>(joints_.size()) - 1;
}

Probe NetGraph::probe(const Line& line, Point from, Point to) const {
  Probe probe = Probe::track(layout_.rules, net_, line.layer, from, to);
  probe.stroke.radius = line.radius;
  return probe;
}

void NetGraph::mirror(const Line& line, bool present) {
  unsettled_.insert(line.joints.begin(), line.joints.end());
  for (std::size_t i = 1; i < line.points.size(); ++i) {
    const Probe piece = probe(line, line.points[i - 1], line.points[i]);
    present ? copper_.add(piece) : copper_.remove(piece);
  }
}

void NetGraph::add_line(Line line) {
  if (line.joints[0] == line.joints[1]) return;
  drop_needless_points(line.points);
  for (const int joint : line.joints) joints_[joint].lines.push_back(static_cast<int>(lines_.size()));
  mirror(line, true);
  lines_.push_back(std::move(line));
}

void NetGraph::remove_line(int line) {
  mirror(lines_[line], false);
  for (const int joint : lines_[line].joints) std::erase(joints_[joint].lines, line);
  lines_[line].points.clear();
}

void NetGraph::set_via(int joint, const Profile* via) {
  const Profile* old = std::exchange(joints_[joint].via, via);
  if (old == via) return;
  if (old != nullptr) copper_.remove(Probe::via(*old, net_, joints_[joint].at));
  if (via != nullptr) copper_.add(Probe::via(*via, net_, joints_[joint].at));
  unsettled_.insert(joint);
}

void NetGraph::reshape(int line, int joint, std::vector<Point> points) {
  Line& changed = lines_[line];
  mirror(changed, false);
  if (changed.joints[0] != joint) std::ranges::reverse(points);
  drop_needless_points(points);
  changed.points = std::move(points);
  mirror(changed, true);
}

void NetGraph::set_width(int line, Coord width) {
  mirror(lines_[line], false);
  lines_[line].width = width;
  lines_[line].radius = width / 2;
  mirror(lines_[line], true);
}

void NetGraph::divide(int line, std::vector<Line> parts) {
  const auto [first, last] = lines_[line].joints;
  remove_line(line);
  int joint = first;
  for (Line& part : parts) {
    const int next = &part == &parts.back() ? last : add_joint(part.points.back());
    part.joints = {std::exchange(joint, next), next};
    add_line(std::move(part));
  }
}

void NetGraph::move(int joint, Point to) {
  const Profile* via = joints_[joint].via;
  set_via(joint, nullptr);
  joints_[joint].at = to;
  set_via(joint, via);
}

std::optional<Stroke> NetGraph::contact_of(const Piece& piece, int layer) const {
  const Board& board = *layout_.board;
  if (piece.id.kind == ItemId::Kind::pad) {
    const LayerShape& contact = board.pads[piece.id.index].contact;
    if (has_layer(contact.layers, layer)) return contact.shape.stroke();
  } else if (piece.id.kind == ItemId::Kind::via) {
    const ViaType& type = board.via_types[board.vias[piece.id.index].type];
    if (has_layer(type.optional_lands, layer)) return Stroke{piece.stroke.a, piece.stroke.a, type.drill / 2};
  }
  return std::nullopt;
}

/// The centre of the pad or the kept via that a track ending at `end` enters, or else a kept track's centre line.
std::optional<Point> NetGraph::centre_near(Point end, int layer) const {
  const Coord reach = layout_.rules.width(net_, layer) / 4 + 1;
  std::optional<Point> centre;
  std::pair<bool, double> best{true, Copper::kIllegal};
  copper_.for_each_near(Box{end, end}.grown(reach), [&](const Piece& piece) {
    if (!piece.is_fixed() || !piece.is_copper() || piece.item.net != net_ || !has_layer(piece.layers, layer)) return;
    const std::optional<Stroke> hole = contact_of(piece, layer);
    const double gap = hole ? gridroute::gap({end, end}, *hole) : piece.gap_to({end, end});
    const bool is_track = piece.item.kind == ObjectKind::wire;
    const std::pair rank{is_track || gap > 0, gap};
    if (gap > static_cast<double>(reach) || rank >= best) return;
    best = rank;
    centre = is_track ? round_to_grain(nearest_on_segment(end, piece.stroke.a, piece.stroke.b))
                      : centre_of(piece.shape && !hole ? *piece.shape : to_shape(hole.value_or(piece.stroke)));
  });
  return centre;
}

void NetGraph::reach_centres() {
  std::ranges::sort(entries_);
  entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
  std::map<std::pair<Point, int>, int> ends;  // the joints on terminals, by place and layer
  for (int joint = 0; joint < std::ssize(joints_); ++joint) {
    const Joint& end = joints_[joint];
    if (end.pinned && !end.lines.empty()) ends.emplace(std::pair(end.at, lines_[end.lines[0]].layer), joint);
  }
  std::vector<int> reached;
  std::vector<int> stranded;
  for (const auto& [joint, layer] : entries_) {
    const Point end = joints_[joint].at;
    const auto centre = centre_near(end, layer);
    Line onward{{}, {}, layer, layout_.rules.width(net_, layer), layout_.rules.track(net_).radii[layer]};
    const auto is_legal = [&](Point from, Point to) {
      return copper_.shortfall(probe(onward, from, to), layout_.rules.margin()) != Copper::kIllegal;
    };
    for (const bool diagonal_first : {false, true}) {
      if (!centre || *centre == end || !onward.points.empty()) break;
      const Point bend = elbow(*centre, end, diagonal_first);
      if (is_legal(*centre, bend) && is_legal(bend, end)) onward.points = {*centre, bend, end};
    }
    (onward.points.empty() ? stranded : reached).push_back(joint);
    if (onward.points.empty()) continue;
    const auto [place, is_new] = ends.try_emplace({*centre, layer}, static_cast<int>(joints_.size()));
    const int origin = is_new ? add_joint(*centre) : place->second;
    joints_[origin].pinned = joints_[origin].in_pad = true;
    stranded.push_back(origin);
    onward.joints = {origin, joint};
    add_line(std::move(onward));
  }
  for (const int joint : reached) joints_[joint].pinned = joints_[joint].on_plane;
  unsettled_.insert(reached.begin(), reached.end());
  for (const int joint : stranded) joints_[joint].pinned = true;
  entries_.clear();
}

bool NetGraph::merge_via(int gone, int kept) {
  const Point from = joints_[gone].at;
  const Point to = joints_[kept].at;
  std::map<int, Line> links;  // by layer
  for (const int arm : joints_[gone].lines) {
    const int layer = lines_[arm].layer;
    Line link{{}, {}, layer, layout_.rules.width(net_, layer), layout_.rules.track(net_).radii[layer]};
    for (const bool diagonal_first : {false, true}) {
      const Point bend = elbow(from, to, diagonal_first);
      if (copper_.shortfall(probe(link, from, bend), 0) != Copper::kIllegal &&
          copper_.shortfall(probe(link, bend, to), 0) != Copper::kIllegal) {
        link.points = {from, bend, to};
      }
    }
    if (link.points.empty()) return false;
    links.emplace(layer, std::move(link));
  }
  set_via(gone, nullptr);
  const Joint old = std::exchange(joints_[gone], {});
  joints_[kept].pinned = joints_[kept].pinned || old.pinned;
  joints_[kept].on_plane = joints_[kept].on_plane || old.on_plane;
  for (auto& [layer, link] : links) {
    const int joint = add_joint(from);
    joints_[joint].pinned = old.pinned && !old.on_plane;
    for (const int arm : old.lines) {
      if (lines_[arm].layer != layer) continue;
      std::ranges::replace(lines_[arm].joints, gone, joint);
      joints_[joint].lines.push_back(arm);
    }
    link.joints = {joint, kept};
    add_line(std::move(link));
  }
  return true;
}

void NetGraph::merge_crowded_vias() {
  if (!layout_.rules.of(net_).merges_vias) return;
  const Profile& via = layout_.rules.profile(layout_.rules.of(net_).vias[0]);
  const Coord pitch = 2 * via.radii[0] + layout_.rules.gap(via, 0, via, 0, via.layers);
  std::multimap<Coord, int> kept;  // by x
  for (int joint = 0, count = static_cast<int>(joints_.size()); joint < count; ++joint) {
    if (joints_[joint].via == nullptr) continue;
    const Point at = joints_[joint].at;
    const auto takes_its_place = [&](const auto& other) {
      return distance(at, joints_[other.second].at) < static_cast<double>(pitch) - 1 && merge_via(joint, other.second);
    };
    if (std::none_of(kept.lower_bound(at.x - pitch), kept.upper_bound(at.x + pitch), takes_its_place))
      kept.emplace(at.x, joint);
  }
}

void NetGraph::enlarge_vias() {
  for (int joint = 0; joint < std::ssize(joints_); ++joint) {
    const Joint& here = joints_[joint];
    for (const Profile& larger : layout_.rules.of(net_).larger_vias) {
      if (here.via == nullptr) break;
      const Coord radius = layout_.board->via_types[layout_.rules.via_at(*here.via, net_, here.at).type].radius;
      if (larger.radii[0] <= radius && larger.layers == here.via->layers) break;
      if (copper_.shortfall(Probe::via(larger, net_, here.at), layout_.rules.margin()) == 0) set_via(joint, &larger);
    }
  }
}

void NetGraph::simplify() {
  while (!unsettled_.empty()) simplify_at(unsettled_.extract(unsettled_.begin()).value());
}

void NetGraph::merge_ends(int line) {
  const auto [kept, gone] = lines_[line].joints;
  remove_line(line);
  for (const int other : std::vector(joints_[gone].lines)) {
    if (lines_[other].far_joint(gone) == kept) {
      remove_line(other);
    } else {
      std::ranges::replace(lines_[other].joints, gone, kept);
      joints_[kept].lines.push_back(other);
    }
  }
  joints_[kept].pinned = joints_[kept].pinned || joints_[gone].pinned;
  joints_[kept].in_pad = joints_[kept].in_pad || joints_[gone].in_pad;
  const Profile* via = joints_[kept].via != nullptr ? joints_[kept].via : joints_[gone].via;
  set_via(gone, nullptr);
  set_via(kept, via);
  joints_[gone] = {};
}

/// Makes at most one change, which leaves the joint unsettled.
void NetGraph::simplify_at(int joint) {
  const Joint& here = joints_[joint];
  const std::vector<int>& arms = here.lines;
  for (const int arm : arms) {
    if (lines_[arm].points.size() == 1) return merge_ends(arm);
  }
  const auto on_first_layer = [&](int arm) { return lines_[arm].layer == lines_[arms[0]].layer; };
  if (here.via != nullptr && !here.pinned && std::ranges::all_of(arms, on_first_layer)) return set_via(joint, nullptr);
  const bool is_free = here.via == nullptr && !here.pinned;
  if (is_free && arms.size() == 1) return remove_line(arms[0]);
  if (is_free && arms.size() == 2 && !lines_[arms[0]].frozen && !lines_[arms[1]].frozen) return splice_at(joint);
  for (std::size_t one = 0; one < arms.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      if (share_trunk(joint, arms[one], arms[other])) return;
    }
  }
}

void NetGraph::splice_at(int joint) {
  const int first = joints_[joint].lines[0];
  const int second = joints_[joint].lines[1];
  Line joined = lines_[first];
  joined.joints = {joined.far_joint(joint), lines_[second].far_joint(joint)};
  joined.points = lines_[first].from(joined.joints[0]);
  const std::vector<Point> onward = lines_[second].from(joint);
  joined.points.insert(joined.points.end(), onward.begin(), onward.end());
  remove_line(first);
  remove_line(second);
  add_line(std::move(joined));
}

/// If two lines leave the joint on top of each other, lays that stretch once and forks after it.
bool NetGraph::share_trunk(int joint, int one, int other) {
  if (lines_[one].layer != lines_[other].layer ||
      lines_[one].heading_from(joint) != lines_[other].heading_from(joint)) {
    return false;
  }
  const Point start = joints_[joint].at;
  const Point end = std::ranges::min(lines_[one].from(joint)[1], lines_[other].from(joint)[1], {},
                                     [&](Point point) { return distance(start, point); });
  const int fork = add_joint(end);
  Line trunk = lines_[lines_[one].radius > lines_[other].radius ? one : other];
  trunk.points = {start, end};
  trunk.joints = {joint, fork};
  for (const int index : {one, other}) {
    Line arm = lines_[index];
    arm.points = arm.from(joint);
    arm.points[0] = end;
    arm.joints = {fork, arm.far_joint(joint)};
    remove_line(index);
    add_line(std::move(arm));
  }
  add_line(std::move(trunk));
  return true;
}

void NetGraph::write_to(Board& board) const {
  for (const Line& line : lines_) {
    std::span<const Point> points = line.points;
    // A jog of a few microns at the centre of a pad or a via is of no use to anyone.
    const auto is_speck = [&](int joint, Point a, Point b) {
      return (joints_[joint].in_pad || joints_[joint].via != nullptr) && distance(a, b) < speck_length(line);
    };
    if (points.size() == 2 &&
        (is_speck(line.joints[0], points[0], points[1]) || is_speck(line.joints[1], points[0], points[1])) &&
        joints_[line.joints[0]].via == nullptr && joints_[line.joints[1]].via == nullptr) {
      continue;
    }
    if (points.size() > 2 && is_speck(line.joints[0], points[0], points[1])) points = points.subspan(1);
    if (points.size() > 2 && is_speck(line.joints[1], points.back(), points.rbegin()[1]))
      points = points.first(points.size() - 1);
    for (std::size_t i = 1; i < points.size(); ++i) {
      const Probe whole = probe(line, points[i - 1], points[i]);
      for_each_part(layout_.rules, whole, [&](const Probe& part) {
        board.tracks.push_back(
            {net_, line.layer, part.stroke.a, part.stroke.b, line.width + 2 * (part.stroke.radius - line.radius)});
      });
    }
  }
  for (const Joint& joint : joints_) {
    if (joint.via != nullptr) board.vias.push_back(layout_.rules.via_at(*joint.via, net_, joint.at));
  }
}

}  // namespace gridroute::pcb
