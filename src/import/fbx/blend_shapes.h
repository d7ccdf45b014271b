#pragma once

#include <span>

#include "import/fbx/document.h"

namespace rubble::import {

/// Moves the geometry's vertices by its blend shapes, at their saved weights. False if none of them moves.
bool apply_blend_shapes(const FbxObject& geometry, std::span<Vec3> positions, Unpacking& unpacking);

}  // namespace rubble::import
