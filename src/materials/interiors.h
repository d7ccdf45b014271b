#pragma once

#include <optional>
#include <vector>

#include "materials/material_list.h"
#include "materials/tints.h"

namespace rubble {

/// How to draw the cut faces behind one material of one node.
struct Interior {
  CutSurface faces;
  uint32_t row = 0;  ///< Of the material table.
  double uv_scale = 1;
  std::optional<Float4> tint_level;  ///< Set if the faces need vertex colours to get their solids' colours.
};

/// One for each node and material that has cut faces, in that order. Adds their materials and textures. Throws Error.
std::vector<Interior> design_interiors(Plan& plan, const Fracture& fracture, const Settings& settings,
                                       MaterialList& materials);

}  // namespace rubble
