/* SPDX-License-Identifier: MIT
 * Finds the chunks that no longer reach the ground, the level or another instance, since the chips that did are gone.
 */
#include "../world/instance.h"

#define BASE_METRES 0.15f /* a baked anchor that is higher than this in its model is not held from below */

static box local_box_of_chip(const rubble_instance* in, uint32_t chip) {
  const rubble_chip* row = chip_row(in->bundle, chip);
  const rubble_collider* collider = collider_row(in->bundle, row->collider);
  box bounds = {chip_centre(in, chip), vec(0, 0, 0)};
  for (uint32_t i = 0; i < corner_count(collider); ++i)
    bounds = box_round(bounds, LITERAL(box){chunk_corner(in, row->chunk, collider, i), vec(0, 0, 0)});
  return bounds;
}

/* Along the model's own Y, which a mirror may have turned over. */
static float bottom_of(const rubble_instance* in, box local) {
  return (in->settings.scale.v[1] < 0 ? -local.centre.v[1] : local.centre.v[1]) - local.half.v[1];
}

static int reaches_baked_anchor(const rubble_instance* in, uint32_t chunk, box bounds) {
  if (!in->footing.is_founded || !(chunk_row(in->bundle, chunk)->flags & RUBBLE_ANCHORED)) return 0;
  const float bottom = bottom_of(in, chunk_box(in, chunk));
  return bottom > bottom_of(in, scaled_box(in, in->shared->bounds)) + BASE_METRES ||
         bottom_of(in, bounds) <= bottom + JOIN_METRES;
}

static int reaches_join(const rubble_instance* in, uint32_t chunk, box bounds) {
  FOR_JUNCTIONS (pair, in) {
    const rubble_instance* other = partner(pair, in);
    const int side = side_of(pair, in);
    const box there = grown(outer_box(inner_pose(placed_pose(other), placed_pose(in)), bounds), JOIN_METRES);
    FOR_JOINS (row, pair) {
      if (row->chunks[side] == chunk && rbl_join_holds(pair, row) &&
          boxes_meet(there, chunk_box(other, row->chunks[!side])))
        return 1;
    }
  }
  return 0;
}

static int any_reaches_a_hold(const rubble_instance* in, uint32_t chunk, int of_those_off) {
  FOR_SPAN (chip, chips_of(in->bundle, chunk)) {
    if (is_off(in, chip) != of_those_off) continue;
    const box bounds = local_box_of_chip(in, chip);
    if (reaches_baked_anchor(in, chunk, bounds) || reaches_join(in, chunk, bounds)) return 1;
    if (!(holds_of(in, chunk) & HOLD_LEVEL)) continue;
    /* What is carried keeps its anchors, though the level is no longer there to ask. */
    if (is_carried(in) || rbl_level_touches(in, chunk, chip_row(in->bundle, chip)->collider)) return 1;
  }
  return 0;
}

void rbl_check_chipped_holds(rubble_instance* in) {
  while (in->chips && in->chips->unchecked.count > 0) {
    const uint32_t chunk = set_pop(&in->chips->unchecked);
    if (is_owner(in->world) && stands(in, chunk) && any_reaches_a_hold(in, chunk, 1) &&
        !any_reaches_a_hold(in, chunk, 0))
      rbl_release_chunk(in, chunk);
  }
}
