#pragma once

#include <span>
#include <vector>

#include "geometry/closure.h"
#include "geometry/triangulate.h"
#include "solid/body.h"

namespace rubble {

/// A direction that no cap or edge is at right angles to, for putting points in an order that two cells agree on.
/// It is not kSight, along which sites line up.
inline constexpr Vec3 kTieBreaker{0.4142135623730951, 0.7320508075688772, 0.5413812651491097};

/// A connected area in which a face of the cell cuts the solid.
struct Cap {
  uint32_t first = 0;  ///< Its triangles in the piece.
  uint32_t count = 0;
  uint32_t neighbour = kNone;  ///< The cell on its other side.
  Vec3 normal{};
  Vec3 centre{};
  double area = 0;
  uint32_t covered_by = kNone;     ///< The chunk on its other side, once the pieces are in chunks.
  uint32_t covering_chip = kNone;  ///< Likewise.
  uint32_t solid = 0;              ///< That it closes, likewise.
};

/// A closed stretch of one solid within one cell. Joined pieces are held in the same form.
struct Piece {
  uint32_t cell = 0;
  uint32_t solid = 0;
  std::vector<Vec3> points;
  /// For each point, the body's edge that it lies on. The ends are equal for a point of the body, and kNone for one on
  /// no edge.
  std::vector<Edge> origins;
  std::vector<Triangle> triangles;  ///< The skin, then the caps.
  std::vector<uint32_t> faces;      ///< For each triangle of the skin, the body's face that it lies in.
  std::vector<Cap> caps;
  Bounds bounds;
  Extent extent;

  std::span<const Triangle> skin() const { return std::span(triangles).first(faces.size()); }
  std::span<const Triangle> triangles_of(const Cap& cap) const {
    return std::span(triangles).subspan(cap.first, cap.count);
  }
  uint32_t add_point(const Vec3& point, Edge origin = {kNone, kNone}) {
    points.push_back(point);
    origins.push_back(origin);
    return static_cast<uint32_t>(points.size() - 1);
  }
  /// Sets the bounds, the extent, and the centre and area of each cap.
  void measure();
};

/// All of `pieces` as one, with no point shared. It leaves out the caps for which `dropped` holds a flag, if given:
/// one for each cap of each piece, in order.
Piece concatenate(std::span<const Piece* const> pieces, const std::vector<bool>& dropped = {});

}  // namespace rubble
