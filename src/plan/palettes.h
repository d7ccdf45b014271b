#pragma once

#include <span>

#include "images/texel_reader.h"
#include "plan/plan.h"

namespace rubble {

/// Carries out the material rule `colours`. Such a material gets a copy for each surface, with that surface as its
/// rule, and each shell goes to one of the copies. So all that follows needs no word of colours.
void divide_by_palettes(std::span<Mesh> meshes, Plan& plan, const TexelReader& read_texels, Diagnostics& diagnostics);

}  // namespace rubble
