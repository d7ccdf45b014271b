/* SPDX-License-Identifier: MIT
 * Chooses the instances round a hit whose loads are worked out with it.
 *
 * It spreads through joins, nearest first. It takes in an unharmed piece that has anchors of its own, which may come to
 * bear more, but goes no further through one. So a hit on a street of walls costs what a hit on three does. */
#include "assembly.h"

#include "../world/instance.h"

#define FRAIL 0.5f        /* a sturdiness */
#define MOST_CHUNKS 6000u /* besides the seed's */

static int passes_loads_on(const rubble_instance* in) {
  return !(in->footing.is_founded || in->footing.touches_level) || has_lost_chunks(in);
}

/* Lists them on ROSTER_FOUND. */
static void choose_members(rubble_instance* seed) {
  uint32_t chunks = 0;
  rbl_enlist(seed, ROSTER_FOUND);
  FOR_ROSTER (in, seed->world, ROSTER_FOUND) {
    if (in != seed && !passes_loads_on(in)) continue;
    FOR_JUNCTIONS (pair, in) {
      rubble_instance* other = partner(pair, in);
      if (pair->pattern->count == 0 || other->loads.assembly || is_listed(other, ROSTER_FOUND) || chunks >= MOST_CHUNKS)
        continue;
      chunks += chunk_count(other);
      rbl_enlist(other, ROSTER_FOUND);
    }
  }
}

rubble_pose rbl_member_pose(const assembly* whole, const rubble_instance* in) {
  const rubble_instance* first = whole->first_member;
  rubble_pose pose = in == first ? no_pose() : inner_pose(placed_pose(first), placed_pose(in));
  pose.position = sub(pose.position, scaled(first, first->shared->bounds.centre));
  return pose;
}

/* In the order of their lower nodes, so that the solver runs through memory. */
static void add_bonds(assembly* whole, rubble_instance* in) {
  const rubble_pose pose = rbl_member_pose(whole, in);
  const box_tree* tree = &in->shared->tree;
  for (uint32_t place = 0; place < chunk_count(in); ++place) {
    FOR_BONDS (listed, in->shared, tree->leaves[place].chunk) {
      if (tree->places[listed->other] < place) continue;
      const uint32_t bond = listed->bond;
      const rubble_bond* row = bond_row(in->bundle, bond);
      const vec3 face = bond_face(in, row);
      whole->bearings[whole->bearing_count++] = LITERAL(bearing){{in, in},
                                                                 {row->chunks[0], row->chunks[1]},
                                                                 bond,
                                                                 outer_point(pose, scaled(in, vec_of(row->centre))),
                                                                 rotate(pose.rotation, unit(face, face)),
                                                                 rbl_bearing_area(in, length(face)),
                                                                 {0, 0},
                                                                 0,
                                                                 0};
    }
  }
}

static void add_joins(assembly* whole, rubble_instance* in) {
  FOR_JUNCTIONS (pair, in) {
    const int side = side_of(pair, in);
    if (side == 1 && pair->ends[0]->loads.assembly == whole) continue;
    const rubble_pose pose = rbl_member_pose(whole, pair->ends[0]);
    FOR_JOINS (row, pair) {
      whole->bearings[whole->bearing_count++] =
          LITERAL(bearing){{in, pair->ends[!side]},
                           {row->chunks[side], row->chunks[!side]},
                           RUBBLE_NONE,
                           outer_point(pose, row->centre),
                           rotate(pose.rotation, scale(row->normal, side ? -1.0f : 1.0f)),
                           rbl_bearing_area(in, row->area),
                           {0, 0},
                           0,
                           0};
    }
  }
}

static void lay_out_assembly(assembly* whole, layout* block, uint32_t nodes, uint32_t bearings) {
  take(block, 1, sizeof *whole);
  whole->bearings = TAKE(block, bearings, bearing);
  rbl_lay_out_solver(&whole->solver, block, nodes, bearings);
}

static assembly* allocate_for_members(rubble_world* world) {
  uint64_t nodes = 0, bearings = 0;
  FOR_ROSTER (in, world, ROSTER_FOUND) {
    if (!rbl_rouse(in)) return NULL;
    nodes += chunk_count(in);
    bearings += in->bundle->bonds.count + (uint64_t)rubble_list_joins(in, NULL, 0);
  }
  if (nodes + bearings > INT32_MAX / 2) return NULL;
  assembly measured;
  layout block = {NULL, 0};
  lay_out_assembly(&measured, &block, (uint32_t)nodes, (uint32_t)bearings);
  assembly* whole = (assembly*)allocate_layout(&world->memory, &block);
  if (whole) lay_out_assembly(whole, &block, (uint32_t)nodes, (uint32_t)bearings);
  return whole;
}

/* In any order of its members, and for any turn about the vertical. */
static uint64_t signature_of(const rubble_instance* in) {
  const vec3 up = local_direction(&in->bodies.standing, in->world->up);
  uint64_t hash = hash_in(in->settings.id, in->footing.version);
  for (int axis = 0; axis < 3; ++axis) hash = hash_in(hash, (uint64_t)(int64_t)roundf(16 * up.v[axis]));
  return scramble(hash);
}

static void take_in_members(assembly* whole, rubble_world* world) {
  uint32_t nodes = 0;
  FOR_ROSTER (in, world, ROSTER_FOUND) {
    in->loads.assembly = whole;
    in->loads.next_member = in->rosters[ROSTER_FOUND].next;
    in->loads.first_node = nodes;
    nodes += chunk_count(in);
    whole->signature += signature_of(in);
    whole->is_exact |= in->loads.is_watched || in->settings.sturdiness < FRAIL;
  }
  whole->signature += (uint64_t)whole->is_exact;
  whole->stage = SOLVE_ROUGH;
  FOR_MEMBERS (in, whole) {
    if (in->loads.borne_in != whole->signature) whole->stage = SOLVE_AS_PLACED;
    add_bonds(whole, in);
    add_joins(whole, in);
  }
}

assembly* rbl_assemble(rubble_instance* seed) {
  RBL_ASSERT(!seed->loads.assembly);
  rubble_world* world = seed->world;
  choose_members(seed);
  assembly* whole = allocate_for_members(world);
  if (whole) {
    whole->first_member = seed;
    whole->down = local_direction(&seed->bodies.standing, scale(world->up, -1));
    take_in_members(whole, world);
    whole->next = world->assemblies;
    world->assemblies = whole;
  }
  rbl_clear_roster(world, ROSTER_FOUND);
  return whole;
}

void rbl_dissolve(assembly* whole) {
  rubble_world* world = whole->first_member->world;
  FOR_MEMBERS (in, whole) in->loads.assembly = NULL;
  assembly** place = &world->assemblies;
  while (*place != whole) place = &(*place)->next;
  *place = whole->next;
  rbl_release(&world->memory, whole);
}
