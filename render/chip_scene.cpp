#include "render/chip_scene.hpp"

#include <array>

namespace gridroute {
namespace {

class ChipSceneBuilder {
 public:
  ChipSceneBuilder(const Chip& chip, Scene& scene) : chip_(chip), scene_(scene) {
    // A cut is shown with the metal below it.
    for (const chip::Layer& layer : chip.layers) {
      if (!layer.cut) scene.layers.push_back(layer.name);
      scene_.place_layers.push_back(static_cast<int>(scene.layers.size()) - 1);
    }
  }

  void add_die() {
    scene_.bounds = box_of(chip::routing_area(chip_));
    scene_.sheet(Role::substrate).add_box(scene_.bounds);
    add_frame(box_of(chip_.die));
    for (const chip::Component& component : chip_.components) {
      if (!component.placed) continue;
      const SceneBox box = box_of(chip::outline(chip_, component));
      scene_.sheet(Role::cell).add_box(box.grown(-0.015F * std::min(box.width(), box.height())));
    }
  }

  void add_fixed_shapes() {
    for (const chip::FixedShape& shape : chip::fixed_shapes(chip_)) {
      const NetId net = shape.owner < std::ssize(chip_.nets) ? shape.owner : kNoNet;
      const Role role = role_of(shape, net);
      add({shape.layer, shape.box}, role, net);
      if (role == Role::pad) scene_.labels.push_back({box_of(shape.box), net, scene_.place_layers[shape.layer]});
    }
    for (const chip::Shape& shape : chip_.keep_outs) add(shape, Role::keepout, kNoNet);
  }

  void add_wiring(const chip::Wiring& wiring, Role role, NetId net) {
    if (wiring.empty()) return;
    for (const chip::Shape& shape : chip::shapes_of(chip_, wiring)) add(shape, role, net);
  }

 private:
  [[nodiscard]] SceneBox box_of(const chip::Box& box) const {
    const auto microns = [&](chip::Coord length) { return static_cast<float>(chip_.microns(length)); };
    return {microns(box.x0), microns(box.y0), microns(box.x1), microns(box.y1)};
  }

  [[nodiscard]] Role role_of(const chip::FixedShape& shape, NetId net) const {
    if (shape.role == chip::Role::supply || (net != kNoNet && chip_.nets[net].supply)) return Role::supply;
    return shape.role == chip::Role::pin && net != kNoNet ? Role::pad : Role::blockage;
  }

  void add(const chip::Shape& shape, Role role, NetId net) {
    if (chip_.layers[shape.layer].cut) {
      if (role != Role::wire) return;
      role = Role::via;
    }
    scene_.sheet(role, scene_.place_layers[shape.layer]).add_box(box_of(shape.box), net);
  }

  void add_frame(const SceneBox& box) {
    const std::array<ScenePoint, 5> corners{
        {{box.x0, box.y0}, {box.x1, box.y0}, {box.x1, box.y1}, {box.x0, box.y1}, {box.x0, box.y0}}};
    scene_.sheet(Role::outline).add_line(corners, 0);
  }

  const Chip& chip_;
  Scene& scene_;
};

}  // namespace

Scene make_scene(const Chip& chip, const Verdict& verdict) {
  Scene scene{.kind = SceneKind::chip, .title = chip.name};
  ChipSceneBuilder builder(chip, scene);
  builder.add_die();
  builder.add_fixed_shapes();
  for (NetId id = 0; id < std::ssize(chip.nets); ++id) {
    const chip::Net& net = chip.nets[id];
    if (!net.supply) builder.add_wiring(net.special, Role::supply, id);
    for (const chip::Wiring* wiring : {&net.locked, &net.given, &net.added})
      builder.add_wiring(*wiring, Role::wire, id);
  }
  scene.add_verdict(verdict);
  return scene;
}

}  // namespace gridroute
