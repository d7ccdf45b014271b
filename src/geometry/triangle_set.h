#pragma once

#include <optional>
#include <span>

#include "geometry/bounds_tree.h"
#include "geometry/mesh.h"
#include "geometry/proximity.h"

namespace rubble {

inline Corners corners_of(const Triangle& triangle, std::span<const Vec3> points) {
  return {points[triangle[0]], points[triangle[1]], points[triangle[2]]};
}

/// Which side of a triangle a ray meets.
enum class Facing { either, front, back };

/// Answers questions about triangles that the caller keeps alive. It works without a search tree, only slower.
class TriangleSet {
 public:
  struct Hit {
    double distance;
    uint32_t triangle;
    bool front;
  };

  TriangleSet(std::span<const Vec3> points, std::span<const Triangle> triangles);

  /// Builds the tree, unless there is one or the set is too small to gain by it.
  void index();

  const Bounds& bounds() const { return bounds_; }
  size_t size() const { return triangles_.size(); }
  Corners operator[](size_t triangle) const { return corners_of(triangles_[triangle], points_); }

  /// The first triangle along a ray, between two distances. `direction` has unit length. The search is cut
  /// short once it has passed through `most_passed` triangles that face the wrong way.
  std::optional<Hit> first_hit(const Vec3& origin, const Vec3& direction, double from, double to,
                               Facing wanted = Facing::either, uint32_t most_passed = kNone) const;
  /// Whether there is any.
  bool blocks(const Vec3& origin, const Vec3& direction, double from, double to) const;
  /// How often a closed set winds round the point.
  int winding(const Vec3& point) const;
  /// The distance to the nearest triangle, or `limit` if that is less.
  double distance(const Vec3& point, double limit) const;
  /// Whether a triangle of each comes within `reach`. It may index the larger set.
  bool touches(TriangleSet& other, double reach);

  /// As BoundsTree::search, over the triangles.
  template <class Wanted, class Visit>
  bool search(const Wanted& wanted, const Visit& visit) const {
    if (tree_) return tree_->search(wanted, visit);
    for (uint32_t i = 0; i < size(); ++i) {
      if (wanted(bounds_of((*this)[i])) && !visit(i)) return false;
    }
    return true;
  }

 private:
  std::span<const Vec3> points_;
  std::span<const Triangle> triangles_;
  Bounds bounds_;
  std::optional<BoundsTree> tree_;
};

}  // namespace rubble
