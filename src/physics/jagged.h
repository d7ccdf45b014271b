#pragma once

#include "physics/fitted_chunk.h"

namespace rubble {

/// Cuts the colliders of each jagged chunk back until they are clear of the standing hulls of its region's other
/// chunks, as far as a least volume allows.
void cut_back_jagged(std::span<FittedChunk> chunks);

}  // namespace rubble
