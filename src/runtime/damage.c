/* SPDX-License-Identifier: MIT
 * Turns this player's bullets, explosions and impacts into lost health, pushes and sounds. */
#include "state.h"

#define CONTACT_SECONDS (1.0f / 60) /* relates an impulse to a force */

typedef struct chunk_damage {
  float share;    /* of the chunk's full health */
  vec3 direction; /* in model space: a unit vector, or zero for no push */
  float speed, volume;
  wait_type wait; /* for other peers */
} chunk_damage;

static const rubble_surface* surface_of(const rubble_instance* in, uint32_t chunk) {
  return RUBBLE_ROW(rubble_surface, in->bundle.surfaces, chunk_row(in, chunk)->surface);
}

static float volume_of(const rubble_instance* in, uint32_t chunk, float force) {
  const rubble_sound* sound = RUBBLE_ROW(rubble_sound, in->bundle.sounds, chunk_row(in, chunk)->sound);
  if (force >= sound->loud_force) return 1;
  return force > sound->quiet_force
             ? clamp((force - sound->quiet_force) / (sound->loud_force - sound->quiet_force), 0, 1)
             : 0;
}

static float share_of(float amount, float limit) { return amount >= limit ? amount > 0 : amount / limit; }

/* Energy goes with the square of a force or an impulse. */
static float squared_share_of(float amount, float limit) { return share_of(amount, limit) * share_of(amount, limit); }

static int can_break(const rubble_instance* in, uint32_t chunk) {
  return !(chunk_row(in, chunk)->flags & RUBBLE_UNBREAKABLE) && !(in->links[chunk].flags & CHUNK_BROKEN) &&
         in->links[chunk].body != RUBBLE_NONE;
}

/* Returns whether it did damage. */
static int apply_damage(rubble_instance* in, uint32_t chunk, chunk_damage damage) {
  if (!(damage.share > 0) || !can_break(in, chunk)) return 0;
  const uint32_t peer = in->settings.peer;
  rbl_record(in, chunk, peer, *lost_by(in, chunk, peer) + (uint32_t)ceilf(least(damage.share, 1) * FULL_HEALTH));
  chunk_hit* hit = &in->hits[chunk];
  hit->kick =
      scale(damage.direction, clamp(damage.speed, in->settings.least_break_speed, in->settings.most_break_speed));
  hit->break_volume = damage.volume;
  hit->unsent_wait = (uint8_t)damage.wait;
  hit->unsent_position = carrier(in, chunk)->motion.pose.position;
  set_add(&in->unsent, chunk);
  rbl_show(in, chunk);
  return 1;
}

static void finish(rubble_instance* in, int did_damage) {
  if (did_damage) rbl_end_collision_waits(in);
  rbl_break(in);
}

/* The oldest gives way if the game sends too seldom. */
static void send_push(rubble_instance* in, unsent_push push) {
  in->pushes[(in->first_push + in->push_count) % MOST_PUSHES] = push;
  if (in->push_count < MOST_PUSHES)
    ++in->push_count;
  else
    ++in->first_push;
}

static int is_present(const rubble_instance* in, uint32_t chunk) {
  return chunk < in->bundle.chunks.count && in->links[chunk].body != RUBBLE_NONE;
}

rubble_result rubble_damage(rubble_instance* in, uint32_t chunk, float energy) {
  if (!in || !(energy >= 0)) return RUBBLE_ERROR_ARGUMENT;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  finish(in,
         apply_damage(in, chunk, (chunk_damage){.share = share_of(energy, chunk_row(in, chunk)->health), .volume = 1}));
  return RUBBLE_OK;
}

