#pragma once

#include <vector>

#include "physics/physics.h"

namespace rubble {

inline constexpr size_t kMostHullsOfAProp = 12;

/// A few hulls for a whole part as one rigid body, which keep clear the space under a table or inside an open box.
/// Nothing where one hull will do, as for a convex or a closed thing.
std::vector<Collider> prop_hulls(const Shape& shape, const NodePhysicsOptions& options);

}  // namespace rubble
