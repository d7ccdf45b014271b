/* SPDX-License-Identifier: MIT
 * Finds what still stands after a break, and makes bodies of the rest. */
#include "../world/instance.h"

/* `seed` is UNPLACED. A broken chunk is an island of its own, since rbl_break has failed its bonds. */
static chain island_from(rubble_instance* in, uint32_t seed) {
  chain found = empty_chain();
  rbl_append(in->bodies.links, &found, seed, RUBBLE_STANDING);
  rbl_flood(in->shared, in->bodies.links, &found, in->ledger.bonds, BOND_FAILED | BOND_BROKEN);
  return found;
}

static island holds_on(rubble_instance* in, chain chunks) {
  island found = {.search = 0};
  /* The owner's copy may stand on its baked anchors, if it was reset over a ruin that this peer placed whole. */
  const int is_unsure = !is_owner(in->world) && in->footing.holds && !in->footing.touches_level;
  FOR_CHAIN (chunk, in->bodies.links, chunks.first) {
    in->footing.island_of[chunk] = chunks.first;
    if (in->ledger.chunks[chunk] & (CHUNK_RELEASED | CHUNK_BROKEN)) continue;
    if (was_anchor(in, chunk)) found.has_anchor = 1;
    if (holds_of(in, chunk) & HOLD_JOIN || (is_unsure && chunk_row(in->bundle, chunk)->flags & RUBBLE_ANCHORED))
      found.has_join = 1;
  }
  return found;
}

/* Another peer, or a saved game, may find other holds than were found here. So the owner releases all that falls. */
static void drop_island(rubble_instance* in, chain chunks) {
  const uint32_t id = rbl_name_island(in->bodies.links, chunks);
  rbl_add_body(in, id, &in->bodies.standing, 0);
  FOR_CHAIN (chunk, in->bodies.links, id) in->loads.applied[chunk] = LITERAL(wrench){vec(0, 0, 0), vec(0, 0, 0)};
  if (!is_owner(in->world) || !in->footing.holds || in->ledger.chunks[id] & CHUNK_BROKEN) return;
  FOR_CHAIN (chunk, in->bodies.links, id) rbl_release_chunk(in, chunk);
}

void rbl_regroup(rubble_instance* in, int drops) {
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk)
    if (stands(in, chunk)) in->bodies.links[chunk].body = UNPLACED;
  for (uint32_t seed = 0; seed < chunk_count(in); ++seed) {
    if (body_of(in, seed) != UNPLACED) continue;
    const chain chunks = island_from(in, seed);
    const island found = in->footing.islands[seed] = holds_on(in, chunks);
    if (drops && !found.has_anchor && !found.has_join) drop_island(in, chunks);
  }
}

/* Whether bonds still lead to all the chunks of a body, which are in `scratch`. It leaves them linked as they were. */
static int holds_together(rubble_instance* in, uint32_t id, uint32_t count) {
  chunk_links* links = in->bodies.links;
  if (in->ledger.chunks[id] & CHUNK_BROKEN) return 0;
  FOR_CHAIN (chunk, links, id) links[chunk].body = UNPLACED;
  uint32_t reached = 0;
  FOR_CHAIN (chunk, links, island_from(in, id).first) ++reached;
  chain as_before = empty_chain();
  for (uint32_t i = 0; i < count; ++i) rbl_append(links, &as_before, in->scratch[i], id);
  return reached == count;
}

static void split(rubble_instance* in, uint32_t id) {
  const body_state parent = *body_named(in, id);
  uint32_t count = 0;
  FOR_CHAIN (chunk, in->bodies.links, id) in->scratch[count++] = chunk;
  if (!(parent.flags & (BODY_WHOLE | BODY_BREAKS_UP)) && holds_together(in, id, count)) return;
  rbl_remove_body(in, id, UNPLACED);
  for (uint32_t i = 0; i < count; ++i)
    if (body_of(in, in->scratch[i]) == UNPLACED)
      rbl_add_body(in, rbl_name_island(in->bodies.links, island_from(in, in->scratch[i])), &parent, 0);
}

static void break_off(rubble_instance* in, uint32_t chunk) {
  in->ledger.chunks[chunk] |= CHUNK_BROKEN;
  FOR_BONDS (listed, in->shared, chunk) in->ledger.bonds[listed->bond] |= BOND_BROKEN;
}

/* The rest of a group follows gently, the way that the hit went. */
static void break_group_of(rubble_instance* in, uint32_t hit_chunk) {
  const uint32_t group = chunk_row(in->bundle, hit_chunk)->group;
  const chunk_hit hit = in->ledger.hits[hit_chunk];
  const vec3 kick = scale(unit(hit.kick, hit.kick), least(length(hit.kick), in->world->settings.least_break_speed));
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk) {
    const rubble_chunk* row = chunk_row(in->bundle, chunk);
    if (row->group != group || row->flags & RUBBLE_UNBREAKABLE) continue;
    break_off(in, chunk);
    if (in->ledger.breaking.contains[chunk]) continue;
    set_add(&in->ledger.breaking, chunk);
    in->ledger.hits[chunk].kick = kick;
    in->ledger.hits[chunk].loudness = hit.loudness;
  }
}

/* Empties `chunks`, and lists their loose bodies in `walked`. Returns whether any of them stands. */
static int list_bodies_to_split(rubble_instance* in, index_set* chunks) {
  int any_stands = 0;
  while (chunks->count > 0) {
    const uint32_t id = body_of(in, set_pop(chunks));
    any_stands |= id == RUBBLE_STANDING;
    if (is_loose(in, id) && !(body_named(in, id)->flags & BODY_BROKEN_OFF)) set_add(&in->walked, id);
  }
  return any_stands;
}

void rbl_break(rubble_instance* in) {
  index_set* breaking = &in->ledger.breaking;
  if (breaking->count + in->ledger.loosened.count == 0) return;
  for (uint32_t i = 0; i < breaking->count; ++i) {
    const uint32_t chunk = breaking->items[i];
    if (!(in->ledger.chunks[chunk] & CHUNK_BROKEN) && chunk_row(in->bundle, chunk)->group != RUBBLE_NONE)
      break_group_of(in, chunk);
    break_off(in, chunk);
  }
  rbl_plan_escapes(in);
  const int broke_standing = list_bodies_to_split(in, breaking);
  if (list_bodies_to_split(in, &in->ledger.loosened) || broke_standing) {
    rbl_regroup(in, 1);
    rbl_doubt(in);
    rbl_unsettle(in, 1);
  }
  for (uint32_t i = 0; i < in->walked.count; ++i) split(in, in->walked.items[i]);
  set_clear(&in->walked);
  rbl_enlist(in, ROSTER_CHANGED);
}
