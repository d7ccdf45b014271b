/* SPDX-License-Identifier: MIT
 * An instance's life: placed, moved, made whole again and removed. */
#include "instance.h"

#define SAME_POSE 1e-4f    /* metres and radians: a smaller change is rounding */
#define LARGEST_SCALE 1e4f /* its fifth power, which inertia goes by, stays well within a float */

void rbl_place_afresh(rubble_instance* in, int has_moved) {
  if (in->shared->island_count == 0) return;
  in->footing.is_fresh = 1;
  in->footing.has_moved |= has_moved;
  rbl_enlist(in, ROSTER_PLACED);
}

rubble_settings rubble_default_settings(void) {
  return LITERAL(rubble_settings){.id = RUBBLE_NEXT_ID,
                                  .pose = {.rotation = {{0, 0, 0, 1}}},
                                  .scale = {{1, 1, 1}},
                                  .toughness = 1,
                                  .sturdiness = 1,
                                  .lifetime_scale = 1,
                                  .joins = 1};
}

static int can_be_played(const rubble_settings* s) {
  return s && is_amount(s->toughness) && s->toughness > 0 && is_amount(s->sturdiness) && s->sturdiness > 0 &&
         is_amount(s->lifetime_scale);
}

static int can_be_placed(const rubble_settings* s) {
  for (int axis = 0; axis < 3; ++axis)
    if (!(fabsf(s->scale.v[axis]) >= 1 / LARGEST_SCALE && fabsf(s->scale.v[axis]) <= LARGEST_SCALE)) return 0;
  return is_pose(s->pose);
}

static void start(rubble_instance* in, const rubble_settings* settings) {
  rubble_world* world = in->world;
  in->bundle = &in->shared->bundle;
  in->settings = *settings;
  if (settings->id == RUBBLE_NEXT_ID) {
    while (rbl_look_up(&world->ids, world->next_id, NULL)) ++world->next_id;
    in->settings.id = world->next_id++;
  }
  in->volume_scale = fabsf(settings->scale.v[0] * settings->scale.v[1] * settings->scale.v[2]);
  in->area_scale = squared(cube_root(in->volume_scale));
  in->bodies.standing.motion.pose = LITERAL(rubble_pose){settings->pose.position, normalised(settings->pose.rotation)};
  in->bodies.moved_at = RUBBLE_NONE;
  in->footing.is_founded = 1;
  rbl_borrow_tables(in);
  rbl_insert(&world->ids, &in->by_id, in->settings.id, in);
  rbl_enter_grid(in);
  rbl_enlist(in, ROSTER_ALL);
  rbl_respawn(in);
  rbl_place_afresh(in, 1);
}

