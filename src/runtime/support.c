/* SPDX-License-Identifier: MIT
 * Finds what still stands after a break, and makes islands of the rest.
 *
 * Each standing chunk knows the next one on some path to an anchor. A break then looks only at the chunks whose paths
 * ran through it, and not at the whole building. */
#include "state.h"

/* Across one of a chunk's listed bonds. A failed one leads back to the chunk. */
static uint32_t neighbour(const rubble_instance* in, uint32_t chunk, uint32_t position) {
  const uint32_t bond = listed_bond(in, position);
  return in->bond_flags[bond] & BOND_FAILED ? chunk : across(in, bond, chunk);
}

static int is_unplaced(const rubble_instance* in, uint32_t chunk) {
  return in->links[chunk].body == UNPLACED && !(in->links[chunk].flags & CHUNK_BROKEN);
}

/* Chunks linked through `next`. A flood uses one as its queue. */
typedef struct chain {
  uint32_t first, last;
} chain;

static void append(rubble_instance* in, chain* chunks, uint32_t chunk, uint32_t body, uint32_t holder) {
  in->links[chunk] = LITERAL(chunk_links){body, RUBBLE_NONE, holder, in->links[chunk].flags};
  if (chunks->first == RUBBLE_NONE)
    chunks->first = chunk;
  else
    in->links[chunks->last].next = chunk;
  chunks->last = chunk;
}

/* Adds every unplaced chunk that bonds lead to. */
static void flood(rubble_instance* in, chain* chunks, uint32_t body) {
  for (uint32_t chunk = chunks->first; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    const rubble_span bonds = chunk_row(in, chunk)->bonds;
    for (uint32_t i = bonds.first; i < bonds.first + bonds.count; ++i) {
      const uint32_t other = neighbour(in, chunk, i);
      if (is_unplaced(in, other)) append(in, chunks, other, body, chunk);
    }
  }
}

/* Puts the lowest chunk first, so that every peer gives the body the same name. */
static uint32_t name_island(rubble_instance* in, chain island) {
  uint32_t lowest = island.first, before_lowest = RUBBLE_NONE;
  for (uint32_t chunk = island.first; chunk != island.last; chunk = in->links[chunk].next) {
    if (in->links[chunk].next > lowest) continue;
    lowest = in->links[chunk].next;
    before_lowest = chunk;
  }
  if (before_lowest != RUBBLE_NONE) {
    in->links[before_lowest].next = in->links[lowest].next;
    in->links[lowest].next = island.first;
  }
  return lowest;
}

static void append_part(rubble_instance* in, chain* chunks, uint32_t part) {
  const rubble_span span = part_row(in, part)->chunks;
  for (uint32_t chunk = span.first; chunk < span.first + span.count; ++chunk)
    if (!is_unplaced(in, chunk)) return; /* an intact part is never in two bodies */
  for (uint32_t chunk = span.first; chunk < span.first + span.count; ++chunk)
    append(in, chunks, chunk, RUBBLE_NONE, RUBBLE_NONE);
}

/* Makes one body of these parts and all that are bonded to them, such as the fragments of a door broken by hand. */
static void spawn_parts(rubble_instance* in, uint32_t first_part, uint32_t end_part) {
  chain chunks = {RUBBLE_NONE, RUBBLE_NONE};
  for (uint32_t part = first_part; part < end_part; ++part) append_part(in, &chunks, part);
  for (uint32_t chunk = chunks.first; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    const rubble_span bonds = chunk_row(in, chunk)->bonds;
    for (uint32_t i = bonds.first; i < bonds.first + bonds.count; ++i)
      append_part(in, &chunks, chunk_row(in, neighbour(in, chunk, i))->part);
  }
  if (chunks.first != RUBBLE_NONE) rbl_add_body(in, name_island(in, chunks), &in->standing, BODY_WHOLE);
}

void rbl_place_whole(rubble_instance* in) {
  const uint32_t count = in->bundle.chunks.count;
  in->standing_count = count;
  chain held = {RUBBLE_NONE, RUBBLE_NONE};
  for (uint32_t chunk = 0; chunk < count; ++chunk)
    if (chunk_row(in, chunk)->flags & RUBBLE_ANCHORED) append(in, &held, chunk, RUBBLE_STANDING, RUBBLE_NONE);
  flood(in, &held, RUBBLE_STANDING);

  for (uint32_t part = 0; part < in->bundle.parts.count; ++part)
    if (part_row(in, part)->flags & RUBBLE_MOVABLE) spawn_parts(in, part, part + 1);
  if (held.first == RUBBLE_NONE) spawn_parts(in, 0, in->bundle.parts.count);

  /* A level must not crumble as it loads, so what the artist left floating stays until something breaks. */
  in->has_floating = 0;
  for (uint32_t chunk = 0; chunk < count; ++chunk) {
    if (!is_unplaced(in, chunk)) continue;
    in->links[chunk].body = RUBBLE_STANDING;
    in->has_floating = 1;
  }
}

/* Gives a body to each of the first `count` chunks in `scratch` that is unplaced. */
static void make_bodies(rubble_instance* in, uint32_t count, const body_state* parent) {
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t chunk = in->scratch[i];
    if (in->links[chunk].body != UNPLACED) continue;
    chain island = {RUBBLE_NONE, RUBBLE_NONE};
    append(in, &island, chunk, RUBBLE_NONE, RUBBLE_NONE);
    if (!(in->links[chunk].flags & CHUNK_BROKEN)) flood(in, &island, RUBBLE_NONE);
    rbl_add_body(in, name_island(in, island), parent, 0);
  }
}

