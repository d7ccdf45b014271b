#pragma once

#include <array>
#include <span>
#include <string_view>

#include "fracture/recipe.h"

namespace rubble {

/// Units are those of rubble_surface.
struct SurfaceValues {
  double density, friction, restitution;
  double crack_impulse, break_impulse, blast_force, toughness;
  bool fragile = false;
  Pattern pattern = Pattern::uniform;

  friend bool operator==(const SurfaceValues&, const SurfaceValues&) = default;
};

/// Word lists are in lower case, with spaces between.
struct BuiltInSurface {
  std::string_view name;
  SurfaceValues values;
  std::array<double, 2> force_range;
  std::string_view substances;  ///< Words that say what a thing is made of.
  std::string_view forms;       ///< Words for things that are nearly always made of it. A substance outranks them.
  std::string_view objects;     ///< Words for things that are often made of it: the last resort.
  std::string_view casings;     ///< Objects that are a thin casing of it, though models of them are solid.
};

/// `default` comes first.
std::span<const BuiltInSurface> built_in_surfaces();

}  // namespace rubble
