// SPDX-License-Identifier: MIT
#include "level.h"

namespace {

constexpr float kLeastHitSpeed = 0.5f;  // m/s: slower contacts are resting or sliding.

Destructible* owner_of(const btCollisionObject& object) { return static_cast<Destructible*>(object.getUserPointer()); }
const Actor& as_actor(const btCollisionObject& object) { return static_cast<const Actor&>(object); }
bool is_debris(const btCollisionObject& object) {
  return owner_of(object) && !as_actor(object).chunks.empty() && as_actor(object).body != RUBBLE_STANDING;
}

/// The chunk of an actor at a point: known from the child shape once broken, and looked up while intact.
uint32_t chunk_at(const btCollisionObject& object, int child, const btVector3& point) {
  const Actor& actor = as_actor(object);
  if (actor.chunks.size() == 1) return actor.chunks[0];
  if (static_cast<size_t>(child) < actor.chunks.size()) return actor.chunks[child];
  rubble_spot spot{RUBBLE_NONE};
  rubble_find_chunk(owner_of(actor)->instance, actor.part, to_rubble(point), &spot);
  return spot.chunk;
}

/// A contact point as one of its two bodies sees it.
struct Side {
  Side(const btPersistentManifold& manifold, int index, int side)
      : self(*btRigidBody::upcast(side ? manifold.getBody1() : manifold.getBody0())),
        other(*btRigidBody::upcast(side ? manifold.getBody0() : manifold.getBody1())) {
    const btManifoldPoint& contact = manifold.getContactPoint(index);
    point = side ? contact.getPositionWorldOnB() : contact.getPositionWorldOnA();
    normal = side ? -contact.m_normalWorldOnB : contact.m_normalWorldOnB;
    gap = contact.getDistance();
    child = side ? contact.m_index1 : contact.m_index0;
    other_child = side ? contact.m_index0 : contact.m_index1;
  }

  uint32_t chunk() const { return chunk_at(self, child, point); }
  /// If it is a chunk of the same instance.
  uint32_t other_chunk() const {
    return owner_of(other) == owner_of(self) ? chunk_at(other, other_child, point) : RUBBLE_NONE;
  }
  float closing_speed() const {
    return normal.dot(other.getVelocityInLocalPoint(point - other.getCenterOfMassPosition()) -
                      self.getVelocityInLocalPoint(point - self.getCenterOfMassPosition()));
  }
  float effective_mass() const {
    return 1 / (self.computeImpulseDenominator(point, normal) + other.computeImpulseDenominator(point, normal));
  }

  const btRigidBody &self, &other;
  btVector3 point, normal;
  float gap;
  int child, other_child;
};

void drop_ignored_contacts(btPersistentManifold& manifold) {
  const Destructible* owner = owner_of(*manifold.getBody0());
  if (!owner || owner != owner_of(*manifold.getBody1())) return;
  for (int i = manifold.getNumContacts(); i-- > 0;) {
    const Side side(manifold, i, 0);
    if (rubble_skips_contact(owner->instance, side.chunk(), side.other_chunk())) manifold.removeContactPoint(i);
  }
}

}  // namespace

Level::Level()
    : btCollisionDispatcher(static_cast<btCollisionConfiguration*>(this)), world_(this, &broadphase_, &solver_, this) {
  world_.setForceUpdateAllAabbs(false);
}

Level::~Level() {
  for (Destructible& destructible : destructibles_) destructible.on_leaving = nullptr;
}

rubble_options Level::default_options() {
  rubble_options options{.size = sizeof options};
  rubble_default_options(&options);
  return options;
}

Destructible& Level::add(const rubble_bundle& bundle, const rubble_settings& settings, rubble_options options) {
  Structure& structure = structures_[bundle.model];
  if (!structure.made) {
    structure.memory.resize(rubble_structure_size(&bundle) / sizeof(uint64_t));
    rubble_create_structure(&structure.made, &bundle, structure.memory.data(),
                            structure.memory.size() * sizeof(uint64_t));
  }
  options.structure = structure.made;
  options.gravity = world_.getGravity().length();
  Destructible& destructible = destructibles_.emplace_back(world_, bundle, settings, options);
  instances_.push_back(destructible.instance);
  destructible.on_leaving = [this](const Actor& actor) { wake_what_rests_on(actor); };
  destructible.apply_events();
  return destructible;
}

btRigidBody& Level::add_body(std::unique_ptr<btCollisionShape> shape, float mass, const btVector3& position) {
  btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape.get());
  if (mass > 0) shape->calculateLocalInertia(mass, info.m_localInertia);
  info.m_startWorldTransform.setOrigin(position);
  info.m_friction = 0.8f;
  btRigidBody& body = *bodies_.emplace_back(Body{std::move(shape), std::make_unique<btRigidBody>(info)}).body;
  world_.addRigidBody(&body);
  return body;
}

void Level::add_ground(float height) {
  add_body(std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), 0), 0, {0, height, 0});
}

