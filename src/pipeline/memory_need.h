#pragma once

#include <cstdint>

#include "geometry/scene.h"
#include "settings/settings.h"

namespace rubble {

/// In bytes, for the bake of one scene.
struct MemoryNeed {
  uint64_t least = 0;
  uint64_t likely = 0;
};

/// `least` may count parts that the bake leaves out, but only while it is within `available`. Throws Error.
MemoryNeed estimate_memory(const Scene& scene, const Settings& settings, uint64_t available);

}  // namespace rubble
