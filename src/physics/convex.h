#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/oriented_box.h"
#include "physics/hull.h"
#include "physics/physics.h"

namespace rubble {

/// Of the chunk's volume. A little over the promised 70% and 25%, so that those hold after rounding.
inline constexpr double kLeastHullShare = 0.705, kLeastBoxShare = 0.255;

/// A collider while it is being fitted and trimmed. A box has points and triangles too.
struct Convex {
  Collider collider;
  Vec3 centre{};  ///< Of its volume.
  double volume = 0;
  double least_volume = 0;  ///< Trimming leaves this much.
  double margin = 0;
  bool within_cell = false;  ///< It lies in its chunk's cell, margin included.

  /// How far an engine's shape reaches beyond the points. A box's margin lies inside it.
  double skin() const { return collider.is_box ? 0 : margin; }
  double spare_volume() const { return volume - least_volume; }
  OrientedBox box() const { return {collider.centre, collider.half_extents, collider.axes}; }
  void set(const OrientedBox& box);
  void set(Hull hull);
};

/// How much a hull of something with this diagonal is scaled down, to leave room for its margin.
double shrinking_for(double diagonal);

/// The hull as it was before it was scaled.
Collider full_size(const Hull& hull);

/// A chunk's shrunken hulls as colliders, enlarged if they have too few vertices to reach kLeastHullShare.
std::vector<Convex> hull_colliders(std::vector<Hull> hulls, const MassProperties& mass);

/// The volume that a collider loses when it is trimmed to lie behind the plane.
double loss_behind(const Convex& convex, const Plane& plane);

/// What lies of a hull behind the plane, unless that is flat.
std::optional<Hull> hull_behind(const Convex& hull, const Plane& plane, const Vec3& origin, uint32_t most_vertices);

}  // namespace rubble
