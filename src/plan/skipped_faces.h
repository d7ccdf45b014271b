#pragma once

#include <span>

#include "plan/plan.h"

namespace rubble {

/// Removes the faces of each material that a rule skips, and the vertices that only they used. A mesh may end up empty.
void drop_skipped_faces(std::span<Mesh> meshes, std::span<const PlannedMaterial> materials, Diagnostics& diagnostics);

}  // namespace rubble
