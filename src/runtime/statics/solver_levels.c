/* SPDX-License-Identifier: MIT
 * Makes ever coarser problems, by joining nodes across their stiffest springs into rigid sets of about seven.
 *
 * Invariants: a set has at least two members, so all levels together have under twice the nodes of the first; and a
 * set's springs are the sums of its members' outward ones, so a coarse level is exactly the fine one with its sets made
 * rigid. */
#include <string.h>

#include "solver.h"

void rbl_lay_out_solver(solver* s, layout* block, uint32_t nodes, uint32_t springs) {
  solver_level* first = &s->levels[0];
  s->node_capacity = nodes + nodes / 2 + 8;
  s->edge_capacity = 2 * springs;
  s->loads = TAKE(block, nodes, spatial);
  s->shifts = TAKE(block, nodes, spatial);
  s->edges = TAKE(block, s->edge_capacity, edge);
  s->drafts = TAKE(block, springs, draft);
  s->first_drafts = TAKE(block, nodes, uint32_t);
  s->sets = TAKE(block, nodes, uint32_t);
  s->partners = TAKE(block, nodes, uint32_t);
  s->strongest = TAKE(block, nodes, double);
  first->count = nodes;
  first->nodes = TAKE(block, s->node_capacity, node);
  spatial** const vectors[] = {&first->loads,       &first->moves, &first->products,
                               &first->other_moves, &first->pulls, NULL};
  for (spatial** const* vector = vectors; *vector; ++vector) **vector = TAKE(block, s->node_capacity, spatial);
}

/* By the parallel-axis rule. */
static void combine(stiffness* sum, const stiffness* more) {
  if (!(more->total > 0)) return;
  const double total = sum->total + more->total, share = more->total / total, weight = sum->total * share;
  const double x = more->centre[0] - sum->centre[0], y = more->centre[1] - sum->centre[1],
               z = more->centre[2] - sum->centre[2];
  const double apart[6] = {y * y + z * z, z * z + x * x, x * x + y * y, -y * z, -z * x, -x * y};
  for (int i = 0; i < 6; ++i) sum->turning[i] += more->turning[i] + weight * apart[i];
  sum->centre[0] += share * x;
  sum->centre[1] += share * y;
  sum->centre[2] += share * z;
  sum->total = total;
}

static void invert(stiffness* k) {
  if (!(k->total > 0)) return;
  double* t = k->turning;
  const double cofactors[6] = {t[1] * t[2] - t[3] * t[3], t[2] * t[0] - t[4] * t[4], t[0] * t[1] - t[5] * t[5],
                               t[4] * t[5] - t[0] * t[3], t[5] * t[3] - t[1] * t[4], t[3] * t[4] - t[2] * t[5]};
  const double by = 1 / (t[0] * cofactors[0] + t[5] * cofactors[5] + t[4] * cofactors[4]);
  for (int i = 0; i < 6; ++i) t[i] = cofactors[i] * by;
  k->total = 1 / k->total;
}

static stiffness stiffness_of(const spring* k) {
  const float *c = k->centre, *t = k->turning;
  return LITERAL(stiffness){k->total, {c[0], c[1], c[2]}, {t[0], t[1], t[2], t[3], t[4], t[5]}};
}

static spring spring_of(const stiffness* k) {
  spring rounded = {as_float(k->total), {0}, {0}};
  for (int i = 0; i < 3; ++i) rounded.centre[i] = as_float(k->centre[i]);
  for (int i = 0; i < 6; ++i) rounded.turning[i] = as_float(k->turning[i]);
  /* Or rounding could make a long, thin contact give way by itself. */
  const float least_turning = 1e-6f * (rounded.turning[0] + rounded.turning[1] + rounded.turning[2]);
  for (int i = 0; i < 3; ++i) rounded.turning[i] += least_turning;
  return rounded;
}

static void begin_level(solver* s, uint32_t count) {
  memset(s->first_drafts, 0xff, sizeof(uint32_t) * count);
  s->draft_count = 0;
}

static void add_draft(solver* s, uint32_t a, uint32_t b, const stiffness* more) {
  if (a == b) return;
  const uint32_t higher = a > b ? a : b;
  uint32_t* place = &s->first_drafts[a ^ b ^ higher];
  while (*place != RUBBLE_NONE && s->drafts[*place].higher != higher) place = &s->drafts[*place].next;
  if (*place != RUBBLE_NONE) {
    combine(&s->drafts[*place].sum, more);
    return;
  }
  RBL_ASSERT(2 * s->draft_count < s->edge_capacity);
  s->drafts[s->draft_count] = LITERAL(draft){*more, higher, RUBBLE_NONE};
  *place = s->draft_count++;
}

/* Turns the drafts into edges, each node's in a row, and finds the nodes' compliances. */
static void finish_level(solver* s, solver_level* level) {
  RBL_ASSERT(s->edge_count + s->draft_count <= s->edge_capacity);
  memset(level->nodes, 0, sizeof(node) * level->count);
  level->edge_count = s->draft_count;
  for (uint32_t i = 0; i < level->count; ++i) {
    node* lower = &level->nodes[i];
    edge fixed = {.higher = 0};
    lower->first_edge = s->edge_count;
    for (uint32_t d = s->first_drafts[i]; d != RUBBLE_NONE; d = s->drafts[d].next) {
      const edge made = {spring_of(&s->drafts[d].sum), s->drafts[d].higher};
      const stiffness rounded = stiffness_of(&made.between);
      combine(&lower->compliance, &rounded);
      if (made.higher != RUBBLE_NONE) combine(&level->nodes[made.higher].compliance, &rounded);
      *(made.higher == RUBBLE_NONE ? &fixed : &s->edges[s->edge_count++]) = made;
    }
    lower->end_edge = s->edge_count;
    lower->is_fixed = fixed.higher == RUBBLE_NONE;
    if (lower->is_fixed) s->edges[s->edge_count++] = fixed;
    lower->parent = RUBBLE_NONE;
    invert(&lower->compliance);
  }
}

