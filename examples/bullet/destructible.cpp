// SPDX-License-Identifier: MIT
#include "destructible.h"

#include <rubble/drawing.h>

#include <stdexcept>

void require(rubble_result result) {
  if (result != RUBBLE_OK) throw std::runtime_error(rubble_result_text(result));
}

Destructible::Destructible(btDynamicsWorld& physics, rubble_world* world, const rubble_bundle& opened,
                           rubble_settings settings)
    : bundle(opened), physics_(physics), pose_(settings.pose), scale_(to_bullet(settings.scale.v)) {
  settings.user = this;
  require(rubble_create(world, &bundle, &settings, &instance));
}

Destructible::~Destructible() {
  clear();
  rubble_destroy(instance);
}

void Destructible::place(const rubble_motion& motion) {
  require(rubble_place(instance, &motion));
  pose_ = motion.pose;
  const bool is_carried = !to_bullet(motion.velocity.v).isZero() || !to_bullet(motion.spin.v).isZero();
  for (const auto& [key, actor] : standing_) {
    wake_sleepers_near(*actor);
    actor->setCollisionFlags(Actor::CF_STATIC_OBJECT | (is_carried ? Actor::CF_KINEMATIC_OBJECT : 0));
    actor->forceActivationState(is_carried ? DISABLE_DEACTIVATION : ISLAND_SLEEPING);
    actor->set_motion(motion);
    physics_.updateSingleAabb(actor.get());
  }
}

void Destructible::apply(const rubble_event& event) {
  switch (event.type) {
    case RUBBLE_EVENT_CLEAR:
      return clear();
    case RUBBLE_EVENT_STAND: {
      const rubble_part& part = *RUBBLE_ROW(rubble_part, bundle.parts, event.part);
      Actor& actor = add_standing(event.part, part.surface);
      actor.add_intact_mesh(part);
      return physics_.updateSingleAabb(&actor);
    }
    case RUBBLE_EVENT_SWAP:
      remove(standing_, event.part);
      return add_standing_chunks(*RUBBLE_ROW(rubble_part, bundle.parts, event.part));
    case RUBBLE_EVENT_SHATTER:
    case RUBBLE_EVENT_RESHAPE:
      if (!standing_.contains(RUBBLE_STANDING)) return;
      reshape(*standing_[RUBBLE_STANDING], event.chunk);
      return wake_sleepers_near(*standing_[RUBBLE_STANDING]);
    case RUBBLE_EVENT_REMOVE:
      return remove(bodies, event.body);
    case RUBBLE_EVENT_SPAWN:
    case RUBBLE_EVENT_BREAK:
    case RUBBLE_EVENT_FALL:
      add_body(event);
      [[fallthrough]];
    case RUBBLE_EVENT_PUSH: {
      Actor& actor = *bodies.at(event.body);
      actor.applyCentralImpulse(to_bullet(event.impulse.v));
      actor.applyTorqueImpulse(to_bullet(event.angular_impulse.v));
      if (event.type == RUBBLE_EVENT_SPAWN && actor.getLinearVelocity().isZero())
        return actor.setActivationState(ISLAND_SLEEPING);  // A game would hang a door on its hinge here.
      return actor.activate();
    }
    case RUBBLE_EVENT_WAKE:
      wake_sleepers_near(*bodies.at(event.body));
      [[fallthrough]];
    case RUBBLE_EVENT_FREEZE:
      return set_mass(*bodies.at(event.body), event);
    case RUBBLE_EVENT_MOVE:
      bodies.at(event.body)->set_motion(event.motion);
      return physics_.updateSingleAabb(bodies.at(event.body).get());
    default:  // The level asks rubble_ignores_contact, which covers ESCAPE, ESCAPED and PARTED. Loose chips need no
              // body.
      return;
  }
}

Actor& Destructible::add_standing(uint32_t key, uint32_t surface) {
  std::unique_ptr<Actor>& actor = standing_[key];
  if (actor) return *actor;
  actor = std::make_unique<Actor>(bundle, scale_, rubble_body{.inertia_rotation = {0, 0, 0, 1}});
  actor->is_intact = key != RUBBLE_STANDING;
  add_to_world(*actor, surface, {pose_});
  return *actor;
}

