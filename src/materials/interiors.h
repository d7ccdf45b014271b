#pragma once

#include <optional>
#include <vector>

#include "colours/gltf_material.h"
#include "materials/inner_faces.h"
#include "materials/material_list.h"
#include "materials/solid_colours.h"

namespace rubble {

/// A parallelogram of UV coordinates.
struct AtlasRegion {
  Vec2 corner, across, down;
};

/// How to draw some inner faces.
struct Interior {
  uint32_t row = 0;     ///< Of the material table.
  double uv_scale = 1;  ///< Repeats of the texture, or widths of the region, in a metre.
  std::optional<AtlasRegion> atlas;
  bool has_normal_map = false;
};

struct InteriorContext {
  Plan& plan;
  const Settings& settings;
  MaterialList& materials;
  std::span<const BaseColour> colours;  ///< Of the plan's materials.
  double diagonal;                      ///< Of the model.
  const TexelReader& read_texels;
  Diagnostics& diagnostics;
};

/// Sets the `interior` of each chunk's `faces` to one of the results. Adds their materials and textures. Throws Error.
std::vector<Interior> design_interiors(const InteriorContext& context, const Fracture& fracture,
                                       std::span<std::vector<InnerFace>> faces);

}  // namespace rubble
