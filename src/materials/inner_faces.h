#pragma once

#include <vector>

#include "fracture/fracture.h"

namespace rubble {

/// A run of a chunk's triangles that the source did not have, and that share a planar mapping: one solid's cap towards
/// one neighbour, or a flat stretch of patch or lining.
struct InnerFace {
  Submesh run;
  uint32_t solid = 0;
  bool is_cap = false;
  double area = 0;
  uint32_t interior = 0;  ///< How it is drawn, once that is decided.
};

inline bool is_inner(const Submesh& submesh) {
  return submesh.role == FaceRole::cut || submesh.role == FaceRole::lining;
}

inline std::span<Triangle> triangles_of(Mesh& mesh, const Submesh& run) {
  return std::span(mesh.triangles).subspan(run.first, run.count);
}

/// In the order of the chunk's triangles.
std::vector<InnerFace> find_inner_faces(const Chunk& chunk);

}  // namespace rubble
