/* SPDX-License-Identifier: MIT
 * What all the instances of one bundle in a world share. It never changes, but for getting the rest of a bundle
 * that it had the intact tier of. */
#ifndef RUBBLE_STRUCTURE_H
#define RUBBLE_STRUCTURE_H

#include "../base/table.h"
#include "box_tree.h"
#include "islands.h"

typedef struct neighbour {
  uint32_t other, bond;
} neighbour;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that the loop declares. */
#define FOR_BONDS(listed, shared, chunk)                                                   \
  for (const neighbour* listed = (shared)->neighbours + (shared)->first_neighbours[chunk]; \
       (listed) < (shared)->neighbours + (shared)->first_neighbours[(chunk) + 1]; ++(listed))
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct structure {
  table_entry entry;
  uint32_t users;
  rubble_bundle bundle;
  box bounds; /* in unscaled model space */
  box_tree tree;
  box* boxes;                 /* by chunk, in unscaled model space */
  neighbour* neighbours;      /* of each chunk in turn. Walks read these, and not the far larger rows of the bundle */
  uint32_t* first_neighbours; /* by chunk, and one more */
  uint8_t* seams;             /* by bond: it joins two clusters */

  /* The model before any hit. An untouched instance reads these in place of tables of its own. */
  chunk_links* links;
  uint8_t* zeros;          /* as long as the longest table of flags */
  uint32_t* wholes;        /* the bodies that it starts with: a prop, or its movable parts */
  uint32_t* whole_numbers; /* by body: its row of `wholes` */
  uint32_t whole_count, standing_count;
  uint32_t island_count; /* of what stands. 0 for a prop */
} structure;

/* The bundle's structure, with one more user. Null if there is no memory. */
structure* rbl_share_structure(heap* memory, hash_table* structures, const rubble_bundle* bundle);
/* Gives it the same file's whole tier, whose rows have the same numbers. Returns 0 if `whole` is not that. */
int rbl_complete_structure(heap* memory, hash_table* structures, structure* shared, const rubble_bundle* whole);
/* Puts tables of its own in place of the intact tier's. Returns 0 if there is no memory. */
int rbl_open_on_demand(heap* memory, structure* shared);
void rbl_unshare_structure(heap* memory, hash_table* structures, structure* shared);

#endif
