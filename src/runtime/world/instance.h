/* SPDX-License-Identifier: MIT
 * An instance's private state, and its chunks as they are scaled.
 *
 * Local space is model space after the instance's scale, so a rigid pose takes it to the world.
 *
 * An instance is untouched until something may harm it, and is then roused. While untouched it has no table of its own:
 * its flags, links and sets are the structure's, so all that only reads works alike on both. */
#ifndef RUBBLE_INSTANCE_H
#define RUBBLE_INSTANCE_H

#include "../network/outbox.h"
#include "../statics/loads.h"
#include "../structure/structure.h"
#include "world.h"

typedef struct roster_place {
  rubble_instance *previous, *next;
} roster_place;

struct rubble_instance {
  rubble_world* world;
  structure* shared;
  const rubble_bundle* bundle;
  rubble_settings settings; /* its pose is stale: bodies.standing has it */
  float area_scale, volume_scale;
  roster_place rosters[ROSTERS];
  uint32_t on_rosters; /* a bit for each */
  table_entry by_id, by_cell;
  box bounds; /* in the world, as it stands */

  void* tables; /* null while untouched */
  struct ledger ledger;
  body_table bodies;
  struct footing footing;
  load_state loads;
  untold events;
  struct outbox outbox;
  struct inbox inbox;
  chip_table* chips; /* null while untouched, and if the bundle has none */

  /* Working space by chunk, which holds nothing from one call to the next. */
  uint32_t* scratch;
  float* forces;
  uint8_t* shielding; /* by node of the tree */
  index_set walked;
};

/* tables.c */
void rbl_borrow_tables(rubble_instance* in);
/* Gets more than the intact tier of its bundle, from the game or else on demand. Returns 0 if there is no memory. */
int rbl_open_rest(const rubble_instance* in);
/* Leaves no chunk of a bundle that is open on demand to be decoded. */
void rbl_open_all_chunks(const rubble_instance* in);
/* Gives it tables of its own. Returns 0 if there is no memory. */
int rbl_rouse(rubble_instance* in);
/* Shows the object whole again, whatever the ledger says. */
void rbl_respawn(rubble_instance* in);

/* instance.c */
/* Has its footing found again and, with `has_moved`, as if it had just been placed. */
void rbl_place_afresh(rubble_instance* in, int has_moved);

/* queries.c */
/* `chunk` itself if it is present, or for RUBBLE_NONE the one at a point in the world. Otherwise RUBBLE_NONE. */
uint32_t rbl_chunk_at(const rubble_instance* in, uint32_t chunk, vec3 point);
/* The chip in place that is nearest to a local point. The chunk has chips. */
uint32_t rbl_nearest_chip(const rubble_instance* in, uint32_t chunk, vec3 point);

static inline int is_roused(const rubble_instance* in) { return in->tables != NULL; }
static inline int is_listed(const rubble_instance* in, roster list) { return (in->on_rosters >> list & 1) != 0; }
static inline int is_owner(const rubble_world* world) { return world->settings.owner == world->settings.peer; }
static inline uint32_t chunk_count(const rubble_instance* in) { return in->bundle->chunks.count; }

/* Sizes and shapes */

static inline vec3 scaled(const rubble_instance* in, vec3 a) { return stretch(a, in->settings.scale); }

static inline box scaled_box(const rubble_instance* in, box a) {
  return LITERAL(box){scaled(in, a.centre), absolute(scaled(in, a.half))};
}

static inline box unscaled_box(const rubble_instance* in, box a) {
  return LITERAL(box){unstretch(a.centre, in->settings.scale), absolute(unstretch(a.half, in->settings.scale))};
}

static inline int is_mirrored(vec3 by) { return (by.v[0] < 0) ^ (by.v[1] < 0) ^ (by.v[2] < 0); }

static inline vec3 chunk_centre(const rubble_instance* in, uint32_t chunk) {
  return scaled(in, vec_of(chunk_row(in->bundle, chunk)->body.centre));
}

static inline box chunk_box(const rubble_instance* in, uint32_t chunk) {
  return scaled_box(in, in->shared->boxes[chunk]);
}

static inline vec3 chunk_corner(const rubble_instance* in, uint32_t chunk, const rubble_collider* collider,
                                uint32_t index) {
  return add(chunk_centre(in, chunk), scaled(in, collider_corner(in->bundle, collider, index)));
}

