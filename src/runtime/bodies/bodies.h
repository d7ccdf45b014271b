/* SPDX-License-Identifier: MIT
 * What stands of an instance, and its loose bodies.
 *
 * Two chunks that a bond holds share a body. An island stands while one of its chunks is held from outside, so the
 * bodies follow from the ledger and the footing alone. */
#ifndef RUBBLE_BODIES_H
#define RUBBLE_BODIES_H

#include "../base/index_set.h"
#include "../structure/islands.h"

#define MOST_SUPPORTS 4u

enum {
  BODY_ALIVE = 0x1,
  BODY_WHOLE = 0x2,      /* a prop or movable part that is still intact */
  BODY_PROP = 0x4,       /* that, or much of what is left of it */
  BODY_BROKEN_OFF = 0x8, /* one broken chunk */
  BODY_FROZEN = 0x10,
  BODY_PINNED = 0x20, /* frozen where its owner has it, and woken only by its owner */
  BODY_ESCAPING = 0x40,
  BODY_FADING = 0x80,
  BODY_AWAITED = 0x100,
  BODY_ANNOUNCED = 0x200, /* the game has it */
  BODY_ANNOUNCED_FROZEN = 0x400,
  BODY_ANNOUNCED_ESCAPING = 0x800,
  BODY_AUDIBLE = 0x1000,      /* its break makes a sound */
  BODY_BEARS_ITSELF = 0x2000, /* it has come to rest and not broken up */
  BODY_WEIGHED = 0x4000,      /* it, or the island that it split from, has been held up */
  BODY_JOLTED = 0x8000,
  BODY_BREAKS_UP = 0x10000, /* a landing has changed its motion, so it is made afresh even if it holds together */
  BODY_SHATTERED = 0x20000  /* it is not alive, and the game is to hear why */
};

typedef struct pace {
  vec3 velocity, spin;
} pace;

/* What frozen debris lies on: a chunk, or with no instance the game's own number for a thing. */
typedef struct support {
  rubble_instance* instance;
  uint64_t number;
} support;

static inline int is_same_thing(support a, support b) { return a.instance == b.instance && a.number == b.number; }

typedef struct body_state {
  rubble_motion motion;
  vec3 centre; /* local */
  vec3 impulse, angular_impulse;
  float mass, volume, size;
  float whole_volume; /* of the prop that it was part of, or 0 */
  float lifetime;
  uint32_t flags, chunk_count;
  uint32_t support_count;
  support supports[MOST_SUPPORTS];
  const struct foothold* footholds; /* only within rubble_collide */
  double still_since, quiet_until, loose_since, escaped_at, gone_at, placement_due;
  double lingering_since; /* near `lingering_at`, whatever speed the engine reports */
  vec3 lingering_at;
  pace before_jolt;
} body_state;

typedef struct body_table {
  chunk_links* links;
  body_state* states; /* by name or, while the instance is untouched, by the structure's whole_numbers */
  body_state standing;
  uint8_t* parted; /* by row of the bundle's overlaps */
  index_set frozen, escaping;
  uint32_t standing_count, count, debris_count;
  uint32_t moved_at; /* the last step in which any body did */
  double next_expiry;
  int has_lost_support; /* something is static no longer, and what lay on it has yet to be woken */
  int has_guests;       /* another instance's debris has come to lie on this one */
} body_table;

/* bodies.c */
/* Has a part shown as its chunks. */
void rbl_swap_part(rubble_instance* in, uint32_t part);
/* Makes a body of the chunks linked from `id`, moving as they did in `parent`. */
void rbl_add_body(rubble_instance* in, uint32_t id, const body_state* parent, uint32_t flags);
/* Moves its chunks to `destination`, still linked. */
void rbl_remove_body(rubble_instance* in, uint32_t id, uint32_t destination);
void rbl_count_debris(rubble_instance* in, const body_state* body, int change);
void rbl_freeze(rubble_instance* in, uint32_t id);
void rbl_wake(rubble_instance* in, uint32_t id);
/* The point and impulse are local. */
void rbl_push(rubble_instance* in, uint32_t chunk, vec3 point, vec3 impulse);
/* Null unless the game has been told of such a body. */
body_state* rbl_announced_body(const rubble_instance* in, uint32_t id);
/* To and from the local space of `frame`. */
rubble_motion rbl_local_motion(const body_state* frame, rubble_motion motion);
rubble_motion rbl_world_motion(const body_state* frame, rubble_motion motion);

/* mass.c */
rubble_body rbl_mass_properties(const rubble_instance* in, uint32_t id);

/* support.c */
/* Breaks off the chunks in `breaking` with their groups, and frees what they and the `loosened` held up. */
void rbl_break(rubble_instance* in);
/* Finds the islands of what stands, for the search of joins. Only if `drops` do those that nothing holds fall. */
void rbl_regroup(rubble_instance* in, int drops);

/* rest.c */
/* One point where a body touches something static. The normal points at the body. */
typedef struct foothold {
  const struct foothold* next;
  support on;
  vec3 point, normal;
  float depth;
} foothold;
int rbl_may_rest(const rubble_instance* in, uint32_t id);
/* Freezes a body that may rest, if these hold it up. */
void rbl_rest(rubble_instance* in, uint32_t id, const foothold* first);

/* waking.c */
/* Wakes all debris, of any instance, that lay on what is static here no longer. */
void rbl_wake_unsupported(rubble_instance* in);
/* Wakes all that lies on what stands of an instance, and with `on_debris` on its debris too. */
void rbl_evict(rubble_instance* in, int on_debris);

/* debris.c */
void rbl_show_discards(rubble_instance* in);
/* For when a setting has changed which debris expires, or when. */
void rbl_review_lifetimes(rubble_instance* in);
double rbl_expiry(const rubble_instance* in, const body_state* body);
void rbl_end_lifetimes(rubble_instance* in);
void rbl_limit_debris(rubble_world* world);

/* overlaps.c */
void rbl_end_escapes(rubble_instance* in);
void rbl_notice_partings(rubble_instance* in);

#endif
