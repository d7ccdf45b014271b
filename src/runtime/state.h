/* SPDX-License-Identifier: MIT
 * An instance's private state.
 *
 * The ledger (health lost by each peer, DOOMED, CRACKED) only grows, so peers agree on it in whatever order they hear.
 * What is shown (BROKEN, the bodies) follows the ledger, at once or after a wait. Which chunks share a body depends
 * only on which are BROKEN. */
#ifndef RUBBLE_STATE_H
#define RUBBLE_STATE_H

#include "rubble/runtime.h"
#include "vectors.h"

#define FULL_HEALTH 0xffffu /* the ledger counts in shares of a chunk's health */
#define MOST_PEERS 256u
#define MOST_SUPPORTS 4u
#define MOST_PUSHES 32u
#define LONGEST_WAIT 1.0f    /* seconds */
#define UNPLACED 0xfffffffdu /* a chunk's body while islands are being found */

/* Indices, each at most once, so that a list as long as its table cannot overflow. */
typedef struct index_set {
  uint32_t* items;
  uint8_t* contains;
  uint32_t count;
} index_set;

/* What the showing of a remote break waits for. The first three are sent. */
typedef enum wait_type { WAIT_NONE, WAIT_DELAY, WAIT_ARRIVAL, WAIT_CORRECTION } wait_type;

enum { CHUNK_DOOMED = 1, CHUNK_CRACKED = 2, CHUNK_BROKEN = 4 };

/* What walks over the bonds read, kept small. */
typedef struct chunk_links {
  uint32_t body, next;
  uint32_t holder; /* the next chunk on a standing chunk's path to an anchor, or RUBBLE_NONE */
  uint32_t flags;
} chunk_links;

/* The latest damage to a chunk, and its sound. */
typedef struct chunk_hit {
  double due;
  vec3 awaited_position, unsent_position;
  vec3 kick;        /* the velocity to break off with, in model space */
  vec3 sound_point; /* in model space */
  float break_volume, sound_volume;
  uint8_t wait, unsent_wait, sound_is_bullet;
  uint8_t was_broken; /* before the snapshot being merged */
} chunk_hit;

enum {
  BODY_ALIVE = 1,
  BODY_WHOLE = 2,
  BODY_FROZEN = 4,
  BODY_AWAITED = 8,
  BODY_ANNOUNCED = 16, /* the game has it */
  BODY_ANNOUNCED_FROZEN = 32,
  BODY_BROKEN_OFF = 64 /* one broken chunk */
};

typedef struct body_state {
  rubble_motion motion;
  vec3 centre; /* in model space */
  vec3 impulse, angular_impulse;
  float mass, size;
  uint32_t flags;
  uint32_t moving_since, moved_at;          /* steps */
  uint32_t support_count, foreign_supports; /* a bit for each support that is the game's and not a chunk */
  uint64_t supports[MOST_SUPPORTS];
  double still_since, quiet_until;
} body_state;

enum { PART_CRACKED = 1, PART_SWAPPED = 2 };

typedef struct part_state {
  double quiet_until;
  uint32_t flags;
} part_state;

typedef struct peer_state {
  uint64_t seen; /* bit n: message `latest - n` */
  uint32_t latest;
} peer_state;

typedef struct unsent_push {
  uint32_t chunk;
  vec3 point, impulse; /* in model space */
  float volume;
} unsent_push;

struct rubble_instance {
  rubble_bundle bundle;
  rubble_settings settings;
  double time;
  uint32_t step, epoch; /* the epoch counts resets */

  uint16_t* lost; /* chunk by peer */
  chunk_links* links;
  chunk_hit* hits;
  body_state *bodies, standing;
  part_state* parts;
  uint32_t* overlap_steps; /* when each overlapping pair was last in contact */
  int has_floating;        /* some chunks stand only because nothing has broken yet */
  index_set frozen;        /* in order of freezing, so a body comes after those it rests on */
  index_set waiting, breaking;
  uint32_t* scratch;

  /* Events to come. */
  int must_clear;
  uint32_t next_to_stand;
  index_set cracked, swapped, removed, added, toggled, pushed, sounding;

  peer_state* peers;
  index_set unsent;
  unsent_push pushes[MOST_PUSHES];
  uint32_t first_push, push_count;
  int reset_is_unsent;
  uint32_t batch_messages; /* written so far of a batch that did not fit in one */
  uint64_t last_batch;     /* the sender and first message of the damage last received */
};

