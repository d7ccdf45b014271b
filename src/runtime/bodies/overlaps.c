/* SPDX-License-Identifier: MIT
 * Decides which contacts between chunks the engine should drop. */
#include "../world/instance.h"

#define LEAST_BEARING_COSINE 0.65f /* about 50 degrees from the vertical */

static const uint32_t* overlap_row(const rubble_instance* in, uint32_t pair) {
  return RUBBLE_ROW(rubble_overlap, in->bundle->overlaps, pair)->chunks;
}

static int overlaps_within(const rubble_instance* in, uint32_t chunk, uint32_t other_chunk) {
  const uint32_t higher = chunk > other_chunk ? chunk : other_chunk, lower = chunk ^ other_chunk ^ higher;
  for (uint32_t low = 0, high = in->bundle->overlaps.count; low < high;) {
    const uint32_t middle = low + (high - low) / 2, *pair = overlap_row(in, middle);
    if (pair[0] == lower && pair[1] == higher) return !in->bodies.parted[middle];
    if (pair[0] < lower || (pair[0] == lower && pair[1] < higher))
      low = middle + 1;
    else
      high = middle;
  }
  return 0;
}

static int is_unparted(const junction* pair, const join* row) {
  return row->overlaps && !pair->parted[row - pair->pattern->joins];
}

/* A wall that was sunk in a floor must not drop through it. */
static int is_ignored(const junction* pair, const join* row) {
  if (!is_unparted(pair, row)) return 0;
  const float rise = dot(world_direction(&pair->ends[0]->bodies.standing, row->normal), pair->ends[0]->world->up);
  const int lower = rise < 0;
  return fabsf(rise) < LEAST_BEARING_COSINE || !stands(pair->ends[lower], row->chunks[lower]);
}

/* RUBBLE_NONE names every chunk of an intact part. */
static int names(const rubble_instance* in, uint32_t name, uint32_t chunk) {
  return name == RUBBLE_NONE ? !(in->ledger.parts[chunk_row(in->bundle, chunk)->part] & PART_SWAPPED) : name == chunk;
}

static int overlaps_an_intact_part(const rubble_instance* in, uint32_t name) {
  for (uint32_t pair = 0; pair < in->bundle->overlaps.count; ++pair) {
    const uint32_t* chunks = overlap_row(in, pair);
    if (in->bodies.parted[pair] || body_of(in, chunks[0]) == body_of(in, chunks[1])) continue;
    for (int end = 0; end < 2; ++end)
      if (names(in, name, chunks[end]) && names(in, RUBBLE_NONE, chunks[!end])) return 1;
  }
  return 0;
}

static int escapes_from(const rubble_instance* in, uint32_t chunk, const rubble_instance* other, uint32_t other_chunk) {
  if (chunk == RUBBLE_NONE || !(carrier(in, chunk)->flags & BODY_ESCAPING)) return 0;
  if (other_chunk == RUBBLE_NONE) return other->bodies.standing_count > 0;
  const uint32_t flags = carrier(other, other_chunk)->flags;
  return flags & BODY_FROZEN || !(flags & (BODY_BROKEN_OFF | BODY_WHOLE));
}

int rubble_ignores_contact(const rubble_instance* in, uint32_t chunk, const rubble_instance* other,
                           uint32_t other_chunk) {
  if (!in || !other || (chunk >= chunk_count(in) && chunk != RUBBLE_NONE) ||
      (other_chunk >= chunk_count(other) && other_chunk != RUBBLE_NONE))
    return 0;
  const junction* pair = in == other ? NULL : rbl_find_junction(in, other);
  if (in != other && (!pair || pair->pattern->count == 0)) return 0;
  if (escapes_from(in, chunk, other, other_chunk) || escapes_from(other, other_chunk, in, chunk)) return 1;
  if (!pair && (chunk == RUBBLE_NONE || other_chunk == RUBBLE_NONE))
    return overlaps_an_intact_part(in, chunk == RUBBLE_NONE ? other_chunk : chunk);
  if (!pair) return overlaps_within(in, chunk, other_chunk);
  const int side = side_of(pair, in);
  FOR_JOINS (row, pair) {
    if (is_ignored(pair, row) && names(in, chunk, row->chunks[side]) && names(other, other_chunk, row->chunks[!side]))
      return 1;
  }
  return 0;
}

