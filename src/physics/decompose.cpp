// An approximate convex decomposition that cares only about openings. The shape is cut in two by a plane, largest
// portion first, until no portion's hull fills an opening. Planes run right across a portion and so cut more than they
// need to, which is why neighbours are then merged again, least added volume first, wherever that blocks nothing.
//
// Invariant: the portions cover the shape, but for scraps and flat slivers. A portion keeps only the shape's own faces,
// with no caps. Its hull is right all the same, since each corner of a cap lies on one of those faces or is a buried
// corner, where three planes meet.
#include "physics/decompose.h"

#include <queue>
#include <tuple>

#include "geometry/matrix.h"
#include "physics/convex.h"
#include "physics/separation.h"

namespace rubble {
namespace {

/// Merging undoes about half of the cuts.
constexpr size_t kMostCuts = 2 * kMostHullsOfAChunk;
/// Of an opening's radius. A smaller portion is left out.
constexpr double kScrapShare = 0.5;
/// Of an opening's radius. Portions that are no farther apart are neighbours.
constexpr double kNeighbourShare = 0.25;
/// Of an opening's radius. Joins go on until one blocks an opening, so they must keep smaller ones clear than cuts do.
constexpr double kJoinShare = 0.75;
/// Of the volume of two hulls. They may overlap, but a join that loses more has dropped corners.
constexpr double kLeastJoinedShare = 0.8;

/// What lies of the shape behind some planes. Its surface has no caps.
struct Portion {
  Shape surface;
  std::vector<Plane> planes;
  std::vector<Vec3> buried_corners;  ///< Where three planes meet inside the shape.
  Hull hull;                         ///< Has no points once the portion is joined to another.
  std::optional<Plane> cut;
};

struct Join {
  double added_volume;
  uint32_t first, second;

  /// The best join is the greatest.
  bool operator<(const Join& other) const {
    return std::tie(other.added_volume, other.first, other.second) < std::tie(added_volume, first, second);
  }
};

Shape surface_behind(const Shape& surface, const Plane& plane) {
  Shape kept;
  std::vector<uint32_t> number(surface.points.size(), kNone);
  for (uint32_t i = 0; i < surface.points.size(); ++i) {
    if (plane.distance(surface.points[i]) > 0) continue;
    number[i] = static_cast<uint32_t>(kept.points.size());
    kept.points.push_back(surface.points[i]);
  }
  for (const Triangle& triangle : surface.triangles) {
    std::array<uint32_t, 4> polygon{};
    size_t count = 0;
    for (int k = 0; k < 3; ++k) {
      const uint32_t from = triangle[k], to = triangle[k == 2 ? 0 : k + 1];
      if (number[from] != kNone) polygon[count++] = number[from];
      if ((number[from] == kNone) == (number[to] == kNone)) continue;
      const double a = plane.distance(surface.points[from]), b = plane.distance(surface.points[to]);
      polygon[count++] = static_cast<uint32_t>(kept.points.size());
      kept.points.push_back(lerp(surface.points[from], surface.points[to], a / (a - b)));
    }
    for (size_t k = 2; k < count; ++k) kept.triangles.push_back({polygon[0], polygon[k - 1], polygon[k]});
  }
  return kept;
}

std::optional<Vec3> meeting_point(const Plane& a, const Plane& b, const Plane& c) {
  constexpr double kLeastSpread = 1e-6;  // Planes that nearly share a line meet far away, or by rounding.
  const Mat3 normals{a.normal, b.normal, c.normal};
  const double spread = determinant(normals);
  if (std::abs(spread) < kLeastSpread) return std::nullopt;
  return cofactors(normals) * Vec3{a.offset, b.offset, c.offset} / spread;
}

/// Cuts a shape until no hull fills an opening, and then joins the portions that need not have been cut.
class Decomposer {
 public:
  Decomposer(OpeningFinder& finder, double radius, const Vec3& origin, uint32_t most_vertices)
      : finder_(finder), radius_(radius), origin_(origin), most_vertices_(most_vertices) {}

  void cut(const Shape& shape, const Plane& first) {
    for (const Plane& side : {first, first.flipped()}) add_portion(shape, {}, side);
    for (size_t cuts = 1; cuts < kMostCuts && !portions_.empty(); ++cuts) {
      const auto next =
          std::ranges::max_element(portions_, {}, [](const Portion& p) { return p.cut ? p.hull.volume : 0; });
      const std::optional<Plane> plane = next->cut;
      if (!plane) break;
      const Portion parent = std::move(*next);
      portions_.erase(next);
      for (const Plane& side : {*plane, plane->flipped()}) add_portion(parent.surface, parent, side);
    }
  }

