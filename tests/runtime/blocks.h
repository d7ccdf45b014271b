// Bundles of unit cubes, whose every figure is known without the baker.
#pragma once

#include <rubble/collapse.h>

#include <array>
#include <vector>

#include "bundle/view.h"
#include "bundle/writer.h"

namespace rubble {

constexpr uint32_t kStone = 0, kGlass = 1;
constexpr float kBlockMass = 10, kBlockHealth = 1000;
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

/// Blocks are in order of part, and bonded where they share a face. Even chunks get boxes, and odd ones hulls.
BundleTables tables_of(const std::vector<Block>& blocks, bool is_prop = false);

/// Has rows in every table: a stone wall with a grouped glass window, a movable door and a textured material.
BundleTables house_tables();
/// The same with rows in the sections that release 1 lacks. The left and right halves of its wall are clusters.
BundleTables house_with_added_sections();

struct Structure {
  explicit Structure(const rubble_bundle& bundle) : memory(rubble_structure_size(&bundle) / 8, ~uint64_t{0}) {
    rubble_default_options(&options);
    rubble_structure* made = nullptr;
    rubble_create_structure(&made, &bundle, memory.data(), memory.size() * 8);
    options.structure = made;
  }
  Structure(const Structure&) = delete;

  std::vector<uint64_t> memory;
  rubble_options options{.size = sizeof options};  ///< The defaults, with this structure.
};

struct Model {
  explicit Model(BundleTables tables) : bytes(write_bundle(std::move(tables))), bundle(open_bundle(bytes)) {}
  explicit Model(const std::vector<Block>& blocks, bool is_prop = false) : Model(tables_of(blocks, is_prop)) {}
  Model(const Model&) = delete;

  std::vector<uint8_t> bytes;
  rubble_bundle bundle;
  Structure structure{bundle};
  rubble_options options = structure.options;
};

}  // namespace rubble
