#pragma once

#include <span>

#include "diagnostics/diagnostics.h"
#include "fracture/allocate.h"

namespace rubble {

/// What came of breaking one node.
struct NodeOutcome {
  uint32_t asked = 0;
  uint32_t made = 0;
  bool pattern_replaced = false;
  bool has_lattice = false;  ///< Some of it is glass or brick, which may miss its count.
};

/// Throws Error if the node did not come out as a solid that can be cut.
void refuse_unusable(const NodeRecipe& node, const RepairedNode& solid);

/// Of a body's diagonal. Rounding to floats would begin to show in a thinner wall.
inline constexpr double kThinnestWallShare = 1e-4;

/// Throws Error if the walls that were asked for are thinner than that.
void refuse_too_thin_walls(const NodeRecipe& node, const Bounds& bounds);

void report_repairs(const NodeRecipe& node, const RepairedNode& solid, Diagnostics& diagnostics);
void report_outcome(const NodeRecipe& node, const NodeOutcome& outcome, Diagnostics& diagnostics);
void report_allocation(const Recipe& recipe, std::span<const RepairedNode> nodes, const Allocation& allocation,
                       Diagnostics& diagnostics);

}  // namespace rubble
