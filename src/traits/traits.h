#pragma once

#include <vector>

#include "fracture/fracture.h"
#include "geometry/bounds.h"
#include "plan/plan.h"

namespace rubble {

/// How a chunk behaves in play.
struct ChunkTraits {
  const PlannedNode* node = nullptr;
  bool cosmetic = false;
  uint32_t surface = 0;  ///< The one with the most area.
  Bounds bounds;
  MassProperties mass;
  bool anchored = false;
};

/// For each chunk, what the plan's rules make of it now that its shape is known. Runs on the current task arena.
std::vector<ChunkTraits> decide_traits(const Plan& plan, const Fracture& fracture, const Physics& physics,
                                       const Settings& settings, Diagnostics& diagnostics);

}  // namespace rubble
