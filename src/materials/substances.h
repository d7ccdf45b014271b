#pragma once

#include <string_view>

#include "images/pixels.h"

namespace rubble {

/// What a built-in texture shows.
enum class Substance : uint8_t { plain, stone, concrete, brick, plaster, wood };

std::string_view name_of(Substance substance);

/// The substance that has the surface's name, or else `plain`.
Substance substance_of(std::string_view surface);

/// The mean of every colour map, as a linear value. A material's factor is divided by it.
inline constexpr float kMeanShade = 0.7F;

/// Maps that tile, of a broken face. Wood's grain runs along u, and so do the courses of brick.
struct SubstanceMaps {
  Pixels colour;  ///< Grey, for the material's factor to tint.
  Pixels normal;  ///< In tangent space with green up, as in glTF.
};

SubstanceMaps generate_maps(Substance substance);

}  // namespace rubble
