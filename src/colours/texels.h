#pragma once

#include "geometry/mesh.h"
#include "images/texel_reader.h"

namespace rubble {

/// In an image of this width and height, wrapped as `texture` says.
TexelPlace texel_under(Vec2 uv, const Texture& texture, const std::array<uint32_t, 2>& size);

/// Of a texel of an sRGB image.
Float4 linear_colour(const Texel& texel);

}  // namespace rubble
