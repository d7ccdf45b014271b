#pragma once

#include <rubble/bundle.h>

#include "geometry/mesh.h"

namespace rubble {

/// A box or a hull as triangles, measured from its chunk's or part's centre of mass.
Shape collider_shape(const rubble_bundle& bundle, const rubble_collider& collider);

}  // namespace rubble
