/* SPDX-License-Identifier: MIT
 * Flexible conjugate gradients, with a multigrid cycle for a preconditioner.
 *
 * Alone, conjugate gradients carry a force one spring further in each iteration. A cycle sweeps over the nodes, letting
 * each in turn come to balance, hands what is left to the next level, and sweeps back. Rigid sets make a level too
 * stiff, so each is solved by two steps of conjugate gradients of its own, which find the right scale. The number of
 * iterations then hardly grows with the size of the problem. This is Notay and Vassilevski's K-cycle. */
#include "solver.h"

#include <string.h>

/* With fewer nodes each level is visited once. That cycle is linear, so it converges however uneven the springs are. */
#define FEW_NODES 128u
#define LEAST_ITERATIONS 2u   /* a change that is small beside the whole may still overload what is near it */
#define MOST_ITERATIONS 1000u /* ends a solve that rounding, or a bundle's absurd numbers, keep from converging */

static const spatial no_spatial = {{0, 0, 0}, {0, 0, 0}};

static inline void add_scaled(spatial* sum, double by, const spatial* a) {
  const spatial b = *a;
  sum->linear[0] += by * b.linear[0];
  sum->linear[1] += by * b.linear[1];
  sum->linear[2] += by * b.linear[2];
  sum->angular[0] += by * b.angular[0];
  sum->angular[1] += by * b.angular[1];
  sum->angular[2] += by * b.angular[2];
}

static double work_of(const spatial* a, const spatial* b, uint32_t count) {
  double work = 0;
  for (const spatial* end = a + count; a < end; ++a, ++b)
    work += (a->linear[0] * b->linear[0] + a->linear[1] * b->linear[1] + a->linear[2] * b->linear[2]) +
            (a->angular[0] * b->angular[0] + a->angular[1] * b->angular[1] + a->angular[2] * b->angular[2]);
  return work;
}

/* Adds the load that it takes to move one end of a spring. */
static inline void add_pull(spatial* sum, const spring* k, const spatial* move) {
  const float *c = k->centre, *t = k->turning;
  const double a = move->angular[0], b = move->angular[1], g = move->angular[2];
  const double x = k->total * (move->linear[0] + (b * c[2] - g * c[1]));
  const double y = k->total * (move->linear[1] + (g * c[0] - a * c[2]));
  const double z = k->total * (move->linear[2] + (a * c[1] - b * c[0]));
  const spatial pull = {
      {x, y, z},
      {t[0] * a + t[5] * b + t[4] * g + (c[1] * z - c[2] * y), t[5] * a + t[1] * b + t[3] * g + (c[2] * x - c[0] * z),
       t[4] * a + t[3] * b + t[2] * g + (c[0] * y - c[1] * x)}};
  add_scaled(sum, 1, &pull);
}

/* How far a node moves under a load, if all else stands still. */
static inline spatial yield(const stiffness* k, const spatial* load) {
  const double *c = k->centre, *t = k->turning, *f = load->linear;
  const double x = load->angular[0] - (c[1] * f[2] - c[2] * f[1]), y = load->angular[1] - (c[2] * f[0] - c[0] * f[2]),
               z = load->angular[2] - (c[0] * f[1] - c[1] * f[0]);
  const double a = t[0] * x + t[5] * y + t[4] * z, b = t[5] * x + t[1] * y + t[3] * z,
               g = t[4] * x + t[3] * y + t[2] * z;
  return LITERAL(spatial){{k->total * f[0] - (b * c[2] - g * c[1]), k->total * f[1] - (g * c[0] - a * c[2]),
                           k->total * f[2] - (a * c[1] - b * c[0])},
                          {a, b, g}};
}

