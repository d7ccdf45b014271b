#pragma once

#include <span>

#include "bundle/writer.h"
#include "fracture/fracture.h"
#include "pipeline/tables/draw_order.h"

namespace rubble {

/// A mesh whose submeshes name rows of the material table.
struct CentredMesh {
  Mesh* mesh = nullptr;
  Vec3 centre{};
  DrawOrder order;               ///< Worked out here if it is empty.
  const Chunk* chunk = nullptr;  ///< That has the mesh, unless it is intact.
  uint32_t chunk_row = 0;
};

/// Fills the mesh, range, triangle and vertex tables, with a row for each mesh in turn. Empties the meshes.
/// It also says what hides each face, and which vertices each chip has. `opaque` has a flag for each material.
void add_meshes(BundleTables& tables, std::span<CentredMesh> meshes, const std::vector<bool>& opaque);

}  // namespace rubble
