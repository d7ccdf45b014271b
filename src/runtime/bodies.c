/* SPDX-License-Identifier: MIT
 * The life of loose bodies. */
#include "state.h"

#define COS_WIDEST_TURN 0.9397f /* just inside 20 degrees */

static uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
  return bits ^ bits >> 31;
}

/* Uses no trigonometry, whose results differ from one C library to the next. */
static vec3 turned(const rubble_instance* in, uint32_t chunk, vec3 kick) {
  const uint64_t stream = scramble(scramble(~in->settings.seed) + in->settings.id);
  const uint64_t bits = scramble(stream + ((uint64_t)in->epoch << 32 | chunk));
  const float x = (float)(bits & 0xffff) - 32767.5f, y = (float)(bits >> 16 & 0xffff) - 32767.5f;
  const float cosine = 1 - (1 - COS_WIDEST_TURN) * (float)(bits >> 32 & 0xffff) / 65535;
  const vec3 ahead = unit(kick, vec(0, 1, 0)), right = perpendicular(ahead);
  const vec3 aside = unit(add(scale(right, x), scale(cross(ahead, right), y)), right);
  return scale(add(scale(ahead, cosine), scale(aside, sqrtf(1 - cosine * cosine))), length(kick));
}

static void swap_part(rubble_instance* in, uint32_t part) {
  if (in->parts[part].flags & PART_SWAPPED) return;
  in->parts[part].flags |= PART_SWAPPED;
  set_add(&in->swapped, part);
}

void rbl_add_body(rubble_instance* in, uint32_t id, const body_state* parent, uint32_t flags) {
  double mass = 0, volume = 0, moment[3] = {0, 0, 0};
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    const rubble_chunk* row = chunk_row(in, chunk);
    in->links[chunk].body = id;
    if (!(flags & BODY_WHOLE)) swap_part(in, row->part);
    if (in->hits[chunk].wait == WAIT_ARRIVAL) flags |= BODY_AWAITED;
    mass += row->body.mass;
    volume += row->body.volume;
    for (int axis = 0; axis < 3; ++axis) moment[axis] += (double)row->body.mass * row->body.centre[axis];
  }
  body_state* body = &in->bodies[id];
  *body = (body_state){.motion = parent->motion,
                       .centre = vec_of(chunk_row(in, id)->body.centre),
                       .mass = (float)mass,
                       .size = cbrtf((float)volume),
                       .flags = flags | BODY_ALIVE,
                       .moving_since = in->step,
                       .moved_at = in->step,
                       .still_since = in->time};
  if (mass > 0) body->centre = vec((float)(moment[0] / mass), (float)(moment[1] / mass), (float)(moment[2] / mass));
  body->motion.pose.position = world_point(parent, body->centre);
  const vec3 arm = sub(body->motion.pose.position, parent->motion.pose.position);
  body->motion.velocity = add(parent->motion.velocity, cross(parent->motion.spin, arm));
  if (parent->mass > 0) body->impulse = scale(parent->impulse, body->mass / parent->mass);
  if (in->links[id].flags & CHUNK_BROKEN) {
    body->flags |= BODY_BROKEN_OFF;
    body->impulse = add(body->impulse, scale(world_direction(body, turned(in, id, in->hits[id].kick)), body->mass));
  }
  set_add(&in->added, id);
}

void rbl_remove_body(rubble_instance* in, uint32_t id, uint32_t destination) {
  if (in->bodies[id].flags & BODY_ANNOUNCED) set_add(&in->removed, id);
  in->bodies[id].flags = 0;
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) in->links[chunk].body = destination;
}

void rbl_wake(rubble_instance* in, uint32_t id) {
  if (!(in->bodies[id].flags & BODY_FROZEN)) return;
  in->bodies[id].flags &= ~(uint32_t)BODY_FROZEN;
  in->bodies[id].still_since = in->time;
  set_add(&in->toggled, id);
}

void rbl_push(rubble_instance* in, uint32_t chunk, vec3 point, vec3 impulse) {
  const uint32_t id = in->links[chunk].body;
  if (!is_loose(in, id) || !(dot(impulse, impulse) > 0)) return;
  body_state* body = &in->bodies[id];
  const float share = least(body->mass * in->settings.most_break_speed / length(impulse), 1);
  const vec3 push = world_direction(body, scale(impulse, share));
  body->impulse = add(body->impulse, push);
  body->angular_impulse = add(body->angular_impulse, cross(world_direction(body, sub(point, body->centre)), push));
  set_add(&in->pushed, id);
  rbl_wake(in, id);
}

body_state* rbl_announced_body(rubble_instance* in, uint32_t id) {
  return is_loose(in, id) && in->bodies[id].flags & BODY_ANNOUNCED ? &in->bodies[id] : NULL;
}
