#pragma once

#include <rubble/bundle.h>

#include <vector>

#include "geometry/mesh.h"

namespace rubble {

/// Some of the triangles of one of the bundle's meshes.
struct Faces {
  struct Run {
    uint32_t material;
    std::vector<Triangle> triangles;  ///< Never empty. Their corners count from the first of `mesh.vertices`.
  };

  /// Only its vertices, and which tables they have, are meant.
  rubble_mesh mesh;
  std::vector<Run> runs;  ///< In the order of the mesh's ranges.
};

Faces all_faces(const rubble_bundle& bundle, const rubble_mesh& mesh);

/// A chunk without the faces at which its chips meet. It is closed if they are, and encloses what they do.
/// The positions must be finite.
Faces outer_faces(const rubble_bundle& bundle, uint32_t chunk);

/// For each chip of a chunk. Throws Error if a triangle joins two.
std::vector<Faces> faces_of_chips(const rubble_bundle& bundle, uint32_t chunk);

/// With corners at the same position joined. The positions must be finite.
Shape welded_shape(const rubble_bundle& bundle, const Faces& faces);

}  // namespace rubble