void Destructible::add_standing_chunks(const rubble_part& part) {
  Actor& actor = add_standing(RUBBLE_STANDING, part.surface);
  for (uint32_t chunk = part.chunks.first; chunk < part.chunks.first + part.chunks.count; ++chunk)
    reshape(actor, chunk);
  physics_.updateSingleAabb(&actor);
}

void Destructible::reshape(Actor& standing, uint32_t chunk) {
  size_t count = 0;
  rubble_write_standing_shape(instance, chunk, nullptr, 0, &count);
  std::vector<rubble_child_shape> children(count);
  require(rubble_write_standing_shape(instance, chunk, children.data(), count, &count));
  standing.remove_chunk(chunk);
  for (const rubble_child_shape& child : children) standing.add_colliders(chunk, {child.collider, 1}, child.offset.v);
}

void Destructible::add_body(const rubble_event& event) {
  Actor& actor = *(bodies[event.body] = std::make_unique<Actor>(bundle, scale_, event.mass));
  actor.body = event.body;
  actor.is_intact = event.type == RUBBLE_EVENT_SPAWN;
  if (event.type == RUBBLE_EVENT_BREAK) actor.striker = striker;
  bool stood = false;
  rubble_chunk_state state;
  for (uint32_t chunk = event.body; rubble_get_chunk(instance, chunk, &state) == RUBBLE_OK; chunk = state.next) {
    stood |= standing_.contains(RUBBLE_STANDING) && standing_[RUBBLE_STANDING]->remove_chunk(chunk);
    const rubble_chunk& row = *RUBBLE_ROW(rubble_chunk, bundle.chunks, chunk);
    const rubble_part& part = *RUBBLE_ROW(rubble_part, bundle.parts, row.part);
    if (!actor.is_intact)
      actor.add_colliders(chunk, row.colliders, row.body.centre);
    else if (chunk == part.chunks.first)
      actor.add_colliders(chunk, rubble_part_colliders(&bundle, row.part), part.body.centre);
  }
  const rubble_chunk& first = *RUBBLE_ROW(rubble_chunk, bundle.chunks, event.body);
  actor.setDamping(first.hints.linear_drag, first.hints.angular_drag);
  actor.setSleepingThresholds(first.hints.sleep_speed, first.hints.sleep_spin);
  add_to_world(actor, first.surface, event.motion);
  set_mass(actor, event);
  if (stood) wake_sleepers_near(actor);
}

void Destructible::add_to_world(Actor& actor, uint32_t surface, const rubble_motion& motion) {
  // Bullet multiplies the values of two bodies.
  actor.setFriction(std::sqrt(RUBBLE_ROW(rubble_surface, bundle.surfaces, surface)->friction));
  actor.setRestitution(std::sqrt(RUBBLE_ROW(rubble_surface, bundle.surfaces, surface)->restitution));
  actor.setUserPointer(this);
  actor.set_motion(motion);
  physics_.addRigidBody(&actor);
}

/// A freeze has no mass, which to Bullet means static.
void Destructible::set_mass(Actor& actor, const rubble_event& event) {
  physics_.removeRigidBody(&actor);
  actor.setMassProps(event.mass.mass, to_bullet(event.mass.inertia));
  actor.set_motion(event.motion);
  physics_.addRigidBody(&actor);
}

/// The runtime wakes frozen debris that loses its support. What Bullet has put to sleep has to be told.
void Destructible::wake_sleepers_near(const Actor& actor) {
  struct Waker : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy* proxy) override {
      static_cast<btCollisionObject*>(proxy->m_clientObject)->activate();
      return true;
    }
  } waker;
  const btBroadphaseProxy& bounds = *actor.getBroadphaseHandle();
  physics_.getBroadphase()->aabbTest(bounds.m_aabbMin, bounds.m_aabbMax, waker);
}

void Destructible::remove(std::map<uint32_t, std::unique_ptr<Actor>>& actors, uint32_t key) {
  const auto node = actors.extract(key);
  if (!node) return;
  wake_sleepers_near(*node.mapped());
  physics_.removeRigidBody(node.mapped().get());
}

void Destructible::clear() {
  for (auto* actors : {&standing_, &bodies})
    while (!actors->empty()) remove(*actors, actors->begin()->first);
}
