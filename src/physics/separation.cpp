#include "physics/separation.h"

#include <limits>

#include "geometry/proximity.h"

namespace rubble {
namespace {

/// The Gilbert-Johnson-Keerthi search takes under ten steps, unless rounding makes it circle.
constexpr int kMostGjkSteps = 32;

struct TrianglePoint {
  Vec3 position;
  unsigned corners;  ///< A bit for each corner of the vertex, edge or face that it lies on.
};

TrianglePoint nearest_to_origin(const Corners& triangle) {
  const Vec3 normal = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
  TrianglePoint best{{}, 7};
  double least = std::numeric_limits<double>::infinity();
  for (unsigned k = 0; k < 3; ++k) {
    const unsigned next = k == 2 ? 0 : k + 1;
    const Vec3 &from = triangle[k], edge = triangle[next] - from;
    if (dot(cross(from, edge), normal) > 0) continue;
    const double along = -dot(from, edge), whole = length_squared(edge);
    const TrianglePoint on_edge = along <= 0       ? TrianglePoint{from, 1U << k}
                                  : along >= whole ? TrianglePoint{triangle[next], 1U << next}
                                                   : TrianglePoint{from + edge * (along / whole), 1U << k | 1U << next};
    if (length_squared(on_edge.position) >= least) continue;
    least = length_squared(on_edge.position);
    best = on_edge;
  }
  if (best.corners == 7) best.position = normal * (dot(normal, triangle[0]) / length_squared(normal));
  return best;
}

/// Up to four points of the difference of two hulls, reduced to those around the point nearest the origin.
class Simplex {
 public:
  /// The new nearest point. Zero if the simplex holds the origin.
  Vec3 add(const Vec3& point) {
    const auto [a, b, c] = points_;
    if (count_ == 0) return keep({point, point, point}, {point, 1});
    if (count_ == 1) {
      const double along = dot(point, point - a), whole = length_squared(point - a);
      if (along <= 0) return keep({point, a, a}, {point, 1});
      return keep({point, a, a}, {lerp(point, a, std::min(along / whole, 1.0)), 3});
    }
    if (count_ == 2) return keep({point, a, b}, nearest_to_origin({point, a, b}));

    const double turn = dot(point - a, cross(b - a, c - a));
    Corners best_face{};
    TrianglePoint best{{}, 0};
    for (const Corners& face : {Corners{point, a, b}, Corners{point, b, c}, Corners{point, c, a}}) {
      if (dot(point, cross(face[1], face[2])) * turn > 0) continue;
      const TrianglePoint nearest = nearest_to_origin(face);
      if (best.corners != 0 && length_squared(nearest.position) >= length_squared(best.position)) continue;
      best = nearest;
      best_face = face;
    }
    return keep(best_face, best);
  }

 private:
  Vec3 keep(const Corners& face, const TrianglePoint& nearest) {
    count_ = 0;
    for (unsigned k = 0; k < 3; ++k) {
      if ((nearest.corners >> k & 1U) != 0) points_[count_++] = face[k];
    }
    return nearest.position;
  }

  Corners points_{};
  int count_ = 0;
};

}  // namespace

const Vec3& support(std::span<const Vec3> points, const Vec3& direction) {
  size_t best = 0;
  double most = dot(points[0], direction);
  for (size_t i = 1; i < points.size(); ++i) {
    const double height = dot(points[i], direction);
    best = height > most ? i : best;
    most = std::max(most, height);
  }
  return points[best];
}

std::optional<Vec3> separating_direction(std::span<const Vec3> a, std::span<const Vec3> b, double gap,
                                         const Vec3& guess) {
  Simplex simplex;
  Vec3 direction = unit(guess);
  double last_distance = std::numeric_limits<double>::infinity();
  for (int step = 0; step < kMostGjkSteps; ++step) {
    const Vec3 between = support(b, -direction) - support(a, direction);
    if (dot(between, direction) > gap) return direction;
    const Vec3 nearest = simplex.add(between);
    const double distance = length(nearest);
    if (distance <= std::max(gap, 0.0) || distance >= last_distance) break;
    direction = nearest * (1 / distance);
    last_distance = distance;
  }
  return std::nullopt;
}

}  // namespace rubble
