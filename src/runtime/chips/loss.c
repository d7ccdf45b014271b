/* SPDX-License-Identifier: MIT
 * Records that chips are lost, and shows what follows.
 *
 * Invariants after a commit, for a chunk that is not waiting: its chips in place are one piece, so none floats; it has
 * broken off if BREAKING_SHARE is gone; and it has no body if it has no chip. */
#include <string.h>

#include "../world/instance.h"

void rbl_lay_out_chips(rubble_instance* in, layout* block) {
  const uint32_t chips = in->bundle->chips.count, chunks = chunk_count(in);
  if (chips == 0) return;
  chip_table measured, *table = in->chips = TAKE(block, 1, chip_table);
  if (!table) table = &measured;
  table->flags = TAKE(block, chips, uint8_t);
  table->flights = TAKE(block, chips, flight);
  table->chunks = TAKE(block, chunks, chipped_chunk);
  table->queue = TAKE(block, chips, uint32_t);
  table->launched = TAKE(block, chips, uint32_t);
  take_set(block, &table->unshown, chunks);
  take_set(block, &table->untold, chunks);
  take_set(block, &table->unchecked, chunks);
  take_set(block, &table->reshaped, chunks);
  take_set(block, &table->unsent, chips);
  take_set(block, &table->moving, chips);
  take_set(block, &table->moved, chips);
}

void rbl_record_chip(rubble_instance* in, uint32_t chip, vec3 kick, uint32_t flags) {
  const uint32_t chunk = chunk_of_chip(in->bundle, chip);
  if (is_lost(in, chip) || chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE) return;
  in->chips->flags[chip] = (uint8_t)(CHIP_LOST | flags);
  in->chips->chunks[chunk].kick = kick;
  set_add(&in->chips->unshown, chunk);
  rbl_enlist(in, ROSTER_CHANGED);
}

void rbl_knock_out(rubble_instance* in, uint32_t chip, vec3 kick) {
  if (is_lost(in, chip)) return;
  rbl_record_chip(in, chip, kick, 0);
  const uint32_t place = chip - chips_of(in->bundle, chunk_of_chip(in->bundle, chip)).first;
  if (is_lost(in, chip)) set_add(&in->chips->unsent, chip - place % CHIPS_IN_A_RECORD);
}

float rbl_share_gone(const rubble_instance* in, uint32_t chunk) {
  if (!in->chips) return 0;
  float all = 0, gone = 0;
  FOR_SPAN (chip, chips_of(in->bundle, chunk)) {
    all += chip_row(in->bundle, chip)->volume;
    if (is_lost(in, chip)) gone += chip_row(in->bundle, chip)->volume;
  }
  return clamp(share_of(gone, all), 0, 1);
}

/* Chips in place that links join, as rows of the queue. */
typedef struct chip_piece {
  rubble_span rows;
  float volume;
  int touches_loss; /* or else it was baked apart from the others */
} chip_piece;

static chip_piece piece_from(rubble_instance* in, rubble_span chips, uint32_t seed, uint32_t first_row) {
  chip_table* table = in->chips;
  chip_piece found = {{first_row, 1}, 0, 0};
  table->queue[first_row] = seed;
  table->flags[seed] |= CHIP_REACHED;
  for (uint32_t row = first_row; is_in_span(found.rows, row); ++row) {
    const rubble_chip* chip = chip_row(in->bundle, table->queue[row]);
    found.volume += chip->volume;
    FOR_SPAN (link, chip->links) {
      const uint32_t other = linked_chip(in->bundle, link);
      if (!is_in_span(chips, other)) continue;
      found.touches_loss |= is_lost(in, other);
      if (table->flags[other] & (CHIP_LOST | CHIP_REACHED)) continue;
      table->flags[other] |= CHIP_REACHED;
      table->queue[first_row + found.rows.count++] = other;
    }
  }
  return found;
}

/* Of the pieces that its losses have cut a chunk into, only the largest stays. */
static void drop_what_is_cut_off(rubble_instance* in, uint32_t chunk) {
  chip_table* table = in->chips;
  const rubble_span chips = chips_of(in->bundle, chunk);
  chip_piece kept = {{0, 0}, -1, 0};
  uint32_t rows = 0;
  FOR_SPAN (seed, chips) {
    if (table->flags[seed] & (CHIP_LOST | CHIP_REACHED)) continue;
    const chip_piece found = piece_from(in, chips, seed, rows);
    if (!found.touches_loss) continue;
    rows += found.rows.count;
    if (found.volume > kept.volume) kept = found;
  }
  FOR_SPAN (chip, chips) table->flags[chip] &= (uint8_t)~CHIP_REACHED;
  for (uint32_t row = 0; row < rows; ++row)
    if (!is_in_span(kept.rows, row)) rbl_knock_out(in, table->queue[row], table->chunks[chunk].kick);
}

static void border_on_hole(rubble_instance* in, uint32_t chunk) {
  chipped_chunk* state = &in->chips->chunks[chunk];
  if (state->is_at_a_hole || chips_of(in->bundle, chunk).count < 2) return;
  state->is_at_a_hole = 1;
  set_add(&in->chips->reshaped, chunk);
}

void rbl_leave_hole(rubble_instance* in, uint32_t chunk) {
  if (!in->chips) return;
  FOR_BONDS (listed, in->shared, chunk) border_on_hole(in, listed->other);
}

static void leave_chip_hole(rubble_instance* in, uint32_t chip) {
  const rubble_chip* row = chip_row(in->bundle, chip);
  border_on_hole(in, row->chunk);
  set_add(&in->chips->reshaped, row->chunk);
  FOR_SPAN (link, row->links) border_on_hole(in, chunk_of_chip(in->bundle, linked_chip(in->bundle, link)));
}

