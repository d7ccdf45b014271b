/* SPDX-License-Identifier: MIT
 * A world's private state.
 *
 * Every public call that changes it has three steps. It checks its arguments. It gets all the memory that it may need,
 * which changes nothing that a game can see. Then it acts, listing the instances that it changes, and ends in
 * rbl_commit. */
#ifndef RUBBLE_WORLD_H
#define RUBBLE_WORLD_H

#include "../base/ranking.h"
#include "../chips/chips.h"
#include "../damage/damage.h"
#include "../events/events.h"
#include "../joins/joins.h"

/* Lists of instances, each in the order of joining it. No step visits an instance that is on none but the first. */
typedef enum roster {
  ROSTER_ALL,
  ROSTER_PLACED,     /* its footing is to be found */
  ROSTER_CHANGED,    /* for rbl_commit */
  ROSTER_DOUBTED,    /* its joins are to be searched for a path to an anchor */
  ROSTER_UNSETTLED,  /* its loads need an assembly */
  ROSTER_AWAKE,      /* it has timers, or bodies that have moved */
  ROSTER_LOOSE,      /* it has bodies, which may be anywhere */
  ROSTER_CHIPPED,    /* it has loose chips */
  ROSTER_ANNOUNCING, /* it may have events */
  ROSTER_SENDING,    /* it may have messages */
  ROSTER_FOUND,      /* by a search, within one call */
  ROSTERS
} roster;

typedef struct roster_ends {
  rubble_instance *first, *last;
} roster_ends;

struct rubble_world {
  rubble_world_settings settings;
  vec3 up;
  float gravity;
  heap memory;
  int is_short_of_memory; /* the last step was */
  double time;
  uint32_t step, debris_count;
  uint64_t next_id;

  roster_ends rosters[ROSTERS];
  hash_table ids, structures, cells;
  uint64_t cell_sizes; /* a bit for each size that the grid has had */
  join_table joins;
  struct assembly* assemblies;
  sound_queue sounds;
  blow_memory blows;
  chip_budget chips;

  /* Working space, which holds nothing from one call to the next. */
  ranking ranked; /* with room for every chunk of every roused instance */
  uint32_t roused_chunks;
  void* buffer;
};

/* rosters.c */
/* Each does nothing if that is so already. */
void rbl_enlist(rubble_instance* in, roster list);
void rbl_delist(rubble_instance* in, roster list);
void rbl_clear_roster(rubble_world* world, roster list);

/* The loop sees instances that are added on its way, and must not delist the present one. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that the loop declares. */
#define FOR_ROSTER(in, world, list) \
  for (rubble_instance* in = (world)->rosters[list].first; in; (in) = (in)->rosters[list].next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* grid.c */
/* Files an instance by where it stands. There is room in `cells`. */
void rbl_enter_grid(rubble_instance* in);
/* Adds to ROSTER_FOUND the instances whose bounds, as they stand, meet a box. */
void rbl_find_near(rubble_world* world, box area);

/* world.c */
/* At least `size` bytes that hold anything, until the next such call. Null if there is no memory. */
void* rbl_buffer(rubble_world* world, uint64_t size);

/* step.c */
/* Shows all that the changed instances' ledgers call for, wakes what that leaves unsupported, and lists them for
 * events, messages and the next step. */
void rbl_commit(rubble_world* world);
int rbl_has_timers(const rubble_instance* in);

#endif
