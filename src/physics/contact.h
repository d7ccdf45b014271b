#pragma once

#include <optional>

#include "geometry/bond.h"
#include "physics/face_index.h"

namespace rubble {

/// Two shapes that may touch.
struct Neighbours {
  const FaceIndex &first, &second;
  double gap;  ///< Surfaces nearer to each other than this touch.
};

/// Whether a quick look at the shapes' hulls shows more than `gap` between them. See separating_direction().
bool plainly_apart(const Shape& a, const Shape& b, double gap, const Vec3& guess);

/// Where the shapes lie face to face or pass into each other. The bond's chunks are left for the caller to set.
std::optional<Bond> firm_contact(const Neighbours& pair);

/// The area of the faces that look along the unit vector, as seen along it.
double shadow_area(const Shape& shape, const Vec3& direction);

/// Where the shapes come within the gap in any way, be it only at an edge or a corner.
std::optional<Bond> slight_contact(const Neighbours& pair);

}  // namespace rubble
