#include "materials/tile.h"

#include <algorithm>

namespace rubble {
namespace {

/// Where a texel lies between two of `knots` points that are spread evenly round the tile.
struct BetweenKnots {
  int before, after;
  float share;  ///< Eased, so that slopes meet at the knots.
};

BetweenKnots between_knots(int texel, int knots) {
  const int before = texel * knots / kTileSize;
  const float t = static_cast<float>(texel * knots % kTileSize) / kTileSize;
  return {before, before + 1 == knots ? 0 : before + 1, t * t * (3 - 2 * t)};
}

}  // namespace

Tile& Tile::add_noise(int across, int down, float amplitude, Random& random) {
  // Rows of knots are blended along their length first, which leaves one blend for each texel.
  std::vector<float> knots(across), rows(static_cast<size_t>(down) * kTileSize);
  for (int row = 0; row < down; ++row) {
    for (float& knot : knots) knot = static_cast<float>(random.between(-amplitude, amplitude));
    // Each row is shifted, or the knots would show as a grid.
    const auto shift = static_cast<int>(random.below(kTileSize));
    for (int x = 0; x < kTileSize; ++x) {
      const auto [before, after, share] = between_knots(x, across);
      rows[index(x + shift, row)] = knots[before] + (knots[after] - knots[before]) * share;
    }
  }
  for (int y = 0; y < kTileSize; ++y) {
    const auto [before, after, share] = between_knots(y, down);
    const float *above = &rows[index(0, before)], *below = &rows[index(0, after)];
    float* const values = &values_[index(0, y)];
    for (int x = 0; x < kTileSize; ++x) values[x] += above[x] + (below[x] - above[x]) * share;
  }
  return *this;
}

Tile& Tile::add_octaves(int across, int down, float amplitude, int octaves, float falloff, Random& random) {
  for (int octave = 0; octave < octaves; ++octave, amplitude *= falloff)
    add_noise(std::min(across << octave, kTileSize), std::min(down << octave, kTileSize), amplitude, random);
  return *this;
}

}  // namespace rubble
