/* SPDX-License-Identifier: MIT
 * Turns this player's damage and bullets into lost health, pushes and sounds. */
#include "state.h"

int rbl_apply_damage(rubble_instance* in, uint32_t chunk, chunk_damage damage) {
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

void rbl_finish_damage(rubble_instance* in, int did_damage) {
  if (did_damage) rbl_end_collision_waits(in);
  rbl_break(in);
}

/* The oldest gives way if the game sends too seldom. */
void rbl_send_push(rubble_instance* in, unsent_push push) {
  in->pushes[(in->first_push + in->push_count) % MOST_PUSHES] = push;
  if (in->push_count < MOST_PUSHES)
    ++in->push_count;
  else
    ++in->first_push;
}

rubble_result rubble_damage(rubble_instance* in, uint32_t chunk, float energy) {
  if (!in || !(energy >= 0)) return RUBBLE_ERROR_ARGUMENT;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  rbl_finish_damage(
      in, rbl_apply_damage(in, chunk,
                           LITERAL(chunk_damage){.share = share_of(energy, full_health(in, chunk)), .volume = 1}));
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
                      rbl_volume(in, chunk, impulse / CONTACT_SECONDS)};
  rbl_sound(in, chunk, push.point, push.volume, 1);

  const chunk_damage damage = {share_of(bullet->energy, full_health(in, chunk)), unit(push.impulse, vec(0, 0, 0)),
                               impulse / chunk_mass(in, chunk), push.volume, WAIT_NONE};
  const int did_damage = row->flags & RUBBLE_BULLET && rbl_apply_damage(in, chunk, damage);
  if (in->breaking.contains[chunk]) push.impulse = vec(0, 0, 0); /* its break carries the impulse */
  rbl_finish_damage(in, did_damage);
  rbl_push(in, chunk, push.point, push.impulse);
  rbl_wake_unsupported(in);
  rbl_send_push(in, push);
  return RUBBLE_OK;
}
