/* SPDX-License-Identifier: MIT
 * Solves for an assembly's loads, and fails the bonds and joins that cannot bear theirs. That is another change, so a
 * collapse spreads in rounds. The first round of all is of the assembly as it was placed, and decides what each must be
 * able to bear.
 *
 * Weights are those of standard gravity, and the game's forces are scaled to match, so a level stands alike on any
 * planet. */
#include <string.h>

#include "../world/instance.h"
#include "assembly.h"

#define ROUND_ITERATIONS 3u /* what beginning a round costs */

/* Each stage's tolerance, as rbl_is_solved takes it. A rough answer is enough to fail a bond that is well past its
 * strength, or to see that none is near it. Only figures that the game asks for need to be exact. */
typedef struct tolerance {
  double of_load, of_all;
} tolerance;
static const tolerance roughly = {1, 0.1}, finely = {0.2, 0.02}, as_placed = {0.02, 0.002}, exactly = {1e-4, 1e-6};
#define CERTAIN_STRAIN 1.2f
#define SAFE_STRAIN 0.45f

static uint32_t node_of(const rubble_instance* in, uint32_t chunk) {
  return in->loads.first_node + in->shared->tree.places[chunk];
}

static int bears_now(const bearing* b) {
  for (int end = 0; end < 2; ++end) {
    const rubble_instance* in = b->instances[end];
    if (!stands(in, b->chunks[end]) || (b->bond == RUBBLE_NONE && in->ledger.chunks[b->chunks[end]] & CHUNK_RELEASED))
      return 0;
  }
  return b->bond == RUBBLE_NONE || bond_holds(b->instances[0], b->bond);
}

static void add_springs(assembly* whole) {
  const int is_as_placed = whole->stage == SOLVE_AS_PLACED;
  rbl_clear_springs(&whole->solver);
  for (bearing* b = whole->bearings; b < whole->bearings + whole->bearing_count; ++b) {
    const int bears = is_as_placed || bears_now(b);
    for (int end = 0; end < 2; ++end) {
      const rubble_instance* in = b->instances[end];
      const int is_fixed =
          !bears || in->loads.assembly != whole || (is_as_placed ? was_anchor : is_anchor)(in, b->chunks[end]);
      b->nodes[end] = is_fixed ? RUBBLE_NONE : node_of(in, b->chunks[end]);
    }
    rbl_add_spring(&whole->solver, b->nodes, b->at, b->area);
  }
}

static void add_loads(assembly* whole, rubble_instance* in) {
  const rubble_pose pose = rbl_member_pose(whole, in);
  const float size = rbl_share_of_full_size(in);
  const float by =
      in->world->gravity > 0 && whole->stage != SOLVE_AS_PLACED ? STANDARD_GRAVITY / in->world->gravity : 0;
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk) {
    const wrench applied = in->loads.applied[chunk];
    const vec3 weight = scale(whole->down, STANDARD_GRAVITY * chunk_mass(in, chunk));
    const wrench load = {add(weight, rotate(pose.rotation, scale(applied.force, by))),
                         rotate(pose.rotation, scale(applied.moment, by))};
    rbl_add_load(&whole->solver, node_of(in, chunk), outer_point(pose, chunk_centre(in, chunk)), load);
    if (!in->loads.has_materials) in->loads.material[chunk] = rbl_material_strength(in, chunk, size);
  }
  in->loads.has_materials = 1;
}

static void begin_round(assembly* whole) {
  if (whole->stage != SOLVE_AS_PLACED) whole->stage = SOLVE_ROUGH;
  whole->has_begun = 1;
  whole->is_damaged = whole->has_new_loads = 0;
  add_springs(whole);
  memset(whole->solver.loads, 0, sizeof(spatial) * whole->solver.levels[0].count);
  FOR_MEMBERS (in, whole) add_loads(whole, in);
  rbl_begin_solve(&whole->solver);
}

static wrench load_on(const assembly* whole, const bearing* b) {
  return rbl_spring_load(&whole->solver, b->nodes, b->at, b->area);
}

static void note_what_is_borne(assembly* whole) {
  for (const bearing* b = whole->bearings; b < whole->bearings + whole->bearing_count; ++b) {
    const float stress = rbl_stress(load_on(whole, b), b->normal, b->area).pascals;
    for (int end = 0; end < 2; ++end) {
      load_state* loads = &b->instances[end]->loads;
      if (loads->assembly == whole) loads->borne[b->chunks[end]] = most(stress, loads->borne[b->chunks[end]]);
    }
  }
  FOR_MEMBERS (in, whole) in->loads.borne_in = whole->signature;
  whole->stage = SOLVE_ROUGH;
  whole->has_begun = 0;
}

