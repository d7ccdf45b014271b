#pragma once

#include <vector>

#include "geometry/bounds.h"
#include "physics/convex.h"

namespace rubble {

/// Whether it is of the wall of a hollow body.
inline bool is_lined(const ChunkGeometry& chunk) {
  return std::ranges::count(chunk.mesh->submeshes, FaceRole::lining, &Submesh::role) > 0;
}

/// A chunk on its way to a ChunkPhysics.
struct FittedChunk {
  const ChunkGeometry* geometry = nullptr;
  const NodePhysicsOptions* options = nullptr;
  const Bounds* node_bounds = nullptr;
  double diagonal = 0;
  double own_share = 1;  ///< Of its volume. Other regions have the rest.
  MassProperties mass;
  std::vector<Convex> colliders;
  std::vector<Collider> standing;
  std::vector<Plane>
      walls;  ///< That its box lies behind: its cell, and whatever keeps it from openings and neighbours.
};

/// Finds the mass properties and the colliders of a chunk whose members above `mass` are set, as if it stood alone in
/// its cell.
void fit_chunk(FittedChunk& chunk, double model_diagonal, size_t model_chunks);

}  // namespace rubble
