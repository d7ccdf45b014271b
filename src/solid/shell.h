#pragma once

#include <vector>

#include "geometry/closure.h"
#include "solid/halfedges.h"

namespace rubble {

/// Connected triangles, with points of their own.
struct Shell : Soup {
  std::vector<uint32_t> border;  ///< The halfedges that have no opposite. None once the shell is closed.
  Extent extent;

  void measure() { extent = extent_of(points, triangles); }
  void drop_unused_points();
  void append(const Shell& other);
  void flip_all() {
    for (uint32_t t = 0; t < count(); ++t) flip(t);
    for (uint32_t& halfedge : border) halfedge = halfedge - halfedge % 3 + 2 - halfedge % 3;
    extent.volume = -extent.volume;
  }
};

/// How a new face that closes a hole next to this one is drawn.
inline Face patch_face_beside(Face face) {
  face.vertices.fill(kNone);
  face.role = FaceRole::cut;
  face.shading = Shading::flat;
  return face;
}

/// Whether something of this extent is too thin to be a solid, in a node of this size.
inline bool is_flat(const Extent& extent, double node_size) {
  // Twice the volume over the area is the mean thickness. A float rounds a position by a tenth of this share.
  constexpr double kFloatNoise = 1e-6;
  return std::abs(extent.volume) <= 0.5 * kFloatNoise * node_size * extent.area;
}

/// Takes the soup apart. A two-sided sheet comes out as two open shells, back to back.
std::vector<Shell> split_into_shells(Soup soup, Halfedges halfedges);

}  // namespace rubble
