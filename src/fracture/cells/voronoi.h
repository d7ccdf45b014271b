#pragma once

#include <span>

#include "fracture/cells/cell.h"
#include "geometry/matrix.h"

namespace rubble {

/// One cell for each of the distinct `sites`, within a box a little larger than `body`. Distances are measured after
/// the linear map `metric`. Two neighbours have exactly opposite planes.
std::vector<Cell> voronoi_cells(std::span<const Vec3> sites, const Mat3& metric, const Bounds& body);

/// The space behind all the planes, within the same box. `inside` is clear of them. Its `neighbours` are the indices of
/// the planes that bound it.
Cell convex_cell(const Vec3& inside, std::span<const Plane> planes, const Bounds& body);

}  // namespace rubble
