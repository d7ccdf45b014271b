#pragma once

#include "physics/convex.h"

namespace rubble {

/// Whether an engine would find the two in contact, margins included.
bool collide(const Convex& a, const Convex& b);

/// The plane that a collider's points must stay behind, so that it is clear of `plane`.
Plane set_back(const Plane& plane, const Convex& convex);

struct Division {
  Plane plane;
  bool affordable;  ///< Both colliders can spare what it takes.
};

/// The plane with `a` behind it and `b` in front that takes least of their spare volumes.
Division dividing_plane(const Convex& a, const Convex& b);

}  // namespace rubble
