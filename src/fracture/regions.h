#pragma once

#include <vector>

#include "fracture/recipe.h"
#include "solid/body.h"

namespace rubble {

/// Solids that break together, apart from the rest of their body.
struct Region {
  Body body;
  uint32_t material = 0;  ///< What it is made of. Nails and trim do not count.
  uint32_t count = 1;     ///< Of chunks.
  Vec3 grain{};           ///< The long axis of its largest solid.
};

/// Divides the body as the node's `split` asks, and shares `count` chunks among the regions. Each region hangs
/// together. There are more chunks than `count` only if the node's count is not exact.
std::vector<Region> split_body(const Body& body, const NodeRecipe& node, uint32_t count, double reach,
                               double most_for_panes);

}  // namespace rubble
