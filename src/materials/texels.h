#pragma once

#include "geometry/mesh.h"
#include "scene/pixels.h"
#include "scene/scene.h"

namespace rubble {

/// The linear colour of the texel under `uv` in an sRGB image, wrapped as `texture` says.
Float4 texel_at(const Pixels& pixels, const Texture& texture, Vec2 uv);

}  // namespace rubble
