/* SPDX-License-Identifier: MIT
 * The chips that chunks have lost, and the flight of those that are loose.
 *
 * Which are LOST is part of the ledger. All that follows from that (what is cut off, which bonds fail, which chunks
 * break) is worked out by each peer, and what it cuts off it also sends, so peers agree in any order. A flight is only
 * for show: no rule reads it, and no message holds it. */
#ifndef RUBBLE_CHIPS_H
#define RUBBLE_CHIPS_H

#include "../base/index_set.h"
#include "../structure/rows.h"

/* Shares of a chunk's volume that are gone. */
#define BREAKING_SHARE 0.5f    /* it breaks off */
#define SHATTERING_SHARE 0.75f /* the rest goes too */

#define LARGEST_LONE_CHIP 0.002f /* m^3 */
#define CHIPS_IN_A_RECORD 29u    /* of a message: one, and a mask of 28 that takes at most 4 bytes */

enum {
  CHIP_LOST = 1,
  CHIP_UNSEEN = 2,     /* it was lost before this peer was looking, and does not fly */
  CHIP_OFF = 4,        /* its loss is shown */
  CHIP_IN_SHATTER = 8, /* it was among the last of its chunk */
  CHIP_REACHED = 16    /* only within a flood */
};

typedef enum flight_stage { FLIGHT_NONE, FLIGHT_WAITING, FLIGHT_FALLING, FLIGHT_SETTLING, FLIGHT_RESTING } flight_stage;
typedef enum obstacle { OBSTACLE_NONE, OBSTACLE_LEVEL, OBSTACLE_CHUNK } obstacle;

/* A loose chip goes in legs, each of which one ray has cleared. Its pose within a leg is a formula of the time. */
typedef struct flight {
  double since;     /* the leg began */
  double gone_at;   /* INFINITY until it shrinks */
  uint64_t other;   /* the game's number for an OBSTACLE_LEVEL */
  rubble_pose pose; /* of its centre, as the leg began */
  vec3 velocity, spin;
  vec3 normal;     /* of the obstacle that ends the leg, or that it lies on */
  float offset;    /* of that plane */
  float seconds;   /* that the leg lasts */
  float clearance; /* the height of its centre as it lies flat */
  uint32_t serial; /* counts the world's launches */
  uint8_t stage, meets, legs;
  uint8_t stood; /* as it came off */
} flight;

typedef struct chipped_chunk {
  vec3 kick;           /* the local velocity that its latest chips leave with */
  vec3 untold_moment;  /* local centre times volume, of the chips that the game has not heard of */
  float untold_volume; /* scaled */
  uint32_t off_count;
  int is_at_a_hole; /* it collides as its chips, since a hull round them all would reach into the hole */
} chipped_chunk;

/* Only a roused instance whose bundle has chips has one. */
typedef struct chip_table {
  uint8_t* flags;
  flight* flights;
  chipped_chunk* chunks;
  uint32_t* queue; /* working space */
  /* Chunks: with losses that are not shown, that the game has not heard of, and that may have cost them a hold. */
  index_set unshown, untold, unchecked;
  index_set reshaped; /* chunks whose colliders the game is to replace */
  index_set unsent;   /* the first chips of records */

  /* Each chip flies at most once. Those before `oldest` have begun to shrink. */
  uint32_t *launched, launched_count, oldest;
  uint32_t loose_count;
  index_set moving;
  index_set moved; /* since the game was told */
} chip_table;

/* The world's. */
typedef struct chip_budget {
  uint32_t count; /* of loose chips that are not shrinking */
  uint32_t serial;
  box shaken; /* round all that has stopped standing since the last step */
  int is_shaken;
} chip_budget;

/* This much is known of a chip without decoding it. */
static inline uint32_t chunk_of_chip(const rubble_bundle* b, uint32_t chip) {
  RBL_ASSERT(chip < b->chips.count);
  return RUBBLE_ROW(rubble_chip, b->chips, chip)->chunk;
}

static inline const rubble_chip* chip_row(const rubble_bundle* b, uint32_t chip) {
  RBL_ASSERT(chip < b->chips.count);
  const rubble_chip* row = RUBBLE_ROW(rubble_chip, b->chips, chip);
  if (b->tier == RUBBLE_TIER_ON_DEMAND && row->vertices.count == 0) rbl_unpack_chunk(b, row->chunk);
  return row;
}

static inline rubble_span chips_of(const rubble_bundle* b, uint32_t chunk) {
  return b->chips.count > 0 ? *RUBBLE_ROW(rubble_span, b->chunk_chips, chunk) : LITERAL(rubble_span){0, 0};
}

static inline int is_in_span(rubble_span span, uint32_t row) { return row - span.first < span.count; }

