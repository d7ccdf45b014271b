#pragma once

#include <vector>

#include "geometry/bounds.h"
#include "physics/convex.h"

namespace rubble {

/// A chunk on its way to a ChunkPhysics.
struct FittedChunk {
  const ChunkGeometry* geometry = nullptr;
  const NodePhysicsOptions* options = nullptr;
  const Bounds* node_bounds = nullptr;
  double diagonal = 0;
  MassProperties mass;
  std::vector<Convex> colliders;
  std::vector<Vec3> outline;  ///< The corners of its untrimmed hull. Empty for a box.
};

/// Finds the mass properties and the colliders of a chunk whose members above `mass` are set, as if it stood alone in
/// its cell.
void fit_chunk(FittedChunk& chunk, double model_diagonal, size_t model_chunks);

}  // namespace rubble
