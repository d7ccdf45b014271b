/* SPDX-License-Identifier: MIT
 * Freezes debris that has landed, and wakes it when what it rests on goes. */
#include "state.h"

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

static int is_static(const rubble_instance* in, uint32_t chunk) {
  return in->links[chunk].body == RUBBLE_STANDING || carrier(in, chunk)->flags & BODY_FROZEN;
}

static int touches(const rubble_instance* in, const body_state* body, const rubble_contact* contact) {
  return contact->depth >= -GAP_SHARE * body->size && (contact->chunk == RUBBLE_NONE || is_static(in, contact->chunk));
}

static float slope_cosine(const rubble_instance* in, const rubble_contact* contact) {
  return dot(unit(contact->normal, vec(0, 0, 0)), in->settings.up);
}

static int carries(const rubble_instance* in, const body_state* body, const rubble_contact* contact) {
  return touches(in, body, contact) && slope_cosine(in, contact) >= LEAST_FLOOR_COSINE;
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

static vec3 corner_of(const rubble_instance* in, const rubble_collider* collider, uint32_t index) {
  if (collider->type == RUBBLE_COLLIDER_HULL)
    return *RUBBLE_ROW(vec3, in->bundle.hull_points, collider->points.first + index);
  vec3 corner = vec_of(collider->half_extents);
  for (int axis = 0; axis < 3; ++axis)
    if (index >> axis & 1) corner.v[axis] = -corner.v[axis];
  return add(vec_of(collider->centre), rotate(quat_of(collider->rotation), corner));
}

/* The corners of a body's colliders, by their height over its centre of mass. */
typedef struct underside {
  float lowest;
  uint32_t sides_held; /* by those below a given height */
} underside;

static underside underside_of(const rubble_instance* in, uint32_t id, float below) {
  const body_state* body = &in->bodies[id];
  const vec3 up = model_direction(body, in->settings.up);
  underside found = {LARGEST_INPUT, 0};
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    const rubble_chunk* row = chunk_row(in, chunk);
    for (uint32_t i = 0; i < row->colliders.count; ++i) {
      const rubble_collider* collider = RUBBLE_ROW(rubble_collider, in->bundle.colliders, row->colliders.first + i);
      const uint32_t corners = collider->type == RUBBLE_COLLIDER_HULL ? collider->points.count : 8;
      for (uint32_t corner = 0; corner < corners; ++corner) {
        const vec3 arm =
            scale(add(sub(vec_of(row->body.centre), body->centre), corner_of(in, collider, corner)), body->scale);
        found.lowest = least(dot(arm, up), found.lowest);
        if (dot(arm, up) < below) found.sides_held |= sides_held(body, up, arm);
      }
    }
  }
  return found;
}

/* Some engines report one point of a face that lands flat, and would go on to tip the body over it. */
static int lies_flat(const rubble_instance* in, uint32_t id, const rubble_contact* contact) {
  const body_state* body = &in->bodies[id];
  const float lowest = underside_of(in, id, -LARGEST_INPUT).lowest;
  const float height = dot(sub(contact->point, body->motion.pose.position), in->settings.up);
  return height <= lowest + fabsf(contact->depth) + GAP_SHARE * body->size &&
         underside_of(in, id, lowest + FLAT_SHARE * body->size).sides_held == EVERY_SIDE;
}

static int is_balanced(const rubble_instance* in, uint32_t id, const rubble_contact* contacts, uint32_t count) {
  const body_state* body = &in->bodies[id];
  const rubble_contact* on_level_floor = NULL;
  uint32_t held = 0;
  for (uint32_t i = 0; i < count; ++i) {
    if (!carries(in, body, &contacts[i])) continue;
    held |= sides_held(body, in->settings.up, sub(contacts[i].point, body->motion.pose.position));
    if (slope_cosine(in, &contacts[i]) >= LEAST_LEVEL_COSINE) on_level_floor = &contacts[i];
  }
  return held == EVERY_SIDE || (on_level_floor && lies_flat(in, id, on_level_floor));
}

static int is_slow(const rubble_instance* in, const body_state* body) {
  const float rise = dot(body->motion.velocity, in->settings.up);
  const float slide = length(sub(body->motion.velocity, scale(in->settings.up, rise)));
  return rise <= RISING_SHARE * in->settings.slide_speed && slide <= in->settings.slide_speed;
}

