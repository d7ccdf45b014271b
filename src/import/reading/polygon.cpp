#include "import/reading/polygon.h"

#include <algorithm>
#include <cmath>

#include "geometry/triangulate.h"

namespace rubble::import {
namespace {

/// A half of a quad that is under this share of the whole has no area. Text formats keep about six digits.
constexpr double kSliverShare = 1e-5;

}  // namespace

void triangulate_polygon(std::span<const Vec3> positions, std::span<const uint32_t> corners,
                         std::vector<Triangle>& triangles) {
  if (corners.size() == 3) triangles.push_back({corners[0], corners[1], corners[2]});
  if (corners.size() <= 3) return;
  const auto at = [&](size_t corner) { return positions[corners[corner]] - positions[corners[0]]; };
  Vec3 normal{};
  for (size_t corner = 2; corner < corners.size(); ++corner) normal += cross(at(corner - 1), at(corner));

  if (corners.size() == 4) {
    // The first diagonal, as modelling tools draw it, unless it folds the quad or leaves a triangle with no area.
    const auto smaller_half = [&](size_t a, size_t b, size_t c, size_t d) {
      return std::min(dot(cross(at(b) - at(a), at(c) - at(a)), normal),
                      dot(cross(at(c) - at(a), at(d) - at(a)), normal));
    };
    const double first = smaller_half(0, 1, 2, 3);
    const size_t start = first <= kSliverShare * length_squared(normal) && smaller_half(1, 2, 3, 0) > first ? 1 : 0;
    triangles.push_back({corners[start], corners[start + 1], corners[start + 2]});
    triangles.push_back({corners[start], corners[start + 2], corners[(start + 3) % 4]});
    return;
  }

  // What is not finite is refused later, and must not be sorted first.
  if (!std::isfinite(length_squared(normal))) {
    for (size_t corner = 2; corner < corners.size(); ++corner)
      triangles.push_back({corners[0], corners[corner - 1], corners[corner]});
    return;
  }
  Triangulator().fill_loop(positions, corners, normal, triangles);
}

}  // namespace rubble::import
