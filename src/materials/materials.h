#pragma once

#include "fracture/fracture.h"
#include "images/texel_reader.h"
#include "plan/plan.h"

namespace rubble {

/// A material of the bundle. Its textures are the plan's.
struct ChosenMaterial : Material {
  uint32_t surface = 0;
  uint32_t cracked = 0;  ///< The one to show once a part has cracked, which may be itself.
  bool is_interior = false;
  bool is_cracked = false;
};

/// Decides how every face looks. Afterwards each submesh of an intact mesh or a chunk names one of the results, inner
/// faces have their final UVs, and the plan has their textures. Throws Error.
std::vector<ChosenMaterial> choose_materials(Plan& plan, Fracture& fracture, const Settings& settings,
                                             const TexelReader& read_texels, Diagnostics& diagnostics);

}  // namespace rubble
