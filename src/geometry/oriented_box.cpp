#include "geometry/oriented_box.h"

#include "geometry/bounds.h"

namespace rubble {

Mat3 spread_axes(std::span<const Vec3> points) {
  Vec3 sum{};
  Mat3 squares = kZeroMatrix;
  for (const Vec3& point : points) {
    const Vec3 offset = point - points[0];
    sum += offset;
    squares = squares + outer(offset, offset);
  }
  return principal_axes(squares + outer(sum, sum) * (-1 / static_cast<double>(points.size()))).axes;
}

OrientedBox bounding_box(std::span<const Vec3> points, const Mat3& axes) {
  const Mat3 to_box = transposed(axes);
  Bounds bounds;
  for (const Vec3& point : points) bounds.add(to_box * (point - points[0]));
  return {points[0] + axes * bounds.centre(), bounds.size() * 0.5, axes};
}

OrientedBox with_thickness(OrientedBox box) {
  constexpr double kSizeOfAPoint = 1e-6;  // Metres: a lone point has no size to take a share of.
  const double longest = std::max({box.half_extents.x, box.half_extents.y, box.half_extents.z});
  const double least = longest > 0 ? longest * kLeastThicknessShare : kSizeOfAPoint;
  box.half_extents = max(box.half_extents, {least, least, least});
  return box;
}

}  // namespace rubble
