/* SPDX-License-Identifier: MIT
 * Works out the loads in what stands after each change, a little in each step, and fails the bonds that cannot bear
 * theirs. That is another change, so a collapse spreads in rounds. */
#include <string.h>

#include "state.h"

#define SPRINGS_IN_A_STEP 50000u /* springs times iterations */
#define LEAST_ITERATIONS 6u      /* in a step */
/* A rough answer is enough to fail a bond that is far past its strength, which keeps the rounds of a collapse short. */
#define ROUGH_TOLERANCE 1.0
#define CERTAIN_STRAIN 1.5f

/* The solver's newtons are those of the unscaled model under standard gravity, so any instance stands as baked. */
static float newtons(const rubble_instance* in) {
  return cubed(in->options.scale) * in->options.gravity / STANDARD_GRAVITY;
}

static int bears_load(const rubble_instance* in, uint32_t bond) {
  const uint32_t* ends = bond_row(in, bond)->chunks;
  return !(in->bond_flags[bond] & BOND_FAILED) && in->links[ends[0]].body == RUBBLE_STANDING &&
         in->links[ends[1]].body == RUBBLE_STANDING;
}

static float strain_of(const rubble_instance* in, uint32_t bond, bond_stress stress) {
  return most(stress.pascals / rbl_bond_strength(in->options.structure, bond, in->options.sturdiness), 0);
}

void rbl_reset_loads(rubble_instance* in) {
  if (!in->options.structure) return;
  memcpy(in->statics.shifts, in->options.structure->whole.shifts, sizeof(spatial) * in->bundle.chunks.count);
  in->solve = SOLVE_DONE;
  in->standing_changed = in->has_loads;
}

int rbl_is_settling(const rubble_instance* in) {
  return in->options.structure && in->options.features & RUBBLE_LOADS && newtons(in) > 0 &&
         (in->solve != SOLVE_DONE || in->standing_changed || in->loads_changed);
}

static void begin_round(rubble_instance* in) {
  rbl_clear_statics(&in->statics, &in->bundle);
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk)
    if (in->links[chunk].body == RUBBLE_STANDING && in->links[chunk].holder != RUBBLE_NONE)
      rbl_add_free_chunk(&in->statics, chunk);
  for (uint32_t bond = 0; bond < in->bundle.bonds.count; ++bond)
    if (bears_load(in, bond)) rbl_add_spring(&in->statics, bond_row(in, bond));
  rbl_begin_solve(&in->statics, &in->bundle, in->has_loads ? in->loads : NULL);
  in->solve = SOLVE_ROUGH;
  in->standing_changed = in->loads_changed = 0;
}

/* Chunks that only lost their bond would stay on top of each other, so the smaller is squeezed out. */
static int crush(rubble_instance* in, const rubble_bond* bond) {
  const uint32_t chunk =
      bond->chunks[chunk_row(in, bond->chunks[1])->body.volume < chunk_row(in, bond->chunks[0])->body.volume];
  return in->breaking.contains[chunk] ||
         rbl_apply_damage(in, chunk,
                          LITERAL(chunk_damage){.share = 1, .direction = rbl_way_out(in, chunk), .volume = 1});
}

/* The worst go first, since that often relieves the rest. Returns whether any went. */
static int fail_overloaded(rubble_instance* in, float least_strain) {
  float worst = least_strain;
  uint32_t worst_bond = RUBBLE_NONE;
  for (uint32_t bond = 0; bond < in->bundle.bonds.count; ++bond) {
    const float strain =
        bears_load(in, bond) ? strain_of(in, bond, rbl_bond_stress(&in->statics, bond_row(in, bond))) : 0;
    if (!(strain > worst)) continue;
    worst = strain;
    worst_bond = bond;
  }
  if (worst_bond == RUBBLE_NONE) return 0;
  const float limit = most(sqrtf(worst), least_strain);
  for (uint32_t bond = 0; bond < in->bundle.bonds.count; ++bond) {
    if (!bears_load(in, bond)) continue;
    const bond_stress stress = rbl_bond_stress(&in->statics, bond_row(in, bond));
    if (!(strain_of(in, bond, stress) >= limit) || (stress.crushes && crush(in, bond_row(in, bond)))) continue;
    rbl_fail_bond(in, bond);
    set_add(&in->unsent_bonds, bond);
  }
  rbl_contact_sound(in, bond_row(in, worst_bond)->chunks[0], vec_of(bond_row(in, worst_bond)->centre), 1, 0);
  rbl_break(in);
  return 1;
}

void rbl_settle_loads(rubble_instance* in) {
  if (!rbl_is_settling(in)) return;
  /* A load that changes in every step waits for the solve under way, which would otherwise never end. */
  if (in->standing_changed || in->solve == SOLVE_DONE) begin_round(in);
  uint32_t iterations = LEAST_ITERATIONS + SPRINGS_IN_A_STEP / (in->statics.spring_count + 1);
  while (in->solve != SOLVE_DONE) {
    const int is_rough = in->solve == SOLVE_ROUGH;
    if (!rbl_is_solved(&in->statics, is_rough ? ROUGH_TOLERANCE : FINE_TOLERANCE)) {
      if (iterations-- == 0) return;
      rbl_iterate(&in->statics);
      continue;
    }
    const int failed = is_owner(in) && fail_overloaded(in, is_rough ? CERTAIN_STRAIN : 1);
    in->solve = is_rough && !failed ? SOLVE_FINE : SOLVE_DONE;
  }
}

rubble_result rubble_set_load(rubble_instance* in, uint32_t chunk, vec3 point, vec3 force) {
  if (!in || !in->options.structure || !is_vector(point) || !is_vector(force)) return RUBBLE_ERROR_ARGUMENT;
  if (chunk >= in->bundle.chunks.count) return RUBBLE_ERROR_OUT_OF_RANGE;
  const vec3 scaled = scale(model_direction(&in->standing, force), newtons(in) > 0 ? 1 / newtons(in) : 0);
  const spatial load = rbl_force_at(&in->statics, model_point(&in->standing, point), scaled);
  for (int axis = 0; axis < 3; ++axis)
    if (load.linear[axis] != in->loads[chunk].linear[axis] || load.angular[axis] != in->loads[chunk].angular[axis])
      in->has_loads = in->loads_changed = 1;
  in->loads[chunk] = load;
  return RUBBLE_OK;
}

rubble_result rubble_get_bond(const rubble_instance* in, uint32_t bond, rubble_bond_state* state) {
  if (!in || !in->options.structure || !HAS_SIZE(state)) return RUBBLE_ERROR_ARGUMENT;
  if (bond >= in->bundle.bonds.count) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_bond* row = bond_row(in, bond);
  *state = LITERAL(rubble_bond_state){.size = state->size, .holds = bond_holds(in, bond)};
  if (!bears_load(in, bond)) return RUBBLE_OK;
  const bond_load load = rbl_bond_load(&in->statics, row);
  state->strain = strain_of(in, bond, rbl_bond_stress(&in->statics, row));
  state->force = scale(world_direction(&in->standing, load.force), newtons(in));
  state->moment = scale(world_direction(&in->standing, load.moment), newtons(in) * in->options.scale);
  return RUBBLE_OK;
}