rubble_result rubble_create(rubble_world* world, const rubble_bundle* bundle, const rubble_settings* settings,
                            rubble_instance** instance) {
  if (!world || !bundle || !bundle->model || bundle->tier == RUBBLE_TIER_ON_DEMAND || !instance ||
      !can_be_played(settings) || !can_be_placed(settings))
    return RUBBLE_ERROR_ARGUMENT;
  if (rbl_look_up(&world->ids, settings->id, NULL)) return RUBBLE_ERROR_ID_TAKEN;
  heap* memory = &world->memory;
  if (!rbl_make_room(memory, &world->ids) || !rbl_make_room(memory, &world->cells)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  structure* shared = rbl_share_structure(memory, &world->structures, bundle);
  if (!shared) return RUBBLE_ERROR_OUT_OF_MEMORY;
  rubble_instance* in =
      (rubble_instance*)rbl_allocate(memory, sizeof *in + (uint64_t)shared->whole_count * sizeof(body_state));
  if (!in) {
    rbl_unshare_structure(memory, &world->structures, shared);
    return RUBBLE_ERROR_OUT_OF_MEMORY;
  }
  in->world = world;
  in->shared = shared;
  start(in, settings);
  rbl_commit(world);
  *instance = in;
  return RUBBLE_OK;
}

void rubble_destroy(rubble_instance* in) {
  if (!in) return;
  rubble_world* world = in->world;
  rbl_evict(in, 1);
  rbl_commit(world);
  rbl_remove_junctions(in, 1);
  rbl_leave_assembly(in);
  rbl_forget_sounds(in);
  rbl_forget_flights(in);
  for (uint32_t i = 0; i < MOST_RECENT_BLOWS; ++i)
    if (world->blows.recent[i].striker.instance == in || world->blows.recent[i].target.instance == in)
      world->blows.recent[i] = LITERAL(recent_blow){.call = 0};
  for (int list = 0; list < ROSTERS; ++list) rbl_delist(in, (roster)list);
  rbl_erase(&world->ids, &in->by_id);
  rbl_erase(&world->cells, &in->by_cell);
  world->debris_count -= in->bodies.debris_count;
  if (is_roused(in)) world->roused_chunks -= chunk_count(in);
  rbl_unshare_structure(&world->memory, &world->structures, in->shared);
  rbl_release(&world->memory, in->footing.holds);
  rbl_release(&world->memory, in->tables);
  rbl_release(&world->memory, in);
}

rubble_result rubble_set_settings(rubble_instance* in, const rubble_settings* settings) {
  if (!in || !can_be_played(settings)) return RUBBLE_ERROR_ARGUMENT;
  rubble_settings* own = &in->settings;
  if (is_roused(in) && (settings->sturdiness != own->sturdiness || settings->toughness != own->toughness)) {
    in->loads.has_materials = 0;
    rbl_unsettle(in, 0);
  }
  if (!settings->joins != !own->joins) rbl_place_afresh(in, 1);
  if (settings->lifetime_scale != own->lifetime_scale) rbl_review_lifetimes(in);
  own->user = settings->user;
  own->toughness = settings->toughness;
  own->sturdiness = settings->sturdiness;
  own->lifetime_scale = settings->lifetime_scale;
  own->joins = settings->joins;
  return RUBBLE_OK;
}

static int is_same_pose(rubble_pose a, rubble_pose b) {
  const rubble_pose change = inner_pose(a, b);
  return length(change.position) + length(vec_of(change.rotation.v)) < SAME_POSE;
}

static void bring_along(rubble_instance* in, uint32_t id, const body_state* before) {
  body_state* body = body_named(in, id);
  if (!(body->flags & BODY_ANNOUNCED))
    body->motion = rbl_world_motion(&in->bodies.standing, rbl_local_motion(before, body->motion));
}

rubble_result rubble_place(rubble_instance* in, const rubble_motion* motion) {
  if (!in || !is_motion(motion)) return RUBBLE_ERROR_ARGUMENT;
  const body_state before = in->bodies.standing;
  in->bodies.standing.motion = LITERAL(rubble_motion){
      {motion->pose.position, normalised(motion->pose.rotation)}, motion->velocity, motion->spin, 0};
  for (uint32_t i = 0; i < in->events.added.count; ++i) bring_along(in, in->events.added.items[i], &before);
  for (uint32_t i = in->events.next_whole; i < in->shared->whole_count; ++i)
    if (body_named(in, in->shared->wholes[i])->flags & BODY_WHOLE) bring_along(in, in->shared->wholes[i], &before);
  rbl_shake_chips(in->world, in->bounds);
  rbl_erase(&in->world->cells, &in->by_cell);
  rbl_enter_grid(in);
  const int has_moved = !is_same_pose(before.motion.pose, placed_pose(in));
  in->footing.has_moved |= has_moved;
  if (!is_carried(in)) rbl_place_afresh(in, has_moved);
  if (in->footing.junctions) rbl_enlist(in, ROSTER_PLACED);
  rbl_evict(in, 0);
  rbl_commit(in->world);
  return RUBBLE_OK;
}

rubble_result rubble_reset(rubble_instance* in) {
  if (!in) return RUBBLE_ERROR_ARGUMENT;
  ++in->ledger.epoch;
  in->outbox.has_reset = 1;
  rbl_clear_ledger(in);
  rbl_respawn(in);
  rbl_place_afresh(in, 1);
  rbl_commit(in->world);
  return RUBBLE_OK;
}