void rbl_clear_springs(solver* s) {
  s->edge_count = 0;
  s->level_count = 1;
  begin_level(s, s->levels[0].count);
}

void rbl_add_spring(solver* s, const uint32_t ends[2], vec3 at, float area) {
  const double turning = (double)area * area * SQUARE_GYRATION;
  const stiffness added = {area, {at.v[0], at.v[1], at.v[2]}, {turning, turning, turning, 0, 0, 0}};
  add_draft(s, ends[0], ends[1], &added);
}

static uint32_t root_of(uint32_t* sets, uint32_t i) {
  while (sets[i] != i) i = sets[i] = sets[sets[i]];
  return i;
}

static void unload_what_floats(solver* s) {
  const solver_level* level = &s->levels[0];
  for (uint32_t i = 0; i < level->count; ++i) {
    s->sets[i] = i;
    s->partners[i] = 0;
  }
  for (uint32_t i = 0; i < level->count; ++i)
    FOR_EDGES (e, level, i) {
      const uint32_t root = root_of(s->sets, s->edges[e].higher);
      s->sets[root] = root_of(s->sets, i);
    }
  for (uint32_t i = 0; i < level->count; ++i) s->partners[root_of(s->sets, i)] |= level->nodes[i].is_fixed;
  for (uint32_t i = 0; i < level->count; ++i)
    if (!s->partners[root_of(s->sets, i)]) s->loads[i] = s->shifts[i] = LITERAL(spatial){{0, 0, 0}, {0, 0, 0}};
}

static void offer(solver* s, uint32_t set, uint32_t other, double total) {
  if (total <= s->strongest[set]) return;
  s->strongest[set] = total;
  s->partners[set] = other;
}

/* Pairs each set with the one across its stiffest spring, where both are free. The partner of any other is in a pair,
 * which it joins. One with no spring to another is dropped, unless `keeps_lone`. The sets are the nodes' parents.
 * Returns how many there are now. */
static uint32_t join_sets(solver* s, solver_level* level, uint32_t count, int keeps_lone) {
  for (uint32_t set = 0; set < count; ++set) {
    s->sets[set] = s->partners[set] = RUBBLE_NONE;
    s->strongest[set] = 0;
  }
  for (uint32_t i = 0; i < level->count; ++i)
    FOR_EDGES (e, level, i) {
      const uint32_t a = level->nodes[i].parent, b = level->nodes[s->edges[e].higher].parent;
      if (a == b || a == RUBBLE_NONE || b == RUBBLE_NONE) continue;
      offer(s, a, b, s->edges[e].between.total);
      offer(s, b, a, s->edges[e].between.total);
    }
  uint32_t joined = 0;
  for (uint32_t set = 0; set < count; ++set) {
    const uint32_t other = s->partners[set];
    if (other != RUBBLE_NONE && s->sets[set] == RUBBLE_NONE && s->sets[other] == RUBBLE_NONE)
      s->sets[set] = s->sets[other] = joined++;
    if (other == RUBBLE_NONE && keeps_lone) s->sets[set] = joined++;
  }
  for (uint32_t set = 0; set < count; ++set)
    if (s->partners[set] != RUBBLE_NONE && s->sets[set] == RUBBLE_NONE) s->sets[set] = s->sets[s->partners[set]];
  for (uint32_t i = 0; i < level->count; ++i)
    if (level->nodes[i].parent != RUBBLE_NONE) level->nodes[i].parent = s->sets[level->nodes[i].parent];
  return joined;
}

/* Returns 0 if this is the last level: nothing is left to join, or there is no room. */
static int add_level(solver* s) {
  solver_level* fine = &s->levels[s->level_count - 1];
  if (fine->edge_count == 0 || s->level_count == MOST_LEVELS || s->edge_count + fine->edge_count > s->edge_capacity)
    return 0;
  for (uint32_t i = 0; i < fine->count; ++i) fine->nodes[i].parent = i;
  const uint32_t n = fine->count, count = join_sets(s, fine, join_sets(s, fine, n, 0), 1);
  if (count == 0 || (size_t)(fine->nodes - s->levels[0].nodes) + n + count > s->node_capacity) return 0;
  solver_level* coarse = &s->levels[s->level_count++];
  *coarse = LITERAL(solver_level){fine->nodes + n,       count,           0,
                                  fine->loads + n,       fine->moves + n, fine->products + n,
                                  fine->other_moves + n, fine->pulls + n};
  begin_level(s, count);
  for (const node* from = fine->nodes; from < fine->nodes + n; ++from)
    for (const edge* e = s->edges + from->first_edge; e < s->edges + from->end_edge + from->is_fixed; ++e) {
      const stiffness more = stiffness_of(&e->between);
      add_draft(s, from->parent, e->higher == RUBBLE_NONE ? RUBBLE_NONE : fine->nodes[e->higher].parent, &more);
    }
  return 1;
}

void rbl_build_levels(solver* s) {
  finish_level(s, &s->levels[0]);
  unload_what_floats(s);
  while (add_level(s)) finish_level(s, &s->levels[s->level_count - 1]);
}
