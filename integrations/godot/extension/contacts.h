// SPDX-License-Identifier: MIT
// Turns the engine's contacts into the runtime's, and does what their outcomes say.
#pragma once

#include "world.h"

namespace rubble_godot {

/// Those of all debris in the last step. `states` has the engine's state of each of the world's moving bodies, or null.
void report_contacts(World& world, std::span<const GDExtensionObjectPtr> states);

/// A collision that a rigid body, the game's or a prop, would have in the coming step.
struct Strike {
  Rid striker, struck;
  int64_t struck_shape;
  Vector3 point, travel;  ///< Where they will meet, and how far the striker goes until then.
  Vector3 normal;         ///< Towards the striker.
  /// Has `speed`, `is_remote` and, for whichever of the two is the game's, the fields of such a thing.
  rubble_contact contact;
};

/// Returns what to add to the striker's velocity, if what it struck has given way and the engine will not stop it.
std::optional<Vector3> report_strike(World& world, Strike strike);

}  // namespace rubble_godot
