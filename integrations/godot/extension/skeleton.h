// SPDX-License-Identifier: MIT
// The bones of a broken piece's mesh: one for each chunk, one that never moves, and one for each chip.
#pragma once

#include "piece.h"

namespace rubble_godot {

/// A vertex names its bone in 16 bits. The chips that are left over share the last, which keeps no size.
inline constexpr uint32_t kLastBone = UINT16_MAX;

inline uint32_t count_bones(const rubble_bundle& bundle) {
  return std::min(bundle.chunks.count + bundle.chips.count, kLastBone) + 1;
}

/// For each pose. An intact part goes with its first chunk, and a chip with its chunk until it is loose.
std::vector<uint16_t> list_bones(const Piece& piece);

struct PosedBones {
  std::vector<std::pair<uint32_t, Transform3D>> bones;  ///< Each takes vertices that have been stretched already.
  Bounds bounds;
};

/// As they were `share` of the way through the last step. It leaves out the chips that have kept still `since` then.
PosedBones pose_bones(Piece& piece, const Transform3D& from_world, float share, double since);

}  // namespace rubble_godot
