// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <optional>

#include "servers.h"

namespace rubble_godot {

using namespace godot;

/// In metres: how far an engine lets a body sink into a floor, and leaves it there.
inline constexpr float kEngineSlop = 0.02F;

/// Questions about the game's own bodies.
struct Level {
  struct Hit {
    Vector3 position, normal;
    Rid body;
    int64_t object, shape;
  };

  /// The first front face on the line of a body that `counts`.
  std::optional<Hit> cast(const Vector3& from, const Vector3& to, int64_t mask,
                          const std::function<bool(const Hit&)>& counts) const;

  Rid space;
  /// What only a script can say. internal/level.gd has each one's contract.
  Callable touches, shields, mass_of;
  int64_t query_id = 0;  ///< The instance id of a PhysicsRayQueryParameters3D, which the script keeps.
};

}  // namespace rubble_godot
