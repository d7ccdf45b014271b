// SPDX-License-Identifier: MIT
#include "level.h"

namespace {

constexpr int kLevelGroup = 64;  // The first collision group that Bullet leaves to games.

Destructible* owner_of(const btCollisionObject& object) { return static_cast<Destructible*>(object.getUserPointer()); }
const Actor& as_actor(const btCollisionObject& object) { return static_cast<const Actor&>(object); }
btRigidBody& as_body(const btCollisionObject* object) { return *const_cast<btRigidBody*>(btRigidBody::upcast(object)); }

btCollisionWorld::ClosestRayResultCallback cast_ray(const btCollisionWorld& physics, const btVector3& from,
                                                    const btVector3& to, int groups) {
  btCollisionWorld::ClosestRayResultCallback ray(from, to);
  ray.m_collisionFilterMask = groups;
  ray.m_flags = Level::kExactRay;
  if (from != to) physics.rayTest(from, to, ray);
  return ray;
}

int level_shields(void* physics, rubble_float3 from, rubble_float3 to) {
  return cast_ray(*static_cast<btCollisionWorld*>(physics), to_bullet(from.v), to_bullet(to.v), kLevelGroup).hasHit();
}

int level_stops(void* physics, rubble_float3 from, rubble_float3 to, rubble_ray_hit* hit) {
  const auto ray = cast_ray(*static_cast<btCollisionWorld*>(physics), to_bullet(from.v), to_bullet(to.v), kLevelGroup);
  if (!ray.hasHit()) return 0;
  *hit = {to_rubble(ray.m_hitPointWorld), to_rubble(ray.m_hitNormalWorld),
          reinterpret_cast<uintptr_t>(ray.m_collisionObject)};
  return 1;
}

int level_touches(void* physics, const rubble_instance*, const rubble_float3* points, uint32_t count) {
  struct Touch : btCollisionWorld::ContactResultCallback {
    btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper*, int, int,
                             const btCollisionObjectWrapper*, int, int) override {
      is_found |= point.getDistance() <= 0;
      return 0;
    }
    bool is_found = false;
  } touch;
  touch.m_collisionFilterMask = kLevelGroup;
  btConvexHullShape hull(points->v, static_cast<int>(count), sizeof *points);
  hull.setMargin(0);
  btCollisionObject probe;
  probe.setCollisionShape(&hull);
  static_cast<btCollisionWorld*>(physics)->contactTest(&probe, touch);
  return touch.is_found;
}

/// Known from the child shape once broken. Otherwise it is looked up, in the part if that is known.
uint32_t chunk_at(const Actor& actor, int child, const btVector3& point) {
  if (actor.chunks.size() == 1) child = 0;
  if (static_cast<size_t>(child) >= actor.chunks.size()) return RUBBLE_NONE;
  rubble_spot spot{actor.chunks[child]};
  const uint32_t part = RUBBLE_ROW(rubble_chunk, owner_of(actor)->bundle.chunks, spot.chunk)->part;
  if (actor.is_intact) rubble_find_chunk(owner_of(actor)->instance, part, to_rubble(point), &spot);
  return spot.chunk;
}

/// `self` is an actor, and one of the two bodies that meet at `point`.
rubble_contact describe(const btRigidBody& self, const btRigidBody& other, const btManifoldPoint& point,
                        bool is_first) {
  const btVector3 at = is_first ? point.getPositionWorldOnA() : point.getPositionWorldOnB();
  const btVector3 normal = is_first ? point.m_normalWorldOnB : -point.m_normalWorldOnB;
  const float speed = normal.dot(other.getVelocityInLocalPoint(at - other.getCenterOfMassPosition()) -
                                 self.getVelocityInLocalPoint(at - self.getCenterOfMassPosition()));
  rubble_contact contact{.instance = owner_of(self)->instance,
                         .chunk = chunk_at(as_actor(self), is_first ? point.m_index0 : point.m_index1, at),
                         .point = to_rubble(at),
                         .normal = to_rubble(normal),
                         .depth = -point.getDistance(),
                         .speed = point.getDistance() > speed * Level::kStep ? 0 : speed,
                         .other = reinterpret_cast<uintptr_t>(&other),
                         .other_mass = other.isKinematicObject() ? INFINITY : other.getMass()};
  if (owner_of(other)) {
    contact.other_instance = owner_of(other)->instance;
    contact.other_chunk = chunk_at(as_actor(other), is_first ? point.m_index1 : point.m_index0, at);
  } else if (contact.other_mass > 0) {
    btVector3 low, high;
    other.getCollisionShape()->getAabb(btTransform::getIdentity(), low, high);
    contact.other_box = {to_rubble(other.getWorldTransform()((low + high) / 2), other.getOrientation()),
                         to_rubble((high - low) / 2)};
  }
  return contact;
}

