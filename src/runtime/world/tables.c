/* SPDX-License-Identifier: MIT
 * An instance's tables: borrowed while it is untouched, its own once it is roused, and emptied when it respawns. */
#include <string.h>

#include "instance.h"

/* The sets of chunks and bodies that say what is shown. A respawn empties them. */
#define SHOWN_SETS(in)                                                                                                 \
  &(in)->bodies.frozen, &(in)->bodies.escaping, &(in)->ledger.waiting, &(in)->ledger.discarding, &(in)->inbox.placing, \
      &(in)->outbox.placements, &(in)->events.removed, &(in)->events.added, &(in)->events.toggled,                     \
      &(in)->events.escape_toggled, &(in)->events.moved, &(in)->events.pushed, &(in)->events.faded,                    \
      &(in)->events.parted, &(in)->events.damaged
#define CHUNK_SETS(in)                                                                                          \
  SHOWN_SETS(in), &(in)->ledger.breaking, &(in)->ledger.loosened, &(in)->outbox.damage, &(in)->outbox.releases, \
      &(in)->outbox.discards, &(in)->walked

void rbl_borrow_tables(rubble_instance* in) {
  uint8_t* zeros = in->shared->zeros;
  in->ledger.chunks = in->ledger.bonds = in->ledger.parts = in->bodies.parted = zeros;
  in->bodies.links = in->shared->links;
  in->bodies.states = (body_state*)(void*)(in + 1);
  index_set* const sets[] = {CHUNK_SETS(in), &in->events.cracked, &in->events.swapped, &in->outbox.bonds, NULL};
  for (index_set* const* set = sets; *set; ++set) (*set)->contains = zeros;
}

static void lay_out_tables(rubble_instance* in, layout* block) {
  const rubble_bundle* b = in->bundle;
  const uint32_t chunks = b->chunks.count, peers = in->world->settings.peer_count;
  in->ledger.chunks = TAKE(block, chunks, uint8_t);
  in->ledger.bonds = TAKE(block, b->bonds.count, uint8_t);
  in->ledger.parts = TAKE(block, b->parts.count, uint8_t);
  in->ledger.lost = TAKE(block, (uint64_t)chunks * peers, uint16_t);
  in->ledger.hits = TAKE(block, chunks, chunk_hit);
  in->bodies.links = TAKE(block, chunks, chunk_links);
  in->bodies.states = TAKE(block, chunks, body_state);
  in->bodies.parted = TAKE(block, b->overlaps.count, uint8_t);
  in->footing.island_of = TAKE(block, chunks, uint32_t);
  in->footing.islands = TAKE(block, chunks, island);
  in->loads.applied = TAKE(block, chunks, wrench);
  in->loads.material = TAKE(block, chunks, float);
  in->loads.borne = TAKE(block, chunks, float);
  in->loads.figures = TAKE(block, b->bonds.count, wrench);
  in->outbox.pushes = TAKE(block, MOST_PUSHES, unsent_push);
  in->inbox.peers = TAKE(block, peers, peer_state);
  in->inbox.placements = TAKE(block, chunks, placement);
  in->scratch = TAKE(block, chunks, uint32_t);
  in->forces = TAKE(block, chunks, float);
  in->shielding = TAKE(block, in->shared->tree.count, uint8_t);
  take_set(block, &in->events.cracked, b->parts.count);
  take_set(block, &in->events.swapped, b->parts.count);
  take_set(block, &in->outbox.bonds, b->bonds.count);
  index_set* const sets[] = {CHUNK_SETS(in), NULL};
  for (index_set* const* set = sets; *set; ++set) take_set(block, *set, chunks);
  rbl_lay_out_chips(in, block);
}

static int make_room_to_rank(rubble_world* world, uint64_t chunks) {
  if (chunks <= world->ranked.capacity) return 1;
  const uint64_t capacity = chunks + world->ranked.capacity / 2;
  void* rows = capacity < RUBBLE_NONE ? rbl_allocate(&world->memory, capacity * sizeof(ranked_chunk)) : NULL;
  if (!rows) return 0;
  rbl_release(&world->memory, world->ranked.rows);
  world->ranked = LITERAL(ranking){(ranked_chunk*)rows, 0, (uint32_t)capacity};
  return 1;
}

