/* SPDX-License-Identifier: MIT
 * Breaks up a body of several chunks that has been stopped: into chunks where it hit, and into slabs further off.
 *
 * Engines differ in what they say of contacts, and agree on velocities. The change in a body's velocity and spin gives
 * the energy of the blow and the line along which it struck. */
#include "../world/instance.h"

#define CRUSH_SHARE 0.5f     /* of the energy: what goes into breaking chunks off. The rest opens seams */
#define CRUSH_BRAKING 40.0f  /* m/s^2: chunks break off no deeper than it takes to stop at this rate */
#define JOLT_SPEED 0.8f      /* m/s: a smaller change in one step is no blow */
#define STALL_SECONDS 0.2    /* of lingering, after which a body has come to rest */
#define HELD_SECONDS 0.3f    /* after which an island that has not half the speed of free fall is being held up */
#define SEAM_TOUGHNESS 0.05f /* of a surface's, in an island, which has been shaken loose already */
#define WHOLE_SEAM_TOUGHNESS 0.5f
#define KEPT_SHARE 0.6f      /* of the velocity that the blow took: what crumbles does not stop the rest dead */
#define SPREAD_SHARE 0.25f   /* of the blow's speed: how fast slabs part sideways. Or they would stay stacked */
#define SETTLING_SHARE 0.33f /* of that, for an island that only sinks under its weight */
#define CHIP_SPEED 1.5f      /* m/s, of the chips that come off where it breaks */
#define SIDEWAYS_WEIGHT 0.3f /* a metre from the blow's line counts as this many along it */

typedef struct blow {
  vec3 direction, point; /* local: the way that it pushes the body, and a point on its line */
  float speed;           /* of a flat landing with the same energy */
  float slab_speed;      /* at which slabs part sideways */
} blow;

static vec3 sideways(vec3 offset, vec3 direction) { return sub(offset, scale(direction, dot(offset, direction))); }

static void rank_from(rubble_instance* in, uint32_t id, const blow* hit) {
  in->world->ranked.count = 0;
  FOR_CHAIN (chunk, in->bodies.links, id) {
    const vec3 offset = sub(chunk_centre(in, chunk), hit->point);
    rbl_rank(&in->world->ranked, in, chunk,
             dot(offset, hit->direction) + SIDEWAYS_WEIGHT * length(sideways(offset, hit->direction)));
  }
}

/* Away from the middle of the body, but not all alike. */
static vec3 outwards(const rubble_instance* in, uint32_t chunk, vec3 offset, vec3 direction) {
  const vec3 chance = rbl_random_direction(in, chunk);
  return unit(sideways(add(unit(sideways(offset, direction), chance), scale(chance, 0.5f)), direction), chance);
}

/* These two take what they spend from `*joules`, which is negative once something has held. */

static void crush_chunk(rubble_instance* in, uint32_t chunk, const blow* hit, float* joules) {
  if (!can_break(in, chunk)) return;
  *joules -= rbl_toughness(in, chunk) * squared(cube_root(chunk_volume(in, chunk))) * health_left(in, chunk);
  if (!(*joules >= 0)) return;
  const vec3 away = outwards(in, chunk, sub(chunk_centre(in, chunk), carrier(in, chunk)->centre), hit->direction);
  rbl_apply_damage(in, chunk, LITERAL(chunk_damage){1, away, SPREAD_SHARE * hit->speed, 1, WAIT_NONE});
  FOR_BONDS (listed, in->shared, chunk) {
    if (bond_holds(in, listed->bond)) rbl_chip_seam(in, listed->bond, scale(away, CHIP_SPEED));
  }
}

static void open_seams(rubble_instance* in, uint32_t chunk, const blow* hit, float* joules) {
  const float share = carrier(in, chunk)->flags & BODY_PROP ? WHOLE_SEAM_TOUGHNESS : SEAM_TOUGHNESS;
  const float per_area = share * rbl_toughness(in, chunk) * in->settings.sturdiness;
  FOR_BONDS (listed, in->shared, chunk) {
    const uint32_t bond = listed->bond;
    if (!in->shared->seams[bond] || !bond_holds(in, bond)) continue;
    *joules -= per_area * length(bond_face(in, bond_row(in->bundle, bond)));
    if (!(*joules >= 0)) return;
    rbl_fail_bond(in, bond);
    set_add(&in->outbox.bonds, bond);
    rbl_chip_seam(in, bond, scale(hit->direction, CHIP_SPEED));
  }
}

static void spread_slabs(rubble_instance* in, uint32_t id, const body_state* parent, const blow* hit) {
  if (body_named(in, id)->chunk_count == parent->chunk_count) return;
  for (uint32_t i = 0; i < parent->chunk_count; ++i) {
    const uint32_t chunk = in->world->ranked.rows[i].chunk;
    body_state* slab = body_named(in, chunk);
    if (body_of(in, chunk) != chunk || slab->flags & BODY_BROKEN_OFF) continue;
    const vec3 away = world_direction(slab, outwards(in, chunk, sub(slab->centre, parent->centre), hit->direction));
    /* What the others carry off, the largest cannot: it has nothing to push against. */
    const float speed = hit->slab_speed * (1 - slab->mass / parent->mass);
    slab->motion.velocity = add(slab->motion.velocity, scale(away, speed));
  }
}

