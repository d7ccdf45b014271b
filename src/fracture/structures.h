#pragma once

#include <span>
#include <vector>

#include "solid/make_solid.h"

namespace rubble {

/// Bodies of any nodes, but for the ground, whose boxes touch: a house built from a kit, or a stone beside it.
struct Structure {
  std::vector<std::array<uint32_t, 2>> bodies;  ///< A node, and a body of that node.
  Bounds bounds;
  uint32_t buildings = 0;  ///< None for a prop, and several for a terrace.
};

std::vector<Structure> find_structures(std::span<const RepairedNode> nodes);

/// The length that tolerances are shares of: the model's diagonal, or in a level a few times its largest body's.
double scale_of(std::span<const RepairedNode> nodes);

}  // namespace rubble
