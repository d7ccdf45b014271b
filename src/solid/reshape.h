#pragma once

#include "solid/exposure.h"
#include "solid/patch.h"

namespace rubble {

/// Replaces each patch that hides something by a tube to the other mouth of its opening, or by a sunken one.
void reshape_hiding_patches(Shell& shell, std::vector<Patch>& patches, std::span<const Loop> loops,
                            const Surroundings& round);

}  // namespace rubble