static void take_chips_off(rubble_instance* in, uint32_t chunk, int shatters) {
  chip_table* table = in->chips;
  chipped_chunk* state = &table->chunks[chunk];
  FOR_SPAN (chip, chips_of(in->bundle, chunk)) {
    if (!is_lost(in, chip) || is_off(in, chip)) continue;
    table->flags[chip] |= CHIP_OFF;
    ++state->off_count;
    set_add(&table->moved, chip);
    if (stands(in, chunk)) leave_chip_hole(in, chip);
    if (table->flags[chip] & CHIP_UNSEEN || !is_present(in, chunk)) continue;
    if (shatters) table->flags[chip] |= CHIP_IN_SHATTER;
    state->untold_volume += chip_volume(in, chip);
    state->untold_moment = add(state->untold_moment, scale(chip_centre(in, chip), chip_volume(in, chip)));
    rbl_launch(in, chip);
  }
}

/* Whether chips of the two touched, and no longer do. */
static int have_parted(const rubble_instance* in, uint32_t chunk, uint32_t other_chunk) {
  const rubble_span others = chips_of(in->bundle, other_chunk);
  int touched = 0;
  FOR_SPAN (chip, chips_of(in->bundle, chunk))
    FOR_SPAN (link, chip_row(in->bundle, chip)->links) {
      const uint32_t other = linked_chip(in->bundle, link);
      if (!is_in_span(others, other)) continue;
      if (!is_off(in, chip) && !is_off(in, other)) return 0;
      touched = 1;
    }
  return touched;
}

static void break_off_worn(rubble_instance* in, uint32_t chunk) {
  chunk_hit* hit = &in->ledger.hits[chunk];
  if (!(in->ledger.chunks[chunk] & (CHUNK_DOOMED | CHUNK_BROKEN))) {
    hit->kick = scale(unit(in->chips->chunks[chunk].kick, vec(0, 0, 0)), in->world->settings.least_break_speed);
    rbl_doom(in, chunk);
  }
  rbl_show(in, chunk);
}

static void show_losses(rubble_instance* in, uint32_t chunk) {
  chip_table* table = in->chips;
  drop_what_is_cut_off(in, chunk);
  const float gone = rbl_share_gone(in, chunk);
  if (gone >= SHATTERING_SHARE) rbl_shatter(in, chunk, table->chunks[chunk].kick);
  take_chips_off(in, chunk, gone >= SHATTERING_SHARE);
  if (!is_present(in, chunk)) return;

  set_add(&table->untold, chunk);
  if (stands(in, chunk)) {
    rbl_swap_part(in, chunk_row(in->bundle, chunk)->part);
    rbl_shake_chips(in->world, outer_box(placed_pose(in), chunk_box(in, chunk)));
    if (is_owner(in->world) && (was_anchor(in, chunk) || holds_of(in, chunk))) set_add(&table->unchecked, chunk);
  } else if (carrier(in, chunk)->flags & BODY_WHOLE) {
    set_add(&in->ledger.loosened, chunk); /* so that it is drawn as its chunks */
  }
  if (gone >= BREAKING_SHARE || has_shattered(in, chunk)) {
    break_off_worn(in, chunk);
    return;
  }
  FOR_BONDS (listed, in->shared, chunk) {
    if (bond_holds(in, listed->bond) && have_parted(in, chunk, listed->other)) rbl_fail_bond(in, listed->bond);
  }
}

/* It has just broken off, or had before. What is left of its body tells the game. */
static void remove_shattered(rubble_instance* in, uint32_t chunk) {
  RBL_ASSERT(is_body(in, chunk) && body_named(in, chunk)->chunk_count == 1);
  rbl_remove_body(in, chunk, RUBBLE_NONE);
  rbl_record_discard(in, chunk);
  body_named(in, chunk)->flags = BODY_BROKEN_OFF | BODY_SHATTERED;
  set_add(&in->events.added, chunk);
  in->world->sounds.has_new_breaks = 1;
}

void rbl_show_chips(rubble_instance* in) {
  if (!in->chips) return;
  index_set* unshown = &in->chips->unshown;
  for (uint32_t i = 0; i < unshown->count; ++i)
    if (in->ledger.hits[unshown->items[i]].wait == WAIT_NONE) show_losses(in, unshown->items[i]);
  rbl_break(in);
  for (uint32_t i = unshown->count; i-- > 0;) {
    const uint32_t chunk = unshown->items[i];
    if (in->ledger.hits[chunk].wait != WAIT_NONE) continue;
    if (has_shattered(in, chunk) && is_present(in, chunk)) remove_shattered(in, chunk);
    set_remove_at(unshown, i);
  }
}

void rbl_clear_chip_ledger(rubble_instance* in) {
  if (!in->chips) return;
  memset(in->chips->flags, 0, in->bundle->chips.count);
  set_clear(&in->chips->unsent);
}

void rbl_respawn_chips(rubble_instance* in) {
  chip_table* table = in->chips;
  if (!table) return;
  rbl_forget_flights(in);
  set_clear(&table->unshown);
  set_clear(&table->untold);
  set_clear(&table->unchecked);
  set_clear(&table->reshaped);
  memset(table->chunks, 0, sizeof(chipped_chunk) * chunk_count(in));
  for (uint32_t chip = 0; chip < in->bundle->chips.count; ++chip) {
    if (!is_lost(in, chip)) continue;
    table->flags[chip] = CHIP_LOST | CHIP_UNSEEN;
    set_add(&table->unshown, chunk_of_chip(in->bundle, chip));
  }
}
