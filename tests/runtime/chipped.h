// Blocks of 4 x 4 x 4 chips.
#pragma once

#include "runtime/game.h"

namespace rubble {

constexpr float kChipJoules = kBlockHealth / 16;            // The one that a bullet strikes costs half.
constexpr float kLastChipJoules = 0.8f * kBlockHealth / 4;  // Of the one that opens a way through.

inline BundleTables chipped_wall(int width, int height) {
  return with_chips(tables_of(wall_of(width, height, RUBBLE_BULLET)), 4);
}

inline uint32_t chip_at(uint32_t chunk, int x, int y, int z) { return x + 4 * (y + 4 * (z + 4 * chunk)); }

}  // namespace rubble
