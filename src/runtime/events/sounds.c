/* SPDX-License-Identifier: MIT
 * Decides what sounds, and how loud. */
#include "../world/instance.h"

#define REPEAT_SHARE 0.25f /* of its rank: what a break keeps if its sound has been chosen already */

float rbl_loudness(const rubble_instance* in, uint32_t chunk, float force) {
  const rubble_sound* row = RUBBLE_ROW(rubble_sound, in->bundle->sounds, chunk_row(in->bundle, chunk)->sound);
  if (force >= row->loud_force) return 1;
  return force > row->quiet_force ? clamp((force - row->quiet_force) / (row->loud_force - row->quiet_force), 0, 1) : 0;
}

/* The sound that waits on the same chunk, or else a free row, or else the quietest. */
static waiting_sound* row_for(sound_queue* sounds, const rubble_instance* in, uint32_t chunk) {
  waiting_sound* quietest = sounds->waiting;
  for (waiting_sound* row = sounds->waiting; row < sounds->waiting + sounds->count; ++row) {
    if (row->instance == in && row->chunk == chunk) return row;
    if (row->loudness < quietest->loudness) quietest = row;
  }
  if (sounds->count == MOST_SOUNDS) return quietest;
  sounds->waiting[sounds->count].loudness = -1;
  return &sounds->waiting[sounds->count++];
}

void rbl_sound(rubble_instance* in, uint32_t chunk, vec3 point, float loudness, int is_bullet) {
  waiting_sound* row = row_for(&in->world->sounds, in, chunk);
  if (!(loudness > row->loudness || (is_bullet && loudness == row->loudness))) return;
  *row = LITERAL(waiting_sound){in,       chunk,     point,
                                loudness, is_bullet, {0, RUBBLE_NONE, chunk_row(in->bundle, chunk)->sound}};
  if (is_bullet) rubble_point_hit(in, chunk, world_point(carrier(in, chunk), point), &row->hit);
}

void rbl_contact_sound(rubble_instance* in, uint32_t chunk, vec3 point, float loudness, int must_sound) {
  const uint32_t id = body_of(in, chunk);
  body_state* body = is_loose(in, id) ? body_named(in, id) : &in->bodies.standing;
  if (!must_sound && (loudness == 0 || in->world->time < body->quiet_until)) return;
  body->quiet_until = in->world->time + in->world->settings.sound_interval;
  rbl_sound(in, chunk, point, loudness, 0);
}

void rbl_forget_sounds(rubble_instance* in) {
  sound_queue* sounds = &in->world->sounds;
  for (uint32_t i = sounds->count; i-- > 0;)
    if (sounds->waiting[i].instance == in) sounds->waiting[i] = sounds->waiting[--sounds->count];
}

static uint64_t sound_bit(const rubble_instance* in, uint32_t chunk) {
  return (uint64_t)1 << RUBBLE_ROW(rubble_sound, in->bundle->sounds, chunk_row(in->bundle, chunk)->sound)->id % 64;
}

/* Of the breaks that the game is yet to hear of, the loudest and largest sound, with a mix of materials. */
void rbl_choose_break_sounds(rubble_world* world) {
  sound_queue* sounds = &world->sounds;
  sounds->has_new_breaks = 0;
  if (world->time >= sounds->breaks_until) {
    sounds->breaks_left = world->settings.break_sounds;
    sounds->breaks_until = world->time + world->settings.sound_interval;
  }
  for (uint64_t chosen = 0; sounds->breaks_left > 0; --sounds->breaks_left) {
    ranked_chunk best = {NULL, 0, 0};
    FOR_ROSTER (in, world, ROSTER_ANNOUNCING) {
      for (uint32_t i = 0; i < in->events.added.count; ++i) {
        const uint32_t id = in->events.added.items[i];
        const body_state* body = body_named(in, id);
        if ((body->flags & (BODY_BROKEN_OFF | BODY_AUDIBLE)) != BODY_BROKEN_OFF) continue;
        const float rank = in->ledger.hits[id].loudness * body->size * (chosen & sound_bit(in, id) ? REPEAT_SHARE : 1);
        if (rank > best.key) best = LITERAL(ranked_chunk){in, id, rank};
      }
    }
    if (!best.instance) return;
    body_named(best.instance, best.chunk)->flags |= BODY_AUDIBLE;
    chosen |= sound_bit(best.instance, best.chunk);
  }
}