typedef struct overlap_list {
  const rubble_instance* instance;
  uint32_t body, count, capacity;
  rubble_overlapped* pairs;
} overlap_list;

static void list_overlap(overlap_list* list, uint32_t chunk, const rubble_instance* other, uint32_t other_chunk) {
  const uint32_t other_body = body_of(other, other_chunk);
  if (body_of(list->instance, chunk) != list->body || other_body == RUBBLE_NONE) return;
  if (other == list->instance && other_body == list->body) return;
  if (list->count < list->capacity)
    list->pairs[list->count] =
        LITERAL(rubble_overlapped){(rubble_instance*)other->by_id.owner, other_body, chunk, other_chunk};
  ++list->count;
}

uint32_t rubble_list_overlaps(const rubble_instance* in, uint32_t body, rubble_overlapped* pairs, uint32_t capacity) {
  if (!in || body == RUBBLE_NONE) return 0;
  overlap_list list = {in, body, 0, pairs ? capacity : 0, pairs};
  for (uint32_t pair = 0; pair < in->bundle->overlaps.count; ++pair)
    for (int end = 0; end < 2 && !in->bodies.parted[pair]; ++end)
      list_overlap(&list, overlap_row(in, pair)[end], in, overlap_row(in, pair)[!end]);
  FOR_JUNCTIONS (pair, in)
    FOR_JOINS (row, pair) {
      const int side = side_of(pair, in);
      if (is_ignored(pair, row)) list_overlap(&list, row->chunks[side], partner(pair, in), row->chunks[!side]);
    }
  return list.count;
}

static void announce_parting(rubble_instance* in, uint32_t chunk) {
  if (!is_roused(in) || !is_loose(in, body_of(in, chunk))) return;
  set_add(&in->events.parted, body_of(in, chunk));
  rbl_enlist(in, ROSTER_ANNOUNCING);
}

/* Two chunks have parted once the balls round them have. */
static uint8_t notice_parting(rubble_instance* in, uint32_t chunk, rubble_instance* other, uint32_t other_chunk) {
  const body_state *first = carrier(in, chunk), *second = carrier(other, other_chunk);
  if (first == second || !is_present(in, chunk) || !is_present(other, other_chunk)) return 0;
  const box own = chunk_box(in, chunk), theirs = chunk_box(other, other_chunk);
  if (!(length(sub(world_point(first, own.centre), world_point(second, theirs.centre))) >
        length(own.half) + length(theirs.half)))
    return 0;
  announce_parting(in, chunk);
  announce_parting(other, other_chunk);
  return 1;
}

void rbl_notice_partings(rubble_instance* in) {
  if (in->bodies.moved_at != in->world->step) return;
  for (uint32_t pair = 0; pair < in->bundle->overlaps.count; ++pair)
    if (!in->bodies.parted[pair])
      in->bodies.parted[pair] = notice_parting(in, overlap_row(in, pair)[0], in, overlap_row(in, pair)[1]);
  FOR_JUNCTIONS (pair, in)
    FOR_JOINS (row, pair) {
      if (is_unparted(pair, row) && !stands(in, row->chunks[side_of(pair, in)]))
        pair->parted[row - pair->pattern->joins] =
            notice_parting(pair->ends[0], row->chunks[0], pair->ends[1], row->chunks[1]);
    }
}

void rbl_end_escapes(rubble_instance* in) {
  index_set* escaping = &in->bodies.escaping;
  for (uint32_t i = escaping->count; i-- > 0;) {
    body_state* body = body_named(in, escaping->items[i]);
    if (body->flags & BODY_ESCAPING && in->world->time < body->escaped_at) continue;
    body->flags &= ~(uint32_t)BODY_ESCAPING;
    set_add(&in->events.escape_toggled, escaping->items[i]);
    set_remove_at(escaping, i);
  }
}