static inline float chunk_mass(const rubble_instance* in, uint32_t chunk) {
  return chunk_row(in->bundle, chunk)->body.mass * in->volume_scale;
}

static inline float chunk_volume(const rubble_instance* in, uint32_t chunk) {
  return chunk_row(in->bundle, chunk)->body.volume * in->volume_scale;
}

/* A bond's normal times its area. */
static inline vec3 bond_face(const rubble_instance* in, const rubble_bond* bond) {
  return scale(unstretch(vec_of(bond->normal), in->settings.scale), bond->area * in->volume_scale);
}

/* The ledger */

static inline uint32_t lost_by(const rubble_instance* in, uint32_t chunk, uint32_t peer) {
  return is_roused(in) ? in->ledger.lost[(size_t)chunk * in->world->settings.peer_count + peer] : 0;
}

/* In joules. */
static inline float full_health(const rubble_instance* in, uint32_t chunk) {
  return chunk_row(in->bundle, chunk)->health * in->area_scale * in->settings.toughness;
}

/* As a share. */
static inline float health_left(const rubble_instance* in, uint32_t chunk) {
  if (in->ledger.chunks[chunk] & (CHUNK_DOOMED | CHUNK_BROKEN)) return 0;
  uint32_t left = FULL_HEALTH;
  for (uint32_t peer = 0; peer < in->world->settings.peer_count; ++peer) left -= lost_by(in, chunk, peer);
  RBL_ASSERT(left > 0 && left <= FULL_HEALTH);
  return (float)left / FULL_HEALTH;
}

static inline int bond_holds(const rubble_instance* in, uint32_t bond) {
  return !(in->ledger.bonds[bond] & (BOND_FAILED | BOND_BROKEN));
}

/* Bodies */

static inline uint32_t body_of(const rubble_instance* in, uint32_t chunk) { return in->bodies.links[chunk].body; }
static inline int stands(const rubble_instance* in, uint32_t chunk) { return body_of(in, chunk) == RUBBLE_STANDING; }
static inline int is_loose(const rubble_instance* in, uint32_t body) { return body < chunk_count(in); }
static inline int is_body(const rubble_instance* in, uint32_t id) { return is_loose(in, id) && body_of(in, id) == id; }

static inline int is_present(const rubble_instance* in, uint32_t chunk) {
  return chunk < chunk_count(in) && body_of(in, chunk) != RUBBLE_NONE;
}

static inline int can_break(const rubble_instance* in, uint32_t chunk) {
  return !(chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE) && !(in->ledger.chunks[chunk] & CHUNK_BROKEN) &&
         is_present(in, chunk);
}

static inline body_state* body_named(const rubble_instance* in, uint32_t id) {
  RBL_ASSERT(is_roused(in) ? is_loose(in, id) : is_body(in, id));
  return &in->bodies.states[is_roused(in) ? id : in->shared->whole_numbers[id]];
}

/* The body that carries a chunk. A discarded chunk is where it began. */
static inline const body_state* carrier(const rubble_instance* in, uint32_t chunk) {
  return is_loose(in, body_of(in, chunk)) ? body_named(in, body_of(in, chunk)) : &in->bodies.standing;
}

static inline int is_cover(const rubble_instance* in, const body_state* body) {
  return !(body->flags & BODY_PROP) && body->volume >= in->world->settings.cover_volume;
}

static inline int has_lost_chunks(const rubble_instance* in) {
  return in->bodies.standing_count < in->shared->standing_count;
}

static inline int is_carried(const rubble_instance* in) {
  const rubble_motion* motion = &in->bodies.standing.motion;
  return dot(motion->velocity, motion->velocity) + dot(motion->spin, motion->spin) > 0;
}

static inline int is_static(const rubble_instance* in, uint32_t chunk) {
  return stands(in, chunk) ? !is_carried(in) : (carrier(in, chunk)->flags & BODY_FROZEN) != 0;
}

static inline rubble_pose placed_pose(const rubble_instance* in) { return in->bodies.standing.motion.pose; }
static inline vec3 world_direction(const body_state* body, vec3 a) { return rotate(body->motion.pose.rotation, a); }
static inline vec3 local_direction(const body_state* body, vec3 a) {
  return rotate(inverse(body->motion.pose.rotation), a);
}
static inline vec3 world_point(const body_state* body, vec3 a) {
  return outer_point(body->motion.pose, sub(a, body->centre));
}
static inline vec3 local_point(const body_state* body, vec3 a) {
  return add(body->centre, inner_point(body->motion.pose, a));
}

