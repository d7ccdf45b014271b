#pragma once

#include "fracture/fracture.h"
#include "fracture/piece.h"

namespace rubble {

/// How a chunk's caps are drawn. All look alike, since those of crossing solids lie on top of each other.
struct CapLook {
  uint32_t solid = 0;  ///< Within the body.
  bool rough = false;
  std::optional<Vec3> grain;
};

/// Fills the chunk's `mesh`, `solid_of_vertex`, `neighbour_of_vertex` and `caps`, and with `chip_of_point` the
/// labels of its chips too.
void build_chunk_mesh(const Piece& piece, const Body& body, const NodeRecipe& node, const CapLook& look, Chunk& chunk,
                      std::span<const uint32_t> chip_of_point = {});

}  // namespace rubble
