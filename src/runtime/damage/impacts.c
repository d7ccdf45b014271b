/* SPDX-License-Identifier: MIT
 * Turns a collision into cracks, holes, pushes and sounds, by its energy.
 *
 * A striker brings half the reduced mass times the square of the closing speed. What it strikes takes some of that
 * without harm, in proportion to the area met. It spends the rest on chunks, nearest first, and keeps what is left. */
#include "strike.h"

#define SLAB_SHARE 0.3f   /* of a falling island's energy: what goes into the thing that it hits. It breaks up too */
#define SHOVED_SHARE 0.5f /* of the mass that breaks off: what a striker must set moving. The rest falls aside */
#define SHARD_SPEED 1.2f  /* of the speed that a striker keeps: its shards fly ahead of it */
#define BLOW_SECONDS 0.1  /* for which a striker that was stopped does no more harm the same way */
#define HEAVIEST_STRIKER 1e9f /* kg */
#define SHATTERING_SPEED 6.0f /* m/s: a faster striker shatters the chunk that it meets, if that breaks */
#define HEART_SECONDS 0.04f   /* and those within what it covers in this time */
#define CRASH_KICK 0.4f       /* of its speed: that of the chips */

static party chunk_party(rubble_instance* in, uint32_t chunk) {
  const body_state* body = carrier(in, chunk);
  party found = {in, chunk, ROLE_SLAB, stands(in, chunk) ? INFINITY : body->mass, {in, body_of(in, chunk)}};
  if (stands(in, chunk) || body->flags & BODY_FROZEN)
    found.kind = ROLE_FIXED;
  else if (body->flags & BODY_PROP)
    found.kind = ROLE_PROP;
  else if (body->flags & (BODY_BROKEN_OFF | BODY_FADING))
    found.kind = ROLE_SHARD;
  return found;
}

static party other_party(const rubble_contact* c) {
  if (c->other_instance) return chunk_party(c->other_instance, c->other_chunk);
  const int moves = c->other_mass > 0;
  return LITERAL(party){
      NULL, RUBBLE_NONE, moves ? ROLE_GAMES : ROLE_FIXED, moves ? c->other_mass : INFINITY, {NULL, c->other}};
}

/* The same whichever way round a contact is given. */
static int strikes(const party* a, const party* b) {
  if (a->kind != b->kind || !a->instance || !b->instance) return a->kind > b->kind;
  return a->instance != b->instance ? a->instance->settings.id < b->instance->settings.id
                                    : a->name.number < b->name.number;
}

static rubble_box prop_bounds(const party* prop) {
  const rubble_instance* in = prop->instance;
  const body_state* body = carrier(in, prop->chunk);
  box bounds = chunk_box(in, prop->chunk);
  FOR_CHAIN (chunk, in->bodies.links, body_of(in, prop->chunk)) bounds = box_round(bounds, chunk_box(in, chunk));
  return LITERAL(rubble_box){{world_point(body, bounds.centre), body->motion.pose.rotation}, bounds.half};
}

static strike strike_of(const rubble_contact* c) {
  const party own = chunk_party(c->instance, c->chunk), other = other_party(c);
  const int is_other = strikes(&other, &own);
  strike s = {c->instance->world,
              is_other ? other : own,
              is_other ? own : other,
              is_other,
              !c->is_remote,
              c->point,
              scale(c->normal, is_other ? 1.0f : -1.0f),
              c->speed,
              0,
              0,
              {no_pose(), vec(0, 0, 0)},
              0,
              WAIT_DELAY};
  s.mass = least(1 / (1 / own.mass + 1 / other.mass), HEAVIEST_STRIKER);
  s.joules = s.mass * squared(s.speed) / 2;
  const int meets_standing = s.struck.instance && stands(s.struck.instance, s.struck.chunk);
  s.reach = meets_standing ? 0 : INFINITY;
  if (s.striker.kind == ROLE_GAMES && meets_standing) s.bounds = c->other_box;
  if (s.striker.kind == ROLE_PROP && meets_standing) s.bounds = prop_bounds(&s.striker);
  if (s.striker.kind == ROLE_SLAB) {
    s.joules *= SLAB_SHARE;
    s.reach = carrier(s.striker.instance, s.striker.chunk)->size;
    s.decides = is_owner(s.world);
    s.wait = WAIT_NONE;
  }
  if (length(s.bounds.half_extents) > 0) s.bounds.pose.rotation = normalised(s.bounds.pose.rotation);
  return s;
}

