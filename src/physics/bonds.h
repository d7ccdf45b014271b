#pragma once

#include <span>
#include <vector>

#include "geometry/bounds.h"
#include "physics/physics.h"

namespace rubble {

/// `cut_bonds`, and bonds wherever chunks touch that those leave unconnected, in order of their chunks.
/// `bounds` has a box for each chunk, and `diagonal` is the model's.
std::vector<Bond> complete_bonds(std::span<const ChunkGeometry> chunks, std::span<const Bounds> bounds,
                                 std::span<const NodePhysicsOptions> nodes, std::span<const Bond> cut_bonds,
                                 double diagonal);

}  // namespace rubble
