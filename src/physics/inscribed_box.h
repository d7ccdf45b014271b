#pragma once

#include <span>

#include "geometry/oriented_box.h"

namespace rubble {

/// Nearly the largest box with the axes of `outer` that lies in it and behind every plane.
/// `inside` lies in `outer`, and a plane that it is not behind is ignored.
OrientedBox inscribed_box(const OrientedBox& outer, std::span<const Plane> planes, const Vec3& inside);

}  // namespace rubble
