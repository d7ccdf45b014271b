#pragma once

#include <assimp/types.h>

#include <string>

#include "geometry/matrix.h"

namespace rubble::import {

/// Entries that are only the rounding of a float's sine become 0, so that a quarter turn keeps walls upright.
Transform to_transform(const aiMatrix4x4& matrix);

/// Whether the format, or the file, says which way is up.
bool states_up_axis(const std::string& extension);

}  // namespace rubble::import
