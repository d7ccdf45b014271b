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

/// A cut that runs straight through the wall is made only if it leaves this share of the smooth collider's volume, and
/// this share of the core's width. A chunk that lies behind this one would take more.
constexpr double kLeastPlugShare = 0.6, kLeastKeptByAPlug = 0.7;

struct Obstacle {
  uint32_t chunk;
  const Collider* hull;
  std::vector<Plane> faces;
};

/// The direction through the wall that the chunk is of, if most of its skin faces one way or the opposite.
std::optional<Vec3> way_out(const ChunkGeometry& chunk) {
  constexpr double kMostOfTheSkin = 0.6;
  Mat3 spread = kZeroMatrix;
  for (const auto& [a, b, c] : std::span(chunk.shape->triangles).first(chunk.skin_triangles)) {
    const Vec3 area = area_vector(chunk.shape->points[a], chunk.shape->points[b], chunk.shape->points[c]);
    spread = spread + outer(area, unit(area, {}));
  }
  if (chunk.skin_triangles == 0) return std::nullopt;
  const auto [values, axes] = principal_axes(spread);
  return values.x > kMostOfTheSkin * (values.x + values.y + values.z) ? std::optional(axes.x) : std::nullopt;
}

/// Of the planes that touch the obstacle along one of its faces, the one that keeps most of the points' extent behind
/// it, and more than `least_kept`. With a `way`, each is first turned to run along that.
std::optional<Plane> clearing_plane(std::span<const Vec3> points, const Vec3& centre, const Obstacle& obstacle,
                                    const std::optional<Vec3>& way = {}, double least_kept = 0) {
  constexpr double kSteepestSine = 0.7;
  std::optional<Plane> best;
  double most_kept = least_kept;
  for (Plane face : obstacle.faces) {
    if (face.distance(centre) <= 0) continue;
    if (way) {
      if (std::abs(dot(face.normal, *way)) > kSteepestSine) continue;
      face.normal = unit(face.normal - *way * dot(face.normal, *way));
      face.offset = dot(face.normal, support(obstacle.hull->points, face.normal));
    }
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
  const std::vector<Vec3>& points = convex.collider.points;
  const auto cut = [&](const std::optional<Plane>& plane, double least_left) {
    if (!plane) return;
    const Plane wall = set_back(*plane, convex);
    if (wall.distance(support(points, wall.normal)) <= 0) return;
    std::optional<Hull> core = hull_behind(convex, wall, chunk.mass.centre, chunk.options->hull_vertices);
    if (core && core->volume >= least_left) convex.set(std::move(*core));
  };
  // Slanted cuts would leave a wedge, which can leave its hole to one side at most.
  const std::optional<Vec3> way = way_out(*chunk.geometry);
  const double least_plug = kLeastPlugShare * convex.least_volume;
  for (const Obstacle* obstacle : obstacles) {
    if (way) cut(clearing_plane(points, convex.centre, *obstacle, way, kLeastKeptByAPlug), least_plug);
    if (!separating_direction(points, obstacle->hull->points, convex.skin(), obstacle->hull->points[0] - convex.centre))
      cut(clearing_plane(points, convex.centre, *obstacle), least);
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
