// SPDX-License-Identifier: MIT
#include "actor.h"

constexpr float kChipMargin = 0.001f;  // A chip's hull has no room for a margin, and a wider one would close holes.

Actor::Actor(const rubble_bundle& bundle, const btVector3& scale, const rubble_body& frame)
    : btRigidBody(0, nullptr, nullptr),
      bundle_(bundle),
      scale_(scale),
      frame_(to_bullet(frame.inertia_rotation), to_bullet(frame.centre) * scale) {
  setCollisionShape(&compound_);
}

void Actor::add_child(uint32_t chunk, std::unique_ptr<btCollisionShape> shape, const btVector3& centre,
                      const btMatrix3x3& axes) {
  compound_.addChildShape(frame_.inverseTimes(btTransform(axes, centre * scale_)), shape.get());
  shapes_.push_back(std::move(shape));
  chunks.push_back(chunk);
}

void Actor::add_intact_mesh(const rubble_part& row) {
  const rubble_mesh& mesh = *RUBBLE_ROW(rubble_mesh, bundle_.meshes, row.mesh);
  if (mesh.triangles.count == 0) return;
  btIndexedMesh view;  // Bullet reads the bundle in place.
  view.m_numTriangles = static_cast<int>(mesh.triangles.count);
  view.m_triangleIndexBase = RUBBLE_ROW(uint8_t, bundle_.triangles, mesh.triangles.first);
  view.m_triangleIndexStride = static_cast<int>(bundle_.triangles.stride);
  view.m_numVertices = static_cast<int>(mesh.vertices.count);
  view.m_vertexBase = RUBBLE_ROW(uint8_t, bundle_.positions, mesh.vertices.first);
  view.m_vertexStride = static_cast<int>(bundle_.positions.stride);
  triangles_.addIndexedMesh(view);
  triangles_.setScaling(scale_);
  add_child(row.chunks.first, std::make_unique<btBvhTriangleMeshShape>(&triangles_, false), to_bullet(row.body.centre));
}

void Actor::add_colliders(uint32_t chunk, rubble_span colliders, const float (&centre)[3]) {
  const btVector3 size = scale_.absolute();
  const float margin = RUBBLE_ROW(rubble_chunk, bundle_.chunks, chunk)->hints.margin;
  for (uint32_t i = colliders.first; i < colliders.first + colliders.count; ++i) {
    const rubble_collider& row = *RUBBLE_ROW(rubble_collider, bundle_.colliders, i);
    const bool is_box = row.type == RUBBLE_COLLIDER_BOX;
    if (is_box && scale_ == btVector3(size.x(), size.x(), size.x())) {
      auto box = std::make_unique<btBoxShape>(to_bullet(row.half_extents) * scale_);
      box->setMargin(margin * size.x());
      add_child(chunk, std::move(box), to_bullet(centre) + to_bullet(row.centre), btMatrix3x3(to_bullet(row.rotation)));
      continue;
    }
    auto hull = std::make_unique<btConvexHullShape>();
    const bool is_chip = !is_box && row.faces.count == 0;
    hull->setMargin(is_chip ? kChipMargin : margin * size[size.minAxis()]);
    for (int corner = 0; is_box && corner < 8; ++corner) {  // A turned box that is stretched is no box.
      const btVector3 side(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
      const btVector3 point = side * to_bullet(row.half_extents) - side * margin;
      hull->addPoint((quatRotate(to_bullet(row.rotation), point) + to_bullet(row.centre)) * scale_, false);
    }
    for (uint32_t point = row.points.first; point < row.points.first + row.points.count; ++point)
      hull->addPoint(to_bullet(RUBBLE_ROW(rubble_float3, bundle_.hull_points, point)->v) * scale_, false);
    hull->recalcLocalAabb();
    add_child(chunk, std::move(hull), to_bullet(centre));
  }
}

bool Actor::remove_chunk(uint32_t chunk) {
  const size_t before = chunks.size();
  for (size_t child = before; child-- > 0;) {
    if (chunks[child] != chunk) continue;
    compound_.removeChildShapeByIndex(static_cast<int>(child));  // Bullet moves the last child into the gap.
    chunks[child] = chunks.back();
    chunks.pop_back();
    std::swap(shapes_[child], shapes_.back());
    shapes_.pop_back();
  }
  return chunks.size() < before;
}

void Actor::set_motion(const rubble_motion& motion) {
  setLinearVelocity(to_bullet(motion.velocity.v));
  setAngularVelocity(to_bullet(motion.spin.v));
  setCenterOfMassTransform(to_bullet(motion.pose) * btTransform(frame_.getBasis()));
  activate();
}

rubble_motion Actor::motion() const {
  return {to_rubble(getCenterOfMassPosition(), getOrientation() * frame_.getRotation().inverse()),
          to_rubble(getLinearVelocity()), to_rubble(getAngularVelocity())};
}
