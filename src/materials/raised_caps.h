#pragma once

#include "materials/inner_faces.h"

namespace rubble {

/// Lifts each flat cap by `step` for every larger cap of another look that it lies on, so that it shows and does not
/// flicker. The chunk stays closed, and none of its points moves. Such a cap's run then names new triangles at the end
/// of the mesh, and the submeshes are left for the caller to make again.
void raise_covered_caps(Chunk& chunk, std::span<InnerFace> faces, double step);

}  // namespace rubble