static void break_up(rubble_instance* in, uint32_t id, const blow* hit, pace before) {
  body_state* body = body_named(in, id);
  const float joules = body->mass * (squared(hit->speed) - squared(HARMLESS_SPEED)) / 2;
  if (!(joules > 0) || !is_roused(in)) return;
  float for_chunks = CRUSH_SHARE * joules, for_seams = joules - for_chunks;
  rank_from(in, id, hit);
  const uint32_t struck = in->world->ranked.rows[0].chunk;
  rbl_contact_sound(in, struck, chunk_centre(in, struck),
                    rbl_loudness(in, struck, body->mass * hit->speed / CONTACT_SECONDS), 0);
  if (!is_owner(in->world)) return;
  const float deepest = in->world->ranked.rows[0].key + squared(hit->speed) / (2 * CRUSH_BRAKING);
  while (in->world->ranked.count > 0 && (for_chunks >= 0 || for_seams >= 0)) {
    if (in->world->ranked.rows[0].key > deepest) for_chunks = -1;
    const uint32_t chunk = rbl_take_nearest(&in->world->ranked).chunk;
    if (for_chunks >= 0) crush_chunk(in, chunk, hit, &for_chunks);
    if (for_seams >= 0 && !in->ledger.breaking.contains[chunk]) open_seams(in, chunk, hit, &for_seams);
  }
  if (in->ledger.breaking.count + in->ledger.loosened.count == 0) return;
  body->motion.velocity = between(body->motion.velocity, before.velocity, KEPT_SHARE);
  body->motion.spin = between(body->motion.spin, before.spin, KEPT_SHARE);
  body->flags |= BODY_BREAKS_UP;
  const body_state parent = *body;
  rbl_break(in);
  spread_slabs(in, id, &parent, hit);
}

/* The energy is the lesser of what the body lost and that of the change in its motion. For a dead stop they are equal,
 * but a push loses none, and drag changes little. */
static blow blow_since(const rubble_instance* in, uint32_t id, pace before) {
  const body_state* body = body_named(in, id);
  const vec3 velocity = local_direction(body, body->motion.velocity), spin = local_direction(body, body->motion.spin);
  const vec3 gained = sub(velocity, local_direction(body, before.velocity));
  const vec3 gained_spin = sub(spin, local_direction(body, before.spin));
  vec3 turn = vec(0, 0, 0);
  float lost = 0, changed = 0;
  FOR_CHAIN (chunk, in->bodies.links, id) {
    const float share = chunk_mass(in, chunk) / body->mass;
    const vec3 arm = sub(chunk_centre(in, chunk), body->centre);
    const vec3 now = add(velocity, cross(spin, arm)), change = add(gained, cross(gained_spin, arm));
    lost += share * (dot(sub(now, change), sub(now, change)) - dot(now, now));
    changed += share * dot(change, change);
    turn = add(turn, scale(cross(arm, change), share));
  }
  const vec3 arm = scale(cross(gained, turn), 1 / most(dot(gained, gained), 1e-6f));
  const float speed = sqrtf(most(least(lost, changed), 0));
  return LITERAL(blow){unit(gained, local_direction(body, in->world->up)), add(body->centre, arm), speed,
                       SPREAD_SHARE * speed};
}

/* An island that is held up stands on a few jagged points, which give way as if it had dropped its height. */
static blow blow_of_its_weight(const rubble_instance* in, uint32_t id) {
  const body_state* body = body_named(in, id);
  const vec3 up = local_direction(body, in->world->up);
  float height = 0;
  FOR_CHAIN (chunk, in->bodies.links, id) height = most(dot(sub(body->centre, chunk_centre(in, chunk)), up), height);
  const float speed = sqrtf(2 * in->world->gravity * height);
  return LITERAL(blow){up, body->centre, speed, SETTLING_SHARE * SPREAD_SHARE * speed};
}

static int is_held_up(const rubble_instance* in, const body_state* body) {
  return in->world->time - body->loose_since >= HELD_SECONDS &&
         length(body->motion.velocity) < in->world->gravity * HELD_SECONDS / 2;
}

static float change_since(const body_state* body, pace before, pace now) {
  return length(sub(now.velocity, before.velocity)) + length(sub(now.spin, before.spin)) * body->size;
}

int rbl_may_break_up(const body_state* body, const rubble_motion* motion) {
  return body->flags & BODY_JOLTED && !motion->is_driven &&
         change_since(body, body->before_jolt, LITERAL(pace){motion->velocity, motion->spin}) > HARMLESS_SPEED / 2;
}

/* Engines often stop a body over two steps, so a jolt is judged together with the step after it. */
void rbl_notice_landing(rubble_instance* in, uint32_t id, pace before) {
  body_state* body = body_named(in, id);
  if (body->chunk_count == 1) return;
  const pace now = {body->motion.velocity, body->motion.spin};
  if (body->motion.is_driven) {
    body->flags = (body->flags & ~(uint32_t)BODY_JOLTED) | BODY_BEARS_ITSELF;
  } else if (body->flags & BODY_JOLTED) {
    body->flags &= ~(uint32_t)BODY_JOLTED;
    const blow hit = blow_since(in, id, body->before_jolt);
    break_up(in, id, &hit, body->before_jolt);
  } else if (change_since(body, before, now) > JOLT_SPEED) {
    body->flags |= BODY_JOLTED;
    body->before_jolt = before;
  } else if (!(body->flags & (BODY_PROP | BODY_BEARS_ITSELF))) {
    const int has_stalled = in->world->time - body->lingering_since >= STALL_SECONDS;
    if (!has_stalled && (body->flags & BODY_WEIGHED || !is_held_up(in, body))) return;
    body->flags |= BODY_WEIGHED | (has_stalled ? BODY_BEARS_ITSELF : 0);
    const blow hit = blow_of_its_weight(in, id);
    break_up(in, id, &hit, now);
  }
}
