#pragma once

#include <vector>

#include "geometry/triangle_set.h"
#include "solid/body.h"

namespace rubble {

/// Triangles on shared points, on their way to being closed.
struct Soup {
  const Mesh* source = nullptr;
  double size = 0;  ///< The node's diagonal.
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  std::vector<Face> faces;

  uint32_t count() const { return static_cast<uint32_t>(triangles.size()); }
  Corners corners(uint32_t triangle) const { return corners_of(triangles[triangle], points); }

  // Halfedge 3t + k is the edge of triangle t that starts at its corner k.
  uint32_t start_of(uint32_t halfedge) const { return triangles[halfedge / 3][halfedge % 3]; }
  uint32_t end_of(uint32_t halfedge) const { return triangles[halfedge / 3][(halfedge + 1) % 3]; }

  uint32_t apex_of(uint32_t halfedge) const { return triangles[halfedge / 3][(halfedge + 2) % 3]; }

  void add(const Triangle& triangle, const Face& face) {
    triangles.push_back(triangle);
    faces.push_back(face);
  }

  /// Turns a triangle over, with its normals if they would then point inward.
  void flip(uint32_t triangle) {
    Face& face = faces[triangle];
    std::swap(triangles[triangle][1], triangles[triangle][2]);
    std::swap(face.vertices[1], face.vertices[2]);
    if (face.shading == Shading::flat || source->normals.empty()) return;
    const Float3& given = source->normals[source->triangles[face.source][0]];
    const bool agrees = dot(area_vector(corners(triangle)), {given[0], given[1], given[2]}) >= 0;
    face.shading = agrees ? Shading::as_given : Shading::reversed;
  }

  /// Removes the triangles for which `unwanted(index)` holds, and returns how many they were.
  template <class Unwanted>
  uint32_t remove_if(const Unwanted& unwanted) {
    const uint32_t before = count();
    uint32_t kept = 0;
    for (uint32_t i = 0; i < before; ++i) {
      if (unwanted(i)) continue;
      if (kept != i) {
        triangles[kept] = triangles[i];
        faces[kept] = faces[i];
      }
      ++kept;
    }
    triangles.resize(kept);
    faces.resize(kept);
    return before - kept;
  }
};

}  // namespace rubble
