#pragma once

#include "plan/plan.h"

namespace rubble {

/// How the cutter is to break `node`, whose placed mesh is `mesh`. Throws Error.
NodeRecipe recipe_for(const Node& node, Mesh mesh, const Plan& plan, const Settings& settings);

/// Says how the recipe, which has all its nodes, is to count its chunks.
void choose_count(Recipe& recipe, const Settings& settings);

}  // namespace rubble
