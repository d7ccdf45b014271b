#pragma once

#include <string>

#include "geometry/scene.h"

namespace rubble::test_models {

/// The bytes of a GLB file. Parts are moved but not turned, and meshes have normals, one UV set and no texture.
std::string write_glb(const Scene& scene);

}  // namespace rubble::test_models
