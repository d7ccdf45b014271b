/* SPDX-License-Identifier: MIT
 * Instances whose loads are worked out together. Their chunks are the solver's nodes, and what they are joined to
 * outside it is taken as fixed. Its space is the local one of its first member, measured from that member's middle. */
#ifndef RUBBLE_ASSEMBLY_H
#define RUBBLE_ASSEMBLY_H

#include "solver.h"

/* A bond or a join, as it was placed. Its first end is a member. */
typedef struct bearing {
  rubble_instance* instances[2];
  uint32_t chunks[2];
  uint32_t bond; /* RUBBLE_NONE for a join */
  vec3 at, normal;
  float area;
  /* In the present round: */
  uint32_t nodes[2]; /* RUBBLE_NONE is fixed. Both are if it bears nothing */
  float strain;
  int crushes;
} bearing;

typedef enum solve_stage { SOLVE_AS_PLACED, SOLVE_ROUGH, SOLVE_FINE, SOLVE_DONE } solve_stage;

typedef struct assembly {
  struct assembly* next;
  rubble_instance* first_member;
  uint64_t signature; /* of its members, their footings and the way down */
  vec3 down;
  bearing* bearings;
  uint32_t bearing_count;
  struct solver solver;
  solve_stage stage;
  int is_exact; /* a member is watched, or so frail that it has no strength to spare for an error */
  int has_begun, is_damaged, has_new_loads, has_failed;
} assembly;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that the loop declares. */
#define FOR_MEMBERS(in, whole) for (rubble_instance* in = (whole)->first_member; in; (in) = (in)->loads.next_member)
/* NOLINTEND(bugprone-macro-parentheses) */

/* assembly.c */
/* Round an instance that is in none. Null if there is no memory. */
assembly* rbl_assemble(rubble_instance* seed);
void rbl_dissolve(assembly* whole);
/* From a member's local space to the assembly's. */
rubble_pose rbl_member_pose(const assembly* whole, const rubble_instance* in);

/* rounds.c */
/* Goes on for about this many iterations. Returns whether it is done. */
int rbl_work_on(assembly* whole, int64_t iterations, int may_fail);

/* strength.c. Stresses are in pascals of tension, or what strains a bond as much. */
typedef struct bond_stress {
  float pascals;
  int crushes; /* compression is the worst of it */
} bond_stress;

bond_stress rbl_stress(wrench load, vec3 normal, float area);
/* A piece of a kit is as large as what it is joined to. */
float rbl_share_of_full_size(const rubble_instance* in);
float rbl_material_strength(const rubble_instance* in, uint32_t chunk, float share_of_full_size);
float rbl_strength(rubble_instance* const instances[2], const uint32_t chunks[2], int is_seam);
/* No smaller than the least whose stiffness in turning survives rounding. */
float rbl_bearing_area(const rubble_instance* in, float area);

#endif