/* What a prop that was stopped takes itself. */
static strike recoil_of(strike s) {
  s.struck = s.striker;
  s.direction = scale(s.direction, -1);
  s.bounds.half_extents = vec(0, 0, 0);
  s.reach = INFINITY;
  s.wait = WAIT_ARRIVAL;
  return s;
}

/* Debris is broken by its landings, and not by other debris. */
static int may_harm(const strike* s) {
  const rubble_instance* in = s->struck.instance;
  if (!in || s->striker.kind < ROLE_SLAB || !can_break(in, s->struck.chunk)) return 0;
  if (s->striker.kind == ROLE_SLAB && !stands(in, s->struck.chunk) && s->struck.kind != ROLE_PROP) return 0;
  return s->mass * s->speed >= surface_of(in->bundle, s->struck.chunk)->crack_impulse * in->settings.toughness;
}

/* All that does not move is one thing, since a blow meets several pieces of a wall at once. */
static support target_of(const strike* s) {
  const party* struck = &s->struck;
  return struck->instance && !stands(struck->instance, struck->chunk) ? struck->name : LITERAL(support){NULL, 0};
}

static int is_repeat(const strike* s) {
  const blow_memory* blows = &s->world->blows;
  for (const recent_blow* blow = blows->recent; blow < blows->recent + MOST_RECENT_BLOWS; ++blow)
    if (is_same_thing(blow->striker, s->striker.name) && is_same_thing(blow->target, target_of(s)) &&
        dot(blow->direction, s->direction) > 0.5f && (blow->call == blows->call || s->world->time < blow->until))
      return 1;
  return 0;
}

static void remember(const strike* s, int passed) {
  blow_memory* blows = &s->world->blows;
  blows->recent[blows->count++ % MOST_RECENT_BLOWS] = LITERAL(recent_blow){
      s->striker.name, target_of(s), s->direction, s->world->time + (passed ? 0 : BLOW_SECONDS), blows->call};
}

static float loudness_of(const strike* s, const party* side) {
  return rbl_loudness(side->instance, side->chunk, s->mass * s->speed / CONTACT_SECONDS);
}

static void make_sound(const strike* s, const party* side, int must_sound) {
  if (!side->instance) return;
  const vec3 point = local_point(carrier(side->instance, side->chunk), s->point);
  rbl_contact_sound(side->instance, side->chunk, point, loudness_of(s, side), must_sound);
}

/* Comes after all the damage, since only a chunk that holds is a rim. A falling island shatters nothing: a ruin keeps
 * its bulk. */
static void chip_in_crash(const strike* s, rubble_instance* in, uint32_t chunk) {
  const body_state* body = carrier(in, chunk);
  const vec3 point = local_point(body, s->point);
  const float speed = least(CRASH_KICK * s->speed, s->world->settings.most_break_speed);
  const vec3 kick = scale(local_direction(body, s->direction), speed);
  rbl_dent(in, chunk, point, scale(kick, -1));
  if (!in->ledger.breaking.contains[chunk]) return;
  rbl_chip_rim(in, chunk, kick);
  const int is_at_heart = (in == s->struck.instance && chunk == s->struck.chunk) ||
                          length(sub(chunk_centre(in, chunk), point)) <= HEART_SECONDS * s->speed;
  if (is_at_heart && s->speed >= SHATTERING_SPEED && s->striker.kind != ROLE_SLAB) rbl_shatter(in, chunk, kick);
}

/* The part of the closing speed that the debris itself loses is its landing. */
static void land_debris(const strike* s, const party* side, float sign) {
  if (side->kind != ROLE_SHARD && side->kind != ROLE_SLAB) return;
  const body_state* body = carrier(side->instance, side->chunk);
  if (body->motion.is_driven) return;
  const vec3 direction = local_direction(body, scale(s->direction, sign));
  rbl_chip_on_landing(side->instance, side->chunk, direction, s->speed * least(s->mass / side->mass, 1));
}

