#pragma once

#include <span>
#include <string>

#include "import/fbx/textures.h"

namespace rubble::import {

/// A material as some faces have it.
struct FbxMaterialUse {
  const FbxObject* material = nullptr;                                  ///< Null for faces that have only textures.
  std::vector<std::pair<std::string, const FbxObject*>> face_textures;  ///< Each with the property that it is for.

  auto operator<=>(const FbxMaterialUse&) const = default;  // NOLINT(modernize-use-nullptr): it compares with 0
};

/// `uv_names` are those of a mesh that uses the material, since a texture picks its set by name.
ClassicMaterial read_fbx_material(const FbxMaterialUse& use, std::span<const std::string> uv_names, FbxWriter writer,
                                  FbxTextures& textures);

}  // namespace rubble::import
