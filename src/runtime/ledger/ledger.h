/* SPDX-License-Identifier: MIT
 * What has been done to an instance.
 *
 * The ledger (health lost by each peer; DOOMED chunks and bonds; CRACKED, DISCARDED and RELEASED chunks; LOST chips)
 * only grows within an epoch, so peers agree on it in whatever order they hear. What is shown (BROKEN, FAILED, the
 * bodies) follows the ledger, at once or after a wait. */
#ifndef RUBBLE_LEDGER_H
#define RUBBLE_LEDGER_H

#include "../base/index_set.h"
#include "../base/vectors.h"

#define FULL_HEALTH 0xffffu /* the ledger counts in shares of a chunk's health */
#define LONGEST_WAIT 1.0f   /* seconds */

enum {
  CHUNK_DOOMED = 1,
  CHUNK_CRACKED = 2,
  CHUNK_BROKEN = 4,
  CHUNK_DISCARDED = 8,
  CHUNK_RELEASED = 16, /* no anchor or join holds it any more */
  CHUNK_LEDGER = CHUNK_DOOMED | CHUNK_CRACKED | CHUNK_DISCARDED | CHUNK_RELEASED
};
enum { BOND_DOOMED = 1, BOND_FAILED = 2, BOND_BROKEN = 4 /* one of its chunks is */ };
enum { PART_CRACKED = 1, PART_SWAPPED = 2 };

/* What the showing of a remote break waits for. The first three are sent. */
typedef enum wait_type { WAIT_NONE, WAIT_DELAY, WAIT_ARRIVAL, WAIT_CORRECTION } wait_type;

/* The latest damage to a chunk. */
typedef struct chunk_hit {
  double due, doomed_at;
  vec3 awaited_position, unsent_position;
  vec3 kick;                         /* the local velocity to break off with */
  vec3 escape_velocity, escape_spin; /* local. They replace the kick if there are escape_seconds */
  float escape_seconds, loudness;
  uint8_t wait, unsent_wait;
  uint8_t was_broken; /* before the snapshot being merged */
} chunk_hit;

typedef struct ledger {
  uint32_t epoch;                  /* counts resets */
  uint8_t *chunks, *bonds, *parts; /* their flags */
  uint16_t* lost;                  /* chunk by peer */
  chunk_hit* hits;
  /* In the ledger, and not yet shown. */
  index_set waiting, breaking, discarding;
  index_set loosened; /* chunks that have lost a bond, or been released */
} ledger;

void rbl_clear_ledger(rubble_instance* in);
void rbl_doom(rubble_instance* in, uint32_t chunk);
/* Raises one peer's damage to a chunk. */
void rbl_record(rubble_instance* in, uint32_t chunk, uint32_t peer, uint32_t lost);
void rbl_fail_bond(rubble_instance* in, uint32_t bond);
void rbl_record_release(rubble_instance* in, uint32_t chunk);
void rbl_record_discard(rubble_instance* in, uint32_t chunk);

int rbl_break_is_unshown(const rubble_instance* in, uint32_t chunk);
/* Whether its break or its crack is. */
int rbl_is_unshown(const rubble_instance* in, uint32_t chunk);
void rbl_show_crack(rubble_instance* in, uint32_t chunk);
/* Shows a chunk's crack, and lists it for rbl_break if it is doomed. */
void rbl_show(rubble_instance* in, uint32_t chunk);
void rbl_wait(rubble_instance* in, uint32_t chunk, wait_type type, float seconds);
/* Each ends some waits, as rbl_show does. */
void rbl_end_collision_waits(rubble_instance* in);
void rbl_end_due_waits(rubble_instance* in);
void rbl_end_arrival_waits(rubble_instance* in, uint32_t body, vec3 came_from);

#endif
