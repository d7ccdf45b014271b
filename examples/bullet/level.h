// SPDX-License-Identifier: MIT
// A Bullet world with destructibles in it: tells the runtime about shots, blasts, contacts and the level's geometry.
#pragma once

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include <list>

#include "destructible.h"

/// It is Bullet's dispatcher, so as to see contacts after they are found and before they are solved.
class Level : private btDefaultCollisionConfiguration, private btCollisionDispatcher {
 public:
  static constexpr float kStep = 1.0f / 60;
  /// For a ray's `m_flags`. Without it Bullet takes a miss by a centimetre for a hit, which closes bullet holes.
  static constexpr unsigned kExactRay = btTriangleRaycastCallback::kF_UseGjkConvexCastRaytest;

  explicit Level(rubble_world_settings settings = rubble_default_world_settings());
  Level(const Level&) = delete;

  btDiscreteDynamicsWorld& physics() { return physics_; }
  rubble_world* world() { return world_.get(); }
  Destructible& add(const rubble_bundle& bundle, const rubble_settings& settings = rubble_default_settings());
  void remove(const Destructible& gone);
  /// A thing of the game's. With no mass it is part of the level, which holds destructibles and shields them.
  btRigidBody& add_body(std::unique_ptr<btCollisionShape> shape, float mass, const btVector3& position);
  void add_ground(float height);

  void shoot(const btVector3& from, const btVector3& to, float joules, float impulse);
  void explode(const rubble_blast& blast);
  void step();
  void apply_events();

 private:
  bool needsCollision(const btCollisionObject* a, const btCollisionObject* b) override;
  void dispatchAllCollisionPairs(btOverlappingPairCache*, const btDispatcherInfo&, btDispatcher*) override;
  void let_through(btRigidBody& striker, const btVector3& velocity_change);

  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::list<btRigidBody> bodies_;  // Outlives Bullet's world, which reads them as it goes.
  btDiscreteDynamicsWorld physics_;
  std::unique_ptr<rubble_world, void (*)(rubble_world*)> world_{nullptr, rubble_destroy_world};
  std::list<Destructible> destructibles_;
  std::vector<Destructible*> struck_;  ///< Smashed through in this step.
};
