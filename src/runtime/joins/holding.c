/* SPDX-License-Identifier: MIT
 * Finds what has lost every path through joins to an anchor, and releases it.
 *
 * The search goes from island to island, and stops at the first that has an anchor. An untouched instance counts as one
 * island, and is roused if it is to fall. Invariant: a search that runs out has seen a set that no join leaves, so an
 * island that an earlier search of the same pass has seen, and that a later one reaches, is held. */
#include "../world/instance.h"

typedef struct island_name {
  rubble_instance* instance;
  uint32_t island;
} island_name;

void rbl_doubt(rubble_instance* in) {
  if (!in->footing.holds) return;
  rbl_enlist(in, ROSTER_DOUBTED);
  FOR_JUNCTIONS (pair, in) {
    if (pair->pattern->count > 0) rbl_enlist(partner(pair, in), ROSTER_DOUBTED);
  }
}

void rbl_release_chunk(rubble_instance* in, uint32_t chunk) {
  if (in->ledger.chunks[chunk] & CHUNK_RELEASED) return;
  rbl_record_release(in, chunk);
  set_add(&in->outbox.releases, chunk);
  rbl_enlist(in, ROSTER_CHANGED);
}

static island_name island_at(rubble_instance* in, uint32_t chunk) {
  return LITERAL(island_name){in, is_roused(in) ? in->footing.island_of[chunk] : 0};
}

static island* island_named(island_name name) {
  footing* base = &name.instance->footing;
  if (is_roused(name.instance)) return &base->islands[name.island];
  base->whole.has_anchor = base->is_founded || base->touches_level;
  base->whole.has_join = 1;
  return &base->whole;
}

static island_name next_in_queue(island_name name) {
  return LITERAL(island_name){island_named(name)->next_instance, island_named(name)->next_island};
}

/* If it is not, the queue from `start` holds all that falls with it. */
static int is_held(island_name start, uint32_t earlier) {
  const uint32_t search = ++start.instance->world->joins.search;
  island* last = island_named(start);
  last->search = search;
  last->next_instance = NULL;
  for (island_name at = start; at.instance; at = next_in_queue(at)) {
    FOR_JUNCTIONS (pair, at.instance)
      FOR_JOINS (row, pair) {
        const int side = side_of(pair, at.instance);
        if (!rbl_join_holds(pair, row) || island_at(at.instance, row->chunks[side]).island != at.island) continue;
        const island_name name = island_at(pair->ends[!side], row->chunks[!side]);
        island* other = island_named(name);
        if (other->search == search) continue;
        if (other->has_anchor || other->search > earlier) return 1;
        last->next_instance = name.instance;
        last->next_island = name.island;
        last = other;
        last->search = search;
        last->next_instance = NULL;
      }
  }
  return 0;
}

typedef void (*fall_handler)(island_name start);

static void search_doubted(rubble_world* world, fall_handler falls) {
  const uint32_t earlier = world->joins.search;
  FOR_ROSTER (in, world, ROSTER_DOUBTED) {
    for (uint32_t chunk = 0; chunk < (is_roused(in) ? chunk_count(in) : 1); ++chunk) {
      if (is_roused(in) ? !stands(in, chunk) || in->footing.island_of[chunk] != chunk : !in->footing.holds) continue;
      const island_name name = {in, chunk};
      const island* found = island_named(name);
      /* What was baked apart from the rest, and placed on nothing, stays until the first break. */
      const int may_fall = !found->has_anchor && (found->has_join || has_lost_chunks(in));
      if (may_fall && found->search <= earlier && !is_held(name, earlier)) falls(name);
    }
  }
}

/* Rousing changes the names of islands, so the instances are only listed here. */
static void list_untouched(island_name start) {
  for (island_name at = start; at.instance; at = next_in_queue(at))
    if (!is_roused(at.instance)) rbl_enlist(at.instance, ROSTER_FOUND);
}

static void release_islands(island_name start) {
  for (island_name at = start; at.instance; at = next_in_queue(at)) {
    RBL_ASSERT(is_roused(at.instance));
    FOR_CHAIN (chunk, at.instance->bodies.links, at.island) {
      if (holds_of(at.instance, chunk) || !island_named(at)->has_join) rbl_release_chunk(at.instance, chunk);
    }
  }
}

int rbl_prepare_releases(rubble_world* world) {
  if (!is_owner(world)) return 1;
  FOR_ROSTER (in, world, ROSTER_DOUBTED) {
    if (in->shared->island_count > 1 && !rbl_rouse(in)) return 0;
  }
  for (int is_ready = 1;;) {
    search_doubted(world, list_untouched);
    if (!world->rosters[ROSTER_FOUND].first) return 1;
    FOR_ROSTER (in, world, ROSTER_FOUND) {
      is_ready = is_ready && rbl_rouse(in);
      rbl_enlist(in, ROSTER_DOUBTED);
    }
    rbl_clear_roster(world, ROSTER_FOUND);
    if (!is_ready) return 0;
  }
}

void rbl_release_unheld(rubble_world* world) {
  if (is_owner(world)) search_doubted(world, release_islands);
  rbl_clear_roster(world, ROSTER_DOUBTED);
  rbl_commit(world);
}
