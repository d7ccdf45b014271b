/* SPDX-License-Identifier: MIT
 * Lays an instance out in the caller's memory, and starts it afresh. */
#include <string.h>

#include "state.h"

/* With a null `base` it only measures. */
typedef struct arena {
  uint8_t* base;
  uint64_t used;
} arena;

static void* take(arena* memory, uint64_t count, size_t row_size) {
  void* rows = memory->base ? memory->base + memory->used : NULL;
  memory->used += (count * row_size + 7) / 8 * 8;
  return rows;
}

static void take_set(arena* memory, index_set* set, uint32_t count) {
  set->items = take(memory, count, sizeof *set->items);
  set->contains = take(memory, count, sizeof *set->contains);
}

static uint64_t lay_out(rubble_instance* in, uint8_t* base, const rubble_bundle* bundle, uint32_t peer_count) {
  const uint32_t chunks = bundle->chunks.count, parts = bundle->parts.count;
  arena memory = {base, 0};
  take(&memory, 1, sizeof *in);
  in->lost = take(&memory, (uint64_t)chunks * peer_count, sizeof *in->lost);
  in->links = take(&memory, chunks, sizeof *in->links);
  in->hits = take(&memory, chunks, sizeof *in->hits);
  in->bodies = take(&memory, chunks, sizeof *in->bodies);
  in->scratch = take(&memory, chunks, sizeof *in->scratch);
  in->parts = take(&memory, parts, sizeof *in->parts);
  in->overlap_steps = take(&memory, bundle->overlaps.count, sizeof *in->overlap_steps);
  in->peers = take(&memory, peer_count, sizeof *in->peers);
  take_set(&memory, &in->cracked, parts);
  take_set(&memory, &in->swapped, parts);
  index_set* const sets[] = {&in->frozen,  &in->waiting, &in->breaking, &in->removed, &in->added,
                             &in->toggled, &in->pushed,  &in->sounding, &in->unsent,  NULL};
  for (index_set* const* set = sets; *set; ++set) take_set(&memory, *set, chunks);
  return memory.used;
}

static int are_usable(const rubble_settings* s) {
  return s && s->peer < s->peer_count && s->peer_count <= MOST_PEERS && is_vector(s->pose.position) &&
         is_rotation(s->pose.rotation) && is_vector(s->up) && length(s->up) > 0 && is_amount(s->least_break_speed) &&
         is_amount(s->most_break_speed - s->least_break_speed) && is_amount(s->kept_speed) && s->kept_speed <= 1 &&
         is_amount(s->slide_speed) && is_amount(s->sound_interval) && is_amount(s->arrival_distance);
}

rubble_settings rubble_default_settings(void) {
  return (rubble_settings){.peer_count = 1,
                           .pose = {.rotation = {{0, 0, 0, 1}}},
                           .up = {{0, 1, 0}},
                           .least_break_speed = 2,
                           .most_break_speed = 20,
                           .kept_speed = 0.85f,
                           .slide_speed = 0.5f,
                           .sound_interval = 0.15f,
                           .arrival_distance = 0.1f};
}

size_t rubble_instance_size(const rubble_bundle* bundle, const rubble_settings* settings) {
  if (!bundle || !bundle->model || !are_usable(settings)) return 0;
  rubble_instance measured;
  const uint64_t size = lay_out(&measured, NULL, bundle, settings->peer_count);
  return size == (size_t)size ? (size_t)size : 0;
}

rubble_result rubble_create(rubble_instance** instance, const rubble_bundle* bundle, const rubble_settings* settings,
                            void* memory, size_t size) {
  const size_t needed = rubble_instance_size(bundle, settings);
  if (!instance || !memory || needed == 0) return RUBBLE_ERROR_ARGUMENT;
  if ((uintptr_t)memory % 8 != 0) return RUBBLE_ERROR_ALIGNMENT;
  if (size < needed) return RUBBLE_ERROR_TOO_SMALL;

  rubble_instance* in = memset(memory, 0, needed);
  lay_out(in, memory, bundle, settings->peer_count);
  in->bundle = *bundle;
  in->settings = *settings;
  in->settings.up = unit(settings->up, vec(0, 1, 0));
  in->standing.motion.pose = (rubble_pose){settings->pose.position, normalised(settings->pose.rotation)};
  rbl_respawn(in);
  *instance = in;
  return RUBBLE_OK;
}

void rbl_clear_ledger(rubble_instance* in) {
  memset(in->lost, 0, sizeof *in->lost * in->bundle.chunks.count * in->settings.peer_count);
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) in->links[chunk].flags = 0;
  set_clear(&in->unsent);
  in->push_count = in->batch_messages = 0;
}

void rbl_respawn(rubble_instance* in) {
  index_set* const sets[] = {&in->frozen, &in->waiting, &in->cracked, &in->swapped,  &in->removed,
                             &in->added,  &in->toggled, &in->pushed,  &in->sounding, NULL};
  for (index_set* const* set = sets; *set; ++set) set_clear(*set);
  memset(in->bodies, 0, sizeof *in->bodies * in->bundle.chunks.count);
  memset(in->parts, 0, sizeof *in->parts * in->bundle.parts.count);
  memset(in->overlap_steps, 0, sizeof *in->overlap_steps * in->bundle.overlaps.count);
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) {
    const uint32_t ledger = in->links[chunk].flags & (CHUNK_DOOMED | CHUNK_CRACKED);
    in->links[chunk] = (chunk_links){UNPLACED, RUBBLE_NONE, RUBBLE_NONE, ledger};
    in->hits[chunk].wait = WAIT_NONE;
    if (in->unsent.contains[chunk]) continue;
    in->hits[chunk].kick = vec(0, 0, 0);
    in->hits[chunk].break_volume = 0;
  }
  in->must_clear = 1;
  in->next_to_stand = 0;
  rbl_place_whole(in);
}

rubble_result rubble_reset(rubble_instance* in) {
  if (!in) return RUBBLE_ERROR_ARGUMENT;
  ++in->epoch;
  in->reset_is_unsent = 1;
  rbl_clear_ledger(in);
  rbl_respawn(in);
  return RUBBLE_OK;
}

rubble_result rubble_advance(rubble_instance* in, float seconds) {
  if (!in || !is_amount(seconds)) return RUBBLE_ERROR_ARGUMENT;
  in->time += seconds;
  ++in->step;
  rbl_end_due_waits(in);
  rbl_break(in);
  return RUBBLE_OK;
}
