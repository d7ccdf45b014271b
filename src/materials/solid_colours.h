#pragma once

#include <map>
#include <optional>
#include <span>

#include "colours/gltf_material.h"
#include "fracture/fracture.h"
#include "images/texel_reader.h"
#include "plan/plan.h"

namespace rubble {

/// The inner faces behind one material of one solid.
struct CutSolid {
  double area = 0;
  /// What textures and vertex colours make of the outside, without the material's own factor. None if the solid has
  /// no face of that material.
  std::optional<Float4> colour;
  size_t shade = 0;  ///< Which of the material's shades stands for that colour.
};

/// By node and material, and then by solid.
using CutSurfaces = std::map<std::array<uint32_t, 2>, std::map<uint32_t, CutSolid>>;

/// Sets each `colour` by sampling the outside. `colours` go with the plan's materials.
void find_solid_colours(CutSurfaces& surfaces, std::span<const BaseColour> colours, const Plan& plan,
                        const Fracture& fracture, const TexelReader& read_texels, Diagnostics& diagnostics);

}  // namespace rubble
