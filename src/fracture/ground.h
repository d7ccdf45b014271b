#pragma once

#include <span>

#include "fracture/recipe.h"
#include "solid/make_solid.h"

namespace rubble {

/// Marks the bodies that are ground: a lawn, a terrain or a street. A house that is one body with its ground becomes
/// a body of its own, while stones and plants stay with the ground.
void set_ground_apart(const Recipe& recipe, std::span<RepairedNode> nodes);

}  // namespace rubble
