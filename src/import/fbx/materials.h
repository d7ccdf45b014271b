#pragma once

#include <span>
#include <string>

#include "import/fbx/textures.h"

namespace rubble::import {

/// `uv_names` are those of a mesh that uses the material, since a texture picks its set by name.
ClassicMaterial read_fbx_material(const FbxObject& material, std::span<const std::string> uv_names, FbxWriter writer,
                                  FbxTextures& textures);

}  // namespace rubble::import
