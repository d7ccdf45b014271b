#pragma once

#include "preview/picture/lighting.h"
#include "preview/picture/paint.h"

namespace rubble {

/// What a face adds to the picture: its light as the display encodes it, and how much it hides of what lies behind.
struct Coat {
  Vec3 colour{};
  double alpha = 0;
};

Coat shade(const Finish& finish, const Lighting& lighting, const Vec3& point, const Vec3& face_normal, const Vec3& eye);

/// The studio wall. `across` and `down` run from -1 to 1 over the picture, and `light` is less than 1 in shadow.
Vec3 backdrop(double across, double down, double light);

}  // namespace rubble
