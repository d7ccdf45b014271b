/* SPDX-License-Identifier: MIT
 * Decides which contacts between chunks the engine should drop. */
#include "state.h"

#define PARTED 0xffffffffu
#define STEPS_TO_PART 2u

static uint32_t later(uint32_t a, uint32_t b) { return a > b ? a : b; }

static uint32_t find_overlap(const rubble_table* overlaps, uint32_t chunk, uint32_t other_chunk) {
  const uint32_t higher = later(chunk, other_chunk), lower = chunk ^ other_chunk ^ higher;
  uint32_t low = 0, high = overlaps->count;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    const uint32_t* pair = RUBBLE_ROW(rubble_overlap, *overlaps, middle)->chunks;
    if (pair[0] == lower && pair[1] == higher) return middle;
    if (pair[0] < lower || (pair[0] == lower && pair[1] < higher))
      low = middle + 1;
    else
      high = middle;
  }
  return RUBBLE_NONE;
}

/* Two chunks have parted once one has moved for a few steps with no contact between them. Steps at rest do not count,
 * since engines report no contacts for sleeping or static pairs. */
int rubble_ignores_contact(rubble_instance* in, uint32_t chunk, uint32_t other_chunk) {
  if (!in) return 0;
  const uint32_t pair = find_overlap(&in->bundle.overlaps, chunk, other_chunk);
  if (pair == RUBBLE_NONE || in->overlap_steps[pair] == PARTED) return 0;
  const body_state *a = carrier(in, chunk), *b = carrier(in, other_chunk);
  const uint32_t since = later(in->overlap_steps[pair], later(a->moving_since, b->moving_since));
  const int parted = later(a->moved_at, b->moved_at) > since + STEPS_TO_PART;
  in->overlap_steps[pair] = parted ? PARTED : in->step;
  return !parted;
}

static int escapes_from(const rubble_instance* in, uint32_t chunk, uint32_t other_chunk) {
  const uint32_t other = carrier(in, other_chunk)->flags;
  return carrier(in, chunk)->flags & BODY_ESCAPING &&
         (other & BODY_FROZEN || !(other & (BODY_BROKEN_OFF | BODY_WHOLE)));
}

int rubble_skips_contact(const rubble_instance* in, uint32_t chunk, uint32_t other_chunk) {
  if (!in || chunk >= in->bundle.chunks.count || other_chunk >= in->bundle.chunks.count) return 0;
  if (escapes_from(in, chunk, other_chunk) || escapes_from(in, other_chunk, chunk)) return 1;
  const uint32_t pair = find_overlap(&in->bundle.overlaps, chunk, other_chunk);
  return pair != RUBBLE_NONE && in->overlap_steps[pair] != PARTED;
}

/* rubble_skips_contact cannot note what it is asked, so for it two chunks have parted once the balls around them have.
 */
void rbl_notice_partings(rubble_instance* in) {
  if (in->moved_at + 1 != in->step) return;
  for (uint32_t pair = 0; pair < in->bundle.overlaps.count; ++pair) {
    const uint32_t* chunks = RUBBLE_ROW(rubble_overlap, in->bundle.overlaps, pair)->chunks;
    const body_state *a = carrier(in, chunks[0]), *b = carrier(in, chunks[1]);
    if (a == b || in->overlap_steps[pair] == PARTED || later(a->moved_at, b->moved_at) != in->moved_at) continue;
    const box first = chunk_box(in, chunks[0]), second = chunk_box(in, chunks[1]);
    const float distance = length(sub(world_point(a, first.centre), world_point(b, second.centre)));
    if (distance > (length(first.half) + length(second.half)) * in->options.scale) in->overlap_steps[pair] = PARTED;
  }
}

void rbl_end_escapes(rubble_instance* in) {
  for (uint32_t i = in->escaping.count; i-- > 0;) {
    const uint32_t id = in->escaping.items[i];
    if (in->bodies[id].flags & BODY_ESCAPING && in->time < in->bodies[id].escaped_at) continue;
    in->bodies[id].flags &= ~(uint32_t)BODY_ESCAPING;
    set_add(&in->escape_toggled, id);
    set_remove_at(&in->escaping, i);
  }
}
