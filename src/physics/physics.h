#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "geometry/bond.h"
#include "geometry/choices.h"
#include "geometry/matrix.h"
#include "geometry/mesh.h"

namespace rubble {

/// Space that shells share counts once.
struct MassProperties {
  double volume = 0;
  Vec3 centre{};
  Mat3 inertia = kZeroMatrix;  ///< About the centre.
  double mass = volume;        ///< This stage measures at density 1.
};

/// A box or a hull, in the result's space. Never flat or empty.
struct Collider {
  bool is_box = false;
  Vec3 centre{};
  Vec3 half_extents{};
  Mat3 axes;
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;  ///< The hull's faces, for exports and closest points.
};

struct ChunkGeometry {
  uint32_t node = 0;
  const Mesh* mesh = nullptr;    ///< Gives the mass.
  const Shape* shape = nullptr;  ///< Gives the colliders.
  std::span<const Plane> cell;   ///< Holds the shape, and crosses no other cell that cut bonds lead to. May be empty.
  uint32_t region = 0;           ///< Regions of one node are cut on their own, so their chunks may overlap.
  bool jagged = false;           ///< It interlocks with the chunks of its region.
  uint32_t skin_triangles = 0;   ///< The first of the shape. The rest are caps.
};

inline bool are_split_apart(const ChunkGeometry& a, const ChunkGeometry& b) {
  return a.node == b.node && a.region != b.region;
}

struct NodePhysicsOptions {
  ColliderChoice collider = ColliderChoice::by_volume;
  double box_below = 0.001;
  uint32_t hull_vertices = 32;
  bool movable = false;       ///< Gets no bond to a node outside its assembly.
  uint32_t assembly = kNone;  ///< Nodes with the same number were broken from one object by hand, and may have gaps.
};

struct ChunkPhysics {
  MassProperties mass;
  std::vector<Collider> colliders;  ///< One box, or one or more hulls.
  std::vector<Collider> standing;   ///< Hulls of the chunk's full size, which meet those of its neighbours.
  double margin = 0;                ///< A collision margin that suits its size, in metres.
};

struct Physics {
  std::vector<ChunkPhysics> chunks;
  std::vector<Collider> node_hulls;
  std::vector<Bond> bonds;                        ///< Those given and those across nodes, in order of their chunks.
  std::vector<std::array<uint32_t, 2>> overlaps;  ///< Chunks whose colliders still overlap, in order.
};

/// `chunks` are in order of node, and `cut_bonds` join chunks of one node. Tolerances are shares of `scale`,
/// which is the diagonal of all the chunks unless it is given. Runs on the current task arena.
Physics build_physics(std::span<const ChunkGeometry> chunks, std::span<const NodePhysicsOptions> nodes,
                      std::span<const Bond> cut_bonds, std::optional<double> scale = {});

}  // namespace rubble
