#include "physics/convex.h"

#include "physics/box.h"

namespace rubble {
namespace {

/// Of the room that shrinking makes. The rest keeps neighbours apart whatever the engine's rounding.
constexpr double kHullMarginShare = 0.8;
/// Of a box's least half extent. Engines round its edges by this much.
constexpr double kBoxMarginShare = 0.04;
/// Metres. The default of Bullet and Godot, and ample for a chunk of any size.
constexpr double kMostMargin = 0.04;
/// Of its volume. The hull of a concave chunk is mostly air, and could otherwise be trimmed down to a corner.
constexpr double kLeastShareOfItself = 0.5;

}  // namespace

void Convex::set(const OrientedBox& box) {
  collider.is_box = true;
  collider.centre = centre = box.centre;
  collider.half_extents = box.half_extents;
  collider.axes = box.axes;
  const Vec3& h = box.half_extents;
  collider.points.resize(8);
  for (int i = 0; i < 8; ++i) {
    collider.points[i] = centre + box.axes * Vec3{i & 1 ? h.x : -h.x, i & 2 ? h.y : -h.y, i & 4 ? h.z : -h.z};
  }
  collider.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                        {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  volume = box.volume();
  margin = std::min(kMostMargin, kBoxMarginShare * std::min({h.x, h.y, h.z}));
}

void Convex::set(Hull hull) {
  collider.points = std::move(hull.points);
  collider.triangles = std::move(hull.triangles);
  centre = hull.centre;
  volume = hull.volume;
}

double shrinking_for(double diagonal) {
  // A hundredth does not show on debris, but on a whole wall it would be a slit that shots and feet find. The least
  // share is still 500 steps of the hull's lattice, so the margin outlasts rounding.
  constexpr double kMostShare = 0.01, kLeastShare = 0.001, kMostMetres = 0.02;
  return 1 - (diagonal * kMostShare <= kMostMetres ? kMostShare : std::max(kLeastShare, kMostMetres / diagonal));
}

Collider full_size(const Hull& hull) {
  std::vector<Vec3> points = hull.points;
  for (Vec3& point : points) point = lerp(hull.centre, point, 1 / hull.scale);
  return {.points = std::move(points), .triangles = hull.triangles};
}

std::vector<Convex> hull_colliders(std::vector<Hull> hulls, const MassProperties& mass) {
  // Steps, since maths libraries differ in their cube roots. They reach 390 times the volume.
  constexpr double kGrowthStep = 1.01;
  constexpr int kMostSteps = 200;
  double total = 0, margin = kMostMargin;
  for (const Hull& hull : hulls) {
    total += hull.volume;
    margin = std::min(margin, kHullMarginShare * (1 - hull.scale) * hull.inradius);
  }
  const double share = kLeastHullShare * mass.volume / total;
  double scale = 1;
  for (int step = 0; step < kMostSteps && scale * scale * scale < share; ++step) scale *= kGrowthStep;

  std::vector<Convex> convexes(hulls.size());
  for (size_t i = 0; i < hulls.size(); ++i) {
    Hull& hull = hulls[i];
    Convex& convex = convexes[i];
    convex.least_volume = hull.volume * std::max(share, kLeastShareOfItself);
    convex.margin = margin;
    convex.within_cell = scale == 1 && !hull.thickened;
    if (scale != 1) hull = convex_hull(hull.points, mass.centre, static_cast<uint32_t>(hull.points.size()), scale);
    convex.set(std::move(hull));
  }
  return convexes;
}

double loss_behind(const Convex& convex, const Plane& plane) {
  if (convex.collider.is_box) return convex.volume - box_behind(convex.box(), plane).volume();
  // Measured from a point of the plane, the cap adds nothing.
  const Vec3 apex = convex.centre - plane.normal * plane.distance(convex.centre);
  const std::vector<Vec3>& points = convex.collider.points;
  std::array<double, kMostHullVertices> heights;
  for (size_t i = 0; i < points.size(); ++i) heights[i] = plane.distance(points[i]);
  double sum = 0;
  for (const auto& [i, j, k] : convex.collider.triangles) {
    const double a = heights[i], b = heights[j], c = heights[k];
    const double top = std::max({a, b, c}), bottom = std::min({a, b, c});
    if (top <= 0) continue;
    const double middle = std::max(std::min(a, b), std::min(std::max(a, b), c));
    const double share = bottom >= 0  ? 1
                         : middle > 0 ? 1 - bottom * bottom / ((top - bottom) * (middle - bottom))
                                      : top * top / ((top - bottom) * (top - middle));
    sum += share * dot(points[i] - apex, cross(points[j] - apex, points[k] - apex));
  }
  return sum / 6;
}

std::optional<Hull> hull_behind(const Convex& hull, const Plane& plane, const Vec3& origin, uint32_t most_vertices) {
  const std::vector<Vec3>& points = hull.collider.points;
  std::array<double, kMostHullVertices> heights;
  std::vector<Vec3> kept;
  kept.reserve(2 * points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    heights[i] = plane.distance(points[i]);
    if (heights[i] <= 0) kept.push_back(points[i]);
  }
  if (kept.empty()) return std::nullopt;
  for (const Triangle& triangle : hull.collider.triangles) {
    for (int k = 0; k < 3; ++k) {
      const uint32_t from = triangle[k], to = triangle[k == 2 ? 0 : k + 1];
      const double a = heights[from], b = heights[to];
      if (a < 0 && b > 0) kept.push_back(lerp(points[from], points[to], a / (a - b)));
    }
  }
  Hull cut = convex_hull(kept, origin, most_vertices);
  if (cut.thickened) return std::nullopt;
  return cut;
}

}  // namespace rubble
