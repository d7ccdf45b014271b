#pragma once

#include <string>
#include <vector>

#include "import/fbx/skin.h"
#include "import/reading/reading.h"

namespace rubble::import {

/// What a face picks from the materials and textures that are connected to its node.
struct FbxLook {
  int32_t slot = 0;
  std::vector<int32_t> textures;  ///< One for each of FbxGeometry::textured_properties. Negative for none.

  auto operator<=>(const FbxLook&) const = default;  // NOLINT(modernize-use-nullptr): it compares with 0
};

struct FbxGeometry {
  std::vector<std::pair<FbxLook, Mesh>> primitives;  ///< The faces of each look, in order of first use.
  /// FBX 6 gives textures to faces, in a layer for each property of their materials.
  std::vector<std::string> textured_properties;
  std::vector<std::string> uv_names;
  std::vector<std::string> damaged;  ///< The layers that do not fit the mesh, in words.
};

/// A geometry of the type "Mesh", in its default pose.
FbxGeometry read_fbx_geometry(const FbxObject& geometry, const std::optional<FbxSkin>& skin, Unpacking& unpacking,
                              Skipped& skipped);

}  // namespace rubble::import
