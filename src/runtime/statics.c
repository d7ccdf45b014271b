/* SPDX-License-Identifier: MIT
 * Conjugate gradients, with a multilevel preconditioner.
 *
 * Alone, conjugate gradients carry a force one bond further in each iteration, and crawl where a heavy mass hangs by a
 * small bond. So chunks are joined across their largest bonds into rigid sets, those into larger ones, and so on. An
 * iteration moves every set, at every level, as far as its unbalanced load would move it if all else stood still.
 *
 * Invariants: each set has at least two members, so there are under twice as many nodes as chunks; and a node's parent
 * comes after it, so one pass up sums the loads, and one pass down sums the moves. */
#include "statics.h"

#include <string.h>

#define MOST_ITERATIONS 2000u /* ends a solve that rounding, or a bundle's absurd numbers, keep from converging */
#define LEAST_AREA_SHARE                                                                      \
  1e-9f /* of the squared diagonal: a smaller bond's stiffness in turning is lost to rounding \
         */
#define SQUARE_GYRATION (1.0 / 12) /* a square's second moment over its squared area. Bonds are taken as squares */

static const spatial no_spatial = {{0, 0, 0}, {0, 0, 0}};

/* sum += sign * (a x b) */
static inline void add_cross(double sum[3], double sign, const double a[3], const double b[3]) {
  sum[0] += sign * (a[1] * b[2] - a[2] * b[1]);
  sum[1] += sign * (a[2] * b[0] - a[0] * b[2]);
  sum[2] += sign * (a[0] * b[1] - a[1] * b[0]);
}

static inline void add_scaled(spatial* sum, double by, const spatial* a) {
  const spatial b = *a;
  sum->linear[0] += by * b.linear[0];
  sum->linear[1] += by * b.linear[1];
  sum->linear[2] += by * b.linear[2];
  sum->angular[0] += by * b.angular[0];
  sum->angular[1] += by * b.angular[1];
  sum->angular[2] += by * b.angular[2];
}

static inline double work_of(const spatial* a, const spatial* b) {
  return (a->linear[0] * b->linear[0] + a->linear[1] * b->linear[1] + a->linear[2] * b->linear[2]) +
         (a->angular[0] * b->angular[0] + a->angular[1] * b->angular[1] + a->angular[2] * b->angular[2]);
}

void rbl_lay_out_statics(statics* s, arena* memory, const rubble_bundle* bundle) {
  const uint64_t rows = (uint64_t)bundle->chunks.count + 1;
  const vec3 low = vec_of(bundle->model->bounds_min), size = sub(vec_of(bundle->model->bounds_max), low);
  s->middle = add(low, scale(size, 0.5f));
  s->least_area = most(LEAST_AREA_SHARE * dot(size, size), 1e-12f);
  s->shifts = TAKE(memory, rows, spatial);
  s->free_chunks = TAKE(memory, rows, uint32_t);
  s->node_of = TAKE(memory, rows, uint32_t);
  s->springs = TAKE(memory, bundle->bonds.count, spring);
  s->nodes = TAKE(memory, 2 * rows, node);
  s->tops = TAKE(memory, rows, uint32_t);
  s->residuals = TAKE(memory, rows, spatial);
  s->directions = TAKE(memory, rows, spatial);
  s->corrections = TAKE(memory, 2 * rows, spatial);
  s->products = s->corrections; /* each is used up before the other is made */
}

void rbl_clear_statics(statics* s, const rubble_bundle* bundle) {
  s->free_count = s->spring_count = 0;
  memset(s->node_of, 0xff, sizeof *s->node_of * bundle->chunks.count);
}

void rbl_add_free_chunk(statics* s, uint32_t chunk) {
  s->node_of[chunk] = s->free_count;
  s->free_chunks[s->free_count++] = chunk;
}

static spring spring_of(const statics* s, const rubble_bond* bond) {
  const vec3 at = sub(vec_of(bond->centre), s->middle);
  return LITERAL(spring){{0, 0}, {at.v[0], at.v[1], at.v[2]}, bond_area(s, bond)};
}

void rbl_add_spring(statics* s, const rubble_bond* bond) {
  spring added = spring_of(s, bond);
  for (int end = 0; end < 2; ++end)
    added.ends[end] = s->node_of[bond->chunks[end]] == RUBBLE_NONE ? s->free_count : s->node_of[bond->chunks[end]];
  if (added.ends[0] != added.ends[1]) s->springs[s->spring_count++] = added;
}

/* The force on the first end, and the moment about the spring. */
static inline spatial stretch(const spring* bond, const double at[3], const spatial* first, const spatial* second) {
  spatial gap = *second;
  add_scaled(&gap, -1, first);
  add_cross(gap.linear, 1, gap.angular, at);
  const double area = bond->area, turning = area * area * SQUARE_GYRATION;
  return LITERAL(spatial){{area * gap.linear[0], area * gap.linear[1], area * gap.linear[2]},
                          {turning * gap.angular[0], turning * gap.angular[1], turning * gap.angular[2]}};
}