static inline void set_add(index_set* set, uint32_t index) {
  if (set->contains[index]) return;
  set->contains[index] = 1;
  set->items[set->count++] = index;
}

static inline uint32_t set_pop(index_set* set) {
  const uint32_t index = set->items[--set->count];
  set->contains[index] = 0;
  return index;
}

static inline void set_clear(index_set* set) {
  while (set->count > 0) set_pop(set);
}

static inline const rubble_chunk* chunk_row(const rubble_instance* in, uint32_t chunk) {
  return RUBBLE_ROW(rubble_chunk, in->bundle.chunks, chunk);
}

static inline const rubble_part* part_row(const rubble_instance* in, uint32_t part) {
  return RUBBLE_ROW(rubble_part, in->bundle.parts, part);
}

static inline uint16_t* lost_by(const rubble_instance* in, uint32_t chunk, uint32_t peer) {
  return &in->lost[(size_t)chunk * in->settings.peer_count + peer];
}

static inline int is_loose(const rubble_instance* in, uint32_t body) { return body < in->bundle.chunks.count; }

/* The body that carries a chunk. A discarded chunk is where it began. */
static inline const body_state* carrier(const rubble_instance* in, uint32_t chunk) {
  return is_loose(in, in->links[chunk].body) ? &in->bodies[in->links[chunk].body] : &in->standing;
}

static inline vec3 world_direction(const body_state* body, vec3 a) { return rotate(body->motion.pose.rotation, a); }

static inline vec3 model_direction(const body_state* body, vec3 a) {
  return rotate(inverse(body->motion.pose.rotation), a);
}

static inline vec3 world_point(const body_state* body, vec3 a) {
  return add(body->motion.pose.position, world_direction(body, sub(a, body->centre)));
}

static inline vec3 model_point(const body_state* body, vec3 a) {
  return add(body->centre, model_direction(body, sub(a, body->motion.pose.position)));
}

/* Each file calls only those above it. */

/* queries.c */
/* From a point in model space to the bounding box of a chunk's mesh. */
float rbl_squared_gap(const rubble_instance* in, uint32_t chunk, vec3 point);

/* mass.c */
rubble_body rbl_mass_properties(const rubble_instance* in, uint32_t body);

/* events.c */
void rbl_sound(rubble_instance* in, uint32_t chunk, vec3 model_position, float volume, int is_bullet);

/* ledger.c */
uint32_t rbl_total_lost(const rubble_instance* in, uint32_t chunk);
/* Raises one peer's damage to a chunk. Returns whether that was news. */
int rbl_record(rubble_instance* in, uint32_t chunk, uint32_t peer, uint32_t lost);
int rbl_break_is_unshown(const rubble_instance* in, uint32_t chunk);
/* Whether its break or its crack is. */
int rbl_is_unshown(const rubble_instance* in, uint32_t chunk);
void rbl_show_crack(rubble_instance* in, uint32_t chunk);
/* Shows a chunk's crack, and lists it for rbl_break if it is doomed. */
void rbl_show(rubble_instance* in, uint32_t chunk);
void rbl_wait(rubble_instance* in, uint32_t chunk, wait_type type, float seconds);
/* Each ends some waits, as rbl_show does. */
void rbl_end_collision_waits(rubble_instance* in);
void rbl_end_due_waits(rubble_instance* in);
void rbl_end_arrival_waits(rubble_instance* in, uint32_t body, vec3 came_from);

/* bodies.c */
/* Makes a body of the chunks linked from `body`, moving as they did in `parent`. */
void rbl_add_body(rubble_instance* in, uint32_t body, const body_state* parent, uint32_t flags);
/* Moves its chunks to `destination`, still linked. */
void rbl_remove_body(rubble_instance* in, uint32_t body, uint32_t destination);
void rbl_wake(rubble_instance* in, uint32_t body);
/* In model space. */
void rbl_push(rubble_instance* in, uint32_t chunk, vec3 point, vec3 impulse);
body_state* rbl_announced_body(rubble_instance* in, uint32_t body);

/* rest.c */
/* Follows every change that can leave debris in mid-air, before anything can freeze again. */
void rbl_wake_unsupported(rubble_instance* in);

/* support.c */
void rbl_place_whole(rubble_instance* in);
/* Breaks off the chunks in `breaking` with their groups, and frees what they held up. */
void rbl_break(rubble_instance* in);

/* instance.c */
void rbl_clear_ledger(rubble_instance* in);
/* Shows the object whole again, whatever the ledger says. */
void rbl_respawn(rubble_instance* in);

#endif
