#pragma once

#include <span>

#include "bundle/writer.h"
#include "pipeline/tables/draw_order.h"

namespace rubble {

/// A mesh whose submeshes name rows of the material table.
struct CentredMesh {
  Mesh* mesh = nullptr;
  Vec3 centre{};
  DrawOrder order;                                ///< Worked out here if it is empty.
  std::span<const uint32_t> neighbour_of_vertex;  ///< As in Chunk. Empty for an intact mesh.
};

/// Fills the mesh, range, triangle and vertex tables, with a row for each mesh in turn. Empties the meshes.
void add_meshes(BundleTables& tables, std::span<CentredMesh> meshes);

}  // namespace rubble
