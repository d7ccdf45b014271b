#include "export/validate/closure.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "export/validate/slack.h"
#include "geometry/disjoint_sets.h"
#include "geometry/triangle_set.h"

namespace rubble {

size_t count_open_edges(const Shape& shape) {
  std::vector<uint64_t> rising, falling, unmatched;
  for (const Triangle& triangle : shape.triangles) {
    for (size_t corner = 0; corner < 3; ++corner) {
      const uint64_t from = triangle[corner], to = triangle[(corner + 1) % 3];
      if (from < to) rising.push_back(from << 32 | to);
      if (to < from) falling.push_back(to << 32 | from);
    }
  }
  std::sort(rising.begin(), rising.end());
  std::sort(falling.begin(), falling.end());
  std::set_symmetric_difference(rising.begin(), rising.end(), falling.begin(), falling.end(),
                                std::back_inserter(unmatched));
  return unmatched.size();
}

double enclosed_volume(const Shape& shape) {
  double volume = 0;
  for (const auto& [a, b, c] : shape.triangles) {
    volume += dot(shape.points[a] - shape.points[0], area_vector(shape.points[a], shape.points[b], shape.points[c]));
  }
  return volume / 3;
}

namespace {

/// Where a shell crosses itself it may be inside out. That is no cavity, and takes nothing from another shell.
bool is_in_a_shell(const Shape& shape, const Vec3& point) {
  DisjointSets joined(shape.points.size());
  for (const Triangle& triangle : shape.triangles) joined.join_all(triangle);
  std::map<uint32_t, std::vector<Triangle>> shells;
  for (const Triangle& triangle : shape.triangles) shells[joined.root(triangle[0])].push_back(triangle);
  int total = 0;
  for (const auto& [root, triangles] : shells) {
    const int winding = TriangleSet(shape.points, triangles).winding(point);
    if (winding > 0 || (winding < 0 && enclosed_volume(Shape{shape.points, triangles}) < 0)) total += winding;
  }
  return total > 0;
}

}  // namespace

size_t count_exposed(const Shape& shape, std::span<const uint32_t> triangles) {
  if (triangles.empty()) return 0;
  TriangleSet solid(shape.points, shape.triangles);
  solid.index();
  const double size = solid.bounds().diagonal();
  return std::ranges::count_if(triangles, [&](uint32_t triangle) {
    const auto [a, b, c] = solid[triangle];
    const Vec3 area = area_vector(a, b, c), middle = (a + b + c) / 3;
    // Rounding can turn a sliver any way.
    if (length(area) <= kPlaceSlack * size * std::max({length(b - a), length(c - b), length(a - c)})) return false;
    // What covers a face may be very thin, or rounding may have lifted it off the face.
    return std::ranges::none_of(std::array{1e-3, 1e-5, 1e-4, 1e-2}, [&](double share) {
      const Vec3 lifted = middle + unit(area) * (share * size);
      return solid.winding(lifted) != 0 || is_in_a_shell(shape, lifted);
    });
  });
}

}  // namespace rubble
