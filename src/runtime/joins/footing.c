/* SPDX-License-Identifier: MIT
 * Finds what holds the instances that have been placed.
 *
 * Baked anchors stand in for a level that is not there. They hold only the lowest pieces of a joined set that the level
 * does not touch, and only those that have just been placed or had them already: losing its support earns a piece none.
 */
#include <string.h>

#include "../world/instance.h"

#define SAME_BASE_METRES 0.15f

static size_t hold_bytes(const rubble_instance* in) { return chunk_count(in) / 4 + 1; }

int rbl_prepare_holds(rubble_instance* in) {
  if (!in->footing.holds) in->footing.holds = (uint8_t*)rbl_allocate(&in->world->memory, hold_bytes(in));
  return in->footing.holds != NULL;
}

void rbl_add_hold(rubble_instance* in, uint32_t chunk, uint32_t hold) {
  in->footing.holds[chunk / 4] = (uint8_t)(in->footing.holds[chunk / 4] | hold << chunk % 4 * 2);
}

void rbl_note_new_footing(rubble_instance* in) {
  in->footing.version = ++in->world->joins.version;
  in->loads.has_materials = 0;
  rbl_leave_assembly(in);
  if (is_roused(in)) rbl_regroup(in, 0);
  if (has_lost_chunks(in)) rbl_enlist(in, ROSTER_DOUBTED);
}

void rbl_load_footing(rubble_instance* in, int was_founded) {
  if (!in->footing.holds) return;
  in->footing.is_loaded = 1;
  rbl_enlist(in, ROSTER_PLACED);
  if (!was_founded || in->footing.is_founded) return;
  in->footing.is_founded = 1;
  rbl_note_new_footing(in);
}

/* Where it has not moved, what the level held may have lost that hold. It is marked as joined, for the owner to search.
 */
static void forget_holds(rubble_instance* in) {
  const uint32_t of_level = 0x55u * HOLD_LEVEL;
  for (size_t i = 0; in->footing.holds && i < hold_bytes(in); ++i) {
    const uint32_t held = (in->footing.holds[i] | in->footing.holds[i] >> 1) & of_level;
    in->footing.holds[i] = (uint8_t)(in->footing.has_moved ? 0 : held * HOLD_JOIN);
  }
  if (!in->footing.has_moved) rbl_enlist(in, ROSTER_DOUBTED);
  in->footing.touches_level = 0;
  FOR_JUNCTIONS (pair, in)
    FOR_JOINS (row, pair) rbl_add_hold(in, row->chunks[side_of(pair, in)], HOLD_JOIN);
}

static int find_holds(rubble_instance* in) {
  const int has_lost_joins = rbl_remove_junctions(in, !in->settings.joins);
  if (!in->footing.is_fresh) {
    in->footing.is_candidate = has_lost_joins && in->footing.has_moved;
    return 1;
  }
  forget_holds(in);
  const int is_ready = !in->settings.joins || (rbl_add_junctions(in) && rbl_ask_level(in));
  rbl_note_new_footing(in);
  if (!is_ready) return 0;
  in->footing.is_candidate = in->footing.has_moved;
  if (in->footing.has_moved && is_roused(in)) memset(in->loads.borne, 0, sizeof(float) * chunk_count(in));
  in->footing.is_fresh = in->footing.has_moved = 0;
  return 1;
}

static int is_on_the_level(const rubble_instance* in) {
  if (!in->footing.touches_level || !is_roused(in)) return in->footing.touches_level;
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk)
    if (holds_of(in, chunk) & HOLD_LEVEL && stands(in, chunk) && is_anchor(in, chunk)) return 1;
  return 0;
}

static float base_of(const rubble_instance* in) {
  const box bounds = scaled_box(in, in->shared->bounds);
  const vec3 up = local_direction(&in->bodies.standing, in->world->up);
  return dot(world_point(&in->bodies.standing, bounds.centre), in->world->up) - dot(bounds.half, absolute(up));
}

static void list_joined_set(rubble_instance* seed) {
  rbl_enlist(seed, ROSTER_FOUND);
  FOR_ROSTER (in, seed->world, ROSTER_FOUND)
    FOR_JUNCTIONS (pair, in)
      FOR_JOINS (row, pair) {
        if (is_listed(partner(pair, in), ROSTER_FOUND)) break;
        if (rbl_join_holds(pair, row)) rbl_enlist(partner(pair, in), ROSTER_FOUND);
      }
}

static void found_set_of(rubble_instance* seed) {
  rubble_world* world = seed->world;
  list_joined_set(seed);
  float lowest = INFINITY;
  FOR_ROSTER (in, world, ROSTER_FOUND) lowest = least(is_on_the_level(in) ? -INFINITY : base_of(in), lowest);
  FOR_ROSTER (in, world, ROSTER_FOUND) {
    const int is_founded =
        (in->footing.is_candidate || in->footing.is_founded) && !(base_of(in) > lowest + SAME_BASE_METRES);
    in->footing.is_candidate = 0;
    if (is_founded == in->footing.is_founded) continue;
    in->footing.is_founded = is_founded;
    rbl_note_new_footing(in);
  }
  rbl_clear_roster(world, ROSTER_FOUND);
}

int rbl_find_footings(rubble_world* world, int is_step) {
  FOR_ROSTER (in, world, ROSTER_PLACED) {
    if ((in->footing.is_fresh || (is_step && !in->footing.is_candidate)) && !find_holds(in)) return 0;
  }
  for (rubble_instance* in = world->rosters[ROSTER_PLACED].first, *next; in; in = next) {
    next = in->rosters[ROSTER_PLACED].next;
    footing* base = &in->footing;
    if (base->is_candidate || (base->is_loaded ? is_step : base->is_founded && base->touches_level)) found_set_of(in);
    if (is_step) base->is_loaded = 0;
    if (is_step || !(is_carried(in) || base->is_loaded)) rbl_delist(in, ROSTER_PLACED);
  }
  return 1;
}
