/* SPDX-License-Identifier: MIT
 * Turns this player's damage and bullets into lost health, pushes and sounds. */
#include "../world/instance.h"

#define SHELL_JOULES 25000.0f /* more than any rifle's round has. It harms a chunk as a whole */
#define SHELL_CHIP_SPEED 4.0f /* m/s */

float rbl_toughness(const rubble_instance* in, uint32_t chunk) {
  const rubble_body* body = &chunk_row(in->bundle, chunk)->body;
  const rubble_surface* surface = surface_of(in->bundle, chunk);
  return in->settings.toughness * surface->toughness * body->mass / (body->volume * surface->density);
}

int rbl_apply_damage(rubble_instance* in, uint32_t chunk, chunk_damage damage) {
  if (!(damage.share > 0) || !can_break(in, chunk)) return 0;
  const rubble_world_settings* settings = &in->world->settings;
  rbl_record(in, chunk, settings->peer,
             lost_by(in, chunk, settings->peer) + (uint32_t)ceilf(least(damage.share, 1) * FULL_HEALTH));
  chunk_hit* hit = &in->ledger.hits[chunk];
  hit->kick = scale(damage.direction, clamp(damage.speed, settings->least_break_speed, settings->most_break_speed));
  hit->loudness = damage.loudness;
  hit->unsent_wait = (uint8_t)damage.wait;
  hit->unsent_position = carrier(in, chunk)->motion.pose.position;
  set_add(&in->outbox.damage, chunk);
  rbl_show(in, chunk);
  rbl_end_collision_waits(in);
  rbl_enlist(in, ROSTER_CHANGED);
  return 1;
}

rubble_result rubble_damage(rubble_instance* in, uint32_t chunk, float energy) {
  if (!in || !(energy >= 0)) return RUBBLE_ERROR_ARGUMENT;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (!rbl_find_footings(in->world, 0) || !rbl_rouse(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  rbl_apply_damage(in, chunk, LITERAL(chunk_damage){.share = share_of(energy, full_health(in, chunk)), .loudness = 1});
  rbl_commit(in->world);
  return RUBBLE_OK;
}

/* `point` is local. */
static void take_bullet(rubble_instance* in, uint32_t chunk, vec3 point, float joules, chunk_damage damage) {
  const int takes_group = chunk_row(in->bundle, chunk)->group != RUBBLE_NONE && damage.share >= health_left(in, chunk);
  if (can_chip(in, chunk) && joules < SHELL_JOULES && !(takes_group && can_break(in, chunk))) {
    rbl_drill(in, chunk, point, damage.direction, joules, damage.loudness);
  } else if (rbl_apply_damage(in, chunk, damage)) {
    const vec3 kick = scale(damage.direction, SHELL_CHIP_SPEED);
    rbl_dent(in, chunk, point, scale(kick, -1));
    if (joules >= SHELL_JOULES && in->ledger.breaking.contains[chunk]) rbl_chip_rim(in, chunk, kick);
  }
}

rubble_result rubble_shoot(rubble_instance* in, const rubble_bullet* bullet) {
  if (!in || !bullet || !is_vector(bullet->point) || !is_vector(bullet->impulse) || !(bullet->energy >= 0))
    return RUBBLE_ERROR_ARGUMENT;
  if (!rbl_open_rest(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  const uint32_t chunk = rbl_chunk_at(in, bullet->chunk, bullet->point);
  if (chunk == RUBBLE_NONE) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (!rbl_find_footings(in->world, 0) || !rbl_rouse(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  const float impulse = length(bullet->impulse);
  unsent_push push = {chunk, local_point(carrier(in, chunk), bullet->point),
                      local_direction(carrier(in, chunk), bullet->impulse),
                      rbl_loudness(in, chunk, impulse / CONTACT_SECONDS)};
  rbl_sound(in, chunk, push.point, push.loudness, 1);

  const chunk_damage damage = {share_of(bullet->energy, full_health(in, chunk)), unit(push.impulse, vec(0, 0, 0)),
                               impulse / chunk_mass(in, chunk), push.loudness, WAIT_NONE};
  if (chunk_row(in->bundle, chunk)->flags & RUBBLE_BULLET) take_bullet(in, chunk, push.point, bullet->energy, damage);
  if (in->ledger.breaking.contains[chunk]) push.impulse = vec(0, 0, 0); /* its break carries the impulse */
  rbl_show_chips(in);
  rbl_break(in);
  rbl_push(in, chunk, push.point, push.impulse);
  rbl_send_push(in, push);
  rbl_commit(in->world);
  return RUBBLE_OK;
}
