#pragma once

#include <span>

#include "geometry/mesh.h"

namespace rubble {

/// Gives the vertices of `triangles` tangents that follow the first UV set, as glTF's normal maps expect.
/// The mesh has a row of `tangents` for each vertex.
void set_tangents(Mesh& mesh, std::span<const Triangle> triangles);

}  // namespace rubble
