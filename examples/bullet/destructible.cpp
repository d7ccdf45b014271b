// SPDX-License-Identifier: MIT
#include "destructible.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

Destructible::Destructible(btDynamicsWorld& world, const rubble_bundle& opened, const rubble_settings& settings,
                           const rubble_options& options)
    : bundle(opened),
      bodies(bundle.chunks.count),
      world_(world),
      memory_(rubble_instance_size_with(&bundle, &settings, &options) / sizeof(uint64_t)),
      scale_(options.scale),
      intact_parts_(bundle.parts.count) {
  const rubble_result result =
      rubble_create_with(&instance, &bundle, &settings, &options, memory_.data(), memory_.size() * sizeof(uint64_t));
  if (result != RUBBLE_OK) throw std::runtime_error(rubble_result_text(result));
}

namespace {

void set_motion(Actor& actor, const rubble_motion& motion) {
  actor.setLinearVelocity(to_bullet(motion.velocity.v));
  actor.setAngularVelocity(to_bullet(motion.spin.v));
  actor.place(motion.pose);
  actor.activate();
}

}  // namespace

void Destructible::apply_events(const btCollisionObject* passing) {
  for (rubble_event event; rubble_next_event(instance, &event);) {
    apply(event, passing);
    if (on_event) on_event(event);
  }
  if (std::exchange(standing_has_shrunk_, false) && standing_ && on_leaving) on_leaving(*standing_);
}

void Destructible::apply(const rubble_event& event, const btCollisionObject* passing) {
  switch (event.type) {
    case RUBBLE_EVENT_CLEAR:
      return clear();
    case RUBBLE_EVENT_STAND: {
      const rubble_part& part = *RUBBLE_ROW(rubble_part, bundle.parts, event.part);
      Actor& actor = *(intact_parts_[event.part] = std::make_unique<Actor>(bundle, part.body, scale_));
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
    case RUBBLE_EVENT_MOVE:
      return set_motion(*bodies[event.body], event.motion);
    default:  // The level asks rubble_skips_contact, which covers ESCAPE and ESCAPED.
      return;
  }
}

void Destructible::add_standing_chunks(uint32_t part) {
  const rubble_table gap_free = rubble_get_section(&bundle, RUBBLE_SECTION_STANDING_COLLIDERS);
  const rubble_span chunks = RUBBLE_ROW(rubble_part, bundle.parts, part)->chunks;
  for (uint32_t chunk = chunks.first; chunk < chunks.first + chunks.count; ++chunk) {
    rubble_chunk_state state;
    rubble_get_chunk(instance, chunk, &state);
    if (state.body != RUBBLE_STANDING) continue;
    const rubble_chunk& row = *RUBBLE_ROW(rubble_chunk, bundle.chunks, chunk);
    if (!standing_) {
      rubble_body frame{.inertia_rotation = {0, 0, 0, 1}};
      std::copy_n(row.body.centre, 3, frame.centre);
      standing_ = std::make_unique<Actor>(bundle, frame, scale_);
      add_to_world(*standing_, row.surface, state.pose);
    }
    standing_->add_chunk(chunk, gap_free.count > 0 ? *RUBBLE_ROW(rubble_span, gap_free, chunk) : row.colliders);
    is_in_standing_[chunk] = true;
  }
  if (standing_) world_.updateSingleAabb(standing_.get());
}

void Destructible::remove_standing_chunk(uint32_t chunk) {
  if (!is_in_standing_[chunk]) return;
  is_in_standing_[chunk] = false;
  standing_->remove_chunk(chunk);
  standing_has_shrunk_ = true;
}

void Destructible::add_body(const rubble_event& event) {
  Actor& actor = *(bodies[event.body] = std::make_unique<Actor>(bundle, event.mass, scale_));
  actor.body = event.body;
  rubble_chunk_state state;
  for (uint32_t chunk = event.body; rubble_get_chunk(instance, chunk, &state) == RUBBLE_OK; chunk = state.next) {
    remove_standing_chunk(chunk);
    const rubble_chunk& row = *RUBBLE_ROW(rubble_chunk, bundle.chunks, chunk);
    if (event.type != RUBBLE_EVENT_SPAWN)
      actor.add_chunk(chunk, row.colliders);
    else if (chunk == RUBBLE_ROW(rubble_part, bundle.parts, row.part)->chunks.first)
      actor.add_part_hull(row.part);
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
  set_motion(actor, event.motion);
  world_.addRigidBody(&actor);
  actor.activate();
}

void Destructible::report_motion(float seconds) {
  for (const std::unique_ptr<Actor>& actor : bodies) {
    if (!actor) continue;
    const rubble_motion motion = actor->motion();
    rubble_move(instance, actor->body, &motion);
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
  for (auto* actors : {&intact_parts_, &bodies})
    for (std::unique_ptr<Actor>& actor : *actors) remove(actor);
  remove(standing_);
  is_in_standing_.assign(bundle.chunks.count, false);
}
