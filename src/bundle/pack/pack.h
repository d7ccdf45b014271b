#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bundle/writer.h"

namespace rubble {

struct PackedSection {
  std::string type;
  std::vector<uint8_t> bytes;
  uint32_t stride = 1;
};

/// The sections that stand for all but the model, strings, parts, tags, materials, images, surfaces and sounds, with
/// `parts` and `part_colliders` changed to name the colliders as they will be decoded. `chunk_bonds` is CBND.
///
/// Nothing, and no change, if packing would lose something that matters: a number is not finite, no grid is fine
/// enough, or the tables are not laid out as the baker's are.
std::optional<std::vector<PackedSection>> pack_tables(BundleTables& tables, std::span<const uint32_t> chunk_bonds);

}  // namespace rubble
