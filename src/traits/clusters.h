#pragma once

#include <span>

#include "traits/traits.h"

namespace rubble {

/// Groups the chunks into compact, connected clusters that keep to one surface and region where they can.
void choose_clusters(std::span<ChunkTraits> chunks, std::span<const Bond> bonds, const Settings& settings,
                     Diagnostics& diagnostics);

}  // namespace rubble
