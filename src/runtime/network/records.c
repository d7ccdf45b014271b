/* SPDX-License-Identifier: MIT
 * What more than one type of message holds. */
#include "wire.h"

#define ROTATION_STEPS 32767.0f
#define SPEED_STEPS 100.0f /* in 1 m/s or 1 rad/s */

enum { PLACED_STILL, PLACED_MOVING, PLACED_AT_REST, PLACED_KINDS };

void rbl_put_speed(writer* out, vec3 speed) {
  for (int axis = 0; axis < 3; ++axis) rbl_put_rounded(out, speed.v[axis], SPEED_STEPS);
}

vec3 rbl_get_speed(reader* from) {
  vec3 speed;
  for (int axis = 0; axis < 3; ++axis) speed.v[axis] = rbl_get_rounded(from, SPEED_STEPS);
  return speed;
}

uint32_t rbl_get_next(reader* from, uint32_t* passed, uint32_t end) {
  const uint32_t distance = rbl_get_index(from, (uint64_t)end - *passed + 1);
  *passed += distance;
  return distance > 0 ? *passed - 1 : RUBBLE_NONE;
}

void rbl_put_loudness(writer* out, float loudness) {
  rbl_put_fixed(out, (uint64_t)ceilf(clamp(loudness, 0, 1) * 255), 1);
}
float rbl_get_loudness(reader* from) { return (float)rbl_get_fixed(from, 1) / 255; }

void rbl_put_kick(writer* out, const chunk_hit* hit) {
  rbl_put_speed(out, hit->kick);
  rbl_put_loudness(out, hit->loudness);
}

void rbl_get_kick(reader* from, chunk_hit* hit) {
  hit->kick = rbl_get_speed(from);
  hit->loudness = rbl_get_loudness(from);
}

void rbl_put_placement(writer* out, const rubble_instance* in, uint32_t id) {
  const body_state* body = body_named(in, id);
  rubble_motion motion = body->motion;
  if (body->mass > 0) motion.velocity = add(motion.velocity, scale(body->impulse, 1 / body->mass));
  motion = rbl_local_motion(&in->bodies.standing, motion);
  uint32_t kind = length(motion.velocity) + length(motion.spin) > 0 ? PLACED_MOVING : PLACED_STILL;
  if (rests_for_all(in, body)) kind = PLACED_AT_REST;
  rbl_put_vector(out, unstretch(motion.pose.position, in->settings.scale));
  for (int i = 0; i < 4; ++i) rbl_put_rounded(out, motion.pose.rotation.v[i], ROTATION_STEPS);
  rbl_put_varint(out, (uint64_t)body->chunk_count * PLACED_KINDS + kind);
  if (kind != PLACED_MOVING) return;
  rbl_put_speed(out, motion.velocity);
  rbl_put_speed(out, motion.spin);
}

placement rbl_get_placement(reader* from, const rubble_instance* in, uint32_t version) {
  placement place = {.motion = {.pose = {.position = rbl_get_vector(from)}}};
  if (version > 1) place.motion.pose.position = scaled(in, place.motion.pose.position);
  quat* rotation = &place.motion.pose.rotation;
  for (int i = 0; i < 4; ++i) rotation->v[i] = rbl_get_rounded(from, ROTATION_STEPS);
  if (is_rotation(*rotation))
    *rotation = normalised(*rotation);
  else
    from->failed = 1;
  const uint32_t count_and_kind = rbl_get_index(from, version > 1 ? ANY_INDEX : (uint64_t)PLACED_AT_REST);
  place.chunk_count = count_and_kind / PLACED_KINDS;
  place.rests = count_and_kind % PLACED_KINDS == PLACED_AT_REST;
  if (count_and_kind % PLACED_KINDS != PLACED_MOVING) return place;
  place.motion.velocity = rbl_get_speed(from);
  place.motion.spin = rbl_get_speed(from);
  return place;
}

/* Only the owner places cover. A snapshot places anything, whoever wrote it. */
void rbl_record_placement(rubble_instance* in, uint32_t id, placement place, uint32_t sender, uint32_t stamp) {
  const placement* known = &in->inbox.placements[id];
  const int is_from_owner = sender == in->world->settings.owner;
  if (sender == in->world->settings.peer || !(is_from_owner || place.is_exact) ||
      (known->chunk_count > 0 && known->sender == sender && is_after(known->stamp, stamp)))
    return;
  place.sender = (uint8_t)sender;
  place.stamp = stamp;
  place.rests = place.rests && is_from_owner;
  in->inbox.placements[id] = place;
  set_add(&in->inbox.placing, id);
}
