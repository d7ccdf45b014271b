// SPDX-License-Identifier: MIT
#include "actor.h"

Actor::Actor(const rubble_bundle& bundle, const rubble_body& frame, float scale)
    : btRigidBody(0, nullptr, nullptr),
      bundle_(bundle),
      scale_(scale),
      frame_(to_bullet(frame.inertia_rotation), to_bullet(frame.centre)) {
  setCollisionShape(&compound_);
}

void Actor::add_shape(std::unique_ptr<btCollisionShape> shape, const btTransform& in_model_space) {
  const btTransform pose = frame_.inverseTimes(in_model_space);
  compound_.addChildShape(btTransform(pose.getBasis(), pose.getOrigin() * scale_), shape.get());
  shapes_.push_back(std::move(shape));
}

void Actor::add_intact_mesh(uint32_t index) {
  part = index;
  const rubble_part& row = *RUBBLE_ROW(rubble_part, bundle_.parts, part);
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
  triangles_.setScaling({scale_, scale_, scale_});
  add_shape(std::make_unique<btBvhTriangleMeshShape>(&triangles_, false),
            btTransform(btQuaternion::getIdentity(), to_bullet(row.body.centre)));
}

// Bullet sweeps only convex shapes, so a whole prop is one hull and not a compound.
void Actor::add_part_hull(uint32_t index) {
  const rubble_part& row = *RUBBLE_ROW(rubble_part, bundle_.parts, index);
  const rubble_span points = RUBBLE_ROW(rubble_collider, bundle_.colliders, row.collider)->points;
  part = hull_.getNumPoints() == 0 ? index : RUBBLE_NONE;
  hull_.setMargin(RUBBLE_ROW(rubble_chunk, bundle_.chunks, row.chunks.first)->hints.margin * scale_);
  for (uint32_t i = points.first; i < points.first + points.count; ++i) {
    const btVector3 point = to_bullet(RUBBLE_ROW(rubble_float3, bundle_.hull_points, i)->v);
    hull_.addPoint(frame_.invXform(point + to_bullet(row.body.centre)) * scale_);
  }
  setCollisionShape(&hull_);
}

void Actor::add_chunk(uint32_t chunk, rubble_span colliders) {
  const rubble_chunk& row = *RUBBLE_ROW(rubble_chunk, bundle_.chunks, chunk);
  const btTransform pose(btQuaternion::getIdentity(), to_bullet(row.body.centre));
  for (uint32_t i = colliders.first; i < colliders.first + colliders.count; ++i) {
    const rubble_collider& collider = *RUBBLE_ROW(rubble_collider, bundle_.colliders, i);
    if (collider.type == RUBBLE_COLLIDER_BOX) {
      auto box = std::make_unique<btBoxShape>(to_bullet(collider.half_extents) * scale_);
      box->setMargin(row.hints.margin * scale_);
      add_shape(std::move(box), pose * btTransform(to_bullet(collider.rotation), to_bullet(collider.centre)));
    } else {
      auto hull = std::make_unique<btConvexHullShape>(RUBBLE_ROW(float, bundle_.hull_points, collider.points.first),
                                                      collider.points.count, bundle_.hull_points.stride);
      hull->setMargin(row.hints.margin * scale_);
      hull->setLocalScaling({scale_, scale_, scale_});
      add_shape(std::move(hull), pose);
    }
    chunks.push_back(chunk);
  }
}

// Bullet moves the last child into the gap.
void Actor::remove_chunk(uint32_t chunk) {
  for (size_t child = chunks.size(); child-- > 0;) {
    if (chunks[child] != chunk) continue;
    compound_.removeChildShapeByIndex(static_cast<int>(child));
    chunks[child] = chunks.back();
    chunks.pop_back();
  }
}

void Actor::place(const rubble_pose& pose) {
  setCenterOfMassTransform(to_bullet(pose) * btTransform(frame_.getBasis()));
}

rubble_motion Actor::motion() const {
  const btQuaternion turn = getOrientation() * frame_.getRotation().inverse();
  return {{to_rubble(getCenterOfMassPosition()), {{turn.x(), turn.y(), turn.z(), turn.w()}}},
          to_rubble(getLinearVelocity()),
          to_rubble(getAngularVelocity())};
}
