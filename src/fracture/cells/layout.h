#pragma once

#include "fracture/cells/snug_box.h"
#include "geometry/random.h"

namespace rubble {

/// Every pattern but `shards` is a Voronoi diagram under a linear map, some of whose cells are then joined.
struct Layout {
  std::vector<Vec3> sites;
  Mat3 metric;
  std::vector<uint32_t> groups;  ///< For each site. Neighbours in one group are one chunk. Empty if none are.
  bool convex_groups = false;
};

/// Radial and ring cracks round `impact`, through the box's shortest axis. About `count` groups meet the box.
/// `slenderness` multiplies the radial cracks, at the cost of the rings.
Layout glass_layout(const OrientedBox& box, const Vec3& impact, double count, Random& random, double slenderness = 1);

/// Level courses in a running bond. About `count` bricks fill the box.
Layout brick_layout(const OrientedBox& box, double count);

/// The same, with about `count` bricks in the body, and no sites in the rest of its box.
Layout brick_layout_within(const Body& body, const OrientedBox& box, double count, Random& random);

}  // namespace rubble