void Level::shoot(const btVector3& from, const btVector3& to, float joules, float impulse) {
  btCollisionWorld::ClosestRayResultCallback ray(from, to);
  world_.rayTest(from, to, ray);
  if (!ray.hasHit() || !owner_of(*ray.m_collisionObject)) return;
  const rubble_bullet bullet{.chunk = chunk_at(*ray.m_collisionObject, -1, ray.m_hitPointWorld),
                             .point = to_rubble(ray.m_hitPointWorld),
                             .impulse = to_rubble((to - from).normalized() * impulse),
                             .energy = joules};
  rubble_shoot(owner_of(*ray.m_collisionObject)->instance, &bullet);
  apply_events();
}

void Level::explode(const rubble_blast& blast) {
  rubble_detonate(instances_.data(), static_cast<uint32_t>(instances_.size()), &blast);
  apply_events();
}

void Level::step() {
  world_.stepSimulation(kStep, 0);
  for (Destructible& destructible : destructibles_) destructible.report_motion(kStep);
  for (const Hit& hit : hits_) {
    rubble_outcome outcome{};
    rubble_strike(hit.target->instance, &hit.impact, &outcome);
    if (!outcome.passes_through || !hit.other) continue;
    hit.other->setLinearVelocity(to_bullet(outcome.velocity.v));
    hit.other->setAngularVelocity(to_bullet(outcome.spin.v));
    hit.target->apply_events(hit.other);
  }
  hits_.clear();
  apply_events();
  rubble_limit_debris(instances_.data(), static_cast<uint32_t>(instances_.size()), most_debris);
  apply_events();
}

void Level::apply_events() {
  for (Destructible& destructible : destructibles_) destructible.apply_events();
}

void Level::dispatchAllCollisionPairs(btOverlappingPairCache* pairs, const btDispatcherInfo& info, btDispatcher* self) {
  btCollisionDispatcher::dispatchAllCollisionPairs(pairs, info, self);
  std::map<std::pair<uint32_t, rubble_instance*>, std::vector<rubble_contact>> static_contacts;
  for (int m = 0; m < getNumManifolds(); ++m) {
    btPersistentManifold& manifold = *getManifoldByIndexInternal(m);
    drop_ignored_contacts(manifold);
    for (const int which : {0, 1}) {
      note_hit(manifold, which);
      for (int i = 0; i < manifold.getNumContacts(); ++i) {
        const Side side(manifold, i, which);
        if (!is_debris(side.self) || !side.other.isStaticObject()) break;
        static_contacts[{as_actor(side.self).body, owner_of(side.self)->instance}].push_back(
            {to_rubble(side.point), to_rubble(side.normal), -side.gap, side.other_chunk(),
             reinterpret_cast<uintptr_t>(&side.other)});
      }
    }
  }
  for (const auto& [body, contacts] : static_contacts)
    rubble_touch(body.second, body.first, contacts.data(), static_cast<uint32_t>(contacts.size()));
}

void Level::note_hit(const btPersistentManifold& manifold, int which) {
  for (int i = 0; i < manifold.getNumContacts(); ++i) {
    const Side side(manifold, i, which);
    const float speed = side.closing_speed();
    if (!owner_of(side.self) || speed < kLeastHitSpeed || side.gap > speed * kStep) continue;
    // The runtime sees for itself how hard debris lands, so that is reported only for its sound.
    rubble_impact impact{.chunk = side.chunk(),
                         .cause = is_debris(side.self) ? RUBBLE_CAUSE_HARMLESS : RUBBLE_CAUSE_THROWN,
                         .point = to_rubble(side.point),
                         .impulse = to_rubble(side.normal * speed * side.effective_mass()),
                         .velocity = to_rubble(side.other.getLinearVelocity()),
                         .spin = to_rubble(side.other.getAngularVelocity())};
    if (!side.other.isStaticObject()) {
      btVector3 low, high;
      side.other.getAabb(low, high);
      impact.cause = is_debris(side.other) ? RUBBLE_CAUSE_HARMLESS : RUBBLE_CAUSE_STRUCK;
      impact.radius = (high - low).length() / 2;
    }
    auto* other = owner_of(side.other) ? nullptr : const_cast<btRigidBody*>(&side.other);
    hits_.push_back({owner_of(side.self), other, impact});
    return;
  }
}

void Level::wake_what_rests_on(const Actor& actor) {
  // The runtime sees to an instance's own frozen debris. Other instances and Bullet's sleepers have to be told.
  for (Destructible& destructible : destructibles_)
    if (&destructible != owner_of(actor)) rubble_wake(destructible.instance, reinterpret_cast<uintptr_t>(&actor));
  struct Waker : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy* proxy) override {
      static_cast<btCollisionObject*>(proxy->m_clientObject)->activate();
      return true;
    }
  } waker;
  broadphase_.aabbTest(actor.getBroadphaseHandle()->m_aabbMin, actor.getBroadphaseHandle()->m_aabbMax, waker);
}
