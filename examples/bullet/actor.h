// SPDX-License-Identifier: MIT
// A bundle's shapes as Bullet bodies.
#pragma once

#include <btBulletDynamicsCommon.h>
#include <rubble/runtime.h>

#include <memory>
#include <vector>

inline btVector3 to_bullet(const float (&v)[3]) { return {v[0], v[1], v[2]}; }
inline btQuaternion to_bullet(const float (&q)[4]) { return {q[0], q[1], q[2], q[3]}; }
inline btTransform to_bullet(const rubble_pose& pose) {
  return btTransform(to_bullet(pose.rotation.v), to_bullet(pose.position.v));
}
inline rubble_float3 to_rubble(const btVector3& v) { return {{v.x(), v.y(), v.z()}}; }
inline rubble_pose to_rubble(const btVector3& at, const btQuaternion& q) {
  return {to_rubble(at), {{q.x(), q.y(), q.z(), q.w()}}};
}

/// An intact part, all the standing chunks, or a loose body. Static until given a mass.
class Actor : public btRigidBody {
 public:
  /// `frame` is the mass whose centre and principal axes are the body's own, as Bullet needs.
  Actor(const rubble_bundle& bundle, const btVector3& scale, const rubble_body& frame);

  void add_intact_mesh(const rubble_part& row);
  /// Colliders that are measured from `centre` in model space, and belong to `chunk` or to its whole part.
  void add_colliders(uint32_t chunk, rubble_span colliders, const float (&centre)[3]);
  bool remove_chunk(uint32_t chunk);

  void set_motion(const rubble_motion& motion);
  rubble_motion motion() const;

  uint32_t body = RUBBLE_STANDING;
  bool is_intact = false;
  std::vector<uint32_t> chunks;  ///< By child shape. While intact, the first of each child's part.
  int striker = -1;              ///< The broadphase id of what smashed this chunk out, and is not stopped by it.

 private:
  void add_child(uint32_t chunk, std::unique_ptr<btCollisionShape> shape, const btVector3& centre,
                 const btMatrix3x3& axes = btMatrix3x3::getIdentity());

  const rubble_bundle& bundle_;
  btVector3 scale_;
  btTransform frame_;
  btCompoundShape compound_;
  btTriangleIndexVertexArray triangles_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;  ///< By child shape.
};
