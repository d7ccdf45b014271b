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
  uint32_t region = 0;
  uint32_t material = 0;  ///< That of its region, or else the one with the most area.
  uint32_t surface = 0;   ///< Likewise.
  Bounds bounds;
  MassProperties mass;
  bool anchored = false;
  bool bullet = false;
  std::optional<double> tag_mass;
  std::optional<uint32_t> group;
  uint32_t cluster = kNone;
};

/// For each chunk, what the plan's rules make of it now that its shape is known. Runs on the current task arena.
std::vector<ChunkTraits> decide_traits(const Plan& plan, const Fracture& fracture, const Physics& physics,
                                       const Settings& settings, Diagnostics& diagnostics);

}  // namespace rubble