  void join() {
    size_t count = portions_.size();
    if (count <= 2) return;
    for (uint32_t i = 0; i < count; ++i) offer_joins(i);
    std::priority_queue<Join> refused;
    while (!joins_.empty() || (count > kMostHullsOfAChunk && !refused.empty())) {
      const bool forced = joins_.empty();
      std::priority_queue<Join>& queue = forced ? refused : joins_;
      const Join best = queue.top();
      queue.pop();
      if (portions_[best.first].hull.points.empty() || portions_[best.second].hull.points.empty()) continue;
      if (try_join(best, forced)) {
        --count;
      } else {
        refused.push(best);
      }
    }
  }

  std::vector<Hull> take_hulls() {
    std::vector<Hull> hulls;
    for (Portion& portion : portions_) {
      const std::vector<Vec3>& points = portion.hull.points;
      if (points.empty()) continue;
      hulls.push_back(convex_hull(points, origin_, most_vertices_, shrinking_for(bounds_of(points).diagonal())));
    }
    return hulls;
  }

 private:
  void add_portion(const Shape& surface, const Portion& parent, const Plane& plane) {
    Portion portion{surface_behind(surface, plane), parent.planes, buried_corners(parent, plane)};
    portion.planes.push_back(plane);
    std::vector<Vec3> points = portion.surface.points;
    points.insert(points.end(), portion.buried_corners.begin(), portion.buried_corners.end());
    if (bounds_of(points).diagonal() < kScrapShare * radius_) return;
    portion.hull = convex_hull(points, origin_, most_vertices_);
    if (portion.hull.thickened) return;
    portion.cut = finder_.cut_for(portion.surface, portion.hull, radius_);
    portions_.push_back(std::move(portion));
  }

  std::vector<Vec3> buried_corners(const Portion& parent, const Plane& plane) {
    constexpr double kSlackShare = 1e-6;  // Of the radius. A corner lies on its own planes only up to rounding.
    std::vector<Vec3> corners = parent.buried_corners;
    std::erase_if(corners, [&](const Vec3& corner) { return plane.distance(corner) > 0; });
    for (size_t i = 0; i < parent.planes.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        const std::optional<Vec3> corner = meeting_point(parent.planes[i], parent.planes[j], plane);
        if (!corner) continue;
        const auto holds = [&, at = *corner](const Plane& side) { return side.distance(at) <= kSlackShare * radius_; };
        if (std::ranges::all_of(parent.planes, holds) && finder_.is_solid(*corner)) corners.push_back(*corner);
      }
    }
    return corners;
  }

  Hull hull_of_both(const Hull& a, const Hull& b) const {
    std::vector<Vec3> points = a.points;
    points.insert(points.end(), b.points.begin(), b.points.end());
    return convex_hull(points, origin_, most_vertices_);
  }

  /// With each earlier portion that it touches.
  void offer_joins(uint32_t second) {
    const Hull& b = portions_[second].hull;
    for (uint32_t first = 0; first < second; ++first) {
      const Hull& a = portions_[first].hull;
      if (a.points.empty() || separating_direction(a.points, b.points, kNeighbourShare * radius_, b.centre - a.centre))
        continue;
      joins_.push({hull_of_both(a, b).volume - a.volume - b.volume, first, second});
    }
  }

  bool try_join(const Join& join, bool forced) {
    Portion &a = portions_[join.first], &b = portions_[join.second];
    Portion both{.surface = a.surface, .hull = hull_of_both(a.hull, b.hull)};
    both.surface.append(b.surface.points, b.surface.triangles);
    // Two full hulls may have too many corners for one.
    const bool loses_shape = both.hull.volume < kLeastJoinedShare * (a.hull.volume + b.hull.volume);
    if (!forced && (loses_shape || finder_.is_blocked(both.surface, both.hull, kJoinShare * radius_))) return false;
    a = {};
    b = {};
    portions_.push_back(std::move(both));
    offer_joins(static_cast<uint32_t>(portions_.size() - 1));
    return true;
  }

  OpeningFinder& finder_;
  double radius_;
  Vec3 origin_;
  uint32_t most_vertices_;
  std::vector<Portion> portions_;
  std::priority_queue<Join> joins_;
};

}  // namespace

std::vector<Hull> hulls_around_openings(const Shape& shape, const Hull& whole, OpeningFinder& finder, double radius,
                                        const Vec3& origin, uint32_t most_vertices) {
  const std::optional<Plane> first = finder.cut_for(shape, whole, radius);
  if (!first) return {};
  Decomposer decomposer(finder, radius, origin, most_vertices);
  decomposer.cut(shape, *first);
  decomposer.join();
  return decomposer.take_hulls();
}

}  // namespace rubble
