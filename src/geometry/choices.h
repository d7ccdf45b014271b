#pragma once

#include <cstdint>

// What the settings offer and the cutter or the physics carries out. It lies below all three.
namespace rubble {

inline constexpr uint32_t kMostChunks = 100'000;

enum class Pattern { uniform, impact, glass, wood, brick, shards };

enum class ColliderChoice { by_volume, box, hull };

}  // namespace rubble
