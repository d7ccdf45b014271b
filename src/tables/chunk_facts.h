#pragma once

#include <vector>

#include "fracture/fracture.h"
#include "geometry/bounds.h"
#include "plan/plan.h"

namespace rubble {

/// What several tables need to know of a chunk.
struct ChunkFacts {
  const PlannedNode* node = nullptr;
  bool cosmetic = false;
  uint32_t surface = 0;  ///< The one with the most area.
  Bounds bounds;
};

std::vector<ChunkFacts> gather_chunk_facts(const Plan& plan, const Fracture& fracture);

}  // namespace rubble
