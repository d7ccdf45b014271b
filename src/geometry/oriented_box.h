#pragma once

#include <span>

#include "geometry/matrix.h"

namespace rubble {

/// Of a collider's length. Anything thinner is thickened to this, so that it is not flat in single precision.
inline constexpr double kLeastThicknessShare = 1.0 / 8192;

struct OrientedBox {
  Vec3 centre{};
  Vec3 half_extents{};
  Mat3 axes;

  Vec3 size() const { return half_extents * 2; }
  double volume() const { return 8 * half_extents.x * half_extents.y * half_extents.z; }
};

/// The directions in which the points spread, widest first.
Mat3 spread_axes(std::span<const Vec3> points);

/// The smallest box along `axes` that holds the points.
OrientedBox bounding_box(std::span<const Vec3> points, const Mat3& axes);

/// The box with no side under kLeastThicknessShare of its longest.
OrientedBox with_thickness(OrientedBox box);

}  // namespace rubble
