#pragma once

#include <rubble/bundle.h>

#include <cstdint>
#include <map>
#include <vector>

#include "geometry/vec.h"

namespace rubble {

/// From 0xRRGGBB in sRGB.
Vec3 linear_colour(uint32_t srgb);

/// A linear colour for each number in `numbers`, which has one for each chunk. RUBBLE_NONE gets no colour.
/// Numbers whose chunks touch get colours that are far apart, and a colour is used again only as that allows or needs.
std::map<uint32_t, Vec3> contrasting_colours(const rubble_bundle& bundle, const std::vector<uint32_t>& numbers);

/// For each chip, its chunk's colour made lighter or darker, and other than that of the chips beside it.
std::vector<Vec3> shades_of_chips(const rubble_bundle& bundle, const std::vector<Vec3>& chunk_colours);

}  // namespace rubble
