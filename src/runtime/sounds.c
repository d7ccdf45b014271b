/* SPDX-License-Identifier: MIT
 * Decides what sounds, and how loud. */
#include "state.h"

#define REPEAT_SHARE 0.25f /* of its rank: what a break keeps if its sound has been chosen already */

float rbl_volume(const rubble_instance* in, uint32_t chunk, float force) {
  const rubble_sound* sound = RUBBLE_ROW(rubble_sound, in->bundle.sounds, chunk_row(in, chunk)->sound);
  if (force >= sound->loud_force) return 1;
  return force > sound->quiet_force
             ? clamp((force - sound->quiet_force) / (sound->loud_force - sound->quiet_force), 0, 1)
             : 0;
}

void rbl_sound(rubble_instance* in, uint32_t chunk, vec3 point, float volume, int is_bullet) {
  chunk_hit* hit = &in->hits[chunk];
  if (in->sounding.contains[chunk] && hit->sound_volume > volume) return;
  hit->sound_point = point;
  hit->sound_volume = volume;
  hit->sound_is_bullet = (uint8_t)is_bullet;
  set_add(&in->sounding, chunk);
}

void rbl_contact_sound(rubble_instance* in, uint32_t chunk, vec3 point, float volume, int must_sound) {
  const uint32_t id = in->links[chunk].body;
  double* quiet_until =
      is_loose(in, id) ? &in->bodies[id].quiet_until : &in->parts[chunk_row(in, chunk)->part].quiet_until;
  if (!must_sound && (volume == 0 || in->time < *quiet_until)) return;
  *quiet_until = in->quiet_until = in->time + in->settings.sound_interval;
  rbl_sound(in, chunk, point, volume, 0);
}

/* Of the breaks that the game is yet to hear of, the loudest and largest sound, with a mix of materials. */
void rbl_choose_break_sounds(rubble_instance* in) {
  in->has_new_breaks = 0;
  if (!in->has_options) return;
  if (in->time >= in->break_sounds_until) {
    in->break_sounds_left = in->options.break_sounds;
    in->break_sounds_until = in->quiet_until = in->time + in->settings.sound_interval;
  }
  for (uint32_t i = 0; i < in->added.count; ++i) in->bodies[in->added.items[i]].flags |= BODY_SILENT;
  for (uint64_t chosen_sounds = 0; in->break_sounds_left > 0; --in->break_sounds_left) {
    uint32_t best = RUBBLE_NONE;
    float best_rank = 0;
    for (uint32_t i = 0; i < in->added.count; ++i) {
      const uint32_t id = in->added.items[i];
      const body_state* body = &in->bodies[id];
      const int repeats = chosen_sounds >> chunk_row(in, id)->sound % 64 & 1;
      const float rank = in->hits[id].break_volume * body->size * (repeats ? REPEAT_SHARE : 1);
      if (!(body->flags & BODY_BROKEN_OFF) || !(body->flags & BODY_SILENT) || !(rank > best_rank)) continue;
      best_rank = rank;
      best = id;
    }
    if (best == RUBBLE_NONE) return;
    in->bodies[best].flags &= ~(uint32_t)BODY_SILENT;
    chosen_sounds |= (uint64_t)1 << chunk_row(in, best)->sound % 64;
  }
}
