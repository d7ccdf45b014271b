#pragma once

#include "plan/plan.h"

namespace rubble {

/// How the cutter is to break `node`, whose placed mesh is `mesh`. Throws Error.
NodeRecipe recipe_for(const Node& node, Mesh mesh, const Plan& plan, const Settings& settings);

/// A count for a prop: about a dozen for a chair, and a few dozen for a cart.
uint32_t count_for_size(const Recipe& recipe);

}  // namespace rubble