/* Returns the speed that the striker keeps if it passes through, 0 if it did harm and was stopped, and otherwise -1. */
static float harm(const strike* s) {
  rubble_instance* struck = s->struck.instance;
  if (!may_harm(s) || !is_roused(struck)) return -1;
  const float joules = s->joules - rbl_rank_victims(s);
  if (!(joules > 0)) return -1;
  const uint32_t count = s->world->ranked.count;
  const bill paid = rbl_spend(s, joules);
  const int passes = !paid.is_blocked && s->reach == 0;
  const float kept =
      passes ? sqrtf(2 * most(paid.joules, 0) / s->mass) / (1 + SHOVED_SHARE * paid.broken_mass / s->mass) : 0;
  if (!s->decides) return kept;

  float speed = passes ? SHARD_SPEED * kept : s->mass * s->speed / (s->mass + paid.broken_mass);
  /* The engine has usually stopped a thrown prop. Only what it has not is left for the chunks. */
  if (s->wait == WAIT_ARRIVAL)
    speed = least(-dot(carrier(struck, s->struck.chunk)->motion.velocity, s->direction), s->speed);
  const int is_first_crack = !(struck->ledger.parts[chunk_row(struck->bundle, s->struck.chunk)->part] & PART_CRACKED);
  make_sound(s, &s->struck, is_first_crack || paid.broken_mass > 0);
  if (s->world->ranked.rows[count - 1].key < 1) struck->ledger.chunks[s->struck.chunk] |= CHUNK_CRACKED;
  for (uint32_t i = count; i-- > 0;) {
    const ranked_chunk victim = s->world->ranked.rows[i];
    const vec3 direction = local_direction(carrier(victim.instance, victim.chunk), s->direction);
    rbl_apply_damage(victim.instance, victim.chunk,
                     LITERAL(chunk_damage){victim.key, direction, speed, loudness_of(s, &s->struck), s->wait});
  }
  for (const ranked_chunk* victim = s->world->ranked.rows; victim < s->world->ranked.rows + count; ++victim)
    if (victim->key > 0) chip_in_crash(s, victim->instance, victim->chunk);
  return kept;
}

/* To the engine frozen debris is static, so it has taken none of the blow. Returns the speed that the two then share.
 */
static float knock_loose(const strike* s) {
  rubble_instance* in = s->struck.instance;
  const uint32_t chunk = s->struck.chunk;
  const body_state* body = carrier(in, chunk);
  const float speed = s->speed * s->mass / body->mass;
  if (!(speed > chunk_row(in->bundle, chunk)->hints.sleep_speed) || !s->decides) return 0;
  const unsent_push push = {chunk, local_point(body, s->point),
                            local_direction(body, scale(s->direction, speed * body->mass)), 0};
  if (is_cover(in, body) && !is_owner(s->world)) rbl_send_push(in, push);
  rbl_push(in, chunk, push.point, push.impulse);
  return body->flags & BODY_FROZEN ? 0 : speed;
}

int rbl_prepare_strike(const rubble_contact* contact) {
  const strike s = strike_of(contact), recoil = recoil_of(s);
  return (!may_harm(&s) || rbl_rouse_victims(&s)) &&
         (s.striker.kind != ROLE_PROP || !may_harm(&recoil) || rbl_rouse_victims(&recoil));
}

rubble_outcome rbl_strike(const rubble_contact* contact) {
  const strike s = strike_of(contact), recoil = recoil_of(s);
  rubble_outcome outcome = {0, s.is_other, vec(0, 0, 0)};
  if (s.striker.kind == ROLE_FIXED || is_repeat(&s)) return outcome;
  float kept = harm(&s);
  if (s.striker.kind >= ROLE_PROP && s.struck.instance &&
      carrier(s.struck.instance, s.struck.chunk)->flags & BODY_FROZEN)
    kept = most(knock_loose(&s), kept);
  if (s.striker.kind == ROLE_PROP && !(kept > 0)) kept = most(harm(&recoil), kept);
  if (kept >= 0) remember(&s, kept > 0);
  if (s.striker.kind < ROLE_PROP) {
    land_debris(&s, &s.striker, 1);
    land_debris(&s, &s.struck, -1);
  }
  /* Most contacts in a heap are between loose debris, and would be a din. */
  if (s.striker.kind >= ROLE_PROP || s.struck.kind == ROLE_FIXED) make_sound(&s, &s.striker, 0);
  if (s.striker.kind >= ROLE_PROP) make_sound(&s, &s.struck, 0);
  outcome.passes_through = kept > 0;
  if (kept > 0) outcome.velocity_change = scale(s.direction, kept - s.speed);
  return outcome;
}
