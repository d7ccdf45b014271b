#pragma once

#include "fracture/cells/site_tree.h"
#include "fracture/piece.h"
#include "geometry/triangle_set.h"

namespace rubble {

/// Makes the caps of a body's pieces rough. Where points are added and how they move depends on position alone, so
/// neighbours still fit. The movement fades to nothing at the body's surface, so nothing comes through it. It also
/// fades towards the middle of each chunk, so that a small chunk stays where its collider is.
class Roughener {
 public:
  Roughener(const Body& body, double roughness, std::vector<Vec3> chunk_middles, uint64_t seed);

  void roughen(Piece& piece) const;

 private:
  void add_inner_points(Piece& piece, const Cap& cap, std::span<const Edge> outline,
                        std::vector<uint32_t>& added) const;
  /// `room` is how far the point is from the surface and from the chunks' middles.
  Vec3 displacement(const Vec3& point, double room) const;

  TriangleSet surface_;
  std::vector<Vec3> middles_;
  SiteTree middle_tree_;
  Vec3 origin_;
  double depth_, spacing_, wavelength_;
  uint64_t seed_;
};

}  // namespace rubble
