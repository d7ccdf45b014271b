#pragma once

#include <map>
#include <vector>

#include "import/fbx/placement.h"

namespace rubble::import {

using FbxPlacements = std::map<const FbxObject*, FbxPlacement>;

/// A skin, with the bones where the file has them before any animation plays.
class FbxSkin {
 public:
  /// `node` is the one whose mesh was bound to the bones.
  FbxSkin(const FbxObject& skin, const FbxPlacement& node, const FbxPlacements& placements)
      : skin_(skin), node_(node), placements_(placements) {}

  /// What moves each vertex, in the mesh's own space. Empty if every bone is where it was bound.
  std::vector<Transform> pose(size_t vertex_count, Unpacking& unpacking) const;

 private:
  const FbxObject& skin_;
  const FbxPlacement& node_;
  const FbxPlacements& placements_;
};

/// The first skin that is connected to a geometry, or to a node as in FBX 6. Null if there is none.
const FbxObject* skin_of(const FbxObject& owner);

}  // namespace rubble::import
