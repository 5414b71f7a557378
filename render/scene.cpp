#include "render/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace gridroute {
namespace {

void add_outline(Sheet& sheet, SceneShape::Kind kind, std::span<const ScenePoint> corners, float width, NetId net) {
  if (corners.empty()) return;
  SceneBox bounds;
  for (const ScenePoint corner : corners) bounds.include(corner);
  sheet.shapes.push_back({bounds.grown(width / 2), net, static_cast<std::uint32_t>(sheet.points.size()),
                          static_cast<std::uint32_t>(corners.size()), width, kind});
  sheet.points.insert(sheet.points.end(), corners.begin(), corners.end());
}

std::string caption_of(const Verdict& verdict) {
  const Tally total = verdict.total();
  std::string caption = fmt::format("{} complete  ·  {} of {} nets  ·  length {} {}  ·  {}",
                                    percent_text(total.completion()), verdict.routed_nets(), verdict.nets.size(),
                                    length_text(total.length), unit_text(verdict), count_text(total.vias, "via"));
  if (total.unconnected > 0) caption += fmt::format("  ·  {} open", total.unconnected);
  if (!verdict.violations.empty()) caption += "  ·  " + count_text(verdict.violations.size(), "violation");
  return caption;
}

}  // namespace

std::string percent_text(double share) { return fmt::format("{:g}%", std::floor(share * 1000 + 1e-6) / 10); }

std::string length_text(double length) { return fmt::format("{:.{}f}", length, length == std::floor(length) ? 0 : 1); }

std::string unit_text(const Verdict& verdict) { return verdict.unit == "um" ? "µm" : verdict.unit; }

std::string count_text(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void SceneBox::include(ScenePoint point) { include(SceneBox{point.x, point.y, point.x, point.y}); }

void SceneBox::include(const SceneBox& box) {
  *this = {std::min(x0, box.x0), std::min(y0, box.y0), std::max(x1, box.x1), std::max(y1, box.y1)};
}

void Sheet::add_box(const SceneBox& box, NetId net) { shapes.push_back({.bounds = box, .net = net}); }

void Sheet::add_disc(ScenePoint centre, float diameter, NetId net) {
  shapes.push_back({.bounds = SceneBox::around(centre, diameter), .net = net, .kind = SceneShape::Kind::disc});
}

void Sheet::add_line(std::span<const ScenePoint> corners, float width, NetId net) {
  add_outline(*this, SceneShape::Kind::line, corners, width, net);
}

void Sheet::add_line(ScenePoint from, ScenePoint to, float width, NetId net) {
  add_line(std::array{from, to}, width, net);
}

void Sheet::add_polygon(std::span<const ScenePoint> corners, NetId net) {
  add_outline(*this, SceneShape::Kind::polygon, corners, 0, net);
}

Sheet& Scene::sheet(Role role, int layer) {
  const auto rank = [this](Role of, int on) {
    // A chip's pins lie under the wires that reach them.
    if (kind == SceneKind::chip && of == Role::pad) return std::array{static_cast<int>(Role::supply), on, 1};
    // A board's surface pads lie under the tracks of the layers in front of them.
    if (kind == SceneKind::board && of == Role::pad && on >= 0)
      return std::array{static_cast<int>(Role::wire), height_of(on), 1};
    return std::array{static_cast<int>(of), height_of(on), 0};
  };
  const auto place = std::ranges::lower_bound(sheets, rank(role, layer), {},
                                              [&](const Sheet& other) { return rank(other.role, other.layer); });
  if (place != sheets.end() && place->role == role && place->layer == layer) return *place;
  return *sheets.insert(place, Sheet{.role = role, .layer = layer});
}

void Scene::add_verdict(const Verdict& verdict) {
  caption = caption_of(verdict);
  nets.clear();
  for (const NetVerdict& net : verdict.nets) nets.push_back(net.name);
  for (const Open& open : verdict.opens) {
    sheet(Role::open).add_line(scene_point(open.from_place), scene_point(open.to_place), 0, open.net);
  }
  for (const Violation& violation : verdict.violations) violations.push_back(scene_point(violation.place));
}

}  // namespace gridroute
