// SPDX-License-Identifier: MIT
#pragma once

#include "poses.h"

namespace rubble_godot {

/// A lightmap has no room for cut faces, so each takes the light of one spot on the skin nearby. Gives the lightmap UV
/// of that spot for each pose.
std::vector<Vector2> find_lightmap_spots(const rubble_bundle& bundle, std::span<const uint32_t> pose_of_vertex);

}  // namespace rubble_godot
