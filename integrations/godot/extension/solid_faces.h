// SPDX-License-Identifier: MIT
// What collides, as triangles: three corners for each, clockwise as Godot has them.
#pragma once

#include "opened_bundle.h"

namespace rubble_godot {

/// Those of an intact part's mesh. Here and below, `place` may mirror.
void add_part_faces(const rubble_bundle& bundle, uint32_t part, const Transform3D& place,
                    std::vector<Vector3>& corners);
void add_collider_faces(const rubble_bundle& bundle, rubble_span colliders, const Transform3D& place,
                        std::vector<Vector3>& corners);

/// A box's eight corners, or a hull's points.
std::vector<Vector3> corners_of(const rubble_bundle& bundle, const rubble_collider& collider);

}  // namespace rubble_godot
