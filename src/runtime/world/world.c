/* SPDX-License-Identifier: MIT
 * A world's life and its settings. */
#include "instance.h"

rubble_world_settings rubble_default_world_settings(void) {
  return LITERAL(rubble_world_settings){.gravity = {{0, -STANDARD_GRAVITY, 0}},
                                        .peer_count = 1,
                                        .most_debris = 1000,
                                        .most_chips = 2000,
                                        .break_sounds = 4,
                                        .cover_volume = 0.1f,
                                        .fade_seconds = 1,
                                        .least_break_speed = 2,
                                        .most_break_speed = 20,
                                        .least_impact_speed = 0.5f,
                                        .slide_speed = 0.5f,
                                        .sound_interval = 0.15f,
                                        .arrival_distance = 0.1f};
}

static int suit_a_world(const rubble_world_settings* s) {
  return s && is_vector(s->gravity) && s->peer < s->peer_count && s->owner < s->peer_count &&
         s->peer_count <= MOST_PEERS && s->cover_volume >= 0 && is_amount(s->fade_seconds) &&
         is_amount(s->least_break_speed) && is_amount(s->most_break_speed - s->least_break_speed) &&
         is_amount(s->least_impact_speed) && is_amount(s->slide_speed) && is_amount(s->sound_interval) &&
         is_amount(s->arrival_distance);
}

static void adopt(rubble_world* world, const rubble_world_settings* settings) {
  world->settings = *settings;
  world->gravity = length(settings->gravity);
  world->up = unit(scale(settings->gravity, -1), vec(0, 1, 0));
}

rubble_result rubble_create_world(rubble_world** world, const rubble_world_settings* settings) {
  if (!world || !suit_a_world(settings) || !settings->allocator.allocate != !settings->allocator.release)
    return RUBBLE_ERROR_ARGUMENT;
  heap memory = {settings->allocator, 0};
  rubble_world* made = (rubble_world*)rbl_allocate(&memory, sizeof *made);
  if (!made) return RUBBLE_ERROR_OUT_OF_MEMORY;
  made->memory = memory;
  adopt(made, settings);
  *world = made;
  return RUBBLE_OK;
}

void rubble_destroy_world(rubble_world* world) {
  if (!world) return;
  rbl_clear_roster(world, ROSTER_LOOSE); /* so that no debris is searched for what it lies on */
  while (world->rosters[ROSTER_ALL].first) rubble_destroy(world->rosters[ROSTER_ALL].first);
  void* const blocks[] = {world->ids.buckets,   world->structures.buckets,
                          world->cells.buckets, world->joins.patterns.buckets,
                          world->ranked.rows,   world->buffer};
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; ++i) rbl_release(&world->memory, blocks[i]);
  RBL_ASSERT(world->memory.used == rbl_block_size(world));
  rbl_release(&world->memory, world);
}

/* It knows nothing of what the last owner's cover rests on, or of what that had yet to decide. */
static void take_ownership(rubble_instance* in) {
  rbl_doubt(in);
  if (!is_roused(in)) return;
  rbl_unsettle(in, 1);
  for (uint32_t i = 0; i < in->bodies.frozen.count; ++i) {
    const uint32_t id = in->bodies.frozen.items[i];
    if (body_named(in, id)->flags & BODY_PINNED) rbl_wake(in, id);
    rbl_send_placement(in, id);
  }
  rbl_enlist(in, ROSTER_CHANGED);
}

rubble_result rubble_set_world_settings(rubble_world* world, const rubble_world_settings* settings) {
  if (!world || !suit_a_world(settings)) return RUBBLE_ERROR_ARGUMENT;
  const rubble_world_settings before = world->settings;
  if (world->ids.count > 0 && (settings->peer != before.peer || settings->peer_count != before.peer_count))
    return RUBBLE_ERROR_ARGUMENT;
  adopt(world, settings);
  if (is_owner(world) && before.owner != before.peer)
    FOR_ROSTER (in, world, ROSTER_ALL) take_ownership(in);
  if (settings->cover_volume != before.cover_volume)
    FOR_ROSTER (in, world, ROSTER_LOOSE) rbl_review_lifetimes(in);
  rbl_commit(world);
  return RUBBLE_OK;
}

void* rbl_buffer(rubble_world* world, uint64_t size) {
  if (rbl_block_size(world->buffer) >= size + sizeof(uint64_t)) return world->buffer;
  rbl_release(&world->memory, world->buffer);
  world->buffer = rbl_allocate(&world->memory, size + size / 4);
  return world->buffer;
}

static void add_status(const rubble_instance* in, rubble_status* status) {
  const int is_settling = is_listed(in, ROSTER_PLACED) || is_listed(in, ROSTER_DOUBTED) ||
                          is_listed(in, ROSTER_UNSETTLED) || in->loads.assembly;
  ++status->instances;
  status->standing += in->bodies.standing_count;
  status->bodies += in->bodies.count;
  status->debris += in->bodies.debris_count;
  status->chips += in->chips ? in->chips->loose_count : 0;
  status->is_idle &= !in->chips || in->chips->moving.count == 0;
  status->is_settling |= is_settling;
  status->is_idle &= !is_settling && !rbl_has_timers(in) && in->bodies.frozen.count == in->bodies.debris_count;
  status->bytes += rbl_block_size(in) + rbl_block_size(in->tables) + rbl_block_size(in->footing.holds);
}

rubble_result rubble_get_status(const rubble_world* world, const rubble_instance* instance, rubble_status* status) {
  if (!world || !status || (instance && instance->world != world)) return RUBBLE_ERROR_ARGUMENT;
  *status = LITERAL(rubble_status){.is_idle = 1};
  if (instance) {
    add_status(instance, status);
    status->bundle = instance->bundle;
    return RUBBLE_OK;
  }
  FOR_ROSTER (in, world, ROSTER_ALL) add_status(in, status);
  status->bytes = world->memory.used;
  return RUBBLE_OK;
}
