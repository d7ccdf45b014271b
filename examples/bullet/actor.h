// SPDX-License-Identifier: MIT
// A bundle's shapes as Bullet bodies.
#pragma once

#include <btBulletDynamicsCommon.h>
#include <rubble/collapse.h>

#include <memory>
#include <vector>

inline btVector3 to_bullet(const float (&v)[3]) { return {v[0], v[1], v[2]}; }
inline btQuaternion to_bullet(const float (&q)[4]) { return {q[0], q[1], q[2], q[3]}; }
inline btTransform to_bullet(const rubble_pose& pose) {
  return btTransform(to_bullet(pose.rotation.v), to_bullet(pose.position.v));
}
inline rubble_float3 to_rubble(const btVector3& v) { return {{v.x(), v.y(), v.z()}}; }

/// An intact part, all the standing chunks, or a loose body. Static until given a mass.
class Actor : public btRigidBody {
 public:
  /// `frame` is the mass whose centre and principal axes are the body's own, as Bullet needs.
  Actor(const rubble_bundle& bundle, const rubble_body& frame, float scale);

  void add_intact_mesh(uint32_t part);
  void add_part_hull(uint32_t part);
  void add_chunk(uint32_t chunk, rubble_span colliders);
  void remove_chunk(uint32_t chunk);

  void place(const rubble_pose& pose);
  rubble_motion motion() const;

  uint32_t body = RUBBLE_STANDING;
  uint32_t part = RUBBLE_NONE;   ///< Set if it is one intact part.
  std::vector<uint32_t> chunks;  ///< By child shape. Empty while intact.

 private:
  void add_shape(std::unique_ptr<btCollisionShape> shape, const btTransform& in_model_space);

  const rubble_bundle& bundle_;
  float scale_;
  btTransform frame_;
  btCompoundShape compound_;
  btConvexHullShape hull_;
  btTriangleIndexVertexArray triangles_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
};
