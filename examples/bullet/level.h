// SPDX-License-Identifier: MIT
// A Bullet world with destructibles in it: tells the runtime about shots, blasts and contacts.
#pragma once

#include <list>
#include <map>

#include "destructible.h"

/// It is Bullet's dispatcher, so as to see contacts after they are found and before they are solved.
class Level : private btDefaultCollisionConfiguration, private btCollisionDispatcher {
 public:
  static constexpr float kStep = 1.0f / 60;

  static rubble_options default_options();

  Level();
  Level(const Level&) = delete;
  ~Level() override;

  btDiscreteDynamicsWorld& world() { return world_; }
  Destructible& add(const rubble_bundle& bundle, const rubble_settings& settings = rubble_default_settings(),
                    rubble_options options = default_options());
  btRigidBody& add_body(std::unique_ptr<btCollisionShape> shape, float mass, const btVector3& position);
  void add_ground(float height);

  void shoot(const btVector3& from, const btVector3& to, float joules, float impulse);
  void explode(const rubble_blast& blast);
  void step();

  uint32_t most_debris = 1000;

 private:
  struct Hit {
    Destructible* target;
    btRigidBody* other;  ///< Null for an actor, which may be gone by the time that the hit is reported.
    rubble_impact impact;
  };
  struct Structure {
    std::vector<uint64_t> memory;
    rubble_structure* made = nullptr;
  };
  struct Body {
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> body;
  };

  void dispatchAllCollisionPairs(btOverlappingPairCache*, const btDispatcherInfo&, btDispatcher*) override;
  void note_hit(const btPersistentManifold& manifold, int side);
  void wake_what_rests_on(const Actor& actor);
  void apply_events();

  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  std::vector<Body> bodies_;  // Outlives the world, which reads them as it goes.
  btDiscreteDynamicsWorld world_;
  std::map<const rubble_model*, Structure> structures_;
  std::list<Destructible> destructibles_;
  std::vector<rubble_instance*> instances_;
  std::vector<Hit> hits_;
};
