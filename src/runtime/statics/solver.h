/* SPDX-License-Identifier: MIT
 * Finds how rigid nodes move under their loads, when springs hold them to each other and to what is fixed. A spring is
 * as stiff as it is large, and resists turning as a square of its area would. */
#ifndef RUBBLE_SOLVER_H
#define RUBBLE_SOLVER_H

#include "../base/memory.h"
#include "loads.h"

#define MOST_LEVELS 12u

/* A shift and a turn, or a force and a moment. All are about the origin, so those of several nodes add up. */
typedef struct spatial {
  double linear[3], angular[3];
} spatial;

/* Springs add up as masses do, to a total, a centre and a tensor about that. */
typedef struct stiffness {
  double total, centre[3];
  double turning[6]; /* xx, yy, zz, yz, zx, xy */
} stiffness;

/* The same, as the iterations read it. They are bound by memory, and any rounding is only a slightly different spring.
 */
typedef struct spring {
  float total, centre[3], turning[6];
} spring;

/* Kept by its lower node. */
typedef struct edge {
  spring between;
  uint32_t higher;
} edge;

typedef struct node {
  stiffness compliance; /* the inverse of all its springs together */
  uint32_t first_edge, end_edge;
  uint32_t is_fixed; /* the edge at end_edge leads to what does not move */
  uint32_t parent;   /* in the next level, or RUBBLE_NONE */
} node;

/* An edge of the level being made, on a list. Springs between the same nodes are summed in it. */
typedef struct draft {
  stiffness sum;
  uint32_t higher, next;
} draft;

typedef struct solver_level {
  node* nodes;
  uint32_t count, edge_count;
  spatial *loads, *moves, *products, *other_moves, *pulls;
} solver_level;

typedef struct solver {
  spatial* loads;  /* by node: the caller's to fill in */
  spatial* shifts; /* by node: the answer, and where the next solve starts */
  solver_level levels[MOST_LEVELS];
  uint32_t level_count, node_capacity;
  edge* edges;
  uint32_t edge_count, edge_capacity;
  draft* drafts;
  uint32_t draft_count;
  uint32_t* first_drafts;    /* by node */
  uint32_t *sets, *partners; /* working space by node */
  double* strongest;
  double error, unit_error, energy, curvature;
  uint32_t iterations;
} solver;

#define FOR_EDGES(e, level, i) for (uint32_t e = (level)->nodes[i].first_edge; (e) < (level)->nodes[i].end_edge; ++(e))

/* solver_levels.c */
void rbl_lay_out_solver(solver* s, layout* block, uint32_t nodes, uint32_t springs);
void rbl_clear_springs(solver* s);
/* An end of RUBBLE_NONE is fixed. */
void rbl_add_spring(solver* s, const uint32_t ends[2], vec3 at, float area);
/* Takes the loads off every node with no path to what is fixed, and makes the coarser levels. */
void rbl_build_levels(solver* s);

/* solver.c */
void rbl_begin_solve(solver* s);
/* Whether the springs' forces are right to about `of_load` of a mean node's load or to `of_all` of their own size, or
 * can be made no better. */
int rbl_is_solved(const solver* s, double of_load, double of_all);
void rbl_iterate(solver* s);
/* What a spring's second end puts on its first, with the moment about the spring. */
wrench rbl_spring_load(const solver* s, const uint32_t ends[2], vec3 at, float area);
void rbl_add_load(solver* s, uint32_t index, vec3 at, wrench load);

static inline float as_float(double value) { return (float)(value > -1e30 && value < 1e30 ? value : 0); }

#define SQUARE_GYRATION (1.0 / 12) /* a square's second moment over its squared area */

#endif
