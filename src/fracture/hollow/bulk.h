#pragma once

#include <vector>

#include "geometry/floats.h"
#include "geometry/triangle_set.h"
#include "geometry/wide_tree.h"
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

struct WallDirection {
  Vec3 normal;
  double share;  ///< Of the exposed skin, that faces this way.
};

/// The space that some solids fill together. Their skin is *exposed* where it has air in front of it, and buried
/// where it lies in or against another solid.
class Bulk {
 public:
  /// Needs no faces of `solids`, which outlives it.
  Bulk(const Body& solids, double thickness);

  size_t triangle_count() const { return solids_.triangles.size(); }
  Corners triangle(uint32_t index) const { return corners_of(solids_.triangles[index], solids_.points); }
  /// Of the triangles, in local units.
  const WideTree& skin_tree() const { return skin_tree_; }
  double diagonal() const { return solids_.bounds.diagonal(); }
  double thickness() const { return thickness_; }
  bool is_exposed(const Vec3& point, const Vec3& normal) const;

  /// Local units suit floats: thicknesses from the middle.
  Vec3 to_local(const Vec3& point) const { return (point - middle_) * per_thickness_; }
  Float3 local(const Vec3& point) const { return to_floats(to_local(point)); }
  float local_offset(const Plane& plane) const { return static_cast<float>(-plane.distance(middle_) * per_thickness_); }

  /// Calls `visit(sample)` for the samples of exposed skin within so many thicknesses of the point.
  template <class Visit>
  void for_each_exposed_near(const Vec3& point, float reach, const Visit& visit) const {
    const Float3 at = local(point);
    exposed_tree_.search([&](const FourBoxes& boxes) { return boxes.distances_squared(at) < reach * reach; },
                         [&](uint32_t sample) { visit(exposed_[sample]); });
  }

  /// Spread evenly through all that may lie deeper than the thickness, the deepest first.
  const std::vector<CoreSample>& core() const { return core_; }
  /// The directions that much of the exposed skin faces, the most common first.
  const std::vector<WallDirection>& wall_directions() const { return wall_directions_; }

 private:
  void index_skin();
  void measure_depths();

  const Body& solids_;
  Vec3 middle_;
  double thickness_, per_thickness_, gap_;
  WideTree skin_tree_, exposed_tree_;
  std::vector<Vec3> sighted_;  ///< The points in local units, sheared so that sight lines run along x.
  WideTree shadow_tree_;       ///< For each triangle, a box of the points whose sight lines may count it.
  std::vector<SkinSample> exposed_;
  std::vector<CoreSample> core_;
  std::vector<WallDirection> wall_directions_;
};

}  // namespace rubble
