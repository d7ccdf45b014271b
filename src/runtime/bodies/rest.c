/* SPDX-License-Identifier: MIT
 * Freezes debris that has landed. */
#include "../world/instance.h"

#define LEAST_LEVEL_COSINE 0.999f
#define LEAST_FLOOR_COSINE 0.7f /* steeper than about 45 degrees is a wall */
#define LEAST_WEDGE_COSINE 0.1f /* steeper than this bears no weight */
#define GAP_SHARE 0.01f         /* of a body's size: a wider gap is no contact */
#define FLAT_SHARE 0.002f       /* of a body's size: how uneven a face may be and lie flat */
#define BALANCE_SHARE 0.15f     /* of a body's size: how far its centre may be outside its contacts */
#define RISING_SHARE 0.1f       /* of the slide speed: a body that rises faster is leaving */
#define WEDGED_SECONDS 0.5      /* of keeping still, after which a body is held however it lies */
#define JITTER_SECONDS 1.0      /* of lingering, after which the speed that an engine reports is only jitter */
#define EVERY_SIDE 0xffu

static int touches(const body_state* body, const foothold* contact) {
  return contact->depth >= -GAP_SHARE * body->size;
}

static float slope_cosine(const rubble_instance* in, const foothold* contact) {
  return dot(unit(contact->normal, vec(0, 0, 0)), in->world->up);
}

static int carries(const rubble_instance* in, const body_state* body, const foothold* contact) {
  return touches(body, contact) && slope_cosine(in, contact) >= LEAST_FLOOR_COSINE;
}

/* A bit for each of eight sides of the centre of mass, seen from above, that a point at `arm` from it holds up. */
static uint32_t sides_held(const body_state* body, vec3 up, vec3 arm) {
  static const float sides[8][2] = {{1, 0},  {0.7071f, 0.7071f},   {0, 1},  {-0.7071f, 0.7071f},
                                    {-1, 0}, {-0.7071f, -0.7071f}, {0, -1}, {0.7071f, -0.7071f}};
  const vec3 east = perpendicular(up);
  const float x = dot(arm, east), y = dot(arm, cross(up, east));
  uint32_t held = 0;
  for (uint32_t side = 0; side < 8; ++side)
    if (x * sides[side][0] + y * sides[side][1] >= -BALANCE_SHARE * body->size) held |= 1u << side;
  return held;
}

/* The corners of a body's colliders, by their height over its centre of mass. */
typedef struct underside {
  float lowest;
  uint32_t sides_held; /* by those below a given height */
} underside;

static underside underside_of(const rubble_instance* in, uint32_t id, float below) {
  const body_state* body = body_named(in, id);
  const vec3 up = local_direction(body, in->world->up);
  underside found = {LARGEST_INPUT, 0};
  FOR_CHAIN (chunk, in->bodies.links, id) {
    const rubble_chunk* row = chunk_row(in->bundle, chunk);
    for (uint32_t i = 0; i < row->colliders.count; ++i) {
      const rubble_collider* collider = collider_row(in->bundle, row->colliders.first + i);
      for (uint32_t corner = 0; corner < corner_count(collider); ++corner) {
        const vec3 arm = sub(chunk_corner(in, chunk, collider, corner), body->centre);
        found.lowest = least(dot(arm, up), found.lowest);
        if (dot(arm, up) < below) found.sides_held |= sides_held(body, up, arm);
      }
    }
  }
  return found;
}

/* Some engines report one point of a face that lands flat, and would go on to tip the body over it. */
static int lies_flat(const rubble_instance* in, uint32_t id, const foothold* contact) {
  const body_state* body = body_named(in, id);
  const float lowest = underside_of(in, id, -LARGEST_INPUT).lowest;
  const float height = dot(sub(contact->point, body->motion.pose.position), in->world->up);
  return height <= lowest + fabsf(contact->depth) + GAP_SHARE * body->size &&
         underside_of(in, id, lowest + FLAT_SHARE * body->size).sides_held == EVERY_SIDE;
}

static int is_balanced(const rubble_instance* in, uint32_t id, const foothold* first) {
  const body_state* body = body_named(in, id);
  const foothold* on_level_floor = NULL;
  uint32_t held = 0;
  for (const foothold* contact = first; contact; contact = contact->next) {
    if (!carries(in, body, contact)) continue;
    held |= sides_held(body, in->world->up, sub(contact->point, body->motion.pose.position));
    if (slope_cosine(in, contact) >= LEAST_LEVEL_COSINE) on_level_floor = contact;
  }
  return held == EVERY_SIDE || (on_level_floor && lies_flat(in, id, on_level_floor));
}

static int is_slow(const rubble_instance* in, const body_state* body) {
  const float rise = dot(body->motion.velocity, in->world->up);
  const float slide = length(sub(body->motion.velocity, scale(in->world->up, rise)));
  return rise <= RISING_SHARE * in->world->settings.slide_speed && slide <= in->world->settings.slide_speed;
}

/* Supports past the limit are forgotten. The body cannot be left floating, since it wakes when any known one goes. */
static void add_support(const rubble_instance* in, body_state* body, support on) {
  for (uint32_t i = 0; i < body->support_count; ++i)
    if (is_same_thing(body->supports[i], on)) return;
  if (body->support_count == MOST_SUPPORTS) return;
  body->supports[body->support_count++] = on;
  if (on.instance && on.instance != in) on.instance->bodies.has_guests = 1;
}

/* A fast body is found some way inside what it landed on. It goes back out along the deepest contact's normal, which
 * leaves it touching there, where a straight lift could take it off the edge of a slope. */
static void rest_on_floor(const rubble_instance* in, body_state* body, const foothold* first) {
  foothold deepest = {.depth = -LARGEST_INPUT};
  for (const foothold* contact = first; contact; contact = contact->next)
    if (carries(in, body, contact) && contact->depth > deepest.depth) deepest = *contact;
  add_support(in, body, deepest.on);
  for (const foothold* contact = first; contact; contact = contact->next)
    if (carries(in, body, contact)) add_support(in, body, contact->on);
  const vec3 way_out = scale(unit(deepest.normal, in->world->up), deepest.depth);
  body->motion.pose.position = add(body->motion.pose.position, way_out);
}

static int jitters(const rubble_instance* in, const body_state* body) {
  return in->world->time - body->lingering_since >= JITTER_SECONDS;
}

int rbl_may_rest(const rubble_instance* in, uint32_t id) {
  const body_state* body = rbl_announced_body(in, id);
  if (!body || body->flags & (BODY_PROP | BODY_FROZEN | BODY_ESCAPING) || in->events.pushed.contains[id] ||
      in->events.moved.contains[id])
    return 0;
  /* An island goes on until the engine has stopped it, which tells how hard it landed. */
  return jitters(in, body) || ((body->chunk_count == 1 || body->flags & BODY_BEARS_ITSELF) && is_slow(in, body));
}

void rbl_rest(rubble_instance* in, uint32_t id, const foothold* first) {
  body_state* body = body_named(in, id);
  body->support_count = 0;
  if (is_balanced(in, id, first)) {
    rest_on_floor(in, body, first);
  } else if (jitters(in, body) || in->world->time - body->still_since >= WEDGED_SECONDS) {
    /* Upright walls do not count, or a body that lies on loose debris and leans on one would be left hanging there. */
    for (const foothold* contact = first; contact; contact = contact->next)
      if (touches(body, contact) && slope_cosine(in, contact) > LEAST_WEDGE_COSINE) add_support(in, body, contact->on);
  }
  if (body->support_count > 0) rbl_freeze(in, id);
}
