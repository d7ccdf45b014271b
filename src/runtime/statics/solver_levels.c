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

static void clear_level(solver_level* level) {
  memset(level->nodes, 0, sizeof(node) * level->count);
  for (uint32_t i = 0; i < level->count; ++i) level->nodes[i].first_edge = level->nodes[i].parent = RUBBLE_NONE;
  level->edge_count = 0;
}

static void add_edge(solver* s, solver_level* level, uint32_t a, uint32_t b, const stiffness* spring) {
  if (a == b) return;
  const uint32_t higher = a > b ? a : b;
  node* lower = &level->nodes[a ^ b ^ higher];
  if (higher == RUBBLE_NONE) {
    combine(&lower->fixed, spring);
    return;
  }
  uint32_t* place = &lower->first_edge;
  while (*place != RUBBLE_NONE && s->edges[*place].higher != higher) place = &s->edges[*place].next;
  if (*place != RUBBLE_NONE) {
    combine(&s->edges[*place].spring, spring);
    return;
  }
  RBL_ASSERT(s->edge_count < s->edge_capacity);
  s->edges[s->edge_count] = LITERAL(edge){*spring, higher, RUBBLE_NONE};
  *place = s->edge_count++;
  ++level->edge_count;
}

void rbl_clear_springs(solver* s) {
  s->edge_count = 0;
  s->level_count = 1;
  clear_level(&s->levels[0]);
}

void rbl_add_spring(solver* s, const uint32_t ends[2], vec3 at, float area) {
  const double turning = (double)area * area * SQUARE_GYRATION;
  const stiffness spring = {area, {at.v[0], at.v[1], at.v[2]}, {turning, turning, turning, 0, 0, 0}};
  add_edge(s, &s->levels[0], ends[0], ends[1], &spring);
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
    FOR_EDGES (e, s, level, i) {
      const uint32_t root = root_of(s->sets, s->edges[e].higher);
      s->sets[root] = root_of(s->sets, i);
    }
  for (uint32_t i = 0; i < level->count; ++i) s->partners[root_of(s->sets, i)] |= level->nodes[i].fixed.total > 0;
  for (uint32_t i = 0; i < level->count; ++i)
    if (!s->partners[root_of(s->sets, i)]) s->loads[i] = s->shifts[i] = LITERAL(spatial){{0, 0, 0}, {0, 0, 0}};
}

static void find_compliances(const solver* s, solver_level* level) {
  node* nodes = level->nodes;
  for (uint32_t i = 0; i < level->count; ++i) {
    combine(&nodes[i].compliance, &nodes[i].fixed);
    FOR_EDGES (e, s, level, i) {
      combine(&nodes[i].compliance, &s->edges[e].spring);
      combine(&nodes[s->edges[e].higher].compliance, &s->edges[e].spring);
    }
    invert(&nodes[i].compliance);
  }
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
    FOR_EDGES (e, s, level, i) {
      const uint32_t a = level->nodes[i].parent, b = level->nodes[s->edges[e].higher].parent;
      if (a == b || a == RUBBLE_NONE || b == RUBBLE_NONE) continue;
      offer(s, a, b, s->edges[e].spring.total);
      offer(s, b, a, s->edges[e].spring.total);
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
  if ((size_t)(fine->nodes - s->levels[0].nodes) + n + count > s->node_capacity) return 0;
  solver_level* coarse = &s->levels[s->level_count++];
  *coarse = LITERAL(solver_level){fine->nodes + n,       count,           0,
                                  fine->loads + n,       fine->moves + n, fine->products + n,
                                  fine->other_moves + n, fine->pulls + n};
  clear_level(coarse);
  for (uint32_t i = 0; i < n; ++i) {
    const uint32_t parent = fine->nodes[i].parent;
    add_edge(s, coarse, parent, RUBBLE_NONE, &fine->nodes[i].fixed);
    FOR_EDGES (e, s, fine, i) add_edge(s, coarse, parent, fine->nodes[s->edges[e].higher].parent, &s->edges[e].spring);
  }
  return 1;
}

void rbl_build_levels(solver* s) {
  unload_what_floats(s);
  do find_compliances(s, &s->levels[s->level_count - 1]);
  while (add_level(s));
}
