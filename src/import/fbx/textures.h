#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "import/fbx/document.h"
#include "import/reading/classic_material.h"

namespace rubble::import {

inline constexpr const char* kFurtherLayers = "all but the first layer of a texture";

/// Finds the images of a file's textures, inside it or on the disk.
class FbxTextures {
 public:
  FbxTextures(const FbxDocument& document, Reading& reading);

  /// `source` is a texture, or a stack or graph of them, whose first image is taken. What glTF cannot hold of it is
  /// added to the material's `left_out`.
  std::optional<TextureUse> use(const FbxObject& source, std::span<const std::string> uv_names,
                                ClassicMaterial& material);

 private:
  std::optional<uint32_t> image(const FbxObject& texture);

  Reading& reading_;
  /// Only one of the clips that name a file holds its bytes.
  std::map<std::string, const FbxObject*> clips_by_path_, clips_by_name_;
  std::map<const FbxObject*, std::optional<uint32_t>> embedded_;
};

}  // namespace rubble::import
