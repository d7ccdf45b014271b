#pragma once

#include <span>

#include "geometry/bounds.h"
#include "physics/convex.h"

namespace rubble {

/// Whether the box reaches the convex hull of a chunk with this centre of mass.
bool meets_chunk(const OrientedBox& box, const Shape& shape, const Vec3& centre);

/// The largest box found that stays within the shape's bounding box and behind `walls`, and if that leaves it enough
/// volume, within `node_bounds` too. It is not `within_cell` if it had to pass a wall to reach kLeastBoxShare.
Convex fit_box(const Shape& shape, const MassProperties& mass, std::span<const Plane> walls, const Bounds& node_bounds);

/// The largest box inside `box`, with its axes, that lies behind the plane. It has no volume if there is none.
OrientedBox box_behind(const OrientedBox& box, const Plane& plane);

}  // namespace rubble