bool is_ignored(const rubble_contact& contact, const btRigidBody& self, const btRigidBody& other) {
  const auto unless_intact = [](const btRigidBody& body, uint32_t chunk) {
    return as_actor(body).is_intact && body.isStaticObject() ? RUBBLE_NONE : chunk;
  };
  return contact.other_instance &&
         rubble_ignores_contact(contact.instance, unless_intact(self, contact.chunk), contact.other_instance,
                                unless_intact(other, contact.other_chunk));
}

/// Bullet sweeps no compound shape, so a fast prop whose centre went into something static is taken back.
void undo_tunnelling(const btCollisionWorld& physics, Actor& actor) {
  const btVector3 travel = actor.getLinearVelocity() * Level::kStep, now = actor.getCenterOfMassPosition();
  const auto ray = cast_ray(physics, now - travel, now, kLevelGroup | btBroadphaseProxy::StaticFilter);
  if (ray.hasHit()) actor.translate(travel * (0.9f * ray.m_closestHitFraction - 1));
}

}  // namespace

Level::Level(rubble_world_settings settings)
    : btCollisionDispatcher(static_cast<btCollisionConfiguration*>(this)),
      physics_(this, &broadphase_, &solver_, this) {
  physics_.setForceUpdateAllAabbs(false);
  physics_.setGravity(to_bullet(settings.gravity.v));
  settings.level = {level_touches, level_shields, level_stops, nullptr, static_cast<btCollisionWorld*>(&physics_)};
  rubble_world* made = nullptr;
  require(rubble_create_world(&made, &settings));
  world_.reset(made);
}

Destructible& Level::add(const rubble_bundle& bundle, const rubble_settings& settings) {
  Destructible& destructible = destructibles_.emplace_back(physics_, world(), bundle, settings);
  apply_events();
  return destructible;
}

void Level::remove(const Destructible& gone) {
  destructibles_.remove_if([&](const Destructible& destructible) { return &destructible == &gone; });
}

btRigidBody& Level::add_body(std::unique_ptr<btCollisionShape> shape, float mass, const btVector3& position) {
  btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shapes_.emplace_back(std::move(shape)).get());
  if (mass > 0) info.m_collisionShape->calculateLocalInertia(mass, info.m_localInertia);
  info.m_startWorldTransform.setOrigin(position);
  info.m_friction = 0.8f;
  btRigidBody& body = bodies_.emplace_back(info);
  if (mass > 0)
    physics_.addRigidBody(&body);
  else
    physics_.addRigidBody(&body, kLevelGroup, ~(kLevelGroup | btBroadphaseProxy::StaticFilter));
  return body;
}

void Level::add_ground(float height) {
  add_body(std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), 0), 0, {0, height, 0});
}

void Level::shoot(const btVector3& from, const btVector3& to, float joules, float impulse) {
  const auto ray = cast_ray(physics_, from, to, btBroadphaseProxy::AllFilter);
  if (!ray.hasHit() || !owner_of(*ray.m_collisionObject)) return;
  const rubble_bullet bullet{.chunk = chunk_at(as_actor(*ray.m_collisionObject), -1, ray.m_hitPointWorld),
                             .point = to_rubble(ray.m_hitPointWorld),
                             .impulse = to_rubble((to - from).normalized() * impulse),
                             .energy = joules};
  require(rubble_shoot(owner_of(*ray.m_collisionObject)->instance, &bullet));
  apply_events();
}

