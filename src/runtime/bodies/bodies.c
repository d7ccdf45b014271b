/* SPDX-License-Identifier: MIT
 * The life of loose bodies. */
#include "../world/instance.h"

#define PROP_SHARE (1.0f / 3) /* of a prop: what must be left of it to be one still */

void rbl_swap_part(rubble_instance* in, uint32_t part) {
  if (in->ledger.parts[part] & PART_SWAPPED) return;
  in->ledger.parts[part] |= PART_SWAPPED;
  set_add(&in->events.swapped, part);
}

/* Sets all that depends only on the body's chunks. */
static void sum_chunks(rubble_instance* in, uint32_t id, body_state* body) {
  double mass = 0, volume = 0, moment[3] = {0, 0, 0};
  FOR_CHAIN (chunk, in->bodies.links, id) {
    const rubble_chunk* row = chunk_row(in->bundle, chunk);
    RBL_ASSERT(body_of(in, chunk) == id && chunk >= id);
    if (!(body->flags & BODY_WHOLE)) rbl_swap_part(in, row->part);
    if (is_roused(in) && in->ledger.hits[chunk].wait == WAIT_ARRIVAL) body->flags |= BODY_AWAITED;
    ++body->chunk_count;
    body->lifetime = most(row->hints.lifetime > 0 ? row->hints.lifetime : INFINITY, body->lifetime);
    mass += row->body.mass;
    volume += row->body.volume;
    for (int axis = 0; axis < 3; ++axis) moment[axis] += (double)row->body.mass * row->body.centre[axis];
  }
  body->mass = (float)mass * in->volume_scale;
  body->volume = (float)volume * in->volume_scale;
  body->size = cube_root(body->volume);
  body->centre = mass > 0
                     ? scaled(in, vec((float)(moment[0] / mass), (float)(moment[1] / mass), (float)(moment[2] / mass)))
                     : chunk_centre(in, id);
}

/* While it passes through things it must not sink: it loses its parent's fall, and is thrown in an arc that ends as
 * high as its way does. */
static void begin_escape(rubble_instance* in, uint32_t id) {
  body_state* body = body_named(in, id);
  const chunk_hit* hit = &in->ledger.hits[id];
  const vec3 up = in->world->up, velocity = world_direction(body, hit->escape_velocity);
  const float lift = in->world->gravity * hit->escape_seconds / 2;
  body->motion.velocity = sub(body->motion.velocity, scale(up, least(dot(body->motion.velocity, up), 0)));
  body->motion.spin = add(body->motion.spin, world_direction(body, hit->escape_spin));
  body->impulse = add(body->impulse, scale(add(velocity, scale(up, lift)), body->mass));
  body->flags |= BODY_ESCAPING;
  body->escaped_at = in->world->time + hit->escape_seconds;
  set_add(&in->bodies.escaping, id);
  set_add(&in->events.escape_toggled, id);
}

static void kick(rubble_instance* in, uint32_t id) {
  body_state* body = body_named(in, id);
  body->flags |= BODY_BROKEN_OFF;
  in->world->sounds.has_new_breaks = 1;
  if (in->ledger.hits[id].escape_seconds > 0)
    begin_escape(in, id);
  else
    body->impulse =
        add(body->impulse, scale(world_direction(body, rbl_turned(in, id, in->ledger.hits[id].kick)), body->mass));
}

void rbl_count_debris(rubble_instance* in, const body_state* body, int change) {
  if (body->flags & (BODY_PROP | BODY_FADING)) return;
  in->bodies.debris_count += (uint32_t)change;
  in->world->debris_count += (uint32_t)change;
}

