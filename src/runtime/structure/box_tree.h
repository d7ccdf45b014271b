/* SPDX-License-Identifier: MIT
 * A tree of the chunks' boxes in unscaled model space. Nodes are in the order of a walk, so one needs no stack: a
 * node's first child follows it, and `end` leads past all that is below it. */
#ifndef RUBBLE_BOX_TREE_H
#define RUBBLE_BOX_TREE_H

#include "rows.h"

typedef struct tree_node {
  box bounds;
  uint32_t chunk; /* RUBBLE_NONE unless it is a leaf */
  uint32_t end;
} tree_node;

typedef struct tree_leaf {
  vec3 centre;
  uint32_t chunk;
} tree_leaf;

typedef struct box_tree {
  tree_node* nodes;
  tree_leaf* leaves; /* in the same order, in which chunks that are near in space are near in memory */
  uint32_t* places;  /* by chunk: its row of `leaves` */
  uint32_t count;
} box_tree;

/* `nodes` has two rows for each chunk, and the other tables one. */
void rbl_build_tree(box_tree* tree, const box* boxes, uint32_t count);

/* The next chunk whose box meets `area`, or RUBBLE_NONE. Start with `*cursor` at 0. */
uint32_t rbl_next_in_box(const box_tree* tree, box area, uint32_t* cursor);
/* The same for the line from `from` to `from + path`. */
uint32_t rbl_next_on_line(const box_tree* tree, vec3 from, vec3 path, uint32_t* cursor);

#endif
