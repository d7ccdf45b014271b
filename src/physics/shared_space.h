#pragma once

#include <span>
#include <vector>

#include "geometry/bounds.h"
#include "physics/physics.h"

namespace rubble {

/// For each chunk, the share of its volume that counts as its own. Space that regions of one node share goes to the
/// thinnest of them, so a beam weighs what a beam does and the wall it is sunk into weighs less. `bounds` has a box
/// for each chunk.
std::vector<double> own_shares(std::span<const ChunkGeometry> chunks, std::span<const Bounds> bounds,
                               std::span<const Bond> cut_bonds);

}  // namespace rubble
