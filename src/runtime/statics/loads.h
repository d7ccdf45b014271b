/* SPDX-License-Identifier: MIT
 * The loads in what stands. They are worked out when first needed, for an assembly: a hit instance and those round it.
 */
#ifndef RUBBLE_LOADS_H
#define RUBBLE_LOADS_H

#include "../base/vectors.h"

#define STANDARD_GRAVITY 9.81f

/* A local force, and a moment about a point that its table names. */
typedef struct wrench {
  vec3 force, moment;
} wrench;

typedef struct load_state {
  struct assembly* assembly; /* while its loads are being worked out */
  rubble_instance* next_member;
  uint32_t first_node;

  wrench* applied;   /* by chunk, about its centre: the game's, in newtons */
  float* material;   /* by chunk: its strength */
  float* borne;      /* by chunk: the most stress in any of its bonds and joins, as placed */
  uint64_t borne_in; /* the signature of the assembly that gave those */
  wrench* figures;   /* by bond, about its centre and under standard gravity: what its second chunk puts on its first */
  int has_applied, has_materials, has_figures;
  int is_watched;           /* the game has asked for them */
  uint32_t figures_version; /* of the world's joins */
} load_state;

/* What stands has changed or, if not `is_damage`, only what it must bear or can. */
void rbl_unsettle(rubble_instance* in, int is_damage);
/* Ends the instance's assembly, if it has one, whose other members start afresh. */
void rbl_leave_assembly(rubble_instance* in);
/* Gets the memory that rbl_settle_loads needs. Returns 0 if there is none. */
int rbl_prepare_loads(rubble_world* world);
void rbl_settle_loads(rubble_world* world);

#endif
