#include "fracture/cells/snug_box.h"

#include "geometry/triangle_set.h"

namespace rubble {
namespace {

Mat3 axes_of_spread(const Body& body) {
  const Vec3 origin = body.bounds.centre();
  Mat3 second = kZeroMatrix;
  Vec3 first{};
  for (const Triangle& triangle : body.triangles) {
    const Corners c = corners_of(triangle, body.points);
    const double weight = length(area_vector(c)) / body.area;
    const Vec3 middle = centroid(c) - origin;
    first += middle * weight;
    second = second + outer(middle, middle) * (weight * 0.75);
    for (const Vec3& corner : c) second = second + outer(corner - origin, corner - origin) * (weight / 12);
  }
  return principal_axes(second + outer(first, -first)).axes;
}

/// The spread of a square pane has no favoured direction, but its faces do.
Mat3 axes_of_largest_faces(const Body& body) {
  const auto largest_across = [&](const Vec3& axis) {
    Vec3 best{};
    for (const Triangle& triangle : body.triangles) {
      const Vec3 area = area_vector(corners_of(triangle, body.points));
      const Vec3 across = area - axis * dot(area, axis);
      if (length_squared(across) > length_squared(best)) best = across;
    }
    return best;
  };
  const Vec3 first = unit(largest_across({}));
  const Vec3 third = unit(cross(first, largest_across(first)), perpendicular(first));
  return {first, cross(third, first), third};
}

OrientedBox fit_box_along(const Body& body, const Mat3& axes) {
  const Mat3 to_local = transposed(axes);
  Bounds box;
  for (const Vec3& point : body.points) box.add(to_local * point);
  const Vec3 size = box.size();
  std::array<int, 3> order{0, 1, 2};
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return size[a] > size[b]; });
  const auto [a, b, c] = order;
  return {axes * box.centre(), Vec3{size[a], size[b], size[c]} / 2, {axes[a], axes[b], cross(axes[a], axes[b])}};
}

}  // namespace

OrientedBox snug_box(const Body& body) {
  // A turned box has to be clearly better: artists build along the axes.
  constexpr double kClearlySmaller = 0.9;
  OrientedBox best = fit_box_along(body, Mat3{});
  const OrientedBox by_faces = fit_box_along(body, axes_of_largest_faces(body));
  if (by_faces.volume() < (by_faces.volume() < 1.01 * body.volume ? 0.9999 : kClearlySmaller) * best.volume())
    best = by_faces;
  const OrientedBox by_spread = fit_box_along(body, axes_of_spread(body));
  return by_spread.volume() < kClearlySmaller * best.volume() ? by_spread : best;
}

}  // namespace rubble
