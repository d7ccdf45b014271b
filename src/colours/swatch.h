#pragma once

#include <span>
#include <vector>

#include "colours/gltf_material.h"
#include "images/texel_reader.h"

namespace rubble {

/// Some faces of one mesh that have one material, and the colour that covers most of them.
struct Swatch {
  const Mesh* mesh = nullptr;
  uint32_t material = 0;
  std::vector<uint32_t> triangles;  ///< At least one.

  Float4 colour{1, 1, 1, 1};   ///< What the texture and vertex colours give, without the material's own factor.
  bool lacks_texture = false;  ///< The texture cannot be decoded, and `colour` goes without it.
};

/// What a model's colours come from.
struct Paintwork {
  std::span<const BaseColour> materials;
  std::span<const Texture> textures;
  std::span<const Image> images;
};

/// A swatch for each material of each shell, as far as `is_wanted` has the material. They cover all such triangles.
std::vector<Swatch> swatches_of_shells(const Mesh& mesh, const std::vector<bool>& is_wanted);

/// Sets each `colour`, on the current task arena. Returns the images that turned out to be damaged.
std::vector<uint32_t> sample_swatches(std::span<Swatch> swatches, const Paintwork& paintwork,
                                      const TexelReader& read_texels);

/// With the material's factor.
Float4 seen_colour(const Swatch& swatch, const Paintwork& paintwork);

}  // namespace rubble
