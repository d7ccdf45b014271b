/* SPDX-License-Identifier: MIT
 * Finds the forces in bonds. Chunks are rigid, anchors are fixed, and each bond is a spring at its centre, as stiff as
 * it is large. Everything is in model space, measured from the middle of the model, and weight acts along -Y. */
#ifndef RUBBLE_STATICS_H
#define RUBBLE_STATICS_H

#include "arena.h"
#include "vectors.h"

#define STANDARD_GRAVITY 9.81f

/* A shift and a turn, or a force and a moment. All are taken about the same point, so those of several chunks add up.
 */
typedef struct spatial {
  double linear[3], angular[3];
} spatial;

typedef struct spring {
  uint32_t ends[2]; /* nodes. Every anchor is the node `free_count` */
  float at[3], area;
} spring;

/* A free chunk, or a set of them that is moved as one. */
typedef struct node {
  double compliance;         /* to a force at `centre` */
  double centre[3];          /* of stiffness, about which shifting and turning are independent */
  double turn_compliance[6]; /* xx, yy, zz, yz, zx, xy */
  uint32_t parent, partner;
  float partner_area;
} node;

typedef struct statics {
  vec3 middle;
  float least_area;
  spatial* shifts; /* by chunk: the answer, and where the next solve starts */

  /* The problem. The caller lists the free chunks, and adds the bonds that touch them. */
  uint32_t *free_chunks, free_count;
  uint32_t* node_of; /* by chunk */
  spring* springs;
  uint32_t spring_count;

  node* nodes;
  uint32_t node_count;
  uint32_t* tops;
  spatial *residuals, *directions, *products, *corrections;
  double error, unit_error;
  uint32_t iterations;
} statics;

/* What a bond's second chunk puts on its first. The moment is about the bond's centre. */
typedef struct bond_load {
  vec3 force, moment;
} bond_load;

void rbl_lay_out_statics(statics* s, arena* memory, const rubble_bundle* bundle);
void rbl_clear_statics(statics* s, const rubble_bundle* bundle);
/* Each must have a path to an anchor. All come before the first bond. */
void rbl_add_free_chunk(statics* s, uint32_t chunk);
/* A chunk of the bond that is not free is taken for an anchor. */
void rbl_add_spring(statics* s, const rubble_bond* bond);
/* `loads` has a row for each chunk, which is added to its weight, or is null. */
void rbl_begin_solve(statics* s, const rubble_bundle* bundle, const spatial* loads);
/* Whether the forces left unbalanced are about `tolerance` of a chunk's weight, or can be made no smaller. */
int rbl_is_solved(const statics* s, double tolerance);
void rbl_iterate(statics* s);

spatial rbl_force_at(const statics* s, vec3 point, vec3 force);
bond_load rbl_bond_load(const statics* s, const rubble_bond* bond);

static inline float bond_area(const statics* s, const rubble_bond* bond) {
  return clamp(bond->area, s->least_area, LARGEST_INPUT);
}

#endif
