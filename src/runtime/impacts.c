/* SPDX-License-Identifier: MIT
 * Turns collisions into cracks, holes, pushes and sounds. */
#include "state.h"

/* Whether the hole that the game asks for takes in a chunk. Those stronger than both the impulse and the struck chunk
 * hold. */
static int is_in_hole(const rubble_instance* in, const rubble_impact* impact, vec3 point, uint32_t chunk) {
  return surface_of(in, chunk)->break_impulse <=
             most(length(impact->impulse), surface_of(in, impact->chunk)->break_impulse) &&
         (chunk == impact->chunk ||
          (impact->radius > 0 && rbl_squared_gap(in, chunk, point) <= squared(impact->radius / in->options.scale)));
}

static int is_exposed(const rubble_instance* in, const rubble_impact* impact, uint32_t chunk) {
  return in->links[chunk].body == in->links[impact->chunk].body && can_break(in, chunk);
}

/* Lists in `scratch` the chunks that a hard impact breaks, and returns how many. */
typedef uint32_t (*victim_finder)(rubble_instance* in, const rubble_impact* impact, vec3 point);

static uint32_t hole_or_part(rubble_instance* in, const rubble_impact* impact, vec3 point) {
  rubble_impact hole = *impact;
  if (impact->radius == 0) hole.radius = INFINITY;
  uint32_t count = 0;
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk)
    if (is_exposed(in, impact, chunk) && is_in_hole(in, &hole, point, chunk) &&
        (impact->radius > 0 || chunk_row(in, chunk)->part == chunk_row(in, impact->chunk)->part))
      in->scratch[count++] = chunk;
  return count;
}

static uint32_t as_far_as_it_is_hard(rubble_instance* in, const rubble_impact* impact, vec3 point) {
  float left = length(impact->impulse);
  uint32_t count = 0;
  in->ranked.count = 0;
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) {
    if (!is_exposed(in, impact, chunk)) continue;
    if (is_in_hole(in, impact, point, chunk)) {
      in->scratch[count++] = chunk;
      left -= surface_of(in, chunk)->break_impulse;
    } else {
      rbl_rank(&in->ranked, chunk, length(sub(vec_of(chunk_row(in, chunk)->body.centre), point)));
    }
  }
  while (in->ranked.count > 0) {
    const uint32_t chunk = rbl_take_nearest(&in->ranked).chunk;
    left -= surface_of(in, chunk)->break_impulse;
    if (!(left >= 0)) break;
    in->scratch[count++] = chunk;
  }
  return count;
}

/* The chunks that break share the impulse. */
static void smash(rubble_instance* in, const rubble_impact* impact, uint32_t count, chunk_damage damage) {
  float mass = 0;
  for (uint32_t i = 0; i < count; ++i) mass += chunk_mass(in, in->scratch[i]);
  damage.share = 1;
  damage.speed = length(impact->impulse) / mass;
  if (impact->cause == RUBBLE_CAUSE_THROWN) {
    /* The engine has usually spent the impulse on stopping the body. Only what it has not is left for the chunks. */
    const body_state* body = carrier(in, impact->chunk);
    damage.speed = least(-dot(model_direction(body, body->motion.velocity), damage.direction), damage.speed);
  }
  for (uint32_t i = 0; i < count; ++i) rbl_apply_damage(in, in->scratch[i], damage);
}

/* To the engine frozen debris is static, so it has taken none of the blow, which came out too hard for that. */
static void knock_loose(rubble_instance* in, const rubble_impact* impact, vec3 point) {
  const body_state* body = carrier(in, impact->chunk);
  const float impulse = length(impact->impulse), other_speed = length(impact->velocity);
  const float speed = other_speed > 0 ? 1 / (body->mass / impulse + 1 / other_speed) : impulse / body->mass;
  if (!(speed > chunk_row(in, impact->chunk)->hints.sleep_speed)) return;
  const vec3 push = scale(model_direction(body, impact->impulse), speed * body->mass / impulse);
  if (is_cover(in, body) && !is_owner(in)) rbl_send_push(in, LITERAL(unsent_push){impact->chunk, point, push, 0});
  rbl_push(in, impact->chunk, point, push);
  rbl_wake_unsupported(in);
}

static rubble_result take_impact(rubble_instance* in, const rubble_impact* impact, rubble_outcome* outcome,
                                 victim_finder find, int wakes) {
  if (!in || !impact || (uint32_t)impact->cause > RUBBLE_CAUSE_HARMLESS || !is_vector(impact->point) ||
      !is_vector(impact->impulse) || !is_amount(impact->radius) || !is_vector(impact->velocity) ||
      !is_vector(impact->spin))
    return RUBBLE_ERROR_ARGUMENT;
  const uint32_t chunk = impact->chunk;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_surface* surface = surface_of(in, chunk);
  const float impulse = length(impact->impulse);
  const vec3 point = model_point(carrier(in, chunk), impact->point);
  /* Energy goes with the square of an impulse. */
  const chunk_damage damage = {squared(share_of(impulse, surface->break_impulse)),
                               unit(model_direction(carrier(in, chunk), impact->impulse), vec(0, 0, 0)),
                               impulse / chunk_mass(in, chunk), rbl_volume(in, chunk, impulse / CONTACT_SECONDS),
                               impact->cause == RUBBLE_CAUSE_THROWN ? WAIT_ARRIVAL : WAIT_DELAY};
  const int is_damaging = impact->cause != RUBBLE_CAUSE_HARMLESS && can_break(in, chunk) && damage.share > 0;
  const int cracks = is_damaging && impulse >= surface->crack_impulse;
  int gives_way = can_break(in, chunk) && damage.share >= 1;

  const int is_first_crack = cracks && !(in->parts[chunk_row(in, chunk)->part].flags & PART_CRACKED);
  rbl_contact_sound(in, chunk, point, damage.volume, is_first_crack || (is_damaging && gives_way));
  if (is_damaging && gives_way) {
    smash(in, impact, find(in, impact, point), damage);
  } else if (cracks) {
    in->links[chunk].flags |= CHUNK_CRACKED;
    rbl_apply_damage(in, chunk, damage);
    gives_way = in->breaking.contains[chunk];
    if (gives_way) smash(in, impact, find(in, impact, point), damage);
  }
  if (wakes && impact->cause == RUBBLE_CAUSE_STRUCK && carrier(in, chunk)->flags & BODY_FROZEN &&
      !in->breaking.contains[chunk])
    knock_loose(in, impact, point);
  rbl_finish_damage(in, cracks || (is_damaging && gives_way));

  if (outcome) {
    outcome->passes_through = gives_way && surface->flags & RUBBLE_SURFACE_FRAGILE;
    outcome->velocity = scale(impact->velocity, in->settings.kept_speed);
    outcome->spin = scale(impact->spin, in->settings.kept_speed);
  }
  return RUBBLE_OK;
}

rubble_result rubble_collide(rubble_instance* in, const rubble_impact* impact, rubble_outcome* outcome) {
  return take_impact(in, impact, outcome, hole_or_part, in && in->has_options);
}

rubble_result rubble_strike(rubble_instance* in, const rubble_impact* impact, rubble_outcome* outcome) {
  return take_impact(in, impact, outcome, as_far_as_it_is_hard, 1);
}
