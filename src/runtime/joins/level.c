/* SPDX-License-Identifier: MIT
 * Asks the game where its level touches an instance. The tree of boxes keeps that to a few questions for most. */
#include "../world/instance.h"

#define HAND_METRES 0.15f /* a baked anchor this far over the ground is founded on it, as on uneven terrain */
#define LEAST_BRANCH 8u   /* nodes: below this it is as quick to ask about the chunks */

/* Grows local points away from their middle, lowers those below it by `drop`, and asks about them. */
static int level_touches(const rubble_instance* in, vec3* points, uint32_t count, float drop) {
  const rubble_level* level = &in->world->settings.level;
  vec3 middle = vec(0, 0, 0);
  for (uint32_t i = 0; i < count; ++i) middle = add(middle, scale(points[i], 1 / (float)count));
  for (uint32_t i = 0; i < count; ++i) {
    const int is_low = dot(world_direction(&in->bodies.standing, sub(points[i], middle)), in->world->up) < 0;
    for (int axis = 0; axis < 3; ++axis)
      points[i].v[axis] += points[i].v[axis] < middle.v[axis] ? -JOIN_METRES : JOIN_METRES;
    points[i] = sub(world_point(&in->bodies.standing, points[i]), scale(in->world->up, is_low ? drop : 0));
    if (!is_vector(points[i])) return 0;
  }
  return level->touches(level->user, in, points, count);
}

static int touches_box(const rubble_instance* in, box bounds) {
  vec3 points[8];
  for (uint32_t i = 0; i < 8; ++i) points[i] = box_corner(scaled_box(in, bounds), i);
  return level_touches(in, points, 8, HAND_METRES);
}

int rbl_level_touches(const rubble_instance* in, uint32_t chunk, uint32_t collider) {
  const rubble_collider* row = collider_row(in->bundle, collider);
  const float drop = chunk_row(in->bundle, chunk)->flags & RUBBLE_ANCHORED ? HAND_METRES : 0;
  vec3 points[MOST_CORNERS];
  for (uint32_t i = 0; i < corner_count(row); ++i) points[i] = chunk_corner(in, chunk, row, i);
  return in->world->settings.level.touches && level_touches(in, points, corner_count(row), drop);
}

static int touches_chunk(const rubble_instance* in, uint32_t chunk) {
  FOR_SPAN (collider, standing_colliders(in->bundle, chunk)) {
    if (rbl_level_touches(in, chunk, collider)) return 1;
  }
  return 0;
}

int rbl_ask_level(rubble_instance* in) {
  const box_tree* tree = &in->shared->tree;
  for (uint32_t i = 0; in->world->settings.level.touches && i < tree->count;) {
    const tree_node* at = &tree->nodes[i];
    if (at->chunk != RUBBLE_NONE && in->shared->links[at->chunk].body == RUBBLE_STANDING &&
        touches_chunk(in, at->chunk)) {
      if (!rbl_prepare_holds(in)) return 0;
      rbl_add_hold(in, at->chunk, HOLD_LEVEL);
      in->footing.touches_level = 1;
    }
    i = at->end - i < LEAST_BRANCH || touches_box(in, at->bounds) ? i + 1 : at->end;
  }
  return 1;
}