rubble_result rubble_shoot(rubble_instance* in, const rubble_bullet* bullet) {
  if (!in || !bullet || !is_vector(bullet->point) || !is_vector(bullet->impulse) || !(bullet->energy >= 0))
    return RUBBLE_ERROR_ARGUMENT;
  const uint32_t chunk = bullet->chunk;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_chunk* row = chunk_row(in, chunk);
  const float impulse = length(bullet->impulse);
  unsent_push push = {chunk, model_point(carrier(in, chunk), bullet->point),
                      model_direction(carrier(in, chunk), bullet->impulse),
                      volume_of(in, chunk, impulse / CONTACT_SECONDS)};
  rbl_sound(in, chunk, push.point, push.volume, 1);

  const chunk_damage damage = {share_of(bullet->energy, row->health), unit(push.impulse, vec(0, 0, 0)),
                               impulse / row->body.mass, push.volume, WAIT_NONE};
  const int did_damage = row->flags & RUBBLE_BULLET && apply_damage(in, chunk, damage);
  if (in->breaking.contains[chunk]) push.impulse = vec(0, 0, 0); /* its break carries the impulse */
  finish(in, did_damage);
  rbl_push(in, chunk, push.point, push.impulse);
  rbl_wake_unsupported(in);
  send_push(in, push);
  return RUBBLE_OK;
}

/* Explosions */

/* The force on a chunk, and its direction in model space. */
static float blast_force(const rubble_instance* in, const rubble_blast* blast, uint32_t chunk, vec3 model_centre,
                         vec3* direction) {
  const float squared_gap = rbl_squared_gap(in, chunk, model_centre);
  if (!(squared_gap < blast->radius * blast->radius)) return 0;
  const float nearness = 1 - sqrtf(squared_gap) / blast->radius;
  *direction = unit(sub(vec_of(chunk_row(in, chunk)->body.centre), model_centre), vec(0, 1, 0));
  return blast->force * nearness * nearness;
}

/* Chunks that are about to break off have their own impulse. */
static void blow_body(rubble_instance* in, const rubble_blast* blast, uint32_t id) {
  const body_state* body = &in->bodies[id];
  const vec3 centre = model_point(body, blast->centre);
  vec3 impulse = vec(0, 0, 0), point = vec(0, 0, 0);
  float total = 0;
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    vec3 direction = vec(0, 0, 0);
    const float force = in->breaking.contains[chunk] ? 0 : blast_force(in, blast, chunk, centre, &direction);
    impulse = add(impulse, scale(direction, force * CONTACT_SECONDS));
    point = add(point, scale(vec_of(chunk_row(in, chunk)->body.centre), force));
    total += force;
  }
  if (!(total > 0)) return;
  point = scale(point, 1 / total);
  rbl_push(in, id, point, impulse);
  /* Each peer's debris lies elsewhere, but a prop matters to play. */
  if (body->flags & BODY_WHOLE) send_push(in, (unsent_push){id, point, impulse, 0});
}

rubble_result rubble_explode(rubble_instance* in, const rubble_blast* blast) {
  if (!in || !blast || !is_vector(blast->centre) || !is_amount(blast->force) || !is_amount(blast->radius))
    return RUBBLE_ERROR_ARGUMENT;
  const body_state* body = &in->standing;
  vec3 centre = model_point(body, blast->centre);
  uint32_t loudest = RUBBLE_NONE;
  float largest_force = 0;
  int did_damage = 0;
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) {
    if (carrier(in, chunk) != body) {
      body = carrier(in, chunk);
      centre = model_point(body, blast->centre);
    }
    chunk_damage damage = {.wait = WAIT_NONE};
    const float force = blast_force(in, blast, chunk, centre, &damage.direction);
    if (!(force > 0) || !is_present(in, chunk)) continue;
    damage.share = squared_share_of(force, surface_of(in, chunk)->blast_force);
    damage.speed = force * CONTACT_SECONDS / chunk_row(in, chunk)->body.mass;
    damage.volume = volume_of(in, chunk, force);
    did_damage |= apply_damage(in, chunk, damage);
    if (force > largest_force) {
      largest_force = force;
      loudest = chunk;
    }
  }
  if (loudest == RUBBLE_NONE) return RUBBLE_OK;
  rbl_sound(in, loudest, vec_of(chunk_row(in, loudest)->body.centre), volume_of(in, loudest, largest_force), 0);
  for (uint32_t id = 0; id < in->bundle.chunks.count; ++id)
    if (in->links[id].body == id) blow_body(in, blast, id);
  finish(in, did_damage);
  rbl_wake_unsupported(in);
  return RUBBLE_OK;
}

/* Impacts */

