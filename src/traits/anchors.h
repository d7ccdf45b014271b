#pragma once

#include <span>

#include "traits/traits.h"

namespace rubble {

/// Decides which chunks are fixed to the world. Warns of chunks that no path of bonds leads from to an anchor.
void choose_anchors(std::span<ChunkTraits> chunks, std::span<const Bond> bonds, const Settings& settings,
                    Diagnostics& diagnostics);

}  // namespace rubble