/* The loads that it takes to make these moves. */
static void multiply(const solver* s, const solver_level* level, const spatial* moves, spatial* products) {
  memset(products, 0, sizeof *products * level->count);
  for (uint32_t i = 0; i < level->count; ++i) {
    spatial own = products[i];
    if (level->nodes[i].is_fixed) add_pull(&own, &s->edges[level->nodes[i].end_edge].between, &moves[i]);
    FOR_EDGES (e, level, i) {
      spatial gap = moves[i], pull = no_spatial;
      add_scaled(&gap, -1, &moves[s->edges[e].higher]);
      add_pull(&pull, &s->edges[e].between, &gap);
      add_scaled(&own, 1, &pull);
      add_scaled(&products[s->edges[e].higher], -1, &pull);
    }
    products[i] = own;
  }
}

/* Brings a node to balance with its load and the moves of the higher nodes, and passes its pull on to those. It reads
 * its edges the way that the sweep goes, 1 or -1, so that memory is read in one run. */
static inline void relax(const solver* s, const solver_level* level, uint32_t i, spatial load, spatial* moves,
                         int sweep) {
  const node* at = &level->nodes[i];
  const uint32_t count = at->end_edge - at->first_edge;
  for (uint32_t k = 0; k < count; ++k) {
    const edge* e = &s->edges[sweep > 0 ? at->first_edge + k : at->end_edge - 1 - k];
    add_pull(&load, &e->between, &moves[e->higher]);
  }
  const spatial move = moves[i] = yield(&at->compliance, &load);
  FOR_EDGES (e, level, i) add_pull(&level->pulls[s->edges[e].higher], &s->edges[e].between, &move);
}

static void solve_roughly(const solver* s, uint32_t index);

/* From the level's loads to `moves`. */
static void cycle(const solver* s, uint32_t index, spatial* moves) {
  const solver_level* level = &s->levels[index];
  memset(level->pulls, 0, sizeof(spatial) * level->count);
  for (uint32_t i = level->count; i-- > 0;) relax(s, level, i, level->loads[i], moves, -1);
  /* What is unbalanced now is just the pulls of the nodes that moved later. */
  if (index + 1 < s->level_count) {
    const solver_level* coarse = level + 1;
    memset(coarse->loads, 0, sizeof(spatial) * coarse->count);
    for (uint32_t i = 0; i < level->count; ++i)
      if (level->nodes[i].parent != RUBBLE_NONE)
        add_scaled(&coarse->loads[level->nodes[i].parent], 1, &level->pulls[i]);
    solve_roughly(s, index + 1);
    for (uint32_t i = 0; i < level->count; ++i)
      if (level->nodes[i].parent != RUBBLE_NONE) add_scaled(&moves[i], 1, &coarse->moves[level->nodes[i].parent]);
  }
  memcpy(level->pulls, level->loads, sizeof(spatial) * level->count);
  for (uint32_t i = 0; i < level->count; ++i) relax(s, level, i, level->pulls[i], moves, 1);
}

/* From a coarse level's loads, which it uses up, to its moves. */
static void solve_roughly(const solver* s, uint32_t index) {
  const solver_level *level = &s->levels[index], *fine = level - 1;
  const uint32_t n = level->count;
  cycle(s, index, level->moves);
  if (s->levels[0].count < FEW_NODES) return;
  /* Two visits to a level that is not much smaller would make the cost grow with the number of levels. */
  if (level->count == 1 || 5ull * level->edge_count > 2ull * fine->edge_count) return;
  multiply(s, level, level->moves, level->products);
  const double curvature = work_of(level->moves, level->products, n);
  if (!(curvature > 0)) return;
  const double step = work_of(level->moves, level->loads, n) / curvature;
  for (uint32_t i = 0; i < n; ++i) add_scaled(&level->loads[i], -step, &level->products[i]);
  cycle(s, index, level->other_moves);
  multiply(s, level, level->other_moves, level->pulls);
  const double shared = work_of(level->other_moves, level->products, n),
               whole = work_of(level->other_moves, level->pulls, n);
  const double rest = whole - shared * shared / curvature;
  const double other_step = rest > 1e-9 * whole ? work_of(level->other_moves, level->loads, n) / rest : 0;
  for (uint32_t i = 0; i < n; ++i) {
    add_scaled(&level->moves[i], step - other_step * shared / curvature - 1, &level->moves[i]);
    add_scaled(&level->moves[i], other_step, &level->other_moves[i]);
  }
}

