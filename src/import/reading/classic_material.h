#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "geometry/vec.h"
#include "import/reading/reading.h"

namespace rubble::import {

// glTF's numbers for Texture::wrap_s and wrap_t.
inline constexpr uint32_t kClampToEdge = 33071;
inline constexpr uint32_t kMirroredRepeat = 33648;

/// For a material that does not say.
inline constexpr double kUsualRoughness = 0.8;

struct TextureUse {
  uint32_t texture = 0;  ///< Into Scene::textures.
  uint32_t uv_set = 0;
  Vec2 offset{0, 0};  ///< With v pointing up.
  Vec2 scale{1, 1};
};

/// A material as formats older than glTF describe one.
struct ClassicMaterial {
  std::string name;
  std::array<double, 3> colour{0.8, 0.8, 0.8};
  std::array<double, 3> emission{};
  double opacity = 1;
  double metallic = 0;
  std::optional<double> roughness;
  std::optional<double> shininess;  ///< A Phong exponent, used where there is no roughness.
  bool two_sided = false;
  std::optional<TextureUse> colour_map;
  std::optional<TextureUse> normal_map;
  std::optional<TextureUse> emission_map;
  std::optional<TextureUse> occlusion_map;
  std::optional<TextureUse> bump_map;  ///< Normals or heights: the file does not say which.
  std::optional<TextureUse> roughness_map;
  std::optional<TextureUse> gloss_map;  ///< White is smooth. Used where there is no roughness map.
  std::optional<TextureUse> metallic_map;
  std::optional<TextureUse> opacity_map;
  double colour_map_strength = 1;
  double emission_map_strength = 1;
  double normal_map_strength = 1;
  std::set<std::string> left_out;  ///< What the file gives that has no place here, in words, for a note.
};

/// The nearest glTF material.
ReadMaterial to_gltf_material(const ClassicMaterial& material, Reading& reading);

}  // namespace rubble::import