static int is_smashed(const rubble_instance* in, const rubble_impact* impact, vec3 point, uint32_t chunk) {
  if (in->links[chunk].body != in->links[impact->chunk].body) return 0;
  const int is_near = impact->radius > 0 ? rbl_squared_gap(in, chunk, point) <= impact->radius * impact->radius
                                         : chunk_row(in, chunk)->part == chunk_row(in, impact->chunk)->part;
  return (is_near || chunk == impact->chunk) && can_break(in, chunk) &&
         surface_of(in, chunk)->break_impulse <=
             most(length(impact->impulse), surface_of(in, impact->chunk)->break_impulse);
}

/* The chunks that break share the impulse. Those stronger than both it and the struck chunk hold. */
static void smash(rubble_instance* in, const rubble_impact* impact, vec3 point, chunk_damage damage) {
  uint32_t count = 0;
  float mass = 0;
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) {
    if (!is_smashed(in, impact, point, chunk)) continue;
    in->scratch[count++] = chunk;
    mass += chunk_row(in, chunk)->body.mass;
  }
  damage.share = 1;
  damage.speed = length(impact->impulse) / mass;
  if (impact->cause == RUBBLE_CAUSE_THROWN) {
    /* The engine has usually spent the impulse on stopping the body. Only what it has not is left for the chunks. */
    const body_state* body = carrier(in, impact->chunk);
    damage.speed = least(-dot(model_direction(body, body->motion.velocity), damage.direction), damage.speed);
  }
  for (uint32_t i = 0; i < count; ++i) apply_damage(in, in->scratch[i], damage);
}

static void sound_contact(rubble_instance* in, uint32_t chunk, vec3 point, float volume, int is_damaging) {
  const uint32_t id = in->links[chunk].body;
  double* quiet_until =
      is_loose(in, id) ? &in->bodies[id].quiet_until : &in->parts[chunk_row(in, chunk)->part].quiet_until;
  if (!is_damaging && (volume == 0 || in->time < *quiet_until)) return;
  *quiet_until = in->time + in->settings.sound_interval;
  rbl_sound(in, chunk, point, volume, 0);
}

rubble_result rubble_collide(rubble_instance* in, const rubble_impact* impact, rubble_outcome* outcome) {
  if (!in || !impact || (uint32_t)impact->cause > RUBBLE_CAUSE_HARMLESS || !is_vector(impact->point) ||
      !is_vector(impact->impulse) || !is_amount(impact->radius) || !is_vector(impact->velocity) ||
      !is_vector(impact->spin))
    return RUBBLE_ERROR_ARGUMENT;
  const uint32_t chunk = impact->chunk;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_surface* surface = surface_of(in, chunk);
  const float impulse = length(impact->impulse);
  const vec3 point = model_point(carrier(in, chunk), impact->point);
  const chunk_damage damage = {squared_share_of(impulse, surface->break_impulse),
                               unit(model_direction(carrier(in, chunk), impact->impulse), vec(0, 0, 0)),
                               impulse / chunk_row(in, chunk)->body.mass,
                               volume_of(in, chunk, impulse / CONTACT_SECONDS),
                               impact->cause == RUBBLE_CAUSE_THROWN ? WAIT_ARRIVAL : WAIT_DELAY};
  const int is_damaging = impact->cause != RUBBLE_CAUSE_HARMLESS && can_break(in, chunk) && damage.share > 0;
  const int cracks = is_damaging && impulse >= surface->crack_impulse;
  int gives_way = can_break(in, chunk) && damage.share >= 1;

  const int is_first_crack = cracks && !(in->parts[chunk_row(in, chunk)->part].flags & PART_CRACKED);
  sound_contact(in, chunk, point, damage.volume, is_first_crack || (is_damaging && gives_way));
  if (is_damaging && gives_way) {
    smash(in, impact, point, damage);
  } else if (cracks) {
    in->links[chunk].flags |= CHUNK_CRACKED;
    apply_damage(in, chunk, damage);
    gives_way = in->breaking.contains[chunk];
    if (gives_way) smash(in, impact, point, damage);
  }
  finish(in, cracks || (is_damaging && gives_way));

  if (outcome) {
    outcome->passes_through = gives_way && surface->flags & RUBBLE_SURFACE_FRAGILE;
    outcome->velocity = scale(impact->velocity, in->settings.kept_speed);
    outcome->spin = scale(impact->spin, in->settings.kept_speed);
  }
  return RUBBLE_OK;
}
