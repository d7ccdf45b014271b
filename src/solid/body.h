#pragma once

#include <span>
#include <vector>

#include "geometry/bounds.h"
#include "geometry/closure.h"
#include "geometry/mesh.h"

namespace rubble {

enum class Shading : uint8_t { as_given, reversed, flat };

/// How one triangle of a solid is drawn.
struct Face {
  /// The source's vertex at each corner. Where it is kNone, the attributes are those of the nearest point of `source`.
  Triangle vertices;
  uint32_t source;  ///< The source triangle that it came from, or lies beside.
  uint32_t material;
  uint32_t solid;  ///< Counted within its body.
  FaceRole role;
  Shading shading;
};

/// An outer shell and its cavities.
struct Solid {
  uint32_t first = 0;  ///< Its triangles in the body.
  uint32_t count = 0;
  uint32_t number = 0;    ///< Counted within its node.
  uint32_t material = 0;  ///< The one that covers most of it.
  bool mixed = false;     ///< It has other materials too.
  Extent extent;
};

/// Closed solids that touch each other. They may cross, and share no point.
struct Body {
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  std::vector<Face> faces;  ///< One for each triangle.
  std::vector<Solid> solids;
  Bounds bounds;
  double volume = 0;  ///< Shared space counts for each solid.
  double area = 0;
  bool is_ground = false;

  std::span<const Triangle> triangles_of(const Solid& solid) const { return {&triangles[solid.first], solid.count}; }
};

}  // namespace rubble
