/* SPDX-License-Identifier: MIT
 * Finds instances by place. Each is filed under the one cell that holds its centre, in a grid whose cells are a power
 * of two wide and no smaller than it is. So it reaches at most half a cell past that cell. */
#include "instance.h"

#define CELL_SIZES 60u
#define SMALLEST_CELL 0.5 /* metres */

static double cell_width(uint32_t size) { return SMALLEST_CELL * (double)((uint64_t)1 << size); }
static int64_t cell_at(float place, uint32_t size) {
  return (int64_t)floor(clamp(place, -1e17f, 1e17f) / cell_width(size));
}

static uint64_t cell_key(uint32_t size, int64_t x, int64_t y, int64_t z) {
  return hash_in(hash_in(hash_in(size, (uint64_t)x), (uint64_t)y), (uint64_t)z);
}

void rbl_enter_grid(rubble_instance* in) {
  in->bounds = outer_box(placed_pose(in), scaled_box(in, in->shared->bounds));
  const float *half = in->bounds.half.v, *at = in->bounds.centre.v;
  uint32_t size = 0;
  while (size + 1 < CELL_SIZES && cell_width(size) < 2 * most(most(half[0], half[1]), half[2])) ++size;
  in->world->cell_sizes |= (uint64_t)1 << size;
  rbl_insert(&in->world->cells, &in->by_cell,
             cell_key(size, cell_at(at[0], size), cell_at(at[1], size), cell_at(at[2], size)), in);
}

static void find_if_near(rubble_instance* in, box area) {
  if (boxes_meet(in->bounds, area)) rbl_enlist(in, ROSTER_FOUND);
}

/* Returns 0 if there are more cells to look in than instances. */
static int find_in_cells(rubble_world* world, box area, uint32_t size) {
  const box reach = grown(area, (float)cell_width(size) / 2);
  int64_t low[3], high[3];
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = cell_at(reach.centre.v[axis] - reach.half.v[axis], size);
    high[axis] = cell_at(reach.centre.v[axis] + reach.half.v[axis], size);
    cells *= fabs((double)(high[axis] - low[axis])) + 1;
  }
  if (cells > world->cells.count) return 0;
  for (int64_t x = low[0]; x <= high[0]; ++x)
    for (int64_t y = low[1]; y <= high[1]; ++y)
      for (int64_t z = low[2]; z <= high[2]; ++z)
        for (const table_entry* entry = NULL; (entry = rbl_look_up(&world->cells, cell_key(size, x, y, z), entry));)
          find_if_near((rubble_instance*)entry->owner, area);
  return 1;
}

void rbl_find_near(rubble_world* world, box area) {
  for (uint32_t size = 0; size < CELL_SIZES; ++size) {
    if (!(world->cell_sizes >> size & 1) || find_in_cells(world, area, size)) continue;
    FOR_ROSTER (in, world, ROSTER_ALL) find_if_near(in, area);
    return;
  }
}