static void unplace(rubble_instance* in, uint32_t chunk, uint32_t* count) {
  if (in->links[chunk].body != RUBBLE_STANDING) return;
  in->links[chunk].body = UNPLACED;
  in->scratch[(*count)++] = chunk;
}

/* Lists in `scratch` the standing chunks that broke, and those with no path left that is known to be good. */
static uint32_t unplace_dependants(rubble_instance* in) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < in->breaking.count; ++i) unplace(in, in->breaking.items[i], &count);
  int changed = count > 0;
  for (uint32_t i = 0; i < in->loosened.count; ++i) {
    const chunk_links* links = &in->links[in->loosened.items[i]];
    changed |= links->body == RUBBLE_STANDING;
    if (links->holder != RUBBLE_NONE) unplace(in, in->loosened.items[i], &count);
  }
  in->standing_changed |= changed;
  if (changed && in->has_floating) {
    in->has_floating = 0;
    for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk)
      if (in->links[chunk].holder == RUBBLE_NONE && !(chunk_row(in, chunk)->flags & RUBBLE_ANCHORED))
        unplace(in, chunk, &count);
  }
  for (uint32_t done = 0; done < count; ++done) {
    const uint32_t chunk = in->scratch[done];
    const rubble_span bonds = chunk_row(in, chunk)->bonds;
    for (uint32_t i = bonds.first; i < bonds.first + bonds.count; ++i) {
      const uint32_t other = neighbour(in, chunk, i);
      if (in->links[other].holder == chunk) unplace(in, other, &count);
    }
  }
  return count;
}

static uint32_t standing_neighbour(const rubble_instance* in, uint32_t chunk) {
  const rubble_span bonds = chunk_row(in, chunk)->bonds;
  for (uint32_t i = bonds.first; i < bonds.first + bonds.count; ++i) {
    const uint32_t other = neighbour(in, chunk, i);
    if (in->links[other].body == RUBBLE_STANDING) return other;
  }
  return RUBBLE_NONE;
}

static void break_standing(rubble_instance* in) {
  const uint32_t count = unplace_dependants(in);
  chain held = {RUBBLE_NONE, RUBBLE_NONE};
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t chunk = in->scratch[i];
    const uint32_t holder = is_unplaced(in, chunk) ? standing_neighbour(in, chunk) : RUBBLE_NONE;
    if (holder != RUBBLE_NONE) append(in, &held, chunk, UNPLACED, holder);
  }
  /* Only now, so that paths lead out of the damaged region and stay short. */
  for (uint32_t chunk = held.first; chunk != RUBBLE_NONE; chunk = in->links[chunk].next)
    in->links[chunk].body = RUBBLE_STANDING;
  flood(in, &held, RUBBLE_STANDING);
  make_bodies(in, count, &in->standing);
}

static void split(rubble_instance* in, uint32_t body) {
  const body_state parent = in->bodies[body];
  uint32_t count = 0;
  for (uint32_t chunk = body; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) in->scratch[count++] = chunk;
  rbl_remove_body(in, body, UNPLACED);
  make_bodies(in, count, &parent);
}

/* The rest of a group follows gently, the way that the hit went. */
static void break_group_of(rubble_instance* in, uint32_t hit_chunk) {
  const uint32_t group = chunk_row(in, hit_chunk)->group;
  const chunk_hit hit = in->hits[hit_chunk];
  const vec3 kick = scale(unit(hit.kick, hit.kick), least(length(hit.kick), in->settings.least_break_speed));
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) {
    const rubble_chunk* row = chunk_row(in, chunk);
    if (row->group != group || row->flags & RUBBLE_UNBREAKABLE) continue;
    in->links[chunk].flags |= CHUNK_BROKEN;
    if (in->breaking.contains[chunk]) continue;
    set_add(&in->breaking, chunk);
    in->hits[chunk].kick = kick;
    in->hits[chunk].break_volume = hit.break_volume;
  }
}

static void list_bodies_to_split(rubble_instance* in, const index_set* chunks) {
  for (uint32_t i = chunks->count; i-- > 0;) {
    const uint32_t body = in->links[chunks->items[i]].body;
    if (is_loose(in, body) && !(in->bodies[body].flags & BODY_BROKEN_OFF)) set_add(&in->walked, body);
  }
}

void rbl_break(rubble_instance* in) {
  if (in->breaking.count + in->loosened.count == 0) return;
  for (uint32_t i = 0; i < in->breaking.count; ++i) {
    const uint32_t chunk = in->breaking.items[i];
    if (!(in->links[chunk].flags & CHUNK_BROKEN) && chunk_row(in, chunk)->group != RUBBLE_NONE)
      break_group_of(in, chunk);
    in->links[chunk].flags |= CHUNK_BROKEN;
  }
  for (uint32_t i = 0; i < in->breaking.count; ++i) rbl_plan_escape(in, in->breaking.items[i]);
  list_bodies_to_split(in, &in->breaking);
  list_bodies_to_split(in, &in->loosened);
  break_standing(in);
  for (uint32_t i = 0; i < in->walked.count; ++i) split(in, in->walked.items[i]);
  set_clear(&in->walked);
  set_clear(&in->breaking);
  set_clear(&in->loosened);
  rbl_wake_unsupported(in);
}
