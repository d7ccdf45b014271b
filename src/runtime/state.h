/* SPDX-License-Identifier: MIT
 * An instance's private state.
 *
 * The ledger (health lost by each peer, DOOMED chunks and bonds, CRACKED, DISCARDED) only grows within an epoch, so
 * peers agree on it in whatever order they hear. What is shown (BROKEN, FAILED, the bodies) follows the ledger, at once
 * or after a wait. Which chunks share a body depends only on which chunks are BROKEN and which bonds have FAILED. */
#ifndef RUBBLE_STATE_H
#define RUBBLE_STATE_H

#include "index_set.h"
#include "rubble/network.h"
#include "structure.h"

#define FULL_HEALTH 0xffffu /* the ledger counts in shares of a chunk's health */
#define MOST_PEERS 256u
#define MOST_SUPPORTS 4u
#define MOST_PUSHES 32u
#define LONGEST_WAIT 1.0f           /* seconds */
#define CONTACT_SECONDS (1.0f / 60) /* relates an impulse to a force */
#define UNPLACED 0xfffffffdu        /* a chunk's body while islands are being found */

/* For the structs that state their size, none of which has grown yet. */
#define HAS_SIZE(pointer) ((pointer) && (pointer)->size >= sizeof *(pointer))

/* What the showing of a remote break waits for. The first three are sent. */
typedef enum wait_type { WAIT_NONE, WAIT_DELAY, WAIT_ARRIVAL, WAIT_CORRECTION } wait_type;

enum { CHUNK_DOOMED = 1, CHUNK_CRACKED = 2, CHUNK_BROKEN = 4, CHUNK_DISCARDED = 8 };
enum { BOND_DOOMED = 1, BOND_FAILED = 2 };

/* What walks over the bonds read, kept small. */
typedef struct chunk_links {
  uint32_t body, next;
  uint32_t holder; /* the next chunk on a standing chunk's path to an anchor, or RUBBLE_NONE */
  uint32_t flags;
} chunk_links;

/* The latest damage to a chunk, and its sound. */
typedef struct chunk_hit {
  double due, doomed_at;
  vec3 awaited_position, unsent_position;
  vec3 kick;                         /* the velocity to break off with, in model space */
  vec3 sound_point;                  /* in model space */
  vec3 escape_velocity, escape_spin; /* in model space. They replace the kick if there are escape_seconds */
  float escape_seconds;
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
  BODY_BROKEN_OFF = 64, /* one broken chunk */
  BODY_ESCAPING = 128,
  BODY_ANNOUNCED_ESCAPING = 256,
  BODY_PINNED = 512,        /* frozen where its owner has it, and woken only by its owner */
  BODY_BEARS_ITSELF = 1024, /* it has come to rest and not broken up */
  BODY_WEIGHED = 2048,      /* it, or the island that it split from, has been held up */
  BODY_JOLTED = 4096,
  BODY_SILENT = 8192 /* its break makes no sound */
};

typedef struct pace {
  vec3 velocity, spin;
} pace;

