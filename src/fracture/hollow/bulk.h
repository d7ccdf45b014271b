#pragma once

#include <vector>

#include "geometry/triangle_set.h"
#include "solid/body.h"

namespace rubble {

struct SkinSample {
  Vec3 at, normal;
  bool exposed = false;
};

/// A point inside the bulk.
struct CoreSample {
  Vec3 at;
  double depth;  ///< Below the nearest sample of exposed skin, so never less than the true depth.
};

/// The space that some solids fill together. Their skin is *exposed* where it has air in front of it, and buried
/// where it lies in or against another solid.
class Bulk {
 public:
  /// Needs no faces of `solids`, which outlives it.
  Bulk(const Body& solids, double thickness);

  const TriangleSet& skin() const { return skin_; }
  double thickness() const { return thickness_; }
  bool is_exposed(const Vec3& point, const Vec3& normal) const;

  /// Spread evenly through all that may lie deeper than the thickness, the deepest first.
  const std::vector<CoreSample>& core() const { return core_; }
  const std::vector<SkinSample>& exposed() const { return exposed_; }
  /// The directions that much of the exposed skin faces, the most common first.
  const std::vector<Vec3>& wall_normals() const { return wall_normals_; }

 private:
  TriangleSet skin_;
  std::vector<TriangleSet> solids_;
  BoundsTree solid_tree_;
  double thickness_, gap_;
  std::vector<SkinSample> exposed_;
  std::vector<CoreSample> core_;
  std::vector<Vec3> wall_normals_;
};

}  // namespace rubble
