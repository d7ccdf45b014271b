/* SPDX-License-Identifier: MIT
 * Lays an instance out in the caller's memory, and starts it afresh. */
#include <string.h>

#include "state.h"

#define SETS_OF_WHAT_IS_SHOWN(in)                                                                                  \
  &(in)->frozen, &(in)->escaping, &(in)->waiting, &(in)->discarding, &(in)->placing, &(in)->removed, &(in)->added, \
      &(in)->toggled, &(in)->escape_toggled, &(in)->moved, &(in)->pushed, &(in)->sounding, &(in)->damaged,         \
      &(in)->unsent_placements
#define ALL_FEATURES (RUBBLE_HOLES | RUBBLE_LOADS | RUBBLE_LANDINGS)
#define LARGEST_SCALE 1e4f /* its fifth power, which inertia goes by, stays well within a float */

/* What rubble_create gives. */
static const rubble_options no_options = {.size = sizeof(rubble_options), .scale = 1, .sturdiness = 1};

static void take_set(arena* memory, index_set* set, uint32_t count) {
  set->items = TAKE(memory, count, uint32_t);
  set->contains = TAKE(memory, count, uint8_t);
}

static void lay_out(rubble_instance* in, arena* memory, const rubble_bundle* bundle, uint32_t peer_count,
                    int has_structure) {
  const uint32_t chunks = bundle->chunks.count, parts = bundle->parts.count, bonds = bundle->bonds.count;
  take(memory, 1, sizeof *in);
  in->lost = TAKE(memory, (uint64_t)chunks * peer_count, uint16_t);
  in->links = TAKE(memory, chunks, chunk_links);
  in->hits = TAKE(memory, chunks, chunk_hit);
  in->bodies = TAKE(memory, chunks, body_state);
  in->placements = TAKE(memory, chunks, placement);
  in->scratch = TAKE(memory, chunks, uint32_t);
  in->ranked.rows = TAKE(memory, chunks, ranked_chunk);
  in->parts = TAKE(memory, parts, part_state);
  in->bond_flags = TAKE(memory, bonds, uint8_t);
  in->overlap_steps = TAKE(memory, bundle->overlaps.count, uint32_t);
  in->peers = TAKE(memory, peer_count, peer_state);
  take_set(memory, &in->cracked, parts);
  take_set(memory, &in->swapped, parts);
  index_set* const sets[] = {SETS_OF_WHAT_IS_SHOWN(in), &in->breaking, &in->loosened, &in->walked, &in->unsent,
                             &in->unsent_discards,      NULL};
  for (index_set* const* set = sets; *set; ++set) take_set(memory, *set, chunks);
  if (!has_structure) return;
  take_set(memory, &in->unsent_bonds, bonds);
  in->loads = TAKE(memory, chunks, spatial);
  rbl_lay_out_statics(&in->statics, memory, bundle);
}

static int are_usable(const rubble_settings* s) {
  return s && s->peer < s->peer_count && s->peer_count <= MOST_PEERS && is_vector(s->pose.position) &&
         is_rotation(s->pose.rotation) && is_vector(s->up) && length(s->up) > 0 && is_amount(s->least_break_speed) &&
         is_amount(s->most_break_speed - s->least_break_speed) && is_amount(s->kept_speed) && s->kept_speed <= 1 &&
         is_amount(s->slide_speed) && is_amount(s->sound_interval) && is_amount(s->arrival_distance);
}

rubble_settings rubble_default_settings(void) {
  return LITERAL(rubble_settings){.peer_count = 1,
                                  .pose = {.rotation = {{0, 0, 0, 1}}},
                                  .up = {{0, 1, 0}},
                                  .least_break_speed = 2,
                                  .most_break_speed = 20,
                                  .kept_speed = 0.85f,
                                  .slide_speed = 0.5f,
                                  .sound_interval = 0.15f,
                                  .arrival_distance = 0.1f};
}

static int options_suit(const rubble_options* o, const rubble_bundle* bundle, const rubble_settings* settings) {
  return HAS_SIZE(o) && !(o->features & ~ALL_FEATURES) &&
         (o->structure ? o->structure->model == bundle->model : !(o->features & (RUBBLE_LOADS | RUBBLE_LANDINGS))) &&
         o->scale >= 1 / LARGEST_SCALE && o->scale <= LARGEST_SCALE && is_amount(o->sturdiness) && o->sturdiness > 0 &&
         is_amount(o->gravity) && is_amount(o->lifetime_scale) && o->owner < settings->peer_count &&
         o->cover_volume >= 0;
}

rubble_result rubble_default_options(rubble_options* options) {
  if (!HAS_SIZE(options)) return RUBBLE_ERROR_ARGUMENT;
  *options = LITERAL(rubble_options){.size = options->size,
                                     .features = ALL_FEATURES,
                                     .scale = 1,
                                     .sturdiness = 1,
                                     .gravity = STANDARD_GRAVITY,
                                     .lifetime_scale = 1,
                                     .break_sounds = 4,
                                     .cover_volume = 0.1f};
  return RUBBLE_OK;
}

size_t rubble_instance_size_with(const rubble_bundle* bundle, const rubble_settings* settings,
                                 const rubble_options* options) {
  if (!bundle || !bundle->model || !are_usable(settings) || !options_suit(options, bundle, settings)) return 0;
  rubble_instance measured;
  arena memory = {NULL, 0};
  lay_out(&measured, &memory, bundle, settings->peer_count, options->structure != NULL);
  return arena_size(memory);
}

