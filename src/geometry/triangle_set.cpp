#include "geometry/triangle_set.h"

#include <utility>

#include "geometry/sight_line.h"

namespace rubble {
namespace {

/// Whether a ray is inside the box anywhere between two distances.
bool ray_meets(const Bounds& box, const Vec3& origin, const Vec3& inverse, double from, double to) {
  const auto distances = [&](const Vec3& p) {
    return Vec3{(p.x - origin.x) * inverse.x, (p.y - origin.y) * inverse.y, (p.z - origin.z) * inverse.z};
  };
  const Vec3 a = distances(box.low), b = distances(box.high), enter = min(a, b), leave = max(a, b);
  from = std::max(std::max(from, enter.x), std::max(enter.y, enter.z));
  to = std::min(std::min(to, leave.x), std::min(leave.y, leave.z));
  return from <= to + 1e-12 * std::abs(to);
}

std::optional<TriangleSet::Hit> meet(const Corners& triangle, const Vec3& origin, const Vec3& direction, double from,
                                     double to) {
  const auto& [a, b, c] = triangle;
  const Vec3 normal = cross(b - a, c - a), swept = cross(a - origin, direction);
  const double facing = dot(normal, direction);
  const double along_c = dot(c - a, swept), along_b = dot(b - a, swept);
  // Signs settle most misses, with no division.
  if (std::min(along_c * facing, -along_b * facing) < 0 || facing == 0) return std::nullopt;
  const double u = along_c / facing, v = along_b / -facing;
  const double distance = dot(a - origin, normal) / facing;
  if (u + v > 1 || distance < from || distance >= to) return std::nullopt;
  return TriangleSet::Hit{distance, kNone, facing < 0};
}

Vec3 finite_inverse(const Vec3& direction) {
  const auto invert = [](double value) { return std::abs(value) > 1e-100 ? 1 / value : 1e100; };
  return {invert(direction.x), invert(direction.y), invert(direction.z)};
}

}  // namespace

TriangleSet::TriangleSet(std::span<const Vec3> points, std::span<const Triangle> triangles)
    : points_(points), triangles_(triangles) {
  for (const Triangle& triangle : triangles) {
    for (const uint32_t point : triangle) bounds_.add(points[point]);
  }
}

void TriangleSet::index() {
  constexpr size_t kFewTriangles = 16;
  if (tree_ || size() <= kFewTriangles) return;
  std::vector<Bounds> boxes(size());
  for (size_t i = 0; i < size(); ++i) boxes[i] = bounds_of((*this)[i]);
  tree_.emplace(boxes);
}

[[gnu::flatten]] std::optional<TriangleSet::Hit> TriangleSet::first_hit(const Vec3& origin, const Vec3& direction,
                                                                        double from, double to, Facing wanted,
                                                                        uint32_t most_passed) const {
  const Vec3 inverse = finite_inverse(direction);
  std::optional<Hit> first;
  // The tree is not searched in order along the ray, so look nearby before looking far.
  const double near = from + bounds_.diagonal() / std::sqrt(static_cast<double>(size()));
  for (double end = tree_ ? std::min(to, near) : to; !first && from < to;
       from = std::exchange(end, std::min(to, end + 4 * (end - from)))) {
    search([&](const Bounds& box) { return ray_meets(box, origin, inverse, from, end); },
           [&](uint32_t triangle) {
             const std::optional<Hit> hit = meet((*this)[triangle], origin, direction, from, end);
             if (!hit) return true;
             if (wanted == (hit->front ? Facing::back : Facing::front)) return --most_passed > 0;
             end = hit->distance;
             first = {end, triangle, hit->front};
             return true;
           });
    if (!(end > from) || most_passed == 0) break;
  }
  return first;
}

[[gnu::flatten]] bool TriangleSet::blocks(const Vec3& origin, const Vec3& direction, double from, double to) const {
  const Vec3 inverse = finite_inverse(direction);
  return !search([&](const Bounds& box) { return ray_meets(box, origin, inverse, from, to); },
                 [&](uint32_t triangle) { return !meet((*this)[triangle], origin, direction, from, to); });
}

[[gnu::flatten]] int TriangleSet::winding(const Vec3& point) const {
  if (!bounds_.contains(point)) return 0;
  const Vec2 line = sight_line_of(point);
  int winding = 0;
  const auto count = [&](uint32_t triangle) {
    const Corners corners = (*this)[triangle];
    const int crossing = crossing_of(corners, line);
    if (crossing != 0 && crossing_x(corners, line) > point.x) winding += crossing;
    return true;
  };
  if (tree_) {
    const Vec3 inverse = finite_inverse(kSight);
    tree_->search([&](const Bounds& box) { return ray_meets(box, point, inverse, 0, Bounds::kFar); }, count);
  } else {
    // A triangle's box takes longer to find and test than the triangle.
    for (uint32_t triangle = 0; triangle < size(); ++triangle) count(triangle);
  }
  return winding;
}

double TriangleSet::distance(const Vec3& point, double limit) const {
  double nearest = limit * limit;
  search([&](const Bounds& box) { return distance_squared(point, box) < nearest; },
         [&](uint32_t triangle) {
           const Corners c = (*this)[triangle];
           const Vec3 normal = cross(c[1] - c[0], c[2] - c[0]);
           const double height = dot(point - c[0], normal);
           if (height * height > nearest * length_squared(normal)) return true;
           const Vec3 w = nearest_weights(point, c);
           nearest = std::min(nearest, length_squared(c[0] * w.x + c[1] * w.y + c[2] * w.z - point));
           return true;
         });
  return std::sqrt(nearest);
}

bool TriangleSet::touches(TriangleSet& other, double reach) {
  if (size() > other.size()) return other.touches(*this, reach);
  const Bounds near_other = other.bounds_.grown(reach);
  if (!near_other.overlaps(bounds_)) return false;
  // Most sets that touch show it at once, before a tree would pay for itself.
  constexpr int kTriesWithoutTree = 6;
  int tries = 0;
  return !search([&](const Bounds& box) { return box.overlaps(near_other); },
                 [&](uint32_t mine) {
                   if (++tries == kTriesWithoutTree || other.size() > 64 * size()) other.index();
                   const Corners corners = (*this)[mine];
                   const Bounds near = bounds_of(corners).grown(reach);
                   return other.search(
                       [&](const Bounds& box) { return box.overlaps(near); },
                       [&](uint32_t theirs) { return !triangles_touch(corners, other[theirs], reach); });
                 });
}

}  // namespace rubble
