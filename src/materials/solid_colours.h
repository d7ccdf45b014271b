#pragma once

#include <span>
#include <vector>

#include "fracture/fracture.h"
#include "materials/gltf_material.h"
#include "plan/plan.h"

namespace rubble {

/// What textures and vertex colours make of one material on one solid. The material's own factor is left out.
struct SolidColour {
  uint32_t solid = 0;
  Float4 colour{1, 1, 1, 1};
  double volume = 0;
};

/// The cut faces behind one material of one node.
struct CutSurface {
  uint32_t node = 0;
  uint32_t material = 0;
  std::vector<SolidColour> solids;  ///< In order of solid. Empty where the material is one plain colour.
  double plain_volume = 0;          ///< Of the node, in that case.
};

/// Fills in `solids` by sampling the outside of each. `colours` go with the plan's materials.
void find_solid_colours(std::span<CutSurface* const> surfaces, std::span<const BaseColour> colours, const Plan& plan,
                        const Fracture& fracture);

}  // namespace rubble
