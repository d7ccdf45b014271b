// An engine wants a few convex shapes for each chunk, which fill it well and do not overlap their neighbours: shapes
// that overlap at rest throw their chunks apart the moment they are freed. They are made in two steps.
//
// 1. Fit (fitted_chunk.h). Each chunk on its own gets a box inside its cell, or its convex hull, shrunk to leave room
//    for the engine's margin. A hull that would fill a doorway is decomposed into several (decompose.h).
// 2. Trim (trim.h). Cells are convex and do not overlap, so most colliders are already apart. The rest, such as those
//    of parts that are pushed into each other, are cut back to a dividing plane. Jagged chunks interlock, so
//    each is first cut back to a core that is clear of its neighbours (jagged.h).
//
// Shrinking, boxes and trimming all leave gaps, so each chunk also keeps its hulls as they were before any of that, for
// as long as it stands.
//
// Invariants: no collider is flat, a chunk's colliders keep kLeastHullShare or kLeastBoxShare of its volume unless it
// is jagged, and two chunks whose colliders overlap, margins included, are listed. Volume wins where it conflicts with
// staying apart.
#include "physics/physics.h"

#include "diagnostics/invariant.h"
#include "geometry/parallel.h"
#include "physics/bonds.h"
#include "physics/fitted_chunk.h"
#include "physics/jagged.h"
#include "physics/shared_space.h"
#include "physics/standing_overlaps.h"
#include "physics/trim.h"

namespace rubble {
namespace {

Collider hull_of_node(std::span<const FittedChunk> chunks) {
  if (chunks.empty()) return {};
  std::vector<Vec3> points;
  double volume = 0;
  Vec3 moment{};
  for (const FittedChunk& chunk : chunks) {
    for (const Collider& hull : chunk.standing) points.insert(points.end(), hull.points.begin(), hull.points.end());
    volume += chunk.mass.volume;
    moment += chunk.mass.centre * chunk.mass.volume;
  }
  // A door that fits its frame exactly would jam in it.
  const NodePhysicsOptions& options = *chunks[0].options;
  const double scale = options.movable ? shrinking_for(chunks[0].node_bounds->diagonal()) : 1;
  Hull hull = convex_hull(points, moment / volume, options.hull_vertices, scale);
  return {.points = std::move(hull.points), .triangles = std::move(hull.triangles)};
}

std::vector<Collider> hulls_of_nodes(std::span<const FittedChunk> chunks, size_t nodes) {
  std::vector<Collider> hulls(nodes);
  for_each_index(nodes, [&](size_t node) {
    const auto start_of = [&](size_t wanted) {
      return std::ranges::partition_point(chunks, [&](const FittedChunk& c) { return c.geometry->node < wanted; });
    };
    hulls[node] = hull_of_node({start_of(node), start_of(node + 1)});
  });
  return hulls;
}

ChunkPhysics finished(FittedChunk& chunk) {
  ChunkPhysics result{chunk.mass, {}, std::move(chunk.standing), chunk.colliders[0].margin};
  result.colliders.reserve(chunk.colliders.size());
  for (Convex& convex : chunk.colliders) {
    RUBBLE_ASSERT(convex.volume > 0 && convex.margin > 0);
    const Collider& c = convex.collider;
    result.colliders.push_back(c.is_box ? Collider{true, c.centre, c.half_extents, c.axes}
                                        : std::move(convex.collider));
  }
  return result;
}

}  // namespace

Physics build_physics(std::span<const ChunkGeometry> chunks, std::span<const NodePhysicsOptions> nodes,
                      std::span<const Bond> cut_bonds, std::optional<double> scale) {
  std::vector<Bounds> bounds(chunks.size()), node_bounds(nodes.size());
  for_each_index(chunks.size(), [&](size_t i) { bounds[i] = bounds_of(chunks[i].shape->points); });
  Bounds model;
  for (size_t i = 0; i < chunks.size(); ++i) {
    node_bounds[chunks[i].node].add(bounds[i]);
    model.add(bounds[i]);
  }
  const double diagonal = scale.value_or(model.diagonal());

  const std::vector<double> shares = own_shares(chunks, bounds, cut_bonds);
  std::vector<FittedChunk> fitted(chunks.size());
  for_each_index(chunks.size(), [&](size_t i) {
    fitted[i] = {&chunks[i], &nodes[chunks[i].node], &node_bounds[chunks[i].node], bounds[i].diagonal(), shares[i]};
    fit_chunk(fitted[i], diagonal, chunks.size());
  });

  Physics physics;
  physics.node_hulls = hulls_of_nodes(fitted, nodes.size());
  physics.bonds = complete_bonds(chunks, bounds, nodes, cut_bonds, diagonal);
  cut_back_jagged(fitted);
  const std::vector<IndexPair> left = trim_colliders(fitted, cut_bonds);
  std::ranges::set_union(left, standing_overlaps(fitted, diagonal), std::back_inserter(physics.overlaps));
  physics.chunks.reserve(chunks.size());
  for (FittedChunk& chunk : fitted) physics.chunks.push_back(finished(chunk));
  return physics;
}

}  // namespace rubble
