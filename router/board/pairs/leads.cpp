#include "router/board/pairs/leads.hpp"

#include <set>

namespace gridroute::pcb {
namespace {

/// Leads end at each via, and after these lengths, in track pitches.
constexpr std::array<Coord, 10> kLeadLengths{0, 2, 4, 6, 9, 13, 18, 25, 35, 50};
constexpr double kLongestShare = 0.45;  // of the way
constexpr double kFarthestLeads = 4 * kMillimetre;
/// In choosing the other net's end, one on another layer counts as so many track pitches farther off.
constexpr Coord kOtherLayerInPitches = 4;

/// The indices of the nodes at which a lead may end, which is never just after a via, and of those at which some does.
struct LeadEnds {
  std::vector<std::size_t> possible;
  std::vector<std::size_t> chosen;
};

LeadEnds ends_along(const Layout& layout, const Path& way) {
  const std::vector<Node>& nodes = way.nodes;
  const auto count = static_cast<std::size_t>(kLongestShare * static_cast<double>(nodes.size()));
  const bool starts_with_track = way.first_stub != kNoStub && !layout.stubs[way.first_stub].has_via();
  LeadEnds ends;
  std::size_t next = 0;
  for (std::size_t at = 0; at < count && next < kLeadLengths.size(); ++at) {
    if (at == 0 ? !starts_with_track : nodes[at - 1].layer != nodes[at].layer) continue;
    ends.possible.push_back(at);
    const bool is_due =
        static_cast<Coord>(at) * layout.lattice.pitch() >= kLeadLengths[next] * layout.rules.track_pitch();
    if (is_due || nodes[at + 1].layer != nodes[at].layer) ends.chosen.push_back(at);
    next += static_cast<std::size_t>(is_due);
  }
  return ends;
}

}  // namespace

Lead lead_along(const Layout& layout, Path path) {
  Course course;
  for (const Node node : path.nodes)
    extend(course, {layout.lattice.point(node), layout.lattice.board_layer(node.layer)});
  const Coord stub = path.first_stub == kNoStub ? 0 : layout.stubs[path.first_stub].reach;
  const double length = length_of(course) + static_cast<double>(stub);
  return {std::move(path), std::move(course), length};
}

std::vector<Leads> find_leads(const Layout& layout, const std::array<Path, 2>& ways) {
  const std::array ends{ends_along(layout, ways[0]), ends_along(layout, ways[1])};
  std::set<std::array<std::size_t, 2>> places;
  for (const int side : {0, 1}) {
    const std::vector<std::size_t>& partners = ends[1 - side].possible;
    for (const std::size_t at : partners.empty() ? partners : ends[side].chosen) {
      const Node own = ways[side].nodes[at];
      const auto apart = [&](std::size_t index) {
        const Node other = ways[1 - side].nodes[index];
        return distance(layout.lattice.point(own), layout.lattice.point(other)) +
               static_cast<double>(own.layer == other.layer ? 0 : kOtherLayerInPitches * layout.rules.track_pitch());
      };
      const std::size_t nearest = std::ranges::min(partners, {}, apart);
      if (apart(nearest) <= kFarthestLeads)
        places.insert(side == 0 ? std::array{at, nearest} : std::array{nearest, at});
    }
  }
  std::vector<Leads> leads;
  for (const auto& place : places) {
    const auto lead_of = [&](int side) {
      const auto first = ways[side].nodes.begin();
      return lead_along(layout, {{first, first + static_cast<std::ptrdiff_t>(place[side]) + 1}, ways[side].first_stub});
    };
    leads.push_back({lead_of(0), lead_of(1)});
  }
  return leads;
}

}  // namespace gridroute::pcb
