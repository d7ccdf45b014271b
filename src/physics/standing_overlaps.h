#pragma once

#include <span>
#include <vector>

#include "physics/fitted_chunk.h"
#include "physics/near_pairs.h"

namespace rubble {

/// The pairs of split, hollow or jagged chunks of one node where either, once freed, would start well inside the
/// other's standing colliders. Those are not trimmed, since that would open gaps. The pairs are in order.
std::vector<IndexPair> standing_overlaps(std::span<const FittedChunk> chunks, double model_diagonal);

}  // namespace rubble
