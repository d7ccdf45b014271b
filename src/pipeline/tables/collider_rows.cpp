#include "pipeline/tables/collider_rows.h"

#include <algorithm>

#include "geometry/floats.h"
#include "physics/hull.h"

namespace rubble {
namespace {

template <class Row>
rubble_span grow(std::vector<Row>& rows, size_t count) {
  const rubble_span span{static_cast<uint32_t>(rows.size()), static_cast<uint32_t>(count)};
  rows.resize(rows.size() + count);
  return span;
}

rubble_collider box_row(const Collider& box, const Vec3& centre) {
  rubble_collider row{RUBBLE_COLLIDER_BOX};
  store(row.centre, box.centre - centre);
  store(row.half_extents, box.half_extents);
  std::ranges::copy(to_quaternion(box.axes), row.rotation);
  return row;
}

rubble_collider hull_row(BundleTables& tables, const Collider& hull, const Vec3& centre) {
  rubble_collider row{RUBBLE_COLLIDER_HULL};
  row.rotation[3] = 1;
  row.points = grow(tables.hull_points, hull.points.size());
  row.faces = grow(tables.hull_faces, hull.triangles.size());
  for (uint32_t i = 0; i < row.points.count; ++i)
    store(tables.hull_points[row.points.first + i].v, hull.points[i] - centre);
  for (uint32_t i = 0; i < row.faces.count; ++i)
    std::ranges::copy(hull.triangles[i], tables.hull_faces[row.faces.first + i].corners);
  return row;
}

}  // namespace

rubble_span add_colliders(BundleTables& tables, std::span<const Collider> colliders, const Vec3& centre) {
  const rubble_span span = grow(tables.colliders, colliders.size());
  for (uint32_t i = 0; i < span.count; ++i) {
    const Collider& collider = colliders[i];
    tables.colliders[span.first + i] = collider.is_box ? box_row(collider, centre) : hull_row(tables, collider, centre);
  }
  return span;
}

Collider enclosing_hull(std::span<const Collider> hulls, const Vec3& centre, uint32_t most_vertices) {
  if (hulls.size() == 1) return hulls.front();
  std::vector<Vec3> points;
  for (const Collider& hull : hulls) points.insert(points.end(), hull.points.begin(), hull.points.end());
  Hull hull = convex_hull(points, centre, most_vertices);
  return {.points = std::move(hull.points), .triangles = std::move(hull.triangles)};
}

}  // namespace rubble
