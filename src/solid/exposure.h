#pragma once

#include <span>

#include "geometry/triangle_set.h"

namespace rubble {

/// What new faces are judged among. Sizes and the base are the node's own, so that it is repaired alike in any model.
struct Surroundings {
  const TriangleSet& faces;  ///< The whole model's, before any were added.
  Bounds node;
};

/// What a player would see of some new faces. Areas are as they appear, averaged over level and raised views.
struct Exposure {
  double area = 0;  ///< Of the faces themselves.

  double seen = 0;    ///< In plain view.
  double lid = 0;     ///< Of `seen`, what faces up.
  double hiding = 0;  ///< In plain view, where the source shows the front of a face or the sky.
  /// Of `hiding`, the area that was seen in at one hole and out at another.
  double through = 0;
};

Exposure measure_exposure(std::span<const Vec3> points, std::span<const Triangle> added, const Surroundings& round);

/// The area of the new faces that has no other face close in front. With `on_ground`, the node's base counts as one.
double bare_area(std::span<const Vec3> points, std::span<const Triangle> added, bool on_ground,
                 const Surroundings& round);

}  // namespace rubble
