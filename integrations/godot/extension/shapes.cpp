// SPDX-License-Identifier: MIT
#include "shapes.h"

#include "servers.h"
#include "solid_faces.h"

namespace rubble_godot {
namespace {

constexpr float kMostSkew = 1e-3F;  ///< The cosine between two edges of what still counts as a box.
constexpr uint32_t kChunksWarmedAtOnce = 4;

/// A chip's points are its mesh's, many of them nearly in a line. Jolt refuses a hull that it gets wrong by 4 mm, which
/// it does for about one in a thousand of those that are half a metre long. So it is given a small copy, to scale up.
void shrink_for_jolt(ScaledCollider& hull) {
  constexpr float kMostMetres = 0.15F;
  Bounds bounds;
  for (const Vector3& point : hull.points) bounds.add(point);
  const Vector3 middle = (bounds.low + bounds.high) * 0.5F;
  const float by = std::max(length(bounds.high - bounds.low) / kMostMetres, 1.0F);
  for (Vector3& point : hull.points) point = (point - middle) * (1 / by);
  hull.place = translation(middle) * scaling({{by, by, by}});
}

}  // namespace

std::shared_ptr<Shapes> Shapes::of(OpenedBundle& opened, const Vector3& scale, bool is_jolt) {
  std::weak_ptr<Shapes>& known = opened.shapes_by_scale[std::to_array(scale.v)];
  std::shared_ptr<Shapes> shapes = known.lock();
  if (shapes) return shapes;
  known = shapes = std::make_shared<Shapes>(opened.first->tables.parts.count, scale, is_jolt);
  std::erase_if(opened.shapes_by_scale, [](const auto& entry) { return entry.second.expired(); });
  if (!opened.first_shapes) opened.first_shapes = shapes;
  return shapes;
}

Shapes::Shapes(uint32_t parts, const Vector3& scale, bool is_jolt) : scale_(scale), is_jolt_(is_jolt), faces_(parts) {}

Shapes::~Shapes() {
  for (const PlacedShape& shape : colliders_)
    if (shape.rid.id) physics::free_rid(shape.rid);
  for (const Rid shape : faces_)
    if (shape.id) physics::free_rid(shape);
}

ScaledCollider Shapes::scaled(const rubble_bundle& bundle, uint32_t index) const {
  const auto& collider = row<rubble_collider>(bundle.colliders, index);
  ScaledCollider result;
  const Transform3D box =
      scaling(scale_) * transform_of(collider.centre, collider.rotation) * scaling(for_script(collider.half_extents));
  const Vector3 x = unit(column(box, 0)), y = unit(column(box, 1)), z = unit(column(box, 2));
  if (collider.type == RUBBLE_COLLIDER_HULL ||
      std::abs(dot(x, y)) + std::abs(dot(y, z)) + std::abs(dot(z, x)) > kMostSkew) {
    result.points = corners_of(bundle, collider);
    for (Vector3& point : result.points) point = point * scale_;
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

std::vector<PlacedShape> Shapes::colliders(const rubble_bundle& bundle, rubble_span span) {
  colliders_.resize(std::max<size_t>(colliders_.size(), span.first + span.count));
  for (uint32_t index = span.first; index < span.first + span.count; ++index) {
    PlacedShape& shape = colliders_[index];
    if (shape.rid.id) continue;
    ScaledCollider collider = scaled(bundle, index);
    ++made_;
    const bool is_box = collider.points.empty();
    if (is_jolt_ && !is_box && row<rubble_collider>(bundle.colliders, index).faces.count == 0)
      shrink_for_jolt(collider);
    shape = {is_box ? physics::box_shape_create() : physics::convex_polygon_shape_create(), collider.place};
    physics::shape_set_data(shape.rid,
                            is_box ? Variant(collider.half_extents) : Variant(PackedVector3Array(collider.points)));
  }
  return {colliders_.begin() + span.first, colliders_.begin() + span.first + span.count};
}

std::vector<PlacedShape> Shapes::faces(const rubble_bundle& bundle, uint32_t part) {
  const auto& mesh = row<rubble_mesh>(bundle.meshes, row<rubble_part>(bundle.parts, part).mesh);
  if (mesh.triangles.count == 0) return {};
  if (!faces_[part].id) {
    std::vector<Vector3> points;
    add_part_faces(bundle, part, scaling(scale_), points);
    faces_[part] = physics::concave_polygon_shape_create();
    physics::shape_set_data(
        faces_[part],
        Variant(Dictionary().with("faces", PackedVector3Array(points)).with("backface_collision", false)));
  }
  return {{faces_[part], translation({})}};
}

/// Jolt builds a shape only when a body in a space first uses it.
bool Shapes::warm_up(const rubble_bundle& bundle, bool with_debris, Rid space) {
  const bool is_debris = with_debris && warm_standing_ == bundle.chunks.count;
  uint32_t& chunk = is_debris ? warm_debris_ : warm_standing_;
  if (chunk == bundle.chunks.count) return false;
  const Rid body = physics::body_create();
  physics::body_set_mode(body, physics::kStaticMode);
  physics::body_set_collision_layer(body, 0);
  physics::body_set_collision_mask(body, 0);
  for (const uint32_t end = std::min(chunk + kChunksWarmedAtOnce, bundle.chunks.count); chunk < end; ++chunk) {
    const rubble_span span = is_debris ? row<rubble_chunk>(bundle.chunks, chunk).colliders
                                       : row<rubble_span>(bundle.standing_colliders, chunk);
    for (const PlacedShape& shape : colliders(bundle, span))
      physics::body_add_shape(body, shape.rid, shape.place, false);
  }
  physics::body_set_space(body, space);
  physics::free_rid(body);
  return true;
}

}  // namespace rubble_godot
