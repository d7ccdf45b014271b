#pragma once

#include <span>

#include "materials/solid_colours.h"

namespace rubble {

/// One interior material serves solids of many colours: it has `level`, and vertex colours darken that to each solid's.
struct TintLevel {
  Float4 level{1, 1, 1, 1};
  bool varies = false;  ///< False if `level` suits every solid as it is.
};

TintLevel choose_tint_level(std::span<const SolidColour> solids);

/// The vertex colour that takes `level` to `colour`, or to the brightest colour of that hue within reach.
Float4 tint_for(const Float4& colour, const Float4& level);

}  // namespace rubble
