#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "geometry/mesh.h"

namespace rubble {

// Each function takes a glTF material object as text.

/// Where a material's colour comes from.
struct BaseColour {
  Float4 factor{1, 1, 1, 1};
  uint32_t texture = kNone;
  uint32_t uv_set = 0;
  std::array<Vec2, 3> uv_transform{{{1, 0}, {0, 1}, {0, 0}}};  ///< By columns, the offset last.
  bool opaque = true;                                          ///< Alpha means nothing.
  bool blends = false;                                         ///< Alpha is opacity, not a cut-out.
  uint32_t normal_map = kNone;
};

BaseColour read_base_colour(const std::string& gltf);

/// Whether it has the mark that Rubble's GLB gives to interiors.
bool is_marked_interior(const std::string& gltf);

struct CutLook {
  Float4 colour{};
  uint32_t texture = kNone;
  uint32_t normal_map = kNone;
  bool metal = false;   ///< Counts where a texture, not the material, says what is metal.
  bool glossy = false;  ///< It breaks to a smooth face, as glass does.
};

/// A material for the cut faces behind `outer`. It keeps what belongs to the substance, such as its transmission,
/// and none of the textures or coatings.
std::string cut_material(const std::string& outer, const CutLook& look);

/// The material with every texture read through the first UV set.
std::string on_first_uv_set(const std::string& gltf);

std::string with_textures_renumbered(const std::string& gltf, const std::function<uint32_t(uint32_t)>& new_index);

}  // namespace rubble