/* The loads that it takes to move each free chunk by its direction. */
static void multiply(statics* s) {
  memset(s->products, 0, sizeof *s->products * (s->free_count + 1));
  for (const spring* bond = s->springs; bond < s->springs + s->spring_count; ++bond) {
    const double at[3] = {bond->at[0], bond->at[1], bond->at[2]};
    spatial load = stretch(bond, at, &s->directions[bond->ends[0]], &s->directions[bond->ends[1]]);
    add_cross(load.angular, 1, at, load.linear);
    add_scaled(&s->products[bond->ends[0]], -1, &load);
    add_scaled(&s->products[bond->ends[1]], 1, &load);
  }
}

/* The levels. Springs add up as masses do, so a node's stiffness has a total, a centre and a tensor about that. */

static void add_point_tensor(double sum[6], const double at[3], double weight, double own) {
  const double x = at[0], y = at[1], z = at[2];
  sum[0] += weight * (y * y + z * z) + own;
  sum[1] += weight * (z * z + x * x) + own;
  sum[2] += weight * (x * x + y * y) + own;
  sum[3] -= weight * y * z;
  sum[4] -= weight * z * x;
  sum[5] -= weight * x * y;
}

/* Until `invert`, the node's fields hold sums of stiffness. */
static void attach(node* to, const spring* bond, uint32_t other) {
  const double area = bond->area, at[3] = {bond->at[0], bond->at[1], bond->at[2]};
  to->compliance += area;
  for (int axis = 0; axis < 3; ++axis) to->centre[axis] += area * at[axis];
  add_point_tensor(to->turn_compliance, at, area, area * area * SQUARE_GYRATION);
  if (other == RUBBLE_NONE || bond->area <= to->partner_area) return;
  to->partner = other;
  to->partner_area = bond->area;
}

static void invert(node* n) {
  const double stiffness = n->compliance;
  double* t = n->turn_compliance;
  n->compliance = 1 / stiffness;
  for (int axis = 0; axis < 3; ++axis) n->centre[axis] *= n->compliance;
  add_point_tensor(t, n->centre, -stiffness, 0);
  const double cofactors[6] = {t[1] * t[2] - t[3] * t[3], t[2] * t[0] - t[4] * t[4], t[0] * t[1] - t[5] * t[5],
                               t[4] * t[5] - t[0] * t[3], t[5] * t[3] - t[1] * t[4], t[3] * t[4] - t[2] * t[5]};
  const double by = 1 / (t[0] * cofactors[0] + t[5] * cofactors[5] + t[4] * cofactors[4]);
  for (int i = 0; i < 6; ++i) t[i] = cofactors[i] * by;
}

/* Pairs each node with its partner where both are free. The partner of any other is in a pair, which it joins. */
static void join_partners(statics* s, uint32_t first, uint32_t end) {
  node* nodes = s->nodes;
  for (node* n = nodes + first; n < nodes + end; ++n)
    if (n->partner != RUBBLE_NONE && n->parent == RUBBLE_NONE && nodes[n->partner].parent == RUBBLE_NONE)
      n->parent = nodes[n->partner].parent = s->node_count++;
  for (node* n = nodes + first; n < nodes + end; ++n)
    if (n->partner != RUBBLE_NONE && n->parent == RUBBLE_NONE) n->parent = nodes[n->partner].parent;
}

/* `tops` has each free chunk's node in the level being made, or RUBBLE_NONE once that has nothing left to join. */
static void build_levels(statics* s) {
  for (uint32_t i = 0; i < s->free_count; ++i) s->tops[i] = i;
  s->tops[s->free_count] = RUBBLE_NONE;
  s->node_count = s->free_count;
  for (uint32_t first = 0, end; first < s->node_count; first = end) {
    end = s->node_count;
    for (uint32_t i = first; i < end; ++i) s->nodes[i] = LITERAL(node){.parent = RUBBLE_NONE, .partner = RUBBLE_NONE};
    for (const spring* bond = s->springs; bond < s->springs + s->spring_count; ++bond) {
      const uint32_t a = s->tops[bond->ends[0]], b = s->tops[bond->ends[1]];
      if (a != b && a != RUBBLE_NONE) attach(&s->nodes[a], bond, b);
      if (a != b && b != RUBBLE_NONE) attach(&s->nodes[b], bond, a);
    }
    for (uint32_t i = first; i < end; ++i) invert(&s->nodes[i]);
    join_partners(s, first, end);
    for (uint32_t i = 0; i < s->free_count; ++i)
      if (s->tops[i] != RUBBLE_NONE) s->tops[i] = s->nodes[s->tops[i]].parent;
  }
}

