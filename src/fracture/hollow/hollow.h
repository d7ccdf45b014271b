#pragma once

#include <span>

#include "diagnostics/diagnostics.h"
#include "fracture/recipe.h"
#include "solid/make_solid.h"

namespace rubble {

/// Takes the core out of the bodies of each node whose recipe asks for it. They stay closed solids, which any pattern
/// can break. Runs on the current task arena. Throws Error.
void hollow(const Recipe& recipe, std::span<RepairedNode> nodes, Diagnostics& diagnostics);

}  // namespace rubble