size_t rubble_instance_size(const rubble_bundle* bundle, const rubble_settings* settings) {
  return rubble_instance_size_with(bundle, settings, &no_options);
}

rubble_result rubble_create_with(rubble_instance** instance, const rubble_bundle* bundle,
                                 const rubble_settings* settings, const rubble_options* options, void* memory,
                                 size_t size) {
  const size_t needed = rubble_instance_size_with(bundle, settings, options);
  const rubble_result result = instance ? check_memory(memory, size, needed) : RUBBLE_ERROR_ARGUMENT;
  if (result != RUBBLE_OK) return result;

  rubble_instance* in = (rubble_instance*)memset(memory, 0, needed);
  arena tables = {(uint8_t*)memory, 0};
  lay_out(in, &tables, bundle, settings->peer_count, options->structure != NULL);
  in->bundle = *bundle;
  in->settings = *settings;
  in->settings.up = unit(settings->up, vec(0, 1, 0));
  in->options = *options;
  in->has_options = options != &no_options;
  in->standing.motion.pose = LITERAL(rubble_pose){settings->pose.position, normalised(settings->pose.rotation)};
  in->standing.scale = options->scale;
  in->moved_at = RUBBLE_NONE;
  rbl_respawn(in);
  *instance = in;
  return RUBBLE_OK;
}

rubble_result rubble_create(rubble_instance** instance, const rubble_bundle* bundle, const rubble_settings* settings,
                            void* memory, size_t size) {
  return rubble_create_with(instance, bundle, settings, &no_options, memory, size);
}

rubble_result rubble_set_options(rubble_instance* in, const rubble_options* options) {
  if (!in || !in->has_options || !options_suit(options, &in->bundle, &in->settings) ||
      options->structure != in->options.structure || options->scale != in->options.scale)
    return RUBBLE_ERROR_ARGUMENT;
  in->loads_changed |= options->sturdiness != in->options.sturdiness || options->owner != in->options.owner;
  in->options = *options;
  if (in->debris_count > 0) in->next_expiry = 0;
  /* A new owner knows nothing of what the last one's cover rests on. */
  for (uint32_t i = 0; is_owner(in) && i < in->frozen.count; ++i)
    if (in->bodies[in->frozen.items[i]].flags & BODY_PINNED) rbl_wake(in, in->frozen.items[i]);
  rbl_wake_unsupported(in);
  return RUBBLE_OK;
}

void rbl_clear_ledger(rubble_instance* in) {
  memset(in->lost, 0, sizeof *in->lost * in->bundle.chunks.count * in->settings.peer_count);
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) in->links[chunk].flags = 0;
  memset(in->bond_flags, 0, in->bundle.bonds.count);
  set_clear(&in->unsent);
  set_clear(&in->unsent_bonds);
  set_clear(&in->unsent_discards);
  in->push_count = in->batch_messages = in->unsent_state.first = in->unsent_state.end = 0;
}

void rbl_respawn(rubble_instance* in) {
  index_set* const sets[] = {SETS_OF_WHAT_IS_SHOWN(in), &in->cracked, &in->swapped, NULL};
  for (index_set* const* set = sets; *set; ++set) set_clear(*set);
  for (uint32_t bond = 0; bond < in->bundle.bonds.count; ++bond) in->bond_flags[bond] &= BOND_DOOMED;
  memset(in->placements, 0, sizeof *in->placements * in->bundle.chunks.count);
  memset(in->bodies, 0, sizeof *in->bodies * in->bundle.chunks.count);
  memset(in->parts, 0, sizeof *in->parts * in->bundle.parts.count);
  memset(in->overlap_steps, 0, sizeof *in->overlap_steps * in->bundle.overlaps.count);
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) {
    const uint32_t ledger =
        in->links[chunk].flags & (CHUNK_DOOMED | CHUNK_CRACKED | (in->has_options ? CHUNK_DISCARDED : 0));
    in->links[chunk] = LITERAL(chunk_links){UNPLACED, RUBBLE_NONE, RUBBLE_NONE, ledger};
    if (ledger & CHUNK_DISCARDED) set_add(&in->discarding, chunk);
    in->hits[chunk].wait = WAIT_NONE;
    in->hits[chunk].escape_seconds = 0;
    if (in->unsent.contains[chunk]) continue;
    in->hits[chunk].kick = vec(0, 0, 0);
    in->hits[chunk].break_volume = 0;
  }
  in->must_clear = 1;
  in->next_to_stand = in->body_count = in->debris_count = 0;
  in->next_expiry = INFINITY;
  rbl_place_whole(in);
  rbl_reset_loads(in);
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
  rbl_end_escapes(in);
  rbl_notice_partings(in);
  rbl_settle_loads(in);
  rbl_show_placements(in);
  rbl_show_discards(in);
  rbl_end_lifetimes(in);
  return RUBBLE_OK;
}

rubble_result rubble_get_status(const rubble_instance* in, rubble_status* status) {
  if (!in || !HAS_SIZE(status)) return RUBBLE_ERROR_ARGUMENT;
  const int has_timers = in->waiting.count > 0 || in->escaping.count > 0 || in->discarding.count > 0 ||
                         in->next_expiry < INFINITY || in->time < in->quiet_until;
  const int is_idle = !rbl_is_settling(in) && !has_timers && in->frozen.count == in->debris_count;
  *status = LITERAL(rubble_status){status->size, in->standing_count, in->body_count, rbl_is_settling(in), is_idle};
  return RUBBLE_OK;
}
