#pragma once

#include <vector>

#include "geometry/bounds.h"
#include "geometry/mesh.h"

namespace rubble {

/// It runs anticlockwise round the cell's face `left`, seen from outside, and clockwise round `right`.
struct CellEdge {
  uint32_t from, to, left, right;
};

/// A convex region. Its faces are those shared with `neighbours`, in the same order, then walls that meet no solid.
struct Cell {
  std::vector<Plane> planes;
  std::vector<uint32_t> neighbours;
  std::vector<Vec3> corners;    ///< None if the cell is empty.
  std::vector<CellEdge> edges;  ///< Each starts at corner 0 or at the end of an earlier one.
};

/// A point this near to a plane lies in it, so that faces which only float rounding separates from it are not sliced.
/// A float has 24 bits, so this is about three of its steps at the body's far corner.
inline double plane_tolerance(const Bounds& body) { return 2e-7 * body.diagonal(); }

}  // namespace rubble
