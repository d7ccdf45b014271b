#pragma once

#include <vector>

#include "diagnostics/diagnostics.h"
#include "fracture/recipe.h"
#include "geometry/bond.h"
#include "solid/make_solid.h"

namespace rubble {

struct ChunkCaps {
  uint32_t first_vertex = 0;   ///< Their vertices are the last of the mesh.
  uint32_t largest_solid = 0;  ///< Of the node's. All caps have its material, since they may lie on each other.
  bool rough = false;
  Vec3 origin{}, grain{};  ///< Of their planar mapping. The grain is zero if there is none.
};

struct Chunk {
  uint32_t node = 0;
  uint32_t region = 0;        ///< Counted over the model. Regions are cut apart, and may overlap.
  uint32_t material = kNone;  ///< What its region is made of, if the node was split.
  bool cosmetic = false;
  /// What is drawn, closed once equal positions are joined. It has the node's attributes, and at least one UV set.
  /// There is one submesh for each material and role. Mass comes from this mesh.
  Mesh mesh;
  std::vector<uint32_t> solid_of_vertex;      ///< For each vertex of `mesh`, which of the node's solids it came from.
  std::vector<uint32_t> neighbour_of_vertex;  ///< For each vertex of `mesh`, the chunk that covers its cap, or kNone.
  Shape shape;                                ///< The flat cut, before any roughness. Colliders come from this.
  uint32_t skin_triangles = 0;                ///< The first of `shape`. The rest are caps.
  std::vector<Plane> cell;                    ///< The convex cell that holds it. Empty if no one cell does.
  ChunkCaps caps;

  /// Chips are closed shells of `mesh` that share no vertex. These are empty for a chunk that has none.
  uint32_t first_chip = 0;                ///< Counted over the model.
  std::vector<uint32_t> solid_of_chip;    ///< The largest of each.
  std::vector<uint32_t> chip_of_vertex;   ///< Counted from `first_chip`.
  std::vector<uint32_t> cover_of_vertex;  ///< The model's chip that covers its cap, or kNone.
  bool jagged = false;                    ///< Its outline follows its chips, so it interlocks with its neighbours.
};

struct FracturedNode {
  uint32_t first_chunk = 0;
  uint32_t chunk_count = 0;
  Repairs repairs;
  std::vector<uint32_t> solid_of_triangle;  ///< For each source triangle. kNone for one that was dropped.
  std::vector<double> solid_volumes;
};

struct Fracture {
  std::vector<FracturedNode> nodes;  ///< One for each node of the recipe, with at least one chunk.
  std::vector<Chunk> chunks;         ///< In order of node.
  std::vector<Bond> bonds;           ///< Between chunks of one node, in order of their chunks.
  uint32_t chip_count = 0;
  std::vector<std::array<uint32_t, 2>> chip_links;  ///< Chips that the cut left touching. A pair may come twice.
  double scale = 0;                                 ///< The length that tolerances are shares of.
};

/// Turns each node's triangles into closed solids and finds the ground, on the threads of the current task arena.
/// Throws Error.
std::vector<RepairedNode> repair(const Recipe& recipe);

/// Breaks what `repair` made of the recipe into closed chunks, on the same threads. Throws Error.
Fracture fracture(const Recipe& recipe, std::vector<RepairedNode> solids, Diagnostics& diagnostics);

}  // namespace rubble
