// SPDX-License-Identifier: MIT
#pragma once

#include "opened_bundle.h"
#include "transforms.h"

namespace rubble_godot {

/// A box if it has no points.
struct ScaledCollider {
  std::vector<Vector3> points;
  Vector3 half_extents{};
  Transform3D place = translation({});
};

struct PlacedShape {
  Rid rid;
  Transform3D place;
};

/// A bundle's colliders in the engine, at one scale. The scale is in their points, since neither engine can stretch or
/// mirror every shape. Each is measured from the centre of mass of its chunk or part.
class Shapes {
 public:
  /// Instances of one scale share them. The first scale's are all made now, so that no hit has to wait for one.
  static std::shared_ptr<Shapes> of(OpenedBundle& opened, const Vector3& scale, Rid space);

  Shapes(const rubble_bundle& bundle, const Vector3& scale);
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;
  ~Shapes();

  ScaledCollider scaled(uint32_t collider) const;
  std::vector<PlacedShape> colliders(rubble_span span);
  /// The triangles of an intact part, if it has any.
  std::vector<PlacedShape> faces(uint32_t part);

 private:
  void build_all(Rid space);

  const rubble_bundle& bundle_;
  Vector3 scale_;
  std::vector<PlacedShape> colliders_;
  std::vector<Rid> faces_;
};

}  // namespace rubble_godot
