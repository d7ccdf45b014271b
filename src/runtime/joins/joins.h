/* SPDX-License-Identifier: MIT
 * What holds an instance from outside: the level, its baked anchors, and joins to other instances.
 *
 * All this follows from where things are placed, so peers find the same. That a hold has gone is in the ledger, as
 * CHUNK_RELEASED. To every peer a chunk that has had a join is held, until the owner, who searches the joins, releases
 * it. */
#ifndef RUBBLE_JOINS_H
#define RUBBLE_JOINS_H

#include "../base/table.h"
#include "../base/vectors.h"

#define JOIN_METRES 0.03f /* things that are this near touch */

/* In the local space of the first instance. */
typedef struct join {
  uint32_t chunks[2];
  vec3 centre, normal; /* from the first chunk to the second */
  float area;
  int overlaps;
} join;

/* How two instances lie to each other, in whole steps, so that a kit's repeats are exactly equal. */
typedef struct meeting {
  const struct structure* structures[2];
  vec3 scales[2];
  int32_t position[3], rotation[4];
} meeting;

/* The joins of every pair that meets in the same way, in order of their first chunks. */
typedef struct join_pattern {
  table_entry entry;
  meeting key;
  uint32_t users, count;
  join* joins;
} join_pattern;

/* Two instances whose bounds touch. The one with the lower id is first. */
typedef struct junction {
  rubble_instance* ends[2];
  struct junction* next[2]; /* of each end */
  join_pattern* pattern;
  uint8_t* parted; /* by join */
} junction;

enum { HOLD_LEVEL = 1, HOLD_JOIN = 2 };

/* An island that stands, or all that stands of an untouched instance. */
typedef struct island {
  rubble_instance* next_instance; /* in the queue of a search */
  uint32_t next_island;
  uint32_t search; /* the last to reach it */
  uint8_t has_anchor, has_join;
} island;

typedef struct footing {
  junction* junctions;
  uint8_t* holds; /* two bits for each chunk, or null while it has had none */
  int is_founded; /* on its baked anchors */
  int touches_level;
  int is_fresh;        /* it has been placed at rest, and its holds are yet to be found */
  int has_moved;       /* since they were last found */
  int is_candidate;    /* for being founded, until its set has been looked at */
  int is_loaded;       /* its set is to be looked at in the next step, once all of a saved game is in */
  uint32_t version;    /* the world's, when its holds last changed */
  uint32_t* island_of; /* by standing chunk: the lowest chunk of its island */
  island* islands;     /* by that chunk */
  island whole;
} footing;

typedef struct join_table {
  hash_table patterns;
  uint32_t version, search;
} join_table;

static inline int side_of(const junction* pair, const rubble_instance* in) { return pair->ends[1] == in; }
static inline rubble_instance* partner(const junction* pair, const rubble_instance* in) {
  return pair->ends[pair->ends[0] == in];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that the loop declares. */
#define FOR_JUNCTIONS(pair, in) \
  for (junction* pair = (in)->footing.junctions; pair; (pair) = (pair)->next[side_of(pair, in)])
#define FOR_JOINS(row, pair)                                                                                       \
  for (const join* row = (pair)->pattern->joins; (row) && (row) < (pair)->pattern->joins + (pair)->pattern->count; \
       ++(row))
/* NOLINTEND(bugprone-macro-parentheses) */

/* patterns.c */
meeting rbl_meeting_of(const rubble_instance* first, const rubble_instance* second);
/* Whether two meetings of the same pair differ by no more than rounding. */
int rbl_is_same_meeting(const meeting* a, const meeting* b);
/* With one more user. Null if there is no memory. */
join_pattern* rbl_share_pattern(const rubble_instance* first, const rubble_instance* second);
void rbl_unshare_pattern(rubble_world* world, join_pattern* pattern);

/* junctions.c */
junction* rbl_find_junction(const rubble_instance* in, const rubble_instance* other);
/* For ends that have just been placed: chunks overlap again, but for those that are elsewhere by now. */
void rbl_restore_overlaps(junction* pair);
int rbl_join_holds(const junction* pair, const join* row);
/* Returns 0 if there is no memory. */
int rbl_add_junctions(rubble_instance* in);
/* Removes those whose ends have moved apart or, with `all`, every one. Returns whether there were any. */
int rbl_remove_junctions(rubble_instance* in, int all);

/* footing.c */
/* Makes room for rbl_add_hold. Returns 0 if there is no memory. */
int rbl_prepare_holds(rubble_instance* in);
void rbl_add_hold(rubble_instance* in, uint32_t chunk, uint32_t hold);
/* Whatever has been worked out from the instance's holds is worked out again. */
void rbl_note_new_footing(rubble_instance* in);
/* For a saved game, in which the instance may have stood on its baked anchors. */
void rbl_load_footing(rubble_instance* in, int was_founded);
/* Finds what holds the instances that have been placed at rest and, with `is_step`, lets go what the others have left.
 * Returns 0 if there is no memory, and can then be called again. */
int rbl_find_footings(rubble_world* world, int is_step);

/* level.c */
/* Asks the game which chunks the level touches. Returns 0 if there is no memory. */
int rbl_ask_level(rubble_instance* in);
/* The same for one collider of a chunk. */
int rbl_level_touches(const rubble_instance* in, uint32_t chunk, uint32_t collider);

/* holding.c */
/* Has the owner search the joins of this instance and its partners. */
void rbl_doubt(rubble_instance* in);
/* Gets the memory that rbl_release_unheld needs. Returns 0 if there is none. */
int rbl_prepare_releases(rubble_world* world);
void rbl_release_unheld(rubble_world* world);
/* Releases a chunk here and for the peers. */
void rbl_release_chunk(rubble_instance* in, uint32_t chunk);

#endif
