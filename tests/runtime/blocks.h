// Bundles of unit cubes, whose every figure is known without the baker.
#pragma once

#include <rubble/bundle.h>

#include <array>
#include <vector>

#include "bundle/view.h"
#include "bundle/writer.h"

namespace rubble {

constexpr uint32_t kStone = 0, kGlass = 1;
constexpr float kBlockMass = 10, kBlockHealth = 1000;
constexpr double kBlockWeight = kBlockMass * 9.81;
constexpr float kCrackImpulse = 100, kBreakImpulse = 300, kBlastForce = 4000;  // Of stone. Glass has a tenth.
constexpr float kQuietForce = 60, kLoudForce = 6060;

struct Block {
  int x, y, z = 0;  ///< Its lowest corner. Those at y = 0 are anchored, unless the model is a prop.
  uint32_t part = 0;
  uint32_t flags = 0;
  uint32_t group = RUBBLE_NONE;
  uint32_t surface = kStone;
};

/// Row by row from the bottom, so that the block at (x, y) is chunk x + y * width.
std::vector<Block> wall_of(int width, int height, uint32_t flags = 0);
/// Such walls, one behind another along Z.
std::vector<Block> solid_of(int width, int height, int depth);

/// Blocks are in order of part, and bonded where they share a face. Even chunks get boxes, and odd ones hulls.
BundleTables tables_of(const std::vector<Block>& blocks, bool is_prop = false);

/// Makes each block of `side` by `side` by `side` chips, with a mesh of its own. Chip (x, y, z) of block n is row
/// x + side * (y + side * (z + side * n)).
BundleTables with_chips(BundleTables blocks, int side);

/// Has rows in every table: a stone wall with a grouped glass window, a movable door and a textured material.
BundleTables house_tables();
/// The same with rows in the sections that a file may lack. The left and right halves of its wall are clusters.
BundleTables house_with_added_sections();

inline size_t pose_count(const rubble_bundle& bundle) {
  return size_t{bundle.chunks.count} + bundle.parts.count + bundle.chips.count;
}

struct Model {
  explicit Model(std::vector<uint8_t> file, rubble_tier tier = RUBBLE_TIER_WHOLE)
      : bytes(std::move(file)), bundle(bytes, tier) {}
  explicit Model(BundleTables tables) : Model(write_bundle(std::move(tables))) {}
  explicit Model(const std::vector<Block>& blocks, bool is_prop = false) : Model(tables_of(blocks, is_prop)) {}
  Model(const Model&) = delete;

  std::vector<uint8_t> bytes;
  OpenedBundle bundle;
};

}  // namespace rubble
