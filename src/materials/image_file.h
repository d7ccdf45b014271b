#pragma once

#include <filesystem>

#include "geometry/scene.h"

namespace rubble {

/// The image that the configuration names for cut faces, as a PNG or a JPEG. Throws Error.
Image read_interior_image(const std::filesystem::path& file);

}  // namespace rubble
