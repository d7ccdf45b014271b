#pragma once

#include "geometry/bounds.h"
#include "physics/physics.h"

namespace rubble {

struct ChipPhysics {
  double volume = 0;
  Vec3 centre{};
  Bounds bounds;
  Collider collider;  ///< Some of its own points, with no faces. A box if those are flat.
};

/// The chips of one chunk, whose mesh's vertices each belong to one of `count`. Their volumes add up to `volume`.
std::vector<ChipPhysics> measure_chips(const Mesh& mesh, std::span<const uint32_t> chip_of_vertex, uint32_t count,
                                       double volume);

/// The pairs of a chip of `first` and one of `second` whose colliders come within `gap`, or else one near pair.
std::vector<std::array<uint32_t, 2>> touching_chips(std::span<const ChipPhysics> first,
                                                    std::span<const ChipPhysics> second, double gap);

}  // namespace rubble