static inline uint32_t linked_chip(const rubble_bundle* b, uint32_t link) {
  return *RUBBLE_ROW(uint32_t, b->chip_links, link);
}

/* The chip that a triangle is a face of. The chunk has chips, and `triangle` counts from its mesh's first. */
static inline uint32_t chip_of_triangle(const rubble_bundle* b, uint32_t chunk, uint32_t triangle) {
  const uint32_t vertex =
      RUBBLE_ROW(rubble_triangle, b->triangles, mesh_of(b, chunk)->triangles.first + triangle)->corners[0];
  rubble_span span = chips_of(b, chunk);
  while (span.count > 1) {
    const uint32_t half = span.count / 2;
    if (chip_row(b, span.first + half)->vertices.first <= vertex) span.first += half;
    span.count -= half;
  }
  return span.first;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that the loop declares. */
#define FOR_SPAN(row, span) for (uint32_t row = (span).first, row##_end = row + (span).count; row < row##_end; ++row)
/* NOLINTEND(bugprone-macro-parentheses) */

/* loss.c. A kick is a local velocity. */
void rbl_lay_out_chips(rubble_instance* in, layout* block);
/* Puts a loss in the ledger, to be shown by the next commit. `flags` is 0 or CHIP_UNSEEN. */
void rbl_record_chip(rubble_instance* in, uint32_t chip, vec3 kick, uint32_t flags);
/* The same for this player's own doing, which the peers are told. */
void rbl_knock_out(rubble_instance* in, uint32_t chip, vec3 kick);
/* Of a chunk's volume, by the ledger. */
float rbl_share_gone(const rubble_instance* in, uint32_t chunk);
/* Shows the losses of the chunks that are not waiting, and breaks or shatters those that have lost enough. */
void rbl_show_chips(rubble_instance* in);
/* For a chunk that stands no longer. */
void rbl_leave_hole(rubble_instance* in, uint32_t chunk);
void rbl_clear_chip_ledger(rubble_instance* in);
/* Shows every chip in place again, whatever the ledger says. */
void rbl_respawn_chips(rubble_instance* in);

/* holds.c */
/* Releases the chunks that have lost every chip by which an anchor or a join held them. */
void rbl_check_chipped_holds(rubble_instance* in);

/* knocks.c. Points, directions and kicks are local. */
void rbl_shatter(rubble_instance* in, uint32_t chunk, vec3 kick);
/* Takes chips near `point` from a chunk that has held, in step with the health that it has lost. */
void rbl_dent(rubble_instance* in, uint32_t chunk, vec3 point, vec3 kick);
/* Takes some of the chips that touch a chunk which is about to break off. */
void rbl_chip_rim(rubble_instance* in, uint32_t chunk, vec3 kick);
/* Takes some of the chips on both sides of a bond that a landing has opened. */
void rbl_chip_seam(rubble_instance* in, uint32_t bond, vec3 kick);
/* For debris that was stopped along `direction`, with the energy of a drop that ends at `speed`. */
void rbl_chip_on_landing(rubble_instance* in, uint32_t chunk, vec3 direction, float speed);

/* drilling.c */
/* Spends a bullet's energy on the chips along its line. `direction` is a unit vector, or zero. */
void rbl_drill(rubble_instance* in, uint32_t chunk, vec3 point, vec3 direction, float joules, float loudness);

/* flight.c */
void rbl_launch(rubble_instance* in, uint32_t chip);
void rbl_fly_chips(rubble_world* world, float seconds);
/* Takes an instance's loose chips out of the world. */
void rbl_forget_flights(rubble_instance* in);
/* What stood within these bounds may have gone, so the chips that lay on it look again. */
void rbl_shake_chips(rubble_world* world, box bounds);
/* The same for a thing of the game's. */
void rbl_wake_chips(rubble_world* world, uint64_t other);
/* Of its centre. It has flown. */
rubble_pose rbl_flight_pose(const rubble_world* world, const flight* path);
typedef struct chip_pose {
  rubble_pose pose; /* of its vertices, once they are scaled by `size` */
  float size;
} chip_pose;
/* For a chip that is loose or gone. */
chip_pose rbl_chip_pose(const rubble_instance* in, uint32_t chip);
/* A chunk's own pose or, once it has shattered, that of its chips. */
rubble_pose rbl_shown_pose(const rubble_instance* in, uint32_t chunk);

/* rays.c */
/* Whether a line in the world meets an obstacle of this kind, and if so the first. */
int rbl_cast(rubble_world* world, obstacle kind, vec3 from, vec3 to, rubble_ray_hit* hit);

/* lying.c */
typedef struct flat_side {
  vec3 axis;    /* local: the way in which a chip is thinnest */
  float height; /* of its centre, as it lies with that axis upright */
} flat_side;
flat_side rbl_flat_side(const rubble_instance* in, uint32_t chip);

#endif
