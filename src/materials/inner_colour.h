#pragma once

#include "geometry/mesh.h"
#include "materials/substances.h"

namespace rubble {

// Colours are linear. A hole reads at a glance when its rim stands out from the wall and the room behind is darker.

/// A fresh break in something of this colour: of the same hue, and plainly lighter, or darker if it is light already.
/// Wood also turns towards bare timber.
Float4 broken_colour(const Float4& outside, Substance substance);

/// Whether it is plainly more red than blue, as all timber is.
bool is_warm(const Float4& colour);

/// The lining that goes with cut faces of this colour.
Float4 lining_colour(const Float4& cut);

/// The factor that gives a built-in texture this mean colour, or the brightest of its hue that a factor can.
Float4 factor_for_texture(const Float4& colour);

}  // namespace rubble
