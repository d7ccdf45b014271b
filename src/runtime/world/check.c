/* SPDX-License-Identifier: MIT
 * Walks the invariants of a world. Each function returns the first that does not hold, or null. */
#include "../statics/assembly.h"
#include "instance.h"

#define REQUIRE(condition) \
  if (!(condition)) return #condition

static const char* check_set(const index_set* set, uint32_t size) {
  uint32_t marked = 0;
  for (uint32_t i = 0; i < size; ++i) marked += set->contains[i];
  REQUIRE(marked == set->count);
  for (uint32_t i = 0; i < set->count; ++i) REQUIRE(set->items[i] < size && set->contains[set->items[i]]);
  return NULL;
}

static const char* check_chunk(const rubble_instance* in, uint32_t chunk) {
  const uint32_t flags = in->ledger.chunks[chunk], body = body_of(in, chunk);
  REQUIRE(body == RUBBLE_STANDING || body == RUBBLE_NONE || is_body(in, body));
  REQUIRE(!(flags & CHUNK_BROKEN) || body == RUBBLE_NONE || (body == chunk && body_named(in, body)->chunk_count == 1));
  REQUIRE(!(flags & (CHUNK_DOOMED | CHUNK_BROKEN)) || !(chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE));
  REQUIRE(body != RUBBLE_NONE || flags & CHUNK_DISCARDED);
  REQUIRE(!rbl_break_is_unshown(in, chunk) || in->ledger.waiting.contains[chunk]);
  REQUIRE(body == RUBBLE_STANDING || body == RUBBLE_NONE || carrier(in, chunk)->flags & BODY_WHOLE ||
          in->ledger.parts[chunk_row(in->bundle, chunk)->part] & PART_SWAPPED);
  REQUIRE(!is_roused(in) || body != RUBBLE_STANDING || stands(in, in->footing.island_of[chunk]));
  REQUIRE(!is_roused(in) || (body == chunk) == (body_named(in, chunk)->flags & BODY_ALIVE));
  return NULL;
}

static const char* check_body(const rubble_instance* in, uint32_t id) {
  const body_state* body = body_named(in, id);
  uint32_t count = 0;
  FOR_CHAIN (chunk, in->bodies.links, id)
    REQUIRE(chunk >= id && body_of(in, chunk) == id && ++count <= body->chunk_count);
  REQUIRE(count == body->chunk_count && !body->footholds);
  REQUIRE(body->flags & (BODY_ANNOUNCED | BODY_WHOLE) || in->events.added.contains[id]);
  REQUIRE(body->flags & BODY_ANNOUNCED || is_listed(in, ROSTER_ANNOUNCING));
  REQUIRE(!(body->flags & BODY_ESCAPING) || in->bodies.escaping.contains[id]);
  REQUIRE(!(rbl_expiry(in, body) < in->bodies.next_expiry) || in->ledger.chunks[id] & CHUNK_DISCARDED);
  if (!(body->flags & BODY_FROZEN)) return NULL;
  REQUIRE(in->bodies.frozen.contains[id] && !(body->flags & BODY_PROP));
  REQUIRE(body->flags & BODY_PINNED || body->support_count > 0);
  for (const support* on = body->supports; on < body->supports + body->support_count; ++on)
    REQUIRE(!on->instance ||
            (is_static(on->instance, (uint32_t)on->number) && (on->instance == in || on->instance->bodies.has_guests)));
  return NULL;
}

static const char* check_bodies(const rubble_instance* in) {
  uint32_t standing = 0, bodies = 0, debris = 0;
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk) {
    const char* fault = check_chunk(in, chunk);
    if (!fault && is_body(in, chunk)) fault = check_body(in, chunk);
    if (fault) return fault;
    standing += (uint32_t)stands(in, chunk);
    bodies += (uint32_t)is_body(in, chunk);
    debris += is_body(in, chunk) && !(body_named(in, chunk)->flags & (BODY_PROP | BODY_FADING));
  }
  REQUIRE(standing == in->bodies.standing_count && bodies == in->bodies.count && debris == in->bodies.debris_count);
  REQUIRE((bodies > 0) == is_listed(in, ROSTER_LOOSE));
  for (uint32_t bond = 0; bond < in->bundle->bonds.count; ++bond) {
    const uint32_t* ends = bond_row(in->bundle, bond)->chunks;
    REQUIRE(!(in->ledger.bonds[bond] & BOND_BROKEN) ==
            !((in->ledger.chunks[ends[0]] | in->ledger.chunks[ends[1]]) & CHUNK_BROKEN));
    /* A bundle may bond a movable part to what stands, which no baked one does. */
    REQUIRE(!bond_holds(in, bond) || body_of(in, ends[0]) == body_of(in, ends[1]) ||
            in->shared->links[ends[0]].body != in->shared->links[ends[1]].body);
  }
  return NULL;
}

static const char* check_chipped_chunk(const rubble_instance* in, uint32_t chunk) {
  const chip_table* table = in->chips;
  const int is_unshown = table->unshown.contains[chunk];
  uint32_t off = 0;
  FOR_SPAN (chip, chips_of(in->bundle, chunk)) {
    REQUIRE(!(table->flags[chip] & CHIP_REACHED) && (is_lost(in, chip) || table->flags[chip] == 0));
    REQUIRE(is_off(in, chip) == is_lost(in, chip) || is_unshown);
    REQUIRE(is_off(in, chip) || table->flights[chip].stage == FLIGHT_NONE);
    off += (uint32_t)is_off(in, chip);
  }
  REQUIRE(off == table->chunks[chunk].off_count);
  REQUIRE(!is_unshown || in->ledger.waiting.contains[chunk]);
  if (off == 0 || !is_present(in, chunk)) return NULL;
  const rubble_chunk* row = chunk_row(in->bundle, chunk);
  REQUIRE(!has_shattered(in, chunk) && !(row->flags & RUBBLE_UNBREAKABLE));
  REQUIRE(in->ledger.parts[row->part] & PART_SWAPPED && (!stands(in, chunk) || table->chunks[chunk].is_at_a_hole));
  REQUIRE(is_unshown || rbl_share_gone(in, chunk) < BREAKING_SHARE || in->ledger.chunks[chunk] & CHUNK_BROKEN);
  return NULL;
}

