// A jagged chunk's hull takes in the teeth of its neighbours. That suits it while it stands, since no ray finds a gap.
// Once freed it would jam in its hole, or be thrown out of it. So as debris it gives up its teeth: each hull round it
// cuts it with the one face that takes least.
//
// Invariant: a chunk's debris hulls and its chips lie within its standing hulls. So what is clear of those is clear of
// that chunk in any state.
#include "physics/jagged.h"

#include "geometry/bounds_tree.h"
#include "geometry/parallel.h"
#include "physics/box.h"
#include "physics/dividing_plane.h"
#include "physics/separation.h"

namespace rubble {
namespace {

/// Of the volume that a smooth chunk's collider keeps. A core with less would not look like its chunk in a pile.
constexpr double kLeastCoreShare = 0.25;
/// Of a core's volume: what it keeps when chunks of other regions trim it further.
constexpr double kLeastTrimmedCore = 0.7;

struct Obstacle {
  uint32_t chunk;
  const Collider* hull;
  std::vector<Plane> faces;
};

/// The plane that keeps most of the points' extent on the far side of one of the obstacle's faces.
std::optional<Plane> clearing_plane(std::span<const Vec3> points, const Vec3& centre, const Obstacle& obstacle) {
  std::optional<Plane> best;
  double most_kept = 0;
  for (const Plane& face : obstacle.faces) {
    if (face.distance(centre) <= 0) continue;
    double low = Bounds::kFar, high = -Bounds::kFar;
    for (const Vec3& point : points) {
      low = std::min(low, face.distance(point));
      high = std::max(high, face.distance(point));
    }
    if (const double kept = high / (high - low); kept > most_kept) {
      most_kept = kept;
      best = face.flipped();
    }
  }
  return best;
}

void cut_back_hull(Convex& convex, const FittedChunk& chunk, std::span<const Obstacle* const> obstacles) {
  const double least = kLeastCoreShare * convex.least_volume;
  for (const Obstacle* obstacle : obstacles) {
    const std::vector<Vec3>& points = convex.collider.points;
    if (separating_direction(points, obstacle->hull->points, convex.skin(), obstacle->hull->points[0] - convex.centre))
      continue;
    const std::optional<Plane> plane = clearing_plane(points, convex.centre, *obstacle);
    if (!plane) continue;
    std::optional<Hull> core =
        hull_behind(convex, set_back(*plane, convex), chunk.mass.centre, chunk.options->hull_vertices);
    if (core && core->volume >= least) convex.set(std::move(*core));
  }
  convex.least_volume = std::clamp(kLeastTrimmedCore * convex.volume, least, convex.least_volume);
}

void cut_back_box(Convex& box, FittedChunk& chunk, std::span<const Obstacle* const> obstacles) {
  const Shape& shape = *chunk.geometry->shape;
  for (const Obstacle* obstacle : obstacles) {
    if (const std::optional<Plane> plane = clearing_plane(chunk.standing[0].points, chunk.mass.centre, *obstacle))
      chunk.walls.push_back(set_back(*plane, box));
  }
  box = fit_box(shape, chunk.mass, chunk.walls, *chunk.node_bounds);
}

}  // namespace

void cut_back_jagged(std::span<FittedChunk> chunks) {
  std::vector<Obstacle> obstacles;
  std::vector<Bounds> boxes;
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    if (!chunks[i].geometry->jagged) continue;
    for (const Collider& hull : chunks[i].standing) {
      obstacles.push_back({i, &hull, planes_of(hull.points, hull.triangles)});
      boxes.push_back(bounds_of(hull.points));
    }
  }
  if (obstacles.empty()) return;
  const BoundsTree tree(boxes);
  for_each_index(chunks.size(), [&](size_t i) {
    FittedChunk& chunk = chunks[i];
    if (!chunk.geometry->jagged) return;
    for (Convex& convex : chunk.colliders) {
      // The nearest cut deepest, and often leave nothing for the others to do.
      std::vector<std::pair<double, uint32_t>> near;
      const Bounds reach = bounds_of(convex.collider.is_box ? chunk.geometry->shape->points : convex.collider.points);
      tree.for_each_overlap(reach.grown(convex.margin), [&](uint32_t other) {
        if (obstacles[other].chunk != i && chunks[obstacles[other].chunk].geometry->region == chunk.geometry->region)
          near.emplace_back(length_squared(boxes[other].centre() - convex.centre), other);
      });
      std::ranges::sort(near);
      std::vector<const Obstacle*> in_order(near.size());
      std::ranges::transform(near, in_order.begin(), [&](const auto& entry) { return &obstacles[entry.second]; });
      convex.collider.is_box ? cut_back_box(convex, chunk, in_order) : cut_back_hull(convex, chunk, in_order);
    }
  });
}

}  // namespace rubble
