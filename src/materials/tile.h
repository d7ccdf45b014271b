#pragma once

#include <cstdint>
#include <vector>

#include "geometry/random.h"

namespace rubble {

/// Texels along each side of a tile. Twice as many would take longer to draw and encode than a small model to bake.
inline constexpr int kTileSize = 128;

/// A number for each texel of a square that repeats, by rows. Only arithmetic and square roots go into one, so it is
/// the same on every machine.
class Tile {
 public:
  explicit Tile(float value = 0) : values_(size_t{kTileSize} * kTileSize, value) {}

  float& at(int x, int y) { return values_[index(x, y)]; }
  float at(int x, int y) const { return values_[index(x, y)]; }

  /// Adds smooth noise from -`amplitude` to `amplitude`, with so many bumps across the tile and down it.
  Tile& add_noise(int across, int down, float amplitude, Random& random);

  /// Adds `octaves` of noise, each twice as fine as the last and `falloff` times as strong.
  Tile& add_octaves(int across, int down, float amplitude, int octaves, float falloff, Random& random);

 private:
  static size_t index(int x, int y) { return (y & (kTileSize - 1)) * kTileSize + (x & (kTileSize - 1)); }

  std::vector<float> values_;
};

template <class Visit>
void for_each_texel(const Visit& visit) {
  for (int y = 0; y < kTileSize; ++y) {
    for (int x = 0; x < kTileSize; ++x) visit(x, y);
  }
}

}  // namespace rubble