static int takes_whole_from_game(const rubble_instance* in) {
  rubble_world* world = in->world;
  const rubble_level* level = &world->settings.level;
  const rubble_bundle* whole = level->open_whole ? level->open_whole(level->user, in) : NULL;
  return whole && rbl_complete_structure(&world->memory, &world->structures, in->shared, whole);
}

int rbl_open_rest(const rubble_instance* in) {
  return in->bundle->tier != RUBBLE_TIER_INTACT || takes_whole_from_game(in) ||
         rbl_open_on_demand(&in->world->memory, in->shared);
}

void rbl_open_all_chunks(const rubble_instance* in) {
  if (in->bundle->tier != RUBBLE_TIER_ON_DEMAND || takes_whole_from_game(in)) return;
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk) rbl_unpack_chunk(in->bundle, chunk);
}

int rbl_rouse(rubble_instance* in) {
  if (is_roused(in)) return 1;
  rubble_world* world = in->world;
  if (!rbl_open_rest(in)) return 0;
  rubble_instance measured = *in;
  layout block = {NULL, 0};
  lay_out_tables(&measured, &block);
  if (!make_room_to_rank(world, (uint64_t)world->roused_chunks + chunk_count(in)) ||
      !allocate_layout(&world->memory, &block))
    return 0;
  const body_state* wholes = in->bodies.states;
  in->tables = block.base;
  lay_out_tables(in, &block);
  world->roused_chunks += chunk_count(in);
  memcpy(in->bodies.links, in->shared->links, sizeof(chunk_links) * chunk_count(in));
  for (uint32_t i = 0; i < in->shared->whole_count; ++i) *body_named(in, in->shared->wholes[i]) = wholes[i];
  rbl_regroup(in, 0);
  return 1;
}

static void forget_what_is_shown(rubble_instance* in) {
  const rubble_bundle* b = in->bundle;
  index_set* const sets[] = {SHOWN_SETS(in), &in->events.cracked, &in->events.swapped, NULL};
  for (index_set* const* set = sets; *set; ++set) set_clear(*set);
  for (uint32_t bond = 0; bond < b->bonds.count; ++bond) in->ledger.bonds[bond] &= BOND_DOOMED;
  memcpy(in->bodies.links, in->shared->links, sizeof(chunk_links) * b->chunks.count);
  memset(in->inbox.placements, 0, sizeof(placement) * b->chunks.count);
  memset(in->bodies.states, 0, sizeof(body_state) * b->chunks.count);
  memset(in->ledger.parts, 0, b->parts.count);
  memset(in->bodies.parted, 0, b->overlaps.count);
  rbl_respawn_chips(in);
  FOR_JUNCTIONS (pair, in) rbl_restore_overlaps(pair);
  for (uint32_t chunk = 0; chunk < b->chunks.count; ++chunk) {
    chunk_hit* hit = &in->ledger.hits[chunk];
    in->ledger.chunks[chunk] &= CHUNK_LEDGER;
    if (in->ledger.chunks[chunk] & CHUNK_DISCARDED) set_add(&in->ledger.discarding, chunk);
    hit->wait = WAIT_NONE;
    hit->escape_seconds = 0;
    if (in->outbox.damage.contains[chunk]) continue;
    hit->kick = vec(0, 0, 0);
    hit->loudness = 0;
  }
  rbl_regroup(in, 0);
}

void rbl_respawn(rubble_instance* in) {
  rbl_evict(in, 1);
  rbl_forget_sounds(in);
  rbl_leave_assembly(in);
  rbl_delist(in, ROSTER_UNSETTLED);
  in->loads.has_figures = 0;
  in->world->debris_count -= in->bodies.debris_count;
  in->bodies.count = in->bodies.debris_count = 0;
  in->bodies.standing_count = chunk_count(in);
  in->bodies.next_expiry = INFINITY;
  in->events.must_clear = 1;
  in->events.next_part = in->events.next_whole = 0;
  if (is_roused(in)) forget_what_is_shown(in);
  for (uint32_t i = 0; i < in->shared->whole_count; ++i)
    rbl_add_body(in, in->shared->wholes[i], &in->bodies.standing, BODY_WHOLE | BODY_PROP);
  RBL_ASSERT(in->bodies.standing_count == in->shared->standing_count);
  if (in->loads.has_applied) rbl_unsettle(in, 0);
  rbl_enlist(in, ROSTER_CHANGED);
}
