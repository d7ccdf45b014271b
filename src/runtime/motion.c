/* SPDX-License-Identifier: MIT
 * Follows what the engine does with loose bodies. */
#include "state.h"

#define PARTED 0xffffffffu
#define STEPS_TO_PART 2u

rubble_result rubble_move(rubble_instance* in, uint32_t id, const rubble_motion* motion) {
  if (!in || !motion || !is_vector(motion->pose.position) || !is_rotation(motion->pose.rotation) ||
      !is_vector(motion->velocity) || !is_vector(motion->spin))
    return RUBBLE_ERROR_ARGUMENT;
  body_state* body = rbl_announced_body(in, id);
  if (!body) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (body->flags & BODY_FROZEN) return RUBBLE_OK;

  const vec3 came_from = body->motion.pose.position, path = sub(motion->pose.position, came_from);
  if (dot(path, path) > 0) {
    if (in->step - body->moved_at > 1) body->moving_since = in->step;
    body->moved_at = in->step;
  }
  body->motion = *motion;
  body->motion.pose.rotation = normalised(motion->pose.rotation);
  const rubble_hints* hints = &chunk_row(in, id)->hints;
  if (length(motion->velocity) > hints->sleep_speed || length(motion->spin) > hints->sleep_spin)
    body->still_since = in->time;
  if (body->flags & BODY_AWAITED) {
    rbl_end_arrival_waits(in, id, came_from);
    rbl_break(in);
  }
  return RUBBLE_OK;
}

rubble_result rubble_discard(rubble_instance* in, uint32_t id) {
  if (!in) return RUBBLE_ERROR_ARGUMENT;
  if (!rbl_announced_body(in, id)) return RUBBLE_ERROR_OUT_OF_RANGE;
  rbl_remove_body(in, id, RUBBLE_NONE);
  rbl_wake_unsupported(in);
  return RUBBLE_OK;
}

static uint32_t find_overlap(const rubble_table* overlaps, uint32_t lower, uint32_t higher) {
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

static uint32_t later(uint32_t a, uint32_t b) { return a > b ? a : b; }

/* Two chunks have parted once one has moved for a few steps with no contact between them. Steps at rest do not count,
 * since engines report no contacts for sleeping or static pairs. */
int rubble_ignores_contact(rubble_instance* in, uint32_t chunk, uint32_t other_chunk) {
  if (!in) return 0;
  const uint32_t higher = later(chunk, other_chunk);
  const uint32_t pair = find_overlap(&in->bundle.overlaps, chunk ^ other_chunk ^ higher, higher);
  if (pair == RUBBLE_NONE || in->overlap_steps[pair] == PARTED) return 0;
  const body_state *a = carrier(in, chunk), *b = carrier(in, other_chunk);
  const uint32_t since = later(in->overlap_steps[pair], later(a->moving_since, b->moving_since));
  const int parted = later(a->moved_at, b->moved_at) > since + STEPS_TO_PART;
  in->overlap_steps[pair] = parted ? PARTED : in->step;
  return !parted;
}
