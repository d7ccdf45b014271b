/* SPDX-License-Identifier: MIT
 * The life of loose bodies. */
#include "state.h"

static void swap_part(rubble_instance* in, uint32_t part) {
  if (in->parts[part].flags & PART_SWAPPED) return;
  in->parts[part].flags |= PART_SWAPPED;
  set_add(&in->swapped, part);
}

/* Sets all that depends only on the body's chunks. */
static void sum_chunks(rubble_instance* in, uint32_t id, body_state* body) {
  double mass = 0, volume = 0, moment[3] = {0, 0, 0};
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    const rubble_chunk* row = chunk_row(in, chunk);
    in->links[chunk].body = id;
    if (!(body->flags & BODY_WHOLE)) swap_part(in, row->part);
    if (in->hits[chunk].wait == WAIT_ARRIVAL) body->flags |= BODY_AWAITED;
    ++body->chunk_count;
    body->lifetime = most(row->hints.lifetime > 0 ? row->hints.lifetime : INFINITY, body->lifetime);
    mass += row->body.mass;
    volume += row->body.volume;
    for (int axis = 0; axis < 3; ++axis) moment[axis] += (double)row->body.mass * row->body.centre[axis];
  }
  body->mass = (float)mass * cubed(body->scale);
  body->size = cube_root((float)volume) * body->scale;
  body->centre = mass > 0 ? vec((float)(moment[0] / mass), (float)(moment[1] / mass), (float)(moment[2] / mass))
                          : vec_of(chunk_row(in, id)->body.centre);
}

/* While it passes through things it must not sink: it loses its parent's fall, and is thrown in an arc that ends as
 * high as its way does. */
static void begin_escape(rubble_instance* in, uint32_t id) {
  body_state* body = &in->bodies[id];
  const chunk_hit* hit = &in->hits[id];
  const vec3 up = in->settings.up, velocity = world_direction(body, hit->escape_velocity);
  const float lift = in->options.gravity * hit->escape_seconds / 2;
  body->motion.velocity = sub(body->motion.velocity, scale(up, least(dot(body->motion.velocity, up), 0)));
  body->motion.spin = add(body->motion.spin, world_direction(body, hit->escape_spin));
  body->impulse = add(body->impulse, scale(add(velocity, scale(up, lift)), body->mass));
  body->flags |= BODY_ESCAPING;
  body->escaped_at = in->time + hit->escape_seconds;
  set_add(&in->escaping, id);
  set_add(&in->escape_toggled, id);
}

static void kick(rubble_instance* in, uint32_t id) {
  body_state* body = &in->bodies[id];
  body->flags |= BODY_BROKEN_OFF;
  in->has_new_breaks = 1;
  if (in->hits[id].escape_seconds > 0)
    begin_escape(in, id);
  else
    body->impulse = add(body->impulse, scale(world_direction(body, rbl_turned(in, id, in->hits[id].kick)), body->mass));
}

void rbl_add_body(rubble_instance* in, uint32_t id, const body_state* parent, uint32_t flags) {
  const int was_debris = parent != &in->standing && !(parent->flags & BODY_WHOLE);
  body_state* body = &in->bodies[id];
  *body = LITERAL(body_state){.motion = parent->motion,
                              .scale = parent->scale,
                              .flags = flags | BODY_ALIVE | (parent->flags & BODY_WEIGHED),
                              .moving_since = in->step,
                              .moved_at = in->step,
                              .still_since = in->time,
                              .loose_since = was_debris ? parent->loose_since : in->time,
                              .lingering_since = in->time};
  sum_chunks(in, id, body);
  body->motion.pose.position = world_point(parent, body->centre);
  const vec3 arm = sub(body->motion.pose.position, parent->motion.pose.position);
  body->motion.velocity = add(parent->motion.velocity, cross(parent->motion.spin, arm));
  if (parent->mass > 0) body->impulse = scale(parent->impulse, body->mass / parent->mass);
  if (in->links[id].flags & CHUNK_BROKEN) kick(in, id);

  if (parent == &in->standing) in->standing_count -= body->chunk_count;
  ++in->body_count;
  in->debris_count += !(flags & BODY_WHOLE);
  if (expiry_of(in, body) < in->next_expiry) in->next_expiry = expiry_of(in, body);
  set_add(&in->added, id);
  rbl_send_placement(in, id);
}

void rbl_remove_body(rubble_instance* in, uint32_t id, uint32_t destination) {
  if (in->bodies[id].flags & BODY_ANNOUNCED) set_add(&in->removed, id);
  --in->body_count;
  in->debris_count -= !(in->bodies[id].flags & BODY_WHOLE);
  in->bodies[id].flags = 0;
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) in->links[chunk].body = destination;
}

void rbl_send_placement(rubble_instance* in, uint32_t id) {
  if (in->settings.peer_count > 1 && is_owner(in) && is_cover(in, &in->bodies[id])) set_add(&in->unsent_placements, id);
}

void rbl_freeze(rubble_instance* in, uint32_t id) {
  body_state* body = &in->bodies[id];
  body->flags |= BODY_FROZEN;
  body->motion.velocity = body->motion.spin = vec(0, 0, 0);
  set_add(&in->frozen, id);
  set_add(&in->toggled, id);
  rbl_send_placement(in, id);
}

void rbl_wake(rubble_instance* in, uint32_t id) {
  body_state* body = &in->bodies[id];
  if (!(body->flags & BODY_FROZEN)) return;
  body->flags &= ~(uint32_t)(BODY_FROZEN | BODY_PINNED | BODY_BEARS_ITSELF);
  body->flags &= ~(uint32_t)BODY_JOLTED;
  body->still_since = body->lingering_since = in->time;
  set_add(&in->toggled, id);
  rbl_send_placement(in, id);
}

void rbl_push(rubble_instance* in, uint32_t chunk, vec3 point, vec3 impulse) {
  const uint32_t id = in->links[chunk].body;
  if (!is_loose(in, id) || !(dot(impulse, impulse) > 0) || in->bodies[id].flags & BODY_PINNED) return;
  body_state* body = &in->bodies[id];
  const float share = least(body->mass * in->settings.most_break_speed / length(impulse), 1);
  const vec3 push = world_direction(body, scale(impulse, share));
  body->impulse = add(body->impulse, push);
  body->angular_impulse =
      add(body->angular_impulse, cross(world_direction(body, scale(sub(point, body->centre), body->scale)), push));
  set_add(&in->pushed, id);
  rbl_wake(in, id);
}

body_state* rbl_announced_body(rubble_instance* in, uint32_t id) {
  return is_loose(in, id) && in->bodies[id].flags & BODY_ANNOUNCED ? &in->bodies[id] : NULL;
}

rubble_motion rbl_model_motion(const body_state* frame, rubble_motion m) {
  return LITERAL(rubble_motion){
      {model_point(frame, m.pose.position), product(inverse(frame->motion.pose.rotation), m.pose.rotation)},
      model_direction(frame, m.velocity),
      model_direction(frame, m.spin)};
}

rubble_motion rbl_world_motion(const body_state* frame, rubble_motion m) {
  return LITERAL(rubble_motion){
      {world_point(frame, m.pose.position), product(frame->motion.pose.rotation, m.pose.rotation)},
      world_direction(frame, m.velocity),
      world_direction(frame, m.spin)};
}