/* On the first level, `loads` is what is unbalanced, `moves` its correction, and `other_moves` the direction of search.
 */
static void correct(solver* s) {
  const solver_level* first = &s->levels[0];
  cycle(s, 0, first->moves);
  s->error = work_of(first->moves, first->loads, first->count);
  s->energy = work_of(s->shifts, s->loads, first->count);
}

void rbl_begin_solve(solver* s) {
  const solver_level* first = &s->levels[0];
  rbl_build_levels(s);
  multiply(s, first, s->shifts, first->products);
  double weight = 0, stiff = 0;
  for (uint32_t i = 0; i < first->count; ++i) {
    const double* force = s->loads[i].linear;
    first->loads[i] = s->loads[i];
    add_scaled(&first->loads[i], -1, &first->products[i]);
    weight += sqrt(force[0] * force[0] + force[1] * force[1] + force[2] * force[2]);
    if (first->nodes[i].compliance.total > 0) stiff += 1 / first->nodes[i].compliance.total;
  }
  s->unit_error = stiff > 0 ? weight * weight / stiff : 0;
  s->iterations = 0;
  correct(s);
}

int rbl_is_solved(const solver* s, double of_load, double of_all) {
  if (s->iterations < LEAST_ITERATIONS) return !(s->error > 0);
  return !(s->error > of_load * of_load * s->unit_error && s->error > of_all * of_all * s->energy) ||
         s->iterations >= MOST_ITERATIONS;
}

void rbl_iterate(solver* s) {
  const solver_level* first = &s->levels[0];
  const uint32_t n = first->count;
  const double kept = s->iterations > 0 ? -work_of(first->moves, first->products, n) / s->curvature : 0;
  for (uint32_t i = 0; i < n; ++i) {
    if (s->iterations > 0) add_scaled(&first->moves[i], kept, &first->other_moves[i]);
    first->other_moves[i] = first->moves[i];
  }
  multiply(s, first, first->other_moves, first->products);
  s->curvature = work_of(first->other_moves, first->products, n);
  s->iterations = s->curvature > 0 ? s->iterations + 1 : MOST_ITERATIONS;
  if (!(s->curvature > 0)) return;
  const double step = s->error / s->curvature;
  for (uint32_t i = 0; i < n; ++i) {
    add_scaled(&s->shifts[i], step, &first->other_moves[i]);
    add_scaled(&first->loads[i], -step, &first->products[i]);
  }
  correct(s);
}

wrench rbl_spring_load(const solver* s, const uint32_t ends[2], vec3 at, float area) {
  spatial gap = ends[1] == RUBBLE_NONE ? no_spatial : s->shifts[ends[1]];
  if (ends[0] != RUBBLE_NONE) add_scaled(&gap, -1, &s->shifts[ends[0]]);
  wrench load;
  for (int a = 0; a < 3; ++a) {
    const int next = (a + 1) % 3, last = (a + 2) % 3;
    load.force.v[a] =
        as_float(area * (gap.linear[a] + (gap.angular[next] * at.v[last] - gap.angular[last] * at.v[next])));
    load.moment.v[a] = as_float((double)area * area * SQUARE_GYRATION * gap.angular[a]);
  }
  return load;
}

void rbl_add_load(solver* s, uint32_t index, vec3 at, wrench load) {
  for (int a = 0; a < 3; ++a) {
    const int next = (a + 1) % 3, last = (a + 2) % 3;
    s->loads[index].linear[a] += load.force.v[a];
    s->loads[index].angular[a] +=
        load.moment.v[a] + ((double)at.v[next] * load.force.v[last] - (double)at.v[last] * load.force.v[next]);
  }
}
