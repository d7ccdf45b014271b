/* SPDX-License-Identifier: MIT
 * One collision, with its striker and what that struck. */
#ifndef RUBBLE_STRIKE_H
#define RUBBLE_STRIKE_H

#include "../world/instance.h"

/* Of two things that meet, the one with the higher role is the striker. */
typedef enum role { ROLE_FIXED, ROLE_SHARD, ROLE_SLAB, ROLE_PROP, ROLE_GAMES } role;

typedef struct party {
  rubble_instance* instance; /* null for a thing of the game's */
  uint32_t chunk;
  role kind;
  float mass; /* INFINITY if it will not move */
  support name;
} party;

typedef struct strike {
  rubble_world* world;
  party striker, struck;
  int is_other; /* the striker is the contact's other thing */
  int decides;  /* this peer does */
  vec3 point, direction;
  float speed, mass, joules;
  rubble_box bounds; /* of the striker. With no size, what it strikes gets a crater and no hole of its shape */
  float reach;       /* of a crater */
  wait_type wait;
} strike;

typedef struct bill {
  float joules; /* left */
  float broken_mass;
  int is_blocked; /* a victim has held */
} bill;

/* victims.c */
/* Returns 0 if there is no memory. */
int rbl_rouse_victims(const strike* s);
/* Ranks the chunks that the blow may break, and returns the joules that they take unharmed. */
float rbl_rank_victims(const strike* s);
/* Leaves the victims past the ranking's count, with the share of its health that each loses as its key. */
bill rbl_spend(const strike* s, float joules);

#endif
