/* SPDX-License-Identifier: MIT
 * Finds the side that a chip comes to lie on: across the axis along which its collider's corners spread least. */
#include "../world/instance.h"

#define SUNK_SHARE 0.2f /* of its height: a chip is uneven, and would otherwise stand on one corner */
#define POWER_STEPS 4

/* The largest eigenvector of the adjugate is the least of the matrix, and needs no division by a flat one's zero. */
static vec3 least_axis(const vec3 spread[3]) {
  const vec3 rows[3] = {cross(spread[1], spread[2]), cross(spread[2], spread[0]), cross(spread[0], spread[1])};
  vec3 axis = rows[rows[2].v[2] > most(rows[0].v[0], rows[1].v[1]) ? 2 : rows[1].v[1] > rows[0].v[0]];
  for (int step = 0; step < POWER_STEPS; ++step) {
    axis = unit(axis, vec(0, 1, 0));
    axis = vec(dot(rows[0], axis), dot(rows[1], axis), dot(rows[2], axis));
  }
  return unit(axis, vec(0, 1, 0));
}

flat_side rbl_flat_side(const rubble_instance* in, uint32_t chip) {
  const rubble_chip* row = chip_row(in->bundle, chip);
  const rubble_collider* collider = collider_row(in->bundle, row->collider);
  const uint32_t count = corner_count(collider);
  vec3 arms[MOST_CORNERS], spread[3] = {{{0, 0, 0}}, {{0, 0, 0}}, {{0, 0, 0}}};
  float squares = 0;
  for (uint32_t i = 0; i < count; ++i) {
    arms[i] = scaled(in, sub(collider_corner(in->bundle, collider, i), vec_of(row->centre)));
    squares += dot(arms[i], arms[i]);
    for (int axis = 0; axis < 3; ++axis) spread[axis] = add(spread[axis], scale(arms[i], arms[i].v[axis]));
  }
  for (int axis = 0; axis < 3; ++axis) spread[axis] = scale(spread[axis], 1 / most(squares, 1e-18f));
  flat_side side = {least_axis(spread), 0};
  float low = 0, high = 0;
  for (uint32_t i = 0; i < count; ++i) {
    low = least(dot(arms[i], side.axis), low);
    high = most(dot(arms[i], side.axis), high);
  }
  side.height = clamp((1 - SUNK_SHARE) * (high - low) / 2, 0.001f, LARGEST_INPUT);
  return side;
}
