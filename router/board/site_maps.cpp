#include "router/board/site_maps.hpp"

namespace gridroute::pcb {
namespace {

double square(double value) { return value * value; }

void apply(Site& site, Claim::Key key, SiteMaps::Change change) {
  change == SiteMaps::Change::claim ? site.claim.add(key) : site.claim.remove(key);
}

void apply(Site& centre, const std::vector<std::int32_t>& offsets, Claim::Key key, SiteMaps::Change change) {
  for (const std::int32_t offset : offsets) apply((&centre)[offset], key, change);
}

}  // namespace

SiteMaps::SiteMaps(const BoardLattice& lattice, const Rules& rules, const Copper& fixed)
    : lattice_(lattice), rules_(rules) {
  for (const Gauge& gauge : rules.gauges()) {
    maps_.emplace_back(lattice.area() * (gauge.is_via() ? 1 : lattice.extent().layers), Use::dense);
    for (const Gauge& other : rules.gauges()) stencils_.push_back(make_stencil(gauge, other));
  }
  draw_fixed(fixed, lattice, rules, *this);
}

SiteMaps::Stencil SiteMaps::make_stencil(const Gauge& laid, const Gauge& other) const {
  const double reach = static_cast<double>(laid.radius + other.radius + other.spacing(laid.kind, laid.demand())) /
                       static_cast<double>(lattice_.pitch());
  const bool steps = !laid.is_via() || !other.is_via();
  const auto near = [&](int x, int y) {
    // A diagonal step from such an offset passes half a squared pitch nearer than either of its ends.
    const bool grazes = steps && std::abs(std::abs(x) - std::abs(y)) == 1;
    return square(x) + square(y) - (grazes ? 0.5 : 0) < square(reach);
  };
  Stencil made;
  for_each_in(Window::around({}).grown(static_cast<int>(reach) + 1), [&](int x, int y) {
    if (!near(x, y)) return;
    made.whole.push_back(y * lattice_.width() + x);
    for (int heading = 0; heading < kHeadings && !laid.is_via(); ++heading) {
      if (!near(x + kEast[heading], y + kNorth[heading])) made.ahead[heading].push_back(made.whole.back());
    }
  });
  return made;
}

void SiteMaps::stamp(NetId net, std::span<const Node> nodes, Change change) {
  const Claim::Key key = Claim::key_of(net);
  for (int gauge = 0; gauge < std::ssize(maps_); ++gauge) {
    const Stencil& around = stencil(rules_.of(net).track, gauge);
    const LayerMask layers = rules_.gauges()[gauge].layers;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Node node = nodes[i];
      if (!has_layer(layers, lattice_.board_layer(node.layer))) continue;
      const bool stepped = i > 0 && nodes[i - 1].layer == node.layer && !is_gate(nodes[i - 1], node);
      const auto& offsets =
          stepped ? around.ahead[heading_of({node.x - nodes[i - 1].x, node.y - nodes[i - 1].y})] : around.whole;
      apply(at(gauge, node), offsets, key, change);
    }
  }
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    if (nodes[i - 1].layer != nodes[i].layer) stamp_via(net, nodes[i], change);
  }
}

void SiteMaps::stamp_via(NetId net, Node node, Change change) {
  const LayerMask span = rules_.via(net).layers;
  for (int gauge = 0; gauge < std::ssize(maps_); ++gauge) {
    const auto stamp_layer = [&](int layer) {
      apply(at(gauge, node_at(node.x, node.y, layer)), stencil(rules_.of(net).via, gauge).whole, Claim::key_of(net),
            change);
    };
    if (!rules_.gauges()[gauge].is_via()) {
      lattice_.for_each_layer(span, stamp_layer);
    } else if ((rules_.gauges()[gauge].layers & span) != 0) {
      stamp_layer(0);
    }
  }
}

void SiteMaps::stamp_stroke(NetId net, int layer, const Stroke& stroke, Change change) {
  const Claim::Key key = Claim::key_of(net);
  for (int gauge = 0; gauge < std::ssize(maps_); ++gauge) {
    const Gauge& other = rules_.gauges()[gauge];
    if (!has_layer(other.layers, lattice_.board_layer(layer))) continue;
    const Coord gap = other.radius + other.spacing(ObjectKind::wire, rules_.track(net).demand());
    const double beside = square(static_cast<double>(stroke.radius + gap - 1));
    // A step may pass an end of the stroke more closely than its own ends do.
    const double round_ends = other.is_via() ? 0 : beside + square(static_cast<double>(lattice_.pitch())) / 2;
    for_each_in(lattice_.within(bounds(stroke).grown(gap + lattice_.pitch() / 2)), [&](int x, int y) {
      const Point point = lattice_.point(x, y);
      if (squared_distance(point, stroke.a, stroke.b) < beside ||
          dot(point - stroke.a, point - stroke.a) < round_ends) {
        apply(at(gauge, node_at(x, y, layer)), key, change);
      }
    });
  }
}

void SiteMaps::add_history(Node node, unsigned amount) {
  bool fresh = false;
  for (int gauge = 0; gauge < std::ssize(maps_); ++gauge) {
    if (rules_.gauges()[gauge].is_via()) continue;
    std::uint8_t& history = at(gauge, node).history;
    fresh = history == 0;
    history = static_cast<std::uint8_t>(std::min(history + amount, 255U));
  }
  if (fresh) contested_.push_back(node);
}

void SiteMaps::clear_history() {
  for (int gauge = 0; gauge < std::ssize(maps_); ++gauge) {
    for (const Node node : contested_) at(gauge, node).history = 0;
  }
  contested_.clear();
}

}  // namespace gridroute::pcb