/* Adds to `counted` the loose chips that count against the budget. */
static const char* check_flights(const rubble_instance* in, uint32_t* counted) {
  const chip_table* table = in->chips;
  uint32_t loose = 0;
  for (uint32_t i = 0; i < table->launched_count; ++i) {
    const flight* path = &table->flights[table->launched[i]];
    const int is_shrinking = path->gone_at < INFINITY;
    REQUIRE(is_off(in, table->launched[i]) && (is_shrinking || (i >= table->oldest && path->stage != FLIGHT_NONE)));
    REQUIRE(table->moving.contains[table->launched[i]] ==
            (path->stage != FLIGHT_NONE && (is_shrinking || path->stage != FLIGHT_RESTING)));
    loose += path->stage != FLIGHT_NONE;
    *counted += !is_shrinking;
  }
  REQUIRE(loose == table->loose_count && (loose == 0 || is_listed(in, ROSTER_CHIPPED)));
  REQUIRE(table->moved.count == 0 || is_listed(in, ROSTER_ANNOUNCING));
  return NULL;
}

static const char* check_chips(const rubble_instance* in, uint32_t* counted) {
  REQUIRE(!is_roused(in) || in->bundle->tier != RUBBLE_TIER_INTACT);
  REQUIRE(!in->chips == !(is_roused(in) && in->bundle->chips.count > 0));
  const chip_table* table = in->chips;
  if (!table) return NULL;
  const index_set* const of_chunks[] = {&table->unshown, &table->untold, &table->unchecked, &table->reshaped};
  const index_set* const of_chips[] = {&table->unsent, &table->moving, &table->moved};
  const char* fault = check_flights(in, counted);
  for (int i = 0; !fault && i < 4; ++i) fault = check_set(of_chunks[i], chunk_count(in));
  for (int i = 0; !fault && i < 3; ++i) fault = check_set(of_chips[i], in->bundle->chips.count);
  for (uint32_t chunk = 0; !fault && chunk < chunk_count(in); ++chunk) fault = check_chipped_chunk(in, chunk);
  return fault;
}

static const char* check_footing(const rubble_instance* in) {
  FOR_JUNCTIONS (pair, in) {
    REQUIRE(pair->ends[0]->settings.id < pair->ends[1]->settings.id && pair->pattern->users > 0);
    REQUIRE(rbl_find_junction(partner(pair, in), in) == pair);
    FOR_JOINS (row, pair) REQUIRE(holds_of(in, row->chunks[side_of(pair, in)]) & HOLD_JOIN);
  }
  REQUIRE(!in->footing.is_fresh || is_listed(in, ROSTER_PLACED));
  REQUIRE(!in->loads.assembly || is_roused(in));
  return NULL;
}

static const char* check_instance(const rubble_instance* in) {
  REQUIRE(in->ledger.breaking.count + in->ledger.loosened.count + in->walked.count == 0);
  REQUIRE(!rbl_has_timers(in) || is_listed(in, ROSTER_AWAKE));
  REQUIRE(is_roused(in) || !is_listed(in, ROSTER_AWAKE));
  REQUIRE(rbl_look_up(&in->world->ids, in->settings.id, NULL) == &in->by_id);
  const index_set* const sets[] = {
      &in->bodies.frozen, &in->bodies.escaping, &in->ledger.waiting, &in->ledger.discarding,
      &in->inbox.placing, &in->events.added,    &in->outbox.damage,  NULL};
  const char* fault = check_bodies(in);
  for (const index_set* const* set = sets; !fault && *set; ++set) fault = check_set(*set, chunk_count(in));
  return fault ? fault : check_footing(in);
}

const char* rubble_check_world(const rubble_world* world) {
  REQUIRE(world && !world->rosters[ROSTER_CHANGED].first && !world->rosters[ROSTER_FOUND].first);
  uint32_t instances = 0, debris = 0, chips = 0, roused_chunks = 0;
  FOR_ROSTER (in, world, ROSTER_ALL) {
    const char* fault = check_instance(in);
    if (!fault) fault = check_chips(in, &chips);
    if (fault) return fault;
    ++instances;
    debris += in->bodies.debris_count;
    roused_chunks += is_roused(in) ? chunk_count(in) : 0;
  }
  REQUIRE(instances == world->ids.count && instances == world->cells.count && debris == world->debris_count);
  REQUIRE(chips == world->chips.count);
  REQUIRE(roused_chunks == world->roused_chunks && roused_chunks <= world->ranked.capacity);
  for (int list = 0; list < ROSTERS; ++list)
    FOR_ROSTER (in, world, list) REQUIRE(is_listed(in, (roster)list) && is_listed(in, ROSTER_ALL));
  for (const assembly* whole = world->assemblies; whole; whole = whole->next)
    FOR_MEMBERS (in, whole) REQUIRE(in->loads.assembly == whole);
  return NULL;
}
