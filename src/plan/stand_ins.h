#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace rubble {

/// The N of `Rock_LOD1`, `Rock-lod1`, `Rock.LOD_1`, `Rock (LOD 1)`, `RockLOD1` or `LOD1_Rock`.
std::optional<uint32_t> detail_level(std::string_view name);

/// Whether Unreal or Godot would take a node of this name for a collision shape that is never drawn.
bool is_collision_stand_in(std::string_view name);

/// Whether Godot would make a navigation mesh or an occluder of a mesh of this name, and not draw it.
bool is_helper_mesh(std::string_view name);

/// Whether Godot would leave out a node of this name, with all below it.
bool is_never_imported(std::string_view name);

}  // namespace rubble
