#pragma once

#include <span>

#include "geometry/mesh.h"

namespace rubble {

/// How unlike two linear colours look, from 0 to about 2. Shade counts for less than hue, since kits paint light and
/// shadow into their textures.
double colour_difference(const Float4& a, const Float4& b);

/// The mean of the largest cluster among at least one linear colour, each weighted by its alpha. The mean of them all
/// would make a white house with a red roof pink inside.
Float4 main_colour(std::span<const Float4> samples);

}  // namespace rubble
