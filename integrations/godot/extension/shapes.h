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
  /// Instances of one scale share them.
  static std::shared_ptr<Shapes> of(OpenedBundle& opened, const Vector3& scale, bool is_jolt);

  Shapes(uint32_t parts, const Vector3& scale, bool is_jolt);
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;
  ~Shapes();

  // `bundle` is any tier that has the rows.
  ScaledCollider scaled(const rubble_bundle& bundle, uint32_t collider) const;
  std::vector<PlacedShape> colliders(const rubble_bundle& bundle, rubble_span span);
  size_t count_made() const { return made_; }
  /// The triangles of an intact part, if it has any.
  std::vector<PlacedShape> faces(const rubble_bundle& bundle, uint32_t part);
  /// Makes those of a few more chunks, so that no hit has to wait for them. Returns false once there are none left.
  /// A hit needs all the standing ones, but those of debris only for what it frees.
  bool warm_up(const rubble_bundle& bundle, bool with_debris, Rid space);

 private:
  Vector3 scale_;
  bool is_jolt_;
  std::vector<PlacedShape> colliders_;
  std::vector<Rid> faces_;
  uint32_t warm_standing_ = 0, warm_debris_ = 0;  ///< Counts of chunks.
  size_t made_ = 0;
};

}  // namespace rubble_godot
