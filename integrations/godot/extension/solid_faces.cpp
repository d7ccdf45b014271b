// SPDX-License-Identifier: MIT
#include "solid_faces.h"

#include "poses.h"

namespace rubble_godot {
namespace {

/// Of the corners that corners_of gives.
constexpr rubble_hull_face kBoxFaces[] = {{{0, 1, 3}}, {{0, 3, 2}}, {{4, 6, 7}}, {{4, 7, 5}}, {{0, 4, 5}}, {{0, 5, 1}},
                                          {{2, 3, 7}}, {{2, 7, 6}}, {{0, 2, 6}}, {{0, 6, 4}}, {{1, 5, 7}}, {{1, 7, 3}}};

/// The bundle's are anticlockwise, unless they have been mirrored.
std::array<int, 3> clockwise_order(const Transform3D& place) {
  return mirrors(place) ? std::array{0, 1, 2} : std::array{0, 2, 1};
}

}  // namespace

void add_part_faces(const rubble_bundle& bundle, uint32_t part, const Transform3D& place,
                    std::vector<Vector3>& corners) {
  const std::array order = clockwise_order(place);
  for_each_triangle(bundle, mesh_of_pose(bundle, bundle.chunks.count + part), [&](uint32_t, const auto& triangle) {
    for (const int corner : order) corners.push_back(place * row<Vector3>(bundle.positions, triangle[corner]));
  });
}

void add_collider_faces(const rubble_bundle& bundle, rubble_span colliders, const Transform3D& place,
                        std::vector<Vector3>& corners) {
  const std::array order = clockwise_order(place);
  for (uint32_t index = colliders.first; index < colliders.first + colliders.count; ++index) {
    const auto& collider = row<rubble_collider>(bundle.colliders, index);
    const std::vector<Vector3> points = corners_of(bundle, collider);
    const bool is_box = collider.type == RUBBLE_COLLIDER_BOX;
    for (uint32_t i = 0; i < (is_box ? std::size(kBoxFaces) : collider.faces.count); ++i) {
      const auto& face = is_box ? kBoxFaces[i] : row<rubble_hull_face>(bundle.hull_faces, collider.faces.first + i);
      for (const int corner : order) corners.push_back(place * points[face.corners[corner]]);
    }
  }
}

std::vector<Vector3> corners_of(const rubble_bundle& bundle, const rubble_collider& collider) {
  std::vector<Vector3> points;
  if (collider.type == RUBBLE_COLLIDER_HULL) {
    for (uint32_t i = 0; i < collider.points.count; ++i)
      points.push_back(row<Vector3>(bundle.hull_points, collider.points.first + i));
    return points;
  }
  const Transform3D box = transform_of(collider.centre, collider.rotation) * scaling(for_script(collider.half_extents));
  for (const float x : {-1, 1})
    for (const float y : {-1, 1})
      for (const float z : {-1, 1}) points.push_back(box * Vector3{{x, y, z}});
  return points;
}

}  // namespace rubble_godot