static inline spatial yield(const node* n, spatial load) {
  const double *t = n->turn_compliance, *m = load.angular;
  add_cross(load.angular, -1, n->centre, load.linear);
  spatial move = {{n->compliance * load.linear[0], n->compliance * load.linear[1], n->compliance * load.linear[2]},
                  {t[0] * m[0] + t[5] * m[1] + t[4] * m[2], t[5] * m[0] + t[1] * m[1] + t[3] * m[2],
                   t[4] * m[0] + t[3] * m[1] + t[2] * m[2]}};
  add_cross(move.linear, -1, move.angular, n->centre);
  return move;
}

/* Turns the residuals into corrections. Returns the work that they do, which measures the error. */
static double precondition(statics* s) {
  spatial* rows = s->corrections;
  memcpy(rows, s->residuals, sizeof *rows * s->free_count);
  memset(rows + s->free_count, 0, sizeof *rows * (s->node_count - s->free_count));
  double work = 0;
  for (uint32_t i = 0; i < s->node_count; ++i) {
    if (s->nodes[i].parent != RUBBLE_NONE) add_scaled(&rows[s->nodes[i].parent], 1, &rows[i]);
    const spatial move = yield(&s->nodes[i], rows[i]);
    work += work_of(&move, &rows[i]);
    rows[i] = move;
  }
  for (uint32_t i = s->node_count; i-- > 0;)
    if (s->nodes[i].parent != RUBBLE_NONE) add_scaled(&rows[i], 1, &rows[s->nodes[i].parent]);
  return work;
}

spatial rbl_force_at(const statics* s, vec3 point, vec3 force) {
  const vec3 arm = sub(point, s->middle);
  const double at[3] = {arm.v[0], arm.v[1], arm.v[2]};
  spatial load = {{force.v[0], force.v[1], force.v[2]}, {0, 0, 0}};
  add_cross(load.angular, 1, at, load.linear);
  return load;
}

void rbl_begin_solve(statics* s, const rubble_bundle* bundle, const spatial* loads) {
  build_levels(s);
  for (uint32_t i = 0; i < s->free_count; ++i) s->directions[i] = s->shifts[s->free_chunks[i]];
  s->directions[s->free_count] = no_spatial;
  multiply(s);
  double weight = 0, stiffness = 0;
  for (uint32_t i = 0; i < s->free_count; ++i) {
    const rubble_body* body = &RUBBLE_ROW(rubble_chunk, bundle->chunks, s->free_chunks[i])->body;
    s->residuals[i] = rbl_force_at(s, vec_of(body->centre), vec(0, -STANDARD_GRAVITY * body->mass, 0));
    if (loads) add_scaled(&s->residuals[i], 1, &loads[s->free_chunks[i]]);
    add_scaled(&s->residuals[i], -1, &s->products[i]);
    weight += STANDARD_GRAVITY * body->mass;
    stiffness += 1 / s->nodes[i].compliance;
  }
  s->unit_error = stiffness > 0 ? weight * weight / stiffness : 0;
  s->error = precondition(s);
  memcpy(s->directions, s->corrections, sizeof *s->directions * s->free_count);
  s->iterations = 0;
}

int rbl_is_solved(const statics* s, double tolerance) {
  return !(s->error > tolerance * tolerance * s->unit_error) || s->iterations >= MOST_ITERATIONS;
}

void rbl_iterate(statics* s) {
  multiply(s);
  double curvature = 0;
  for (uint32_t i = 0; i < s->free_count; ++i) curvature += work_of(&s->directions[i], &s->products[i]);
  if (!(curvature > 0)) {
    s->iterations = MOST_ITERATIONS;
    return;
  }
  const double step = s->error / curvature, last_error = s->error;
  for (uint32_t i = 0; i < s->free_count; ++i) {
    add_scaled(&s->shifts[s->free_chunks[i]], step, &s->directions[i]);
    add_scaled(&s->residuals[i], -step, &s->products[i]);
  }
  s->error = precondition(s);
  const double kept = s->error / last_error;
  for (uint32_t i = 0; i < s->free_count; ++i) {
    add_scaled(&s->corrections[i], kept, &s->directions[i]);
    s->directions[i] = s->corrections[i];
  }
  ++s->iterations;
}

bond_load rbl_bond_load(const statics* s, const rubble_bond* bond) {
  const spring between = spring_of(s, bond);
  const double at[3] = {between.at[0], between.at[1], between.at[2]};
  const spatial load = stretch(&between, at, &s->shifts[bond->chunks[0]], &s->shifts[bond->chunks[1]]);
  return LITERAL(bond_load){vec((float)load.linear[0], (float)load.linear[1], (float)load.linear[2]),
                            vec((float)load.angular[0], (float)load.angular[1], (float)load.angular[2])};
}