/* Supports past the limit are forgotten. The body cannot be left floating, since it wakes when any known one goes. */
static void add_support(body_state* body, const rubble_contact* contact) {
  const uint32_t foreign = contact->chunk == RUBBLE_NONE;
  const uint64_t support = foreign ? contact->other : contact->chunk;
  for (uint32_t i = 0; i < body->support_count; ++i)
    if (body->supports[i] == support && (body->foreign_supports >> i & 1) == foreign) return;
  if (body->support_count == MOST_SUPPORTS) return;
  body->foreign_supports |= foreign << body->support_count;
  body->supports[body->support_count++] = support;
}

/* A fast body is found some way inside what it landed on. It goes back out along the deepest contact's normal, which
 * leaves it touching there, where a straight lift could take it off the edge of a slope. */
static void rest_on_floor(rubble_instance* in, body_state* body, const rubble_contact* contacts, uint32_t count) {
  rubble_contact deepest = {.depth = -LARGEST_INPUT};
  for (uint32_t i = 0; i < count; ++i)
    if (carries(in, body, &contacts[i]) && contacts[i].depth > deepest.depth) deepest = contacts[i];
  add_support(body, &deepest);
  for (uint32_t i = 0; i < count; ++i)
    if (carries(in, body, &contacts[i])) add_support(body, &contacts[i]);
  const vec3 way_out = scale(unit(deepest.normal, in->settings.up), deepest.depth);
  body->motion.pose.position = add(body->motion.pose.position, way_out);
}

rubble_result rubble_touch(rubble_instance* in, uint32_t id, const rubble_contact* contacts, uint32_t count) {
  if (!in || (!contacts && count > 0)) return RUBBLE_ERROR_ARGUMENT;
  for (uint32_t i = 0; i < count; ++i) {
    if (!is_vector(contacts[i].point) || !is_vector(contacts[i].normal) || !is_amount(fabsf(contacts[i].depth)))
      return RUBBLE_ERROR_ARGUMENT;
    if (contacts[i].chunk >= in->bundle.chunks.count && contacts[i].chunk != RUBBLE_NONE)
      return RUBBLE_ERROR_OUT_OF_RANGE;
  }
  body_state* body = rbl_announced_body(in, id);
  if (!body) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (body->flags & (BODY_WHOLE | BODY_FROZEN | BODY_ESCAPING) || in->pushed.contains[id] || in->moved.contains[id])
    return RUBBLE_OK;
  const int jitters = in->has_options && in->time - body->lingering_since >= JITTER_SECONDS;
  /* An island goes on until the engine has stopped it, which tells how hard it landed. */
  const int may_rest = !can_break_up(in, body) || body->flags & BODY_BEARS_ITSELF;
  if (!jitters && !(may_rest && is_slow(in, body))) return RUBBLE_OK;

  body->support_count = body->foreign_supports = 0;
  if (is_balanced(in, id, contacts, count)) {
    rest_on_floor(in, body, contacts, count);
  } else if (jitters || in->time - body->still_since >= WEDGED_SECONDS) {
    /* A body that lies on loose debris and leans on a wall would be left hanging there, so upright walls do not count.
     */
    for (uint32_t i = 0; i < count; ++i)
      if (touches(in, body, &contacts[i]) && slope_cosine(in, &contacts[i]) > LEAST_WEDGE_COSINE)
        add_support(body, &contacts[i]);
  }
  if (body->support_count > 0) rbl_freeze(in, id);
  return RUBBLE_OK;
}

void rbl_wake_unsupported(rubble_instance* in) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < in->frozen.count; ++i) {
    const uint32_t id = in->frozen.items[i];
    const body_state* body = &in->bodies[id];
    for (uint32_t k = 0; k < body->support_count; ++k)
      if (!(body->foreign_supports >> k & 1) && !is_static(in, (uint32_t)body->supports[k])) rbl_wake(in, id);
    if (body->flags & BODY_FROZEN)
      in->frozen.items[kept++] = id;
    else
      in->frozen.contains[id] = 0;
  }
  in->frozen.count = kept;
}

rubble_result rubble_wake(rubble_instance* in, uint64_t other) {
  if (!in) return RUBBLE_ERROR_ARGUMENT;
  for (uint32_t i = 0; i < in->frozen.count; ++i) {
    const body_state* body = &in->bodies[in->frozen.items[i]];
    for (uint32_t k = 0; k < body->support_count; ++k)
      if (body->foreign_supports >> k & 1 && body->supports[k] == other) rbl_wake(in, in->frozen.items[i]);
  }
  rbl_wake_unsupported(in);
  return RUBBLE_OK;
}
