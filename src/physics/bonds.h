#pragma once

#include <span>
#include <vector>

#include "geometry/bounds.h"
#include "physics/physics.h"

namespace rubble {

/// `cut_bonds`, and bonds wherever chunks touch that those leave unconnected, in order of their chunks.
/// `bounds` has a box for each chunk, and `diagonal` is the model's scale.
std::vector<Bond> complete_bonds(std::span<const ChunkGeometry> chunks, std::span<const Bounds> bounds,
                                 std::span<const NodePhysicsOptions> nodes, std::span<const Bond> cut_bonds,
                                 double diagonal);

/// Adds bonds from `loose` chunks to those of other islands that are within `gap`. `bonds` stay in order.
void bridge_gaps(std::span<const ChunkGeometry> chunks, std::span<const NodePhysicsOptions> nodes,
                 const std::vector<bool>& loose, double gap, std::vector<Bond>& bonds);

}  // namespace rubble
