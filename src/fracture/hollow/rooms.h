#pragma once

#include <vector>

#include "fracture/hollow/bulk.h"

namespace rubble {

/// A convex share of the core. Rooms may overlap.
struct Room {
  Vec3 centre;  ///< Some point well inside.
  std::vector<Plane> walls;

  bool holds(const Vec3& point, double margin) const {
    return std::ranges::all_of(walls, [&](const Plane& wall) { return wall.distance(point) <= margin; });
  }
};

/// Rooms that together cover nearly all of the bulk that lies deeper than its thickness. None if it is too thin.
std::vector<Room> find_rooms(const Bulk& bulk);

}  // namespace rubble
