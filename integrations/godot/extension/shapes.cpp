// SPDX-License-Identifier: MIT
#include "shapes.h"

#include "servers.h"

namespace rubble_godot {
namespace {

constexpr float kMostSkew = 1e-3F;  ///< The cosine between two edges of what still counts as a box.

}  // namespace

std::shared_ptr<Shapes> Shapes::of(OpenedBundle& opened, const Vector3& scale, Rid space) {
  std::weak_ptr<Shapes>& known = opened.shapes_by_scale[std::to_array(scale.v)];
  std::shared_ptr<Shapes> shapes = known.lock();
  if (shapes) return shapes;
  known = shapes = std::make_shared<Shapes>(opened.bundle, scale);
  std::erase_if(opened.shapes_by_scale, [](const auto& entry) { return entry.second.expired(); });
  if (!opened.first_shapes) {
    opened.first_shapes = shapes;
    shapes->build_all(space);
  }
  return shapes;
}

Shapes::Shapes(const rubble_bundle& bundle, const Vector3& scale)
    : bundle_(bundle), scale_(scale), colliders_(bundle.colliders.count), faces_(bundle.parts.count) {}

Shapes::~Shapes() {
  for (const PlacedShape& shape : colliders_)
    if (shape.rid.id) physics::free_rid(shape.rid);
  for (const Rid shape : faces_)
    if (shape.id) physics::free_rid(shape);
}

ScaledCollider Shapes::scaled(uint32_t index) const {
  const auto& collider = row<rubble_collider>(bundle_.colliders, index);
  ScaledCollider result;
  if (collider.type == RUBBLE_COLLIDER_HULL) {
    for (uint32_t i = 0; i < collider.points.count; ++i)
      result.points.push_back(row<Vector3>(bundle_.hull_points, collider.points.first + i) * scale_);
    return result;
  }
  const Transform3D box =
      scaling(scale_) * transform_of(collider.centre, collider.rotation) * scaling(for_script(collider.half_extents));
  const Vector3 x = unit(column(box, 0)), y = unit(column(box, 1)), z = unit(column(box, 2));
  if (std::abs(dot(x, y)) + std::abs(dot(y, z)) + std::abs(dot(z, x)) > kMostSkew) {
    for (const float a : {-1, 1})
      for (const float b : {-1, 1})
        for (const float c : {-1, 1}) result.points.push_back(box * Vector3{{a, b, c}});
    return result;
  }
  const Vector3 third = unit(cross(x, y)), second = cross(third, x);
  result.place.origin = box.origin;
  for (int i = 0; i < 3; ++i) {
    result.half_extents.v[i] = length(column(box, i));
    result.place.basis_rows[i][0] = x.v[i];
    result.place.basis_rows[i][1] = second.v[i];
    result.place.basis_rows[i][2] = third.v[i];
  }
  return result;
}

std::vector<PlacedShape> Shapes::colliders(rubble_span span) {
  for (uint32_t index = span.first; index < span.first + span.count; ++index) {
    PlacedShape& shape = colliders_[index];
    if (shape.rid.id) continue;
    const ScaledCollider collider = scaled(index);
    const bool is_box = collider.points.empty();
    shape = {is_box ? physics::box_shape_create() : physics::convex_polygon_shape_create(), collider.place};
    physics::shape_set_data(shape.rid,
                            is_box ? Variant(collider.half_extents) : Variant(PackedVector3Array(collider.points)));
  }
  return {colliders_.begin() + span.first, colliders_.begin() + span.first + span.count};
}

std::vector<PlacedShape> Shapes::faces(uint32_t part) {
  const auto& mesh = row<rubble_mesh>(bundle_.meshes, row<rubble_part>(bundle_.parts, part).mesh);
  if (mesh.triangles.count == 0) return {};
  if (!faces_[part].id) {
    // Godot's faces are clockwise, which a mirror has made them already.
    const bool mirrors = scale_.v[0] * scale_.v[1] * scale_.v[2] < 0;
    std::vector<Vector3> points;
    for (uint32_t i = 0; i < mesh.triangles.count; ++i) {
      const auto& triangle = row<rubble_triangle>(bundle_.triangles, mesh.triangles.first + i);
      for (const int corner : {0, mirrors ? 1 : 2, mirrors ? 2 : 1})
        points.push_back(row<Vector3>(bundle_.positions, mesh.vertices.first + triangle.corners[corner]) * scale_);
    }
    faces_[part] = physics::concave_polygon_shape_create();
    physics::shape_set_data(
        faces_[part],
        Variant(Dictionary().with("faces", PackedVector3Array(points)).with("backface_collision", false)));
  }
  return {{faces_[part], translation({})}};
}

/// Jolt builds a shape only when a body in a space first uses it.
void Shapes::build_all(Rid space) {
  const Rid body = physics::body_create();
  physics::body_set_mode(body, physics::kStaticMode);
  physics::body_set_collision_layer(body, 0);
  physics::body_set_collision_mask(body, 0);
  for (const PlacedShape& shape : colliders({0, bundle_.colliders.count}))
    physics::body_add_shape(body, shape.rid, shape.place, false);
  physics::body_set_space(body, space);
  physics::free_rid(body);
}

}  // namespace rubble_godot
