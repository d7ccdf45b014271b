#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace rubble {

/// The N of `_LODN`, in any letter case.
std::optional<uint32_t> detail_level(std::string_view name);

/// Whether Unreal or Godot would take a node of this name for a collision shape that is never drawn.
bool is_collision_stand_in(std::string_view name);

}  // namespace rubble
