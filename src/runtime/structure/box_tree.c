/* SPDX-License-Identifier: MIT
 * Halves the chunks at the median of their centres, so the tree is balanced whatever their numbers are. */
#include "box_tree.h"

static int longest_axis(const tree_leaf* leaves, uint32_t count) {
  vec3 low = leaves[0].centre, high = low;
  for (uint32_t i = 1; i < count; ++i)
    for (int axis = 0; axis < 3; ++axis) {
      low.v[axis] = least(leaves[i].centre.v[axis], low.v[axis]);
      high.v[axis] = most(leaves[i].centre.v[axis], high.v[axis]);
    }
  const vec3 size = sub(high, low);
  return size.v[2] > most(size.v[0], size.v[1]) ? 2 : size.v[1] > size.v[0];
}

/* Hoare's selection. Both scans stop at the pivot or at a pair already swapped, even among NaNs. */
static void part_at_median(tree_leaf* leaves, uint32_t count, int axis) {
  const int64_t middle = count / 2;
  for (int64_t first = 0, last = (int64_t)count - 1; first < last;) {
    const float pivot = leaves[middle].centre.v[axis];
    int64_t low = first, high = last;
    while (low <= high) {
      while (leaves[low].centre.v[axis] < pivot) ++low;
      while (pivot < leaves[high].centre.v[axis]) --high;
      if (low > high) break;
      const tree_leaf swapped = leaves[low];
      leaves[low++] = leaves[high];
      leaves[high--] = swapped;
    }
    if (high < middle) first = low;
    if (middle < low) last = high;
  }
}

static box add_branch(box_tree* tree, const box* boxes, tree_leaf* leaves, uint32_t count) {
  tree_node* branch = &tree->nodes[tree->count++];
  branch->chunk = count == 1 ? leaves[0].chunk : RUBBLE_NONE;
  if (count == 1) {
    branch->bounds = boxes[branch->chunk];
  } else {
    part_at_median(leaves, count, longest_axis(leaves, count));
    const box first = add_branch(tree, boxes, leaves, count / 2);
    branch->bounds = box_round(first, add_branch(tree, boxes, leaves + count / 2, count - count / 2));
  }
  branch->end = tree->count;
  return branch->bounds;
}

void rbl_build_tree(box_tree* tree, const box* boxes, uint32_t count) {
  for (uint32_t chunk = 0; chunk < count; ++chunk) tree->leaves[chunk] = LITERAL(tree_leaf){boxes[chunk].centre, chunk};
  if (count > 0) add_branch(tree, boxes, tree->leaves, count);
  for (uint32_t place = 0; place < count; ++place) tree->places[tree->leaves[place].chunk] = place;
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

uint32_t rbl_next_on_line(const box_tree* tree, vec3 from, vec3 path, uint32_t* cursor) {
  while (*cursor < tree->count) {
    const tree_node* at = &tree->nodes[*cursor];
    const int meets = !line_misses(at->bounds, from, path);
    *cursor = meets ? *cursor + 1 : at->end;
    if (meets && at->chunk != RUBBLE_NONE) return at->chunk;
  }
  return RUBBLE_NONE;
}
