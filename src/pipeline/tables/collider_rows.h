#pragma once

#include <span>

#include "bundle/writer.h"
#include "physics/physics.h"

namespace rubble {

/// Adds the colliders, measured from `centre`.
rubble_span add_colliders(BundleTables& tables, std::span<const Collider> colliders, const Vec3& centre);

/// One hull around all of `hulls`.
Collider enclosing_hull(std::span<const Collider> hulls, const Vec3& centre, uint32_t most_vertices);

}  // namespace rubble
