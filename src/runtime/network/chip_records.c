/* SPDX-License-Identifier: MIT
 * Lost chips in messages. A record names one, and has a mask of those that follow it. */
#include "wire.h"

#define UNTOLD_CHIP_SPEED 1.0f /* m/s, for chips that a correction says no more about */

/* A discarded chunk is gone, whichever chips it had. */
static int chip_is_sent(const rubble_instance* in, uint32_t chip) {
  return is_lost(in, chip) && !(in->ledger.chunks[chunk_of_chip(in->bundle, chip)] & CHUNK_DISCARDED);
}

static rubble_span chips_in_range(const rubble_instance* in, uint32_t first_chunk, uint32_t end_chunk) {
  if (first_chunk >= end_chunk) return LITERAL(rubble_span){0, 0};
  const rubble_span first = chips_of(in->bundle, first_chunk), last = chips_of(in->bundle, end_chunk - 1);
  return LITERAL(rubble_span){first.first, last.first + last.count - first.first};
}

uint32_t rbl_count_sent_chips(const rubble_instance* in, uint32_t first_chunk, uint32_t end_chunk) {
  uint32_t count = 0;
  for (uint32_t chunk = first_chunk; in->chips && chunk < end_chunk; ++chunk) {
    if (!is_chipped(in, chunk) && !in->chips->unshown.contains[chunk]) continue;
    FOR_SPAN (chip, chips_of(in->bundle, chunk)) count += (uint32_t)chip_is_sent(in, chip);
  }
  return count;
}

/* Writing */

void rbl_put_unsent_chips(writer* out, rubble_instance* in) {
  uint32_t first = set_pop(&in->chips->unsent), mask = 0;
  const uint32_t chunk = chunk_of_chip(in->bundle, first), end = first + CHIPS_IN_A_RECORD;
  while (!is_lost(in, first)) ++first;
  for (uint32_t chip = first + 1; chip < end && is_in_span(chips_of(in->bundle, chunk), chip); ++chip)
    mask |= (uint32_t)is_lost(in, chip) << (chip - first - 1);
  rbl_put_varint(out, first);
  rbl_put_varint(out, mask);
  rbl_put_speed(out, in->chips->chunks[chunk].kick);
}

void rbl_put_lost_chips(writer* out, const rubble_instance* in, uint32_t first_chunk, uint32_t end_chunk) {
  const rubble_span range = chips_in_range(in, first_chunk, end_chunk);
  for (uint32_t first = range.first, passed = first; is_in_span(range, first); ++first) {
    if (!chip_is_sent(in, first)) continue;
    uint32_t mask = 0;
    for (uint32_t chip = first + 1; chip < first + CHIPS_IN_A_RECORD && is_in_span(range, chip); ++chip)
      mask |= (uint32_t)chip_is_sent(in, chip) << (chip - first - 1);
    rbl_put_varint(out, first + 1 - passed);
    rbl_put_varint(out, mask);
    passed = first + 1;
    first += CHIPS_IN_A_RECORD - 1;
  }
  rbl_put_varint(out, 0);
}

/* Reading */

/* Bit n of the result is chip `first + n`, and is within `range`. */
static uint32_t get_chip_mask(reader* from, rubble_span range, uint32_t first) {
  const uint32_t after = range.first + range.count - first - 1;
  const uint32_t mask = rbl_get_index(from, (uint64_t)1 << (after < CHIPS_IN_A_RECORD ? after : CHIPS_IN_A_RECORD - 1));
  return from->failed ? 0 : mask << 1 | 1;
}

/* Chips are named by their rows, which a bundle that is open only as far as its intact tier lacks. */
static int can_name_chips(rubble_instance* in, envelope* message, reader* from) {
  message->lacks_memory = !rbl_open_rest(in);
  if (message->lacks_memory) *from = LITERAL(reader){NULL, 0, 1};
  return !message->lacks_memory;
}

void rbl_get_knocked_chips(reader* from, rubble_instance* in, envelope* message, pass mode) {
  if (!can_name_chips(in, message, from)) return;
  uint32_t chip = rbl_get_index(from, in->bundle->chips.count);
  uint32_t mask = get_chip_mask(from, LITERAL(rubble_span){0, in->bundle->chips.count}, chip);
  const vec3 kick = rbl_get_speed(from);
  for (; mask > 0; mask >>= 1, ++chip) {
    if (mask & 1) rbl_claim_chip(in, message, chip);
    if (mask & 1 && mode == PASS_APPLY) rbl_record_chip(in, chip, kick, 0);
  }
}

uint32_t rbl_get_lost_chips(reader* from, rubble_instance* in, envelope* message, rubble_span chunks, pass mode) {
  if (!can_name_chips(in, message, from)) return 0;
  const rubble_span range = chips_in_range(in, chunks.first, chunks.first + chunks.count);
  const uint32_t flags = message->header.type == RUBBLE_MESSAGE_SNAPSHOT ? CHIP_UNSEEN : 0;
  uint32_t count = 0;
  for (uint32_t passed = range.first, chip;
       (chip = rbl_get_next(from, &passed, range.first + range.count)) != RUBBLE_NONE;) {
    for (uint32_t mask = get_chip_mask(from, range, chip); mask > 0; mask >>= 1, ++chip) {
      if (!(mask & 1)) continue;
      rbl_claim_chip(in, message, chip);
      if (mode == PASS_CHECK) continue;
      rbl_record_chip(in, chip, scale(rbl_random_direction(in, chip), UNTOLD_CHIP_SPEED), flags);
      count += (uint32_t)chip_is_sent(in, chip);
    }
  }
  return count;
}