static void note_figures(const assembly* whole) {
  FOR_MEMBERS (in, whole) {
    in->loads.has_figures = 1;
    in->loads.figures_version = in->world->joins.version;
  }
  const rubble_instance* last = NULL;
  quat back = no_pose().rotation;
  for (const bearing* b = whole->bearings; b < whole->bearings + whole->bearing_count; ++b) {
    if (b->bond == RUBBLE_NONE) continue;
    if (b->instances[0] != last) back = inverse(rbl_member_pose(whole, last = b->instances[0]).rotation);
    const wrench load = load_on(whole, b);
    b->instances[0]->loads.figures[b->bond] = LITERAL(wrench){rotate(back, load.force), rotate(back, load.moment)};
  }
}

/* Failing */

/* The smaller of its chunks that can move. */
static int weaker_end(const bearing* b, int any) {
  if (!any && (b->nodes[0] == RUBBLE_NONE || b->nodes[1] == RUBBLE_NONE)) return b->nodes[0] == RUBBLE_NONE;
  return chunk_volume(b->instances[1], b->chunks[1]) < chunk_volume(b->instances[0], b->chunks[0]);
}

static void fail_bearing(const bearing* b) {
  const int end = weaker_end(b, b->bond != RUBBLE_NONE);
  rubble_instance* in = b->instances[end];
  const uint32_t chunk = b->chunks[end];
  /* Chunks that only lost their bond would stay on top of each other, so the smaller is squeezed out. */
  if (b->crushes &&
      (in->ledger.breaking.contains[chunk] ||
       rbl_apply_damage(in, chunk,
                        LITERAL(chunk_damage){.share = 1, .direction = rbl_way_out(in, chunk), .loudness = 1})))
    return;
  if (b->bond == RUBBLE_NONE) {
    rbl_release_chunk(in, chunk);
    return;
  }
  rbl_fail_bond(in, b->bond);
  set_add(&in->outbox.bonds, b->bond);
  rbl_enlist(in, ROSTER_CHANGED);
}

/* Returns the bearing with the most, or null if none has any. */
static const bearing* find_strains(assembly* whole) {
  bearing *const end = whole->bearings + whole->bearing_count, *worst = NULL;
  for (bearing* b = whole->bearings; b < end; ++b) {
    b->strain = 0;
    if (b->nodes[0] == b->nodes[1]) continue;
    const bond_stress stress = rbl_stress(load_on(whole, b), b->normal, b->area);
    b->strain = stress.pascals / rbl_strength(b->instances, b->chunks,
                                              b->bond == RUBBLE_NONE || b->instances[0]->shared->seams[b->bond]);
    b->crushes = stress.crushes;
    if (b->strain > (worst ? worst->strain : 0)) worst = b;
  }
  return worst;
}

/* The worst go first, since that often relieves the rest. */
static void fail_overloaded(assembly* whole, const bearing* worst, float least_strain) {
  const float limit = most(sqrtf(sqrtf(worst->strain)), least_strain);
  for (const bearing* b = whole->bearings; b < whole->bearings + whole->bearing_count; ++b)
    if (b->strain >= limit) fail_bearing(b);
  rbl_contact_sound(worst->instances[0], worst->chunks[0], chunk_centre(worst->instances[0], worst->chunks[0]), 1, 0);
  rbl_commit(worst->instances[0]->world);
  whole->is_damaged = whole->has_failed = 1;
}

static void judge(assembly* whole, int may_fail) {
  const bearing* worst = may_fail ? find_strains(whole) : NULL;
  const float strain = worst ? worst->strain : 0, least_strain = whole->stage == SOLVE_ROUGH ? CERTAIN_STRAIN : 1;
  /* A rough answer may carry a collapse on, but must not start one. */
  if (worst && strain > least_strain && (whole->has_failed || whole->stage == SOLVE_FINE))
    fail_overloaded(whole, worst, least_strain);
  else
    whole->stage = whole->stage == SOLVE_ROUGH && (strain > SAFE_STRAIN || whole->is_exact) ? SOLVE_FINE : SOLVE_DONE;
}

static tolerance tolerance_of(const assembly* whole) {
  if (whole->stage == SOLVE_ROUGH) return roughly;
  if (whole->is_exact) return exactly;
  return whole->stage == SOLVE_FINE ? finely : as_placed;
}

int rbl_work_on(assembly* whole, int64_t iterations, int may_fail) {
  while (whole->stage != SOLVE_DONE && iterations > 0) {
    const tolerance enough = tolerance_of(whole);
    if (!whole->has_begun || (whole->is_damaged && whole->stage != SOLVE_AS_PLACED)) {
      begin_round(whole);
      iterations -= ROUND_ITERATIONS;
    } else if (!rbl_is_solved(&whole->solver, enough.of_load, enough.of_all)) {
      rbl_iterate(&whole->solver);
      --iterations;
    } else if (whole->stage == SOLVE_AS_PLACED) {
      note_what_is_borne(whole);
    } else {
      judge(whole, may_fail);
    }
  }
  if (whole->stage != SOLVE_DONE) return 0;
  if (whole->is_exact) note_figures(whole);
  /* A load that changes in every step has waited for the solve under way, which would otherwise never end. */
  if (whole->has_new_loads) begin_round(whole);
  return whole->stage == SOLVE_DONE;
}
