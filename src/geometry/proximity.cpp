#include "geometry/proximity.h"

namespace rubble {

Vec3 nearest_weights(const Vec3& point, const Corners& triangle) {
  const auto& [a, b, c] = triangle;
  const Vec3 normal = cross(b - a, c - a);
  const Vec3 areas{dot(cross(c - b, point - b), normal), dot(cross(a - c, point - c), normal),
                   dot(cross(b - a, point - a), normal)};
  const double total = areas.x + areas.y + areas.z;
  if (areas.x >= 0 && areas.y >= 0 && areas.z >= 0 && total > 0) return areas / total;

  Vec3 weights{};
  double nearest = Bounds::kFar;
  for (int from = 0; from < 3; ++from) {
    const int to = (from + 1) % 3;
    const double share = share_along(point, triangle[from], triangle[to]);
    const double distance = length_squared(point - lerp(triangle[from], triangle[to], share));
    if (distance >= nearest) continue;
    nearest = distance;
    weights = {};
    weights[from] = 1 - share;
    weights[to] = share;
  }
  return weights;
}

[[gnu::flatten]] bool triangles_touch(const Corners& a, const Corners& b, double reach) {
  const auto separates = [&](const Vec3& axis) {
    const auto [a_low, a_high] = std::minmax({0.0, dot(a[1] - a[0], axis), dot(a[2] - a[0], axis)});
    const auto [b_low, b_high] = std::minmax({dot(b[0] - a[0], axis), dot(b[1] - a[0], axis), dot(b[2] - a[0], axis)});
    const double gap = std::max(b_low - a_high, a_low - b_high);
    return gap > 0 && gap * gap > reach * reach * length_squared(axis);
  };
  const Corners a_edges{a[1] - a[0], a[2] - a[1], a[0] - a[2]};
  const Corners b_edges{b[1] - b[0], b[2] - b[1], b[0] - b[2]};
  const Vec3 a_normal = cross(a_edges[0], a_edges[1]);
  const Vec3 b_normal = cross(b_edges[0], b_edges[1]);
  if (separates(a_normal) || separates(b_normal)) return false;
  for (int i = 0; i < 3; ++i) {
    if (separates(cross(a_normal, a_edges[i])) || separates(cross(b_normal, b_edges[i]))) return false;
    for (int j = 0; j < 3; ++j) {
      if (separates(cross(a_edges[i], b_edges[j]))) return false;
    }
  }
  return true;
}

}  // namespace rubble