typedef struct body_state {
  rubble_motion motion;
  vec3 centre; /* in model space */
  vec3 impulse, angular_impulse;
  float scale;      /* the instance's */
  float mass, size; /* scaled */
  float lifetime;
  uint32_t flags, chunk_count;
  uint32_t moving_since, moved_at;          /* steps */
  uint32_t support_count, foreign_supports; /* a bit for each support that is the game's and not a chunk */
  uint64_t supports[MOST_SUPPORTS];
  double still_since, quiet_until, loose_since, escaped_at, placement_due;
  double lingering_since; /* near `lingering_at`, whatever speed the engine reports */
  vec3 lingering_at;
  pace before_jolt;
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

/* Where another peer has a body. */
typedef struct placement {
  rubble_motion motion; /* in the model space of what stands */
  uint32_t chunk_count; /* 0 if there is none */
  uint32_t stamp;       /* orders those of one sender */
  uint8_t sender, rests, is_exact;
} placement;

/* Chunks whose state rubble_write_damage is to send. */
typedef struct unsent_state {
  rubble_message_type type;
  uint32_t first, end;
} unsent_state;

typedef struct ranked_chunk {
  uint32_t chunk;
  float key;
} ranked_chunk;

/* Chunks that have been taken stay in the rows past `count`. */
typedef struct ranking {
  ranked_chunk* rows;
  uint32_t count;
} ranking;

typedef enum solve_stage { SOLVE_DONE, SOLVE_ROUGH, SOLVE_FINE } solve_stage;

typedef struct chunk_damage {
  float share;    /* of the chunk's full health */
  vec3 direction; /* in model space: a unit vector, or zero for no push */
  float speed, volume;
  wait_type wait; /* for other peers */
} chunk_damage;

struct rubble_instance {
  rubble_bundle bundle;
  rubble_settings settings;
  rubble_options options;
  int has_options; /* made by rubble_create_with */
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
  uint8_t* bond_flags;
  uint32_t standing_count, body_count, debris_count;
  uint32_t moved_at; /* the last step in which any body did */
  double next_expiry;
  index_set escaping;

  /* In the ledger, and not yet shown. */
  index_set waiting, breaking, discarding, placing;
  index_set loosened; /* chunks that have lost a bond */
  placement* placements;

  /* Only with a structure. */
  struct statics statics;
  spatial* loads; /* the game's, by chunk */
  solve_stage solve;
  int standing_changed, loads_changed, has_loads;

  /* Working space, which holds nothing from one call to the next. */
  uint32_t* scratch;
  index_set walked;
  ranking ranked;

  /* Events to come. */
  int must_clear, has_new_breaks;
  uint32_t next_to_stand;
  index_set cracked, swapped, removed, added, toggled, escape_toggled, moved, pushed, sounding, damaged;
  uint32_t break_sounds_left;
  double break_sounds_until, quiet_until; /* the latter is the latest of all such times */

  peer_state* peers;
  index_set unsent, unsent_bonds, unsent_discards, unsent_placements;
  struct unsent_state unsent_state;
  unsent_push pushes[MOST_PUSHES];
  uint32_t first_push, push_count;
  int reset_is_unsent;
  uint32_t batch_messages; /* written so far of a batch that did not fit in one */
  uint64_t last_batch;     /* the sender and first message of the damage last received */
};

static inline const rubble_chunk* chunk_row(const rubble_instance* in, uint32_t chunk) {
  return RUBBLE_ROW(rubble_chunk, in->bundle.chunks, chunk);
}

static inline const rubble_part* part_row(const rubble_instance* in, uint32_t part) {
  return RUBBLE_ROW(rubble_part, in->bundle.parts, part);
}

static inline const rubble_bond* bond_row(const rubble_instance* in, uint32_t bond) {
  return RUBBLE_ROW(rubble_bond, in->bundle.bonds, bond);
}

static inline const rubble_surface* surface_of(const rubble_instance* in, uint32_t chunk) {
  return RUBBLE_ROW(rubble_surface, in->bundle.surfaces, chunk_row(in, chunk)->surface);
}

/* `position` is within a chunk's span of bonds. */
static inline uint32_t listed_bond(const rubble_instance* in, uint32_t position) {
  return *RUBBLE_ROW(uint32_t, in->bundle.chunk_bonds, position);
}

static inline uint32_t across(const rubble_instance* in, uint32_t bond, uint32_t chunk) {
  return bond_row(in, bond)->chunks[0] ^ bond_row(in, bond)->chunks[1] ^ chunk;
}

static inline int bond_holds(const rubble_instance* in, uint32_t bond) {
  const uint32_t* ends = bond_row(in, bond)->chunks;
  return !(in->bond_flags[bond] & BOND_FAILED) &&
         !((in->links[ends[0]].flags | in->links[ends[1]].flags) & CHUNK_BROKEN);
}

/* Of its mesh, in model space. */
static inline box chunk_box(const rubble_instance* in, uint32_t chunk) {
  const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, in->bundle.meshes, chunk_row(in, chunk)->mesh);
  const vec3 half = scale(sub(vec_of(mesh->bounds_max), vec_of(mesh->bounds_min)), 0.5f);
  return LITERAL(box){add(vec_of(chunk_row(in, chunk)->body.centre), add(vec_of(mesh->bounds_min), half)), half};
}

static inline float chunk_mass(const rubble_instance* in, uint32_t chunk) {
  return chunk_row(in, chunk)->body.mass * cubed(in->options.scale);
}

static inline float full_health(const rubble_instance* in, uint32_t chunk) {
  return chunk_row(in, chunk)->health * squared(in->options.scale);
}

static inline int is_present(const rubble_instance* in, uint32_t chunk) {
  return chunk < in->bundle.chunks.count && in->links[chunk].body != RUBBLE_NONE;
}

static inline int can_break(const rubble_instance* in, uint32_t chunk) {
  return !(chunk_row(in, chunk)->flags & RUBBLE_UNBREAKABLE) && !(in->links[chunk].flags & CHUNK_BROKEN) &&
         in->links[chunk].body != RUBBLE_NONE;
}

static inline int is_owner(const rubble_instance* in) { return in->options.owner == in->settings.peer; }

static inline int is_cover(const rubble_instance* in, const body_state* body) {
  return in->has_options && !(body->flags & BODY_WHOLE) && cubed(body->size) >= in->options.cover_volume;
}

static inline int can_break_up(const rubble_instance* in, const body_state* body) {
  return in->options.features & RUBBLE_LANDINGS && body->chunk_count > 1;
}

static inline double expiry_of(const rubble_instance* in, const body_state* body) {
  const float lifetime = body->lifetime * in->options.lifetime_scale;
  return lifetime > 0 && !(body->flags & BODY_WHOLE) ? body->loose_since + lifetime : INFINITY;
}

static inline int are_instances(rubble_instance* const* instances, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i)
    if (!instances || !instances[i]) return 0;
  return 1;
}

static inline uint16_t* lost_by(const rubble_instance* in, uint32_t chunk, uint32_t peer) {
  return &in->lost[(size_t)chunk * in->settings.peer_count + peer];
}

/* As a share. */
static inline float health_left(const rubble_instance* in, uint32_t chunk) {
  if (in->links[chunk].flags & (CHUNK_DOOMED | CHUNK_BROKEN)) return 0;
  uint32_t left = FULL_HEALTH;
  for (uint32_t peer = 0; peer < in->settings.peer_count; ++peer) left -= *lost_by(in, chunk, peer);
  return (float)left / FULL_HEALTH;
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
  return add(body->motion.pose.position, world_direction(body, scale(sub(a, body->centre), body->scale)));
}

static inline vec3 model_point(const body_state* body, vec3 a) {
  return add(body->centre, scale(model_direction(body, sub(a, body->motion.pose.position)), 1 / body->scale));
}

#include "layers.h"

#endif