void Level::explode(const rubble_blast& blast) {
  require(rubble_explode(world(), &blast));
  apply_events();
}

void Level::step() {
  apply_events();
  physics_.stepSimulation(kStep, 0);
  const btAlignedObjectArray<btRigidBody*>& moving = physics_.getNonStaticRigidBodies();
  for (int i = 0; i < moving.size(); ++i) {
    if (!owner_of(*moving[i])) continue;
    Actor& actor = *static_cast<Actor*>(moving[i]);
    if (actor.is_intact) undo_tunnelling(physics_, actor);
    const rubble_motion motion = actor.motion();
    rubble_move(owner_of(actor)->instance, actor.body, &motion);  // A body that a contact has just split is refused.
  }
  require(rubble_advance(world(), kStep));
  apply_events();
  for (; !struck_.empty(); struck_.pop_back()) struck_.back()->striker = -1;
}

void Level::apply_events() {
  for (rubble_event event; rubble_next_event(world(), &event);) {
    Destructible& destructible = *static_cast<Destructible*>(event.user);
    destructible.apply(event);
    if (destructible.on_event) destructible.on_event(event);
  }
}

bool Level::needsCollision(const btCollisionObject* a, const btCollisionObject* b) {
  const auto is_shard_of = [](const btCollisionObject& shard, const btCollisionObject& striker) {
    return owner_of(shard) && striker.getBroadphaseHandle() &&
           as_actor(shard).striker == striker.getBroadphaseHandle()->m_uniqueId;
  };
  return btCollisionDispatcher::needsCollision(a, b) && !is_shard_of(*a, *b) && !is_shard_of(*b, *a);
}

void Level::dispatchAllCollisionPairs(btOverlappingPairCache* pairs, const btDispatcherInfo& info, btDispatcher* self) {
  btCollisionDispatcher::dispatchAllCollisionPairs(pairs, info, self);
  std::vector<rubble_contact> contacts;
  std::vector<std::pair<btRigidBody*, btRigidBody*>> sides;
  for (int m = 0; m < getNumManifolds(); ++m) {
    btPersistentManifold& manifold = *getManifoldByIndexInternal(m);
    const bool is_first = owner_of(*manifold.getBody0()) != nullptr;
    btRigidBody& actor = as_body(is_first ? manifold.getBody0() : manifold.getBody1());
    btRigidBody& other = as_body(is_first ? manifold.getBody1() : manifold.getBody0());
    for (int i = manifold.getNumContacts(); owner_of(actor) && i-- > 0;) {
      const rubble_contact contact = describe(actor, other, manifold.getContactPoint(i), is_first);
      if (is_ignored(contact, actor, other)) {
        manifold.removeContactPoint(i);
      } else {
        contacts.push_back(contact);
        sides.emplace_back(&actor, &other);
      }
    }
  }
  if (contacts.empty()) return;
  std::vector<rubble_outcome> outcomes(contacts.size());
  require(rubble_collide(world(), contacts.data(), static_cast<uint32_t>(contacts.size()), outcomes.data()));
  for (size_t i = 0; i < outcomes.size(); ++i)
    if (outcomes[i].passes_through)
      let_through(*(outcomes[i].is_other ? sides[i].second : sides[i].first), to_bullet(outcomes[i].velocity_change.v));
}

/// Nothing has been solved yet, so there is no bounce to undo. The hole may span several destructibles.
void Level::let_through(btRigidBody& striker, const btVector3& velocity_change) {
  striker.setLinearVelocity(striker.getLinearVelocity() + velocity_change);
  for (int m = 0; m < getNumManifolds(); ++m) {
    btPersistentManifold& manifold = *getManifoldByIndexInternal(m);
    if (manifold.getBody0() != &striker && manifold.getBody1() != &striker) continue;
    const btCollisionObject& struck = *(manifold.getBody0() == &striker ? manifold.getBody1() : manifold.getBody0());
    if (!owner_of(struck) || !struck.isStaticObject()) continue;
    struck_.emplace_back(owner_of(struck))->striker = striker.getBroadphaseHandle()->m_uniqueId;
    manifold.clearManifold();
  }
}
