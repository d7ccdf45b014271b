#pragma once

#include <functional>
#include <span>

#include "traits/traits.h"

namespace rubble {

/// Adds to the bonds those across gaps of up to this share of the model's scale, from the chunks that are flagged.
using GapBridge = std::function<void(const std::vector<bool>& loose, double gap_share)>;

/// Decides which chunks are fixed to the world. What then floats a little way from the rest gets bonds from `bridge`,
/// which adds to `bonds`. Warns of chunks that still have no path to an anchor.
void choose_anchors(std::span<ChunkTraits> chunks, const std::vector<Bond>& bonds, const GapBridge& bridge,
                    const Settings& settings, Diagnostics& diagnostics);

}  // namespace rubble
