/* SPDX-License-Identifier: MIT
 * Halves the chunks at the median of their centres, so the tree is balanced whatever their numbers are. */
#include "box_tree.h"

static float centre_along(const rubble_bundle* b, uint32_t chunk, int axis) {
  return chunk_row(b, chunk)->body.centre[axis];
}

static int longest_axis(const rubble_bundle* b, const uint32_t* chunks, uint32_t count) {
  int longest = 0;
  float extent = 0;
  for (int axis = 0; axis < 3; ++axis) {
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; ++i) {
      low = least(centre_along(b, chunks[i], axis), low);
      high = most(centre_along(b, chunks[i], axis), high);
    }
    if (!(high - low > extent)) continue;
    extent = high - low;
    longest = axis;
  }
  return longest;
}

/* Hoare's selection. Both scans stop at the pivot or at a pair already swapped, even among NaNs. */
static void part_at_median(const rubble_bundle* b, uint32_t* chunks, uint32_t count, int axis) {
  const int64_t middle = count / 2;
  for (int64_t first = 0, last = (int64_t)count - 1; first < last;) {
    const float pivot = centre_along(b, chunks[middle], axis);
    int64_t low = first, high = last;
    while (low <= high) {
      while (centre_along(b, chunks[low], axis) < pivot) ++low;
      while (pivot < centre_along(b, chunks[high], axis)) --high;
      if (low > high) break;
      const uint32_t swapped = chunks[low];
      chunks[low++] = chunks[high];
      chunks[high--] = swapped;
    }
    if (high < middle) first = low;
    if (middle < low) last = high;
  }
}

static box add_branch(box_tree* tree, const rubble_bundle* b, uint32_t* chunks, uint32_t count) {
  tree_node* branch = &tree->nodes[tree->count++];
  branch->chunk = count == 1 ? chunks[0] : RUBBLE_NONE;
  if (count == 1) {
    branch->bounds = mesh_box(b, chunks[0]);
  } else {
    part_at_median(b, chunks, count, longest_axis(b, chunks, count));
    const box first = add_branch(tree, b, chunks, count / 2);
    branch->bounds = box_round(first, add_branch(tree, b, chunks + count / 2, count - count / 2));
  }
  branch->end = tree->count;
  return branch->bounds;
}

void rbl_build_tree(box_tree* tree, const rubble_bundle* bundle, uint32_t* scratch) {
  for (uint32_t chunk = 0; chunk < bundle->chunks.count; ++chunk) scratch[chunk] = chunk;
  if (bundle->chunks.count > 0) add_branch(tree, bundle, scratch, bundle->chunks.count);
}

uint32_t rbl_next_in_box(const box_tree* tree, box area, uint32_t* cursor) {
  while (*cursor < tree->count) {
    const tree_node* at = &tree->nodes[*cursor];
    const int meets = boxes_meet(at->bounds, area);
    *cursor = meets ? *cursor + 1 : at->end;
    if (meets && at->chunk != RUBBLE_NONE) return at->chunk;
  }
  return RUBBLE_NONE;
}