void rbl_add_body(rubble_instance* in, uint32_t id, const body_state* parent, uint32_t flags) {
  const double now = in->world->time;
  const int stood = parent == &in->bodies.standing;
  body_state* body = body_named(in, id);
  *body = LITERAL(body_state){.motion = parent->motion,
                              .flags = flags | BODY_ALIVE | (parent->flags & BODY_WEIGHED),
                              .still_since = now,
                              .loose_since = stood || parent->flags & BODY_PROP ? now : parent->loose_since,
                              .lingering_since = now};
  sum_chunks(in, id, body);
  body->whole_volume = flags & BODY_WHOLE ? body->volume : parent->whole_volume;
  body->motion.pose.position = world_point(parent, body->centre);
  const vec3 arm = sub(body->motion.pose.position, parent->motion.pose.position);
  body->motion.velocity = add(parent->motion.velocity, cross(parent->motion.spin, arm));
  if (parent->mass > 0) body->impulse = scale(parent->impulse, body->mass / parent->mass);
  if (in->ledger.chunks[id] & CHUNK_BROKEN)
    kick(in, id);
  else if (body->whole_volume > 0 && body->volume >= PROP_SHARE * body->whole_volume)
    body->flags |= BODY_PROP;

  if (stood) in->bodies.standing_count -= body->chunk_count;
  ++in->bodies.count;
  rbl_count_debris(in, body, 1);
  rbl_enlist(in, ROSTER_LOOSE);
  if (flags & BODY_WHOLE) return;
  in->bodies.has_lost_support |= stood;
  if (stood) {
    rbl_shake_chips(in->world, in->bounds);
    FOR_CHAIN (chunk, in->bodies.links, id) rbl_leave_hole(in, chunk);
  }
  in->bodies.next_expiry = fmin(in->bodies.next_expiry, rbl_expiry(in, body));
  set_add(&in->events.added, id);
  rbl_send_placement(in, id);
}

void rbl_remove_body(rubble_instance* in, uint32_t id, uint32_t destination) {
  body_state* body = body_named(in, id);
  RBL_ASSERT(body->flags & BODY_ALIVE);
  if (body->flags & BODY_ANNOUNCED) set_add(&in->events.removed, id);
  if (body->flags & BODY_FROZEN) in->bodies.has_lost_support = 1;
  --in->bodies.count;
  rbl_count_debris(in, body, -1);
  body->flags = 0;
  FOR_CHAIN (chunk, in->bodies.links, id) in->bodies.links[chunk].body = destination;
  rbl_enlist(in, ROSTER_CHANGED);
}

void rbl_freeze(rubble_instance* in, uint32_t id) {
  body_state* body = body_named(in, id);
  RBL_ASSERT((body->flags & (BODY_ALIVE | BODY_FROZEN | BODY_PROP)) == BODY_ALIVE);
  body->flags |= BODY_FROZEN;
  body->motion.velocity = body->motion.spin = vec(0, 0, 0);
  set_add(&in->bodies.frozen, id);
  set_add(&in->events.toggled, id);
  rbl_enlist(in, ROSTER_CHANGED);
  rbl_send_placement(in, id);
}

void rbl_wake(rubble_instance* in, uint32_t id) {
  body_state* body = body_named(in, id);
  if (!(body->flags & BODY_FROZEN)) return;
  body->flags &= ~(uint32_t)(BODY_FROZEN | BODY_PINNED | BODY_BEARS_ITSELF | BODY_JOLTED);
  in->bodies.has_lost_support = 1;
  body->still_since = body->lingering_since = in->world->time;
  set_add(&in->events.toggled, id);
  rbl_enlist(in, ROSTER_CHANGED);
  rbl_send_placement(in, id);
}

void rbl_push(rubble_instance* in, uint32_t chunk, vec3 point, vec3 impulse) {
  const uint32_t id = body_of(in, chunk);
  if (!is_loose(in, id) || !(dot(impulse, impulse) > 0) || body_named(in, id)->flags & BODY_PINNED) return;
  body_state* body = body_named(in, id);
  const float share = least(body->mass * in->world->settings.most_break_speed / length(impulse), 1);
  const vec3 push = world_direction(body, scale(impulse, share));
  body->impulse = add(body->impulse, push);
  body->angular_impulse = add(body->angular_impulse, cross(world_direction(body, sub(point, body->centre)), push));
  set_add(&in->events.pushed, id);
  rbl_enlist(in, ROSTER_CHANGED);
  rbl_wake(in, id);
}

body_state* rbl_announced_body(const rubble_instance* in, uint32_t id) {
  return is_body(in, id) && body_named(in, id)->flags & BODY_ANNOUNCED ? body_named(in, id) : NULL;
}

rubble_motion rbl_local_motion(const body_state* frame, rubble_motion m) {
  return LITERAL(rubble_motion){
      {local_point(frame, m.pose.position), product(inverse(frame->motion.pose.rotation), m.pose.rotation)},
      local_direction(frame, m.velocity),
      local_direction(frame, m.spin),
      0};
}

rubble_motion rbl_world_motion(const body_state* frame, rubble_motion m) {
  return LITERAL(rubble_motion){
      {world_point(frame, m.pose.position), product(frame->motion.pose.rotation, m.pose.rotation)},
      world_direction(frame, m.velocity),
      world_direction(frame, m.spin),
      0};
}
