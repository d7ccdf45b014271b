#include "physics/standing_overlaps.h"

#include "physics/separation.h"

namespace rubble {
namespace {

/// Of the model's diagonal: 2 cm on a small house. An engine eases a body out of that unseen, whereas a listed pair
/// can sink through each other.
constexpr double kHarmlessDepthShare = 0.004;

/// The hull with each face moved in by `depth`, about. One that is thinner than that keeps a core.
std::vector<Vec3> eroded(const Collider& hull, double depth) {
  constexpr double kLeastScale = 0.5;
  const OrientedBox box = with_thickness(bounding_box(hull.points, spread_axes(hull.points)));
  Vec3 centre{};
  for (const Vec3& point : hull.points) centre += point / static_cast<double>(hull.points.size());
  std::vector<Vec3> points = hull.points;
  for (int axis = 0; axis < 3; ++axis) {
    const double share = std::min(depth / box.half_extents[axis], 1 - kLeastScale);
    for (Vec3& point : points) point -= box.axes[axis] * (dot(point - centre, box.axes[axis]) * share);
  }
  return points;
}

}  // namespace

std::vector<IndexPair> standing_overlaps(std::span<const FittedChunk> chunks, double model_diagonal) {
  const auto may_overlap = [&](uint32_t first, uint32_t second) {
    const ChunkGeometry &a = *chunks[first].geometry, &b = *chunks[second].geometry;
    return are_split_apart(a, b) || (a.node == b.node && (a.jagged || is_lined(a) || is_lined(b)));
  };
  bool any = false;
  for (uint32_t chunk = 1; chunk < chunks.size() && !any; ++chunk) any = may_overlap(chunk - 1, chunk);
  if (!any) return {};

  std::vector<std::vector<std::vector<Vec3>>> cores(chunks.size());
  std::vector<Bounds> boxes(chunks.size());
  for_each_index(chunks.size(), [&](size_t i) {
    for (const Collider& hull : chunks[i].standing) {
      cores[i].push_back(eroded(hull, kHarmlessDepthShare * model_diagonal));
      boxes[i].add(bounds_of(hull.points));
    }
  });
  const auto starts_inside = [&](uint32_t freed, uint32_t standing) {
    return std::ranges::any_of(chunks[freed].colliders, [&](const Convex& convex) {
      const Vec3 away = boxes[standing].centre() - convex.centre;
      return std::ranges::any_of(cores[standing], [&](const std::vector<Vec3>& core) {
        return !separating_direction(convex.collider.points, core, 0, away);
      });
    });
  };
  return near_pairs(
      boxes, [](uint32_t) { return false; },
      [&](uint32_t a, uint32_t b) { return may_overlap(a, b) && (starts_inside(a, b) || starts_inside(b, a)); });
}

}  // namespace rubble
