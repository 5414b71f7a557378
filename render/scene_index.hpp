#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "render/painter.hpp"
#include "render/scene.hpp"

namespace gridroute {

/// What is drawn at a point.
struct SceneHit {
  Role role = Role::wire;
  int layer = -1;
  NetId net = kNoNet;
};

/// Finds a scene's shapes by place. The scene must outlive it and stay unchanged.
class SceneIndex {
 public:
  explicit SceneIndex(const Scene& scene);
  SceneIndex(const SceneIndex&) = delete;
  SceneIndex& operator=(const SceneIndex&) = delete;
  ~SceneIndex();

  /// The shapes whose bounds meet the box, in the sheet's order.
  [[nodiscard]] std::vector<const SceneShape*> shapes_meeting(std::size_t sheet, const SceneBox& box) const;

  /// The topmost shape that is shown at the point, or else the nearest within `reach`. Planes and backgrounds count
  /// only if there is nothing else.
  [[nodiscard]] std::optional<SceneHit> hit(ScenePoint point, float reach, const Look& look) const;

 private:
  struct Tree;
  const Scene& scene_;
  std::vector<Tree> trees_;  ///< one for each sheet
};

}  // namespace gridroute
