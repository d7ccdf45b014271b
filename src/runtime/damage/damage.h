/* SPDX-License-Identifier: MIT
 * The damage that this player does. */
#ifndef RUBBLE_DAMAGE_H
#define RUBBLE_DAMAGE_H

#include "../bodies/bodies.h"
#include "../ledger/ledger.h"

#define CONTACT_SECONDS (1.0f / 60) /* relates an impulse to a force */
#define HARMLESS_SPEED 2.5f         /* m/s: a landing after a drop of 0.3 m */
#define MOST_RECENT_BLOWS 32u

typedef struct chunk_damage {
  float share;    /* of the chunk's full health */
  vec3 direction; /* local: a unit vector, or zero for no push */
  float speed, loudness;
  wait_type wait; /* for other peers */
} chunk_damage;

/* An engine takes a few steps to turn a body round, and that is still one collision. */
typedef struct recent_blow {
  support striker, target;
  vec3 direction;
  double until;
  uint32_t call;
} recent_blow;

typedef struct blow_memory {
  recent_blow recent[MOST_RECENT_BLOWS];
  uint32_t count, call; /* of rubble_collide */
} blow_memory;

/* damage.c */
/* Returns whether it did any. The break is shown by the next commit. */
int rbl_apply_damage(rubble_instance* in, uint32_t chunk, chunk_damage damage);
/* J/m^2. A chunk that is heavier than its surface would make it is as much tougher, so that it breaks as that would. */
float rbl_toughness(const rubble_instance* in, uint32_t chunk);

/* chance.c. The same for a chunk on every peer. Chips take the numbers after the chunks'. */
/* From 0 to 1. */
float rbl_chance(const rubble_instance* in, uint32_t chunk);
vec3 rbl_turned(const rubble_instance* in, uint32_t chunk, vec3 kick);
vec3 rbl_random_direction(const rubble_instance* in, uint32_t chunk);

/* exits.c */
/* A local unit vector, for a break that has no direction of its own. */
vec3 rbl_way_out(rubble_instance* in, uint32_t chunk);
/* For the chunks that are about to break off. */
void rbl_plan_escapes(rubble_instance* in);

/* impacts.c. The contact's chunks have been looked up, and are present. */
/* Gets the memory that rbl_strike needs. Returns 0 if there is none. */
int rbl_prepare_strike(const rubble_contact* contact);
rubble_outcome rbl_strike(const rubble_contact* contact);

/* landings.c */
/* Whether rbl_notice_landing could break the body up, were it given this motion. */
int rbl_may_break_up(const body_state* body, const rubble_motion* motion);
void rbl_notice_landing(rubble_instance* in, uint32_t id, pace before);

#endif
