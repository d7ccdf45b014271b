/* SPDX-License-Identifier: MIT
 * How the state differs from what the game was last told. */
#ifndef RUBBLE_EVENTS_H
#define RUBBLE_EVENTS_H

#include "../base/index_set.h"
#include "../base/vectors.h"

#define MOST_SOUNDS 64u /* that wait for the game. Past that the quietest are lost */

typedef struct untold {
  int must_clear;
  uint32_t next_part, next_whole;
  index_set cracked, swapped;                                                      /* parts */
  index_set removed, added, toggled, escape_toggled, moved, pushed, faded, parted; /* bodies */
  index_set damaged;
} untold;

typedef struct waiting_sound {
  rubble_instance* instance;
  uint32_t chunk;
  vec3 point; /* local */
  float loudness;
  int is_bullet;
  rubble_hit hit; /* as it was before the bullet took its chips */
} waiting_sound;

typedef struct sound_queue {
  waiting_sound waiting[MOST_SOUNDS];
  uint32_t count;
  int has_new_breaks;
  uint32_t breaks_left;
  double breaks_until;
} sound_queue;

/* sounds.c. Points are local. */
float rbl_loudness(const rubble_instance* in, uint32_t chunk, float force);
void rbl_sound(rubble_instance* in, uint32_t chunk, vec3 point, float loudness, int is_bullet);
/* At most one for a body, or for what stands, in each sound_interval, unless it must sound. */
void rbl_contact_sound(rubble_instance* in, uint32_t chunk, vec3 point, float loudness, int must_sound);
void rbl_forget_sounds(rubble_instance* in);
void rbl_choose_break_sounds(rubble_world* world);

#endif
