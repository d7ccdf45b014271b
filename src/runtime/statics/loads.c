/* SPDX-License-Identifier: MIT
 * Decides whose loads are worked out and for how long in each step, and takes the game's loads and questions. */
#include "../world/instance.h"
#include "assembly.h"

/* A step's work is counted in bearings times iterations. It grows with the largest member, so that a finely broken
 * model settles in few steps, and hardly with their number, so that a large level takes more steps and not longer ones.
 */
#define WORK_IN_A_STEP 11000u
#define LARGEST_MEMBER_ITERATIONS 11u

void rbl_unsettle(rubble_instance* in, int is_damage) {
  in->loads.has_figures = 0;
  FOR_JUNCTIONS (pair, in) partner(pair, in)->loads.has_figures = 0;
  if (in->loads.assembly)
    *(is_damage ? &in->loads.assembly->is_damaged : &in->loads.assembly->has_new_loads) = 1;
  else if (is_owner(in->world) && in->world->gravity > 0)
    rbl_enlist(in, ROSTER_UNSETTLED);
}

void rbl_leave_assembly(rubble_instance* in) {
  assembly* whole = in->loads.assembly;
  if (!whole) return;
  FOR_MEMBERS (member, whole) {
    if (member == whole->first_member || member->loads.has_applied || has_lost_chunks(member))
      rbl_enlist(member, ROSTER_UNSETTLED);
  }
  rbl_dissolve(whole);
}

static int anything_stands_near(const rubble_instance* in) {
  FOR_JUNCTIONS (pair, in) {
    if (partner(pair, in)->bodies.standing_count > 0) return 1;
  }
  return in->bodies.standing_count > 0;
}

int rbl_prepare_loads(rubble_world* world) {
  for (rubble_instance* in; (in = world->rosters[ROSTER_UNSETTLED].first); rbl_delist(in, ROSTER_UNSETTLED))
    if (!in->loads.assembly && world->gravity > 0 && anything_stands_near(in) && !rbl_assemble(in)) return 0;
  return 1;
}

void rbl_settle_loads(rubble_world* world) {
  for (assembly *whole = world->assemblies, *next; whole; whole = next) {
    next = whole->next;
    uint64_t bonds = 0;
    FOR_MEMBERS (in, whole) bonds = in->bundle->bonds.count > bonds ? in->bundle->bonds.count : bonds;
    const uint64_t work = WORK_IN_A_STEP + LARGEST_MEMBER_ITERATIONS * bonds;
    if (rbl_work_on(whole, 1 + (int64_t)(work / (whole->bearing_count + 1)), is_owner(world))) rbl_dissolve(whole);
  }
}

rubble_result rubble_set_load(rubble_instance* in, uint32_t chunk, vec3 point, vec3 force) {
  if (!in || !is_vector(point) || !is_vector(force)) return RUBBLE_ERROR_ARGUMENT;
  if (chunk >= chunk_count(in)) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (!stands(in, chunk) || (!is_roused(in) && !(length(force) > 0))) return RUBBLE_OK;
  if (!rbl_rouse(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  const vec3 local = local_direction(&in->bodies.standing, force);
  const wrench load = {local, cross(sub(local_point(&in->bodies.standing, point), chunk_centre(in, chunk)), local)};
  wrench* applied = &in->loads.applied[chunk];
  if (length(sub(load.force, applied->force)) + length(sub(load.moment, applied->moment)) == 0) return RUBBLE_OK;
  *applied = load;
  in->loads.has_applied = 1;
  rbl_unsettle(in, 0);
  return RUBBLE_OK;
}

/* Returns 0 if there is no memory. */
static int make_figures(rubble_instance* in) {
  if (!rbl_find_footings(in->world, 0) || !rbl_rouse(in)) return 0;
  in->loads.is_watched = 1;
  if (in->loads.assembly) in->loads.assembly->is_exact = 1;
  if (in->loads.assembly || (in->loads.has_figures && in->loads.figures_version == in->world->joins.version)) return 1;
  assembly* whole = rbl_assemble(in);
  if (!whole) return 0;
  rbl_work_on(whole, INT64_MAX, 0);
  rbl_dissolve(whole);
  return 1;
}

rubble_result rubble_get_bond(rubble_instance* in, uint32_t bond, rubble_bond_state* state) {
  if (!in || !state) return RUBBLE_ERROR_ARGUMENT;
  if (bond >= in->bundle->bonds.count) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_bond* row = bond_row(in->bundle, bond);
  const int bears = bond_holds(in, bond) && stands(in, row->chunks[0]) && stands(in, row->chunks[1]);
  if (bears && !make_figures(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  *state = LITERAL(rubble_bond_state){.holds = bond_holds(in, bond)};
  if (!bears) return RUBBLE_OK;
  rubble_instance* const ends[2] = {in, in};
  const wrench load = in->loads.figures[bond];
  const vec3 face = bond_face(in, row);
  const float by = in->world->gravity / STANDARD_GRAVITY;
  const float stress = rbl_stress(load, unit(face, face), rbl_bearing_area(in, length(face))).pascals;
  state->strength = rbl_strength(ends, row->chunks, in->shared->seams[bond]);
  state->strain = by > 0 ? most(stress / state->strength, 0) : 0;
  state->force = scale(world_direction(&in->bodies.standing, load.force), by);
  state->moment = scale(world_direction(&in->bodies.standing, load.moment), by);
  return RUBBLE_OK;
}
