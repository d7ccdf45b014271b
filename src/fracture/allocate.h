#pragma once

#include <span>

#include "fracture/demand.h"
#include "fracture/recipe.h"
#include "solid/make_solid.h"

namespace rubble {

struct Allocation {
  std::vector<std::vector<uint32_t>> counts;  ///< For each body of each node.
  uint32_t shared = 0;  ///< The sum over the nodes that share the model's count. 0 if none of them is to be cut.
  uint32_t wanted = 0;  ///< What that sum was to be.
};

/// Shares out the chunks so that they are about the same size in every body, or in every body of one building if each
/// has a count of its own. Those of the ground are larger. Each body gets at least one.
Allocation allocate_chunks(const Recipe& recipe, std::span<const RepairedNode> nodes);

/// The same among regions, of which those that are glass get finer chunks.
std::vector<uint32_t> share_among(uint32_t total, std::span<const Demand> regions, const std::vector<bool>& is_glass,
                                  double most_for_panes = 1);

}  // namespace rubble