static inline rubble_pose chunk_pose(const rubble_instance* in, uint32_t chunk) {
  const body_state* body = carrier(in, chunk);
  return LITERAL(rubble_pose){world_point(body, chunk_centre(in, chunk)), body->motion.pose.rotation};
}

static inline rubble_pose part_pose(const rubble_instance* in, uint32_t part) {
  const rubble_part* row = part_row(in->bundle, part);
  const body_state* body = row->chunks.count > 0 ? carrier(in, row->chunks.first) : &in->bodies.standing;
  return LITERAL(rubble_pose){world_point(body, scaled(in, vec_of(row->body.centre))), body->motion.pose.rotation};
}

/* Chips */

static inline int is_lost(const rubble_instance* in, uint32_t chip) {
  return in->chips && in->chips->flags[chip] & CHIP_LOST;
}

static inline int is_off(const rubble_instance* in, uint32_t chip) {
  return in->chips && in->chips->flags[chip] & CHIP_OFF;
}

static inline int is_loose_chip(const rubble_instance* in, uint32_t chip) {
  return is_off(in, chip) && in->chips->flights[chip].stage != FLIGHT_NONE;
}

static inline int is_chipped(const rubble_instance* in, uint32_t chunk) {
  return in->chips && in->chips->chunks[chunk].off_count > 0;
}

static inline int has_shattered(const rubble_instance* in, uint32_t chunk) {
  return is_chipped(in, chunk) && in->chips->chunks[chunk].off_count == chips_of(in->bundle, chunk).count;
}

/* A large chunk of one chip breaks off as one that has none does. */
static inline int can_chip(const rubble_instance* in, uint32_t chunk) {
  const uint32_t least_chips = chunk_volume(in, chunk) <= LARGEST_LONE_CHIP ? 1 : 2;
  return in->chips && chips_of(in->bundle, chunk).count >= least_chips && is_present(in, chunk) &&
         !(chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE);
}

static inline vec3 chip_centre(const rubble_instance* in, uint32_t chip) {
  const rubble_chip* row = chip_row(in->bundle, chip);
  return add(chunk_centre(in, row->chunk), scaled(in, vec_of(row->centre)));
}

static inline float chip_volume(const rubble_instance* in, uint32_t chip) {
  return chip_row(in->bundle, chip)->volume * in->volume_scale;
}

/* Of its chunk's volume. */
static inline float chip_share(const rubble_instance* in, uint32_t chip) {
  const rubble_chip* row = chip_row(in->bundle, chip);
  return clamp(row->volume / chunk_row(in->bundle, row->chunk)->body.volume, 0, 1);
}

/* Whether a triangle of a chunk's mesh bounds what is left of it, and does not lie between two of its chips. */
static inline int is_on_surface(const rubble_instance* in, uint32_t chunk, uint32_t triangle) {
  const rubble_bundle* b = in->bundle;
  if (b->chips.count == 0) return 1;
  const uint32_t across = *RUBBLE_ROW(uint32_t, b->triangle_chips, mesh_of(b, chunk)->triangles.first + triangle);
  if (is_in_span(chips_of(b, chunk), across) && !is_off(in, across)) return 0;
  return !is_chipped(in, chunk) || !is_off(in, chip_of_triangle(b, chunk, triangle));
}

/* Footing */

static inline uint32_t holds_of(const rubble_instance* in, uint32_t chunk) {
  return in->footing.holds ? (uint32_t)in->footing.holds[chunk / 4] >> chunk % 4 * 2 & 3u : 0;
}

/* As placed, whatever has been released since. */
static inline int was_anchor(const rubble_instance* in, uint32_t chunk) {
  return holds_of(in, chunk) & HOLD_LEVEL ||
         (in->footing.is_founded && chunk_row(in->bundle, chunk)->flags & RUBBLE_ANCHORED);
}

static inline int is_anchor(const rubble_instance* in, uint32_t chunk) {
  return was_anchor(in, chunk) && !(in->ledger.chunks[chunk] & CHUNK_RELEASED);
}

#endif
