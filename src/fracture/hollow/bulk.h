#pragma once

#include <vector>

#include "geometry/triangle_set.h"
#include "solid/body.h"

namespace rubble {

/// A point inside the bulk.
struct CoreSample {
  Vec3 at;
  double depth;  ///< Below the nearest sample of exposed skin, so never less than the true depth.
};

/// The space that some solids fill together. Their skin is *exposed* where it has air in front of it, and buried
/// where it lies in or against another solid.
class Bulk {
 public:
  /// Needs only the points, triangles and measures of `solids`, which outlives it.
  Bulk(const Body& solids, double thickness);

  const TriangleSet& skin() const { return skin_; }
  double thickness() const { return thickness_; }
  bool is_exposed(const Vec3& point, const Vec3& normal) const { return skin_.winding(point + normal * gap_) <= 0; }

  /// Spread evenly through all that may lie deeper than the thickness, the deepest first.
  const std::vector<CoreSample>& core() const { return core_; }
  /// The directions that much of the exposed skin faces, the most common first.
  const std::vector<Vec3>& wall_normals() const { return wall_normals_; }

 private:
  TriangleSet skin_;
  double thickness_, gap_;
  std::vector<CoreSample> core_;
  std::vector<Vec3> wall_normals_;
};

}  // namespace rubble
