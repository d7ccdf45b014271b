// Each substance is drawn as a shade and a height. The numbers in the drawing functions were chosen by eye, and lengths
// are in texels.
#include "materials/substances.h"

#include <algorithm>
#include <array>

#include "materials/tile.h"

namespace rubble {
namespace {

constexpr std::array<std::string_view, 6> kSubstanceNames{"plain", "stone", "concrete", "brick", "plaster", "wood"};

struct Relief {
  Tile shade{1};  ///< How light it looks, against the mean.
  Tile height;
};

float pick(Random& random, double low, double high) { return static_cast<float>(random.between(low, high)); }

struct Flecks {
  int count;
  float least_radius, most_radius;
  float darkest, lightest;
  float rise;  ///< Of a fleck's radius. Pores are below zero.
};

/// Scatters angular grains, most of them small.
void add_flecks(Relief& relief, const Flecks& flecks, Random& random) {
  for (int i = 0; i < flecks.count; ++i) {
    const auto x = static_cast<int>(random.below(kTileSize)), y = static_cast<int>(random.below(kTileSize));
    const float size = pick(random, 0, 1), shade = pick(random, flecks.darkest, flecks.lightest);
    const float radius = flecks.least_radius + (flecks.most_radius - flecks.least_radius) * size * size;
    std::array<std::array<float, 2>, 3> sides{};
    for (auto& side : sides) side = {pick(random, -1.5, 1.5), pick(random, -1.5, 1.5)};
    const int reach = static_cast<int>(radius) + 1;
    for (int row = -reach; row <= reach; ++row) {
      for (int column = -reach; column <= reach; ++column) {
        const auto u = static_cast<float>(column), v = static_cast<float>(row);
        float distance = std::sqrt(u * u + v * v);
        for (const auto& side : sides) distance = std::max(distance, side[0] * u + side[1] * v);
        const float depth = std::max(radius - distance, 0.0F);
        float& texel = relief.shade.at(x + column, y + row);
        texel += (shade - texel) * std::min(depth, 1.0F);
        relief.height.at(x + column, y + row) += flecks.rise * std::min(depth, radius / 2);
      }
    }
  }
}

/// Breaks the face into tilted facets that meet in creases: the lowest of some leaning cones.
void add_facets(Relief& relief, int across, float steepness, float contrast, Random& random) {
  const int spacing = kTileSize / across;
  Tile lowest(kTileSize), tone;
  for (int cell = 0; cell < across * across; ++cell) {
    const int x = cell % across * spacing + static_cast<int>(random.below(spacing));
    const int y = cell / across * spacing + static_cast<int>(random.below(spacing));
    const float lean_x = pick(random, -0.3, 0.3), lean_y = pick(random, -0.3, 0.3), own_tone = pick(random, -1, 1);
    const int reach = spacing * 5 / 4;
    for (int row = -reach; row <= reach; ++row) {
      for (int column = -reach; column <= reach; ++column) {
        const auto u = static_cast<float>(column), v = static_cast<float>(row);
        const float height = std::max(std::abs(u + v / 2), std::abs(v - u / 3)) + u * lean_x + v * lean_y;
        if (height >= lowest.at(x + column, y + row)) continue;
        lowest.at(x + column, y + row) = height;
        tone.at(x + column, y + row) = own_tone;
      }
    }
  }
  for_each_texel([&](int x, int y) {
    relief.height.at(x, y) -= steepness * lowest.at(x, y);
    relief.shade.at(x, y) += contrast * (tone.at(x, y) - lowest.at(x, y) / static_cast<float>(spacing));
  });
}

void draw_plain(Relief& relief, Random& random) {
  relief.shade.add_octaves(4, 4, 0.035F, 5, 0.85F, random);
  relief.height.add_octaves(5, 5, 2.5F, 4, 0.5F, random);
  add_facets(relief, 4, 0.25F, 0.05F, random);
}

void draw_stone(Relief& relief, Random& random) {
  relief.shade.add_octaves(4, 5, 0.045F, 5, 0.9F, random);
  relief.height.add_octaves(5, 7, 2.5F, 4, 0.5F, random);
  add_facets(relief, 4, 0.4F, 0.09F, random);
  add_flecks(relief, {125, 0.8F, 2, 0.65F, 1.15F, 0}, random);
}

void draw_concrete(Relief& relief, Random& random) {
  relief.shade.add_octaves(4, 4, 0.035F, 5, 1, random);
  relief.height.add_octaves(4, 4, 3.5F, 5, 0.55F, random);
  add_flecks(relief, {120, 2, 9, 0.62F, 1.2F, 0.6F}, random);
  add_flecks(relief, {50, 1, 2.5F, 0.45F, 0.65F, -1}, random);
}

void draw_brick(Relief& relief, Random& random) {
  constexpr int kCourses = 4, kBricksInACourse = 2, kHigh = kTileSize / kCourses, kLong = kTileSize / kBricksInACourse;
  std::array<std::array<float, kBricksInACourse>, kCourses> tones{};
  for (auto& course : tones) std::ranges::generate(course, [&] { return pick(random, -1, 1); });
  Tile ragged;
  ragged.add_octaves(12, 12, 1.1F, 2, 0.7F, random);
  for_each_texel([&](int x, int y) {
    const int course = y / kHigh, along = (x + course % 2 * kLong / 2) % kTileSize;
    const int to_joint = std::min({y % kHigh, kHigh - 1 - y % kHigh, along % kLong, kLong - 1 - along % kLong});
    const float clay = std::clamp((static_cast<float>(to_joint) + ragged.at(x, y) - 1.2F) / 1.5F, 0.0F, 1.0F);
    const float tone = tones[course][along / kLong];
    relief.shade.at(x, y) = 0.68F + clay * (0.32F + 0.1F * tone);
    relief.height.at(x, y) = clay * (1.8F + tone);
  });
  relief.shade.add_octaves(8, 8, 0.04F, 4, 1, random);
  relief.height.add_octaves(6, 6, 2.5F, 4, 0.55F, random);
  add_flecks(relief, {90, 0.8F, 2.5F, 0.6F, 1.15F, -0.7F}, random);
}

void draw_plaster(Relief& relief, Random& random) {
  relief.shade.add_octaves(4, 4, 0.035F, 5, 0.9F, random);
  relief.height.add_octaves(5, 5, 4, 5, 0.55F, random);
  add_flecks(relief, {40, 2, 7, 0.85F, 1.12F, 0.5F}, random);
  add_flecks(relief, {110, 0.8F, 3, 0.6F, 0.85F, -0.9F}, random);
}

void draw_wood(Relief& relief, Random& random) {
  constexpr float kRings = 8;
  Tile drift;
  drift.add_octaves(2, 3, 0.4F, 2, 0.35F, random);
  for_each_texel([&](int x, int y) {
    // A year's growth darkens slowly and ends at once.
    const float years = static_cast<float>(y) * (kRings / kTileSize) + drift.at(x, y) + kRings;
    const float season = years - static_cast<float>(static_cast<int>(years));
    const float late = std::min(season * season * season, (1 - season) * 6);
    relief.shade.at(x, y) -= 0.34F * late;
    relief.height.at(x, y) = 1.5F * late;
  });
  relief.shade.add_octaves(2, 16, 0.06F, 3, 1.1F, random);
  relief.height.add_octaves(2, 12, 2.2F, 3, 0.6F, random);
}

uint8_t to_byte(float share) { return static_cast<uint8_t>(std::clamp(share * 256, 0.0F, 255.0F)); }

template <class ColourAt>
Pixels painted(const ColourAt& colour_at) {
  Pixels pixels{kTileSize, kTileSize, std::vector<uint8_t>(size_t{4} * kTileSize * kTileSize, 255)};
  for_each_texel([&](int x, int y) {
    std::ranges::transform(colour_at(x, y), &pixels.rgba[size_t{4} * (y * kTileSize + x)], to_byte);
  });
  return pixels;
}

Pixels colour_map(const Tile& shade) {
  constexpr double kEncodedMean = 0.854;  // kMeanShade in sRGB.
  double sum = 0;
  for_each_texel([&](int x, int y) { sum += shade.at(x, y); });
  const auto gain = static_cast<float>(kEncodedMean * kTileSize * kTileSize / sum);
  return painted([&](int x, int y) {
    const float grey = shade.at(x, y) * gain;
    return std::array{grey, grey, grey};
  });
}

Pixels normal_map(const Tile& height) {
  return painted([&](int x, int y) {
    const float right = (height.at(x - 1, y) - height.at(x + 1, y)) / 2;
    const float up = (height.at(x, y + 1) - height.at(x, y - 1)) / 2;
    const float half = 0.5F / std::sqrt(right * right + up * up + 1);
    return std::array{0.5F + right * half, 0.5F + up * half, 0.5F + half};
  });
}

}  // namespace

std::string_view name_of(Substance substance) { return kSubstanceNames[static_cast<size_t>(substance)]; }

Substance substance_of(std::string_view surface) {
  const auto* const found = std::ranges::find(kSubstanceNames, surface);
  return found == kSubstanceNames.end() ? Substance::plain : static_cast<Substance>(found - kSubstanceNames.begin());
}

SubstanceMaps generate_maps(Substance substance) {
  constexpr std::array kDrawings{draw_plain, draw_stone, draw_concrete, draw_brick, draw_plaster, draw_wood};
  Random random(static_cast<uint64_t>(substance));
  Relief relief;
  kDrawings[static_cast<size_t>(substance)](relief, random);
  return {colour_map(relief.shade), normal_map(relief.height)};
}

}  // namespace rubble
