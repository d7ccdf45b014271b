// SPDX-License-Identifier: MIT
#include "destructible.h"

#include <stdexcept>

Destructible::Destructible(btDynamicsWorld& world, const rubble_bundle& opened, const rubble_settings& settings)
    : bundle(opened),
      bodies(bundle.chunks.count),
      world_(world),
      memory_(rubble_instance_size(&bundle, &settings) / sizeof(uint64_t)),
      intact_parts_(bundle.parts.count),
      standing_chunks_(bundle.chunks.count) {
  const rubble_result result =
      rubble_create(&instance, &bundle, &settings, memory_.data(), memory_.size() * sizeof(uint64_t));
  if (result != RUBBLE_OK) throw std::runtime_error(rubble_result_text(result));
}

void Destructible::apply_events(const btCollisionObject* passing) {
  for (rubble_event event; rubble_next_event(instance, &event);) {
    apply(event, passing);
    if (on_event) on_event(event);
  }
}

void Destructible::apply(const rubble_event& event, const btCollisionObject* passing) {
  switch (event.type) {
    case RUBBLE_EVENT_CLEAR:
      return clear();
    case RUBBLE_EVENT_STAND: {
      const rubble_part& part = *RUBBLE_ROW(rubble_part, bundle.parts, event.part);
      Actor& actor = *(intact_parts_[event.part] = std::make_unique<Actor>(bundle, part.body));
      actor.add_intact_mesh(event.part);
      return add_to_world(actor, part.surface, event.motion.pose);
    }
    case RUBBLE_EVENT_SWAP:
      remove(intact_parts_[event.part]);
      return add_standing_chunks(event.part);
    case RUBBLE_EVENT_REMOVE:
      return remove(bodies[event.body]);
    case RUBBLE_EVENT_SPAWN:
    case RUBBLE_EVENT_BREAK:
    case RUBBLE_EVENT_FALL:
      add_body(event);
      if (passing) bodies[event.body]->setIgnoreCollisionCheck(passing, true);
      [[fallthrough]];
    case RUBBLE_EVENT_PUSH:
      bodies[event.body]->applyCentralImpulse(to_bullet(event.impulse.v));
      bodies[event.body]->applyTorqueImpulse(to_bullet(event.angular_impulse.v));
      if (event.type == RUBBLE_EVENT_SPAWN && bodies[event.body]->getLinearVelocity().isZero())
        return bodies[event.body]->setActivationState(ISLAND_SLEEPING);  // A game would hang a door on its hinge here.
      return bodies[event.body]->activate();
    case RUBBLE_EVENT_WAKE:
      if (on_leaving) on_leaving(*bodies[event.body]);
      [[fallthrough]];
    case RUBBLE_EVENT_FREEZE:
      return set_mass(*bodies[event.body], event);
    default:
      return;
  }
}

void Destructible::add_standing_chunks(uint32_t part) {
  const rubble_span chunks = RUBBLE_ROW(rubble_part, bundle.parts, part)->chunks;
  for (uint32_t chunk = chunks.first; chunk < chunks.first + chunks.count; ++chunk) {
    rubble_chunk_state state;
    rubble_get_chunk(instance, chunk, &state);
    if (state.body != RUBBLE_STANDING) continue;
    const rubble_chunk& row = *RUBBLE_ROW(rubble_chunk, bundle.chunks, chunk);
    Actor& actor = *(standing_chunks_[chunk] = std::make_unique<Actor>(bundle, row.body));
    actor.add_chunk(chunk);
    add_to_world(actor, row.surface, state.pose);
  }
}

void Destructible::add_body(const rubble_event& event) {
  Actor& actor = *(bodies[event.body] = std::make_unique<Actor>(bundle, event.mass));
  actor.body = event.body;
  rubble_chunk_state state;
  for (uint32_t chunk = event.body; rubble_get_chunk(instance, chunk, &state) == RUBBLE_OK; chunk = state.next) {
    remove(standing_chunks_[chunk]);
    const uint32_t part = RUBBLE_ROW(rubble_chunk, bundle.chunks, chunk)->part;
    if (event.type != RUBBLE_EVENT_SPAWN)
      actor.add_chunk(chunk);
    else if (chunk == RUBBLE_ROW(rubble_part, bundle.parts, part)->chunks.first)
      actor.add_part_hull(part);
  }
  const rubble_chunk& first = *RUBBLE_ROW(rubble_chunk, bundle.chunks, event.chunk);
  actor.setDamping(first.hints.linear_drag, first.hints.angular_drag);
  actor.setSleepingThresholds(first.hints.sleep_speed, first.hints.sleep_spin);
  if (event.type == RUBBLE_EVENT_SPAWN &&
      RUBBLE_ROW(rubble_part, bundle.parts, event.part)->flags & RUBBLE_CONTINUOUS) {
    actor.setCcdSweptSphereRadius(std::cbrt(event.mass.volume) / 4);
    actor.setCcdMotionThreshold(actor.getCcdSweptSphereRadius());
  }
  add_to_world(actor, first.surface, event.motion.pose);
  set_mass(actor, event);
}

void Destructible::add_to_world(Actor& actor, uint32_t surface, const rubble_pose& pose) {
  // Bullet multiplies the values of two bodies.
  actor.setFriction(std::sqrt(RUBBLE_ROW(rubble_surface, bundle.surfaces, surface)->friction));
  actor.setRestitution(std::sqrt(RUBBLE_ROW(rubble_surface, bundle.surfaces, surface)->restitution));
  actor.setUserPointer(this);
  actor.place(pose);
  world_.addRigidBody(&actor);
}

/// A freeze has no mass, which to Bullet means static.
void Destructible::set_mass(Actor& actor, const rubble_event& event) {
  world_.removeRigidBody(&actor);
  actor.setMassProps(event.mass.mass, to_bullet(event.mass.inertia));
  actor.setLinearVelocity(to_bullet(event.motion.velocity.v));
  actor.setAngularVelocity(to_bullet(event.motion.spin.v));
  actor.place(event.motion.pose);
  world_.addRigidBody(&actor);
  actor.activate();
}

void Destructible::report_motion(float seconds) {
  for (const std::unique_ptr<Actor>& actor : bodies) {
    if (!actor) continue;
    const rubble_motion motion = actor->motion();
    rubble_move(instance, actor->body, &motion);
    const float lifetime = RUBBLE_ROW(rubble_chunk, bundle.chunks, actor->body)->hints.lifetime;
    actor->age += seconds;
    if (actor->is_one_chunk() && lifetime > 0 && actor->age > lifetime) rubble_discard(instance, actor->body);
  }
  rubble_advance(instance, seconds);
}

void Destructible::remove(std::unique_ptr<Actor>& actor) {
  if (!actor) return;
  if (on_leaving) on_leaving(*actor);
  world_.removeRigidBody(actor.get());
  actor.reset();
}

void Destructible::clear() {
  for (auto* actors : {&intact_parts_, &standing_chunks_, &bodies})
    for (std::unique_ptr<Actor>& actor : *actors) remove(actor);
}
