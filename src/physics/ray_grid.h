#pragma once

#include <span>

#include "geometry/mesh.h"
#include "physics/moments.h"

namespace rubble {

/// What a grid of parallel lines finds inside a closed mesh.
struct RaySamples {
  Moments solid;               ///< Of the space with a positive winding number.
  Moments wound;               ///< Of all space, weighted by its winding number.
  double unsigned_volume = 0;  ///< Of all space, weighted by the size of its winding number.
  uint32_t hits = 0;           ///< How many rays met the mesh.
  size_t crossings = 0;        ///< How often they passed through it, which is what they cost.
  bool met_overlap = false;    ///< Some winding number was neither 0 nor 1.
};

/// Sends about `rays` lines through the mesh's thinnest direction. Moments are measured from `origin`.
RaySamples sample_along_rays(std::span<const Vec3> points, std::span<const Triangle> triangles, const Vec3& origin,
                             uint32_t rays);

/// The share of the shape's volume that lies in none of the others, along as many lines.
double share_outside(const Shape& shape, std::span<const Shape* const> others, uint32_t rays);

}  // namespace rubble
