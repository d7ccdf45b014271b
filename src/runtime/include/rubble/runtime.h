/* SPDX-License-Identifier: MIT
 * Decides what breaks and falls, and reports it as events. The game's engine simulates. docs/runtime.md is the guide.
 *
 * All state lies in memory from the caller, and no call allocates. One instance is for one thread at a time.
 * Vectors are in world space unless called local, and rotations are unit quaternions (x, y, z, w).
 * The structs here are frozen. What is new comes through new calls, whose structs state their size.
 * A call that returns an error has changed nothing. */
#ifndef RUBBLE_RUNTIME_H
#define RUBBLE_RUNTIME_H

#include "bundle.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One copy of a bundle in a level. */
typedef struct rubble_instance rubble_instance;

/* A body is a rigid set of chunks, and is named by the lowest of them. This one is all that stands in place. */
#define RUBBLE_STANDING 0xfffffffeu

typedef struct rubble_pose {
  rubble_float3 position;
  rubble_float4 rotation; /* from the model's axes */
} rubble_pose;

typedef struct rubble_motion {
  rubble_pose pose; /* of the centre of mass */
  rubble_float3 velocity, spin;
} rubble_motion;

/* Instances */

typedef struct rubble_settings {
  uint64_t id;               /* tells this copy from the others, and is the same on every peer */
  uint64_t seed;             /* of the angles that impulses are turned by */
  uint32_t peer, peer_count; /* this player's number, and how many numbers there are: 1 to 256 */
  rubble_pose pose;          /* of the origin of model space */
  rubble_float3 up;          /* against gravity */
  float least_break_speed;   /* m/s that a hit gives a chunk as it breaks off, however heavy */
  float most_break_speed;    /* m/s, however light */
  float kept_speed;          /* share of its velocity and spin that a body keeps through something fragile */
  float slide_speed;         /* m/s: debris that slides faster has not landed yet */
  float sound_interval;      /* seconds between the contact sounds of one body or standing part */
  float arrival_distance;    /* metres from the place of a remote collision at which a body has reached it */
} rubble_settings;

RUBBLE_API rubble_settings rubble_default_settings(void);

/* The bytes that rubble_create needs, or 0 if an argument is unusable. */
RUBBLE_API size_t rubble_instance_size(const rubble_bundle* bundle, const rubble_settings* settings);

/* `memory` is aligned to 8 and does not move. The bundle's bytes outlive it. To destroy an instance, free `memory`. */
RUBBLE_API rubble_result rubble_create(rubble_instance** instance, const rubble_bundle* bundle,
                                       const rubble_settings* settings, void* memory, size_t size);

/* Respawns the object, for other peers too. */
RUBBLE_API rubble_result rubble_reset(rubble_instance* instance);

/* Call once after each step of the engine. */
RUBBLE_API rubble_result rubble_advance(rubble_instance* instance, float seconds);

/* Events */

typedef enum rubble_event_type {
  RUBBLE_EVENT_CLEAR = 0,  /* remove everything of this instance: the first event, and after a reset or a load */
  RUBBLE_EVENT_STAND = 1,  /* `part` stands intact and static, at `motion.pose` */
  RUBBLE_EVENT_CRACK = 2,  /* show the cracked materials of `part` */
  RUBBLE_EVENT_SWAP = 3,   /* remove the intact `part`, and add those of its chunks that stand, as static */
  RUBBLE_EVENT_REMOVE = 4, /* remove `body`. The bodies that it split into follow */
  RUBBLE_EVENT_SPAWN = 5,  /* add `body`: a whole prop or movable part, still intact */
  RUBBLE_EVENT_BREAK = 6,  /* add `body`: one chunk that broke off. Remove its static collider if it has one */
  RUBBLE_EVENT_FALL = 7,   /* the same for an island of chunks that lost their support */
  RUBBLE_EVENT_FREEZE = 8, /* make `body` static, at `motion.pose` */
  RUBBLE_EVENT_WAKE = 9,   /* make `body` dynamic again */
  RUBBLE_EVENT_PUSH = 10,  /* apply the impulses to `body` */
  RUBBLE_EVENT_SOUND = 11, /* `chunk` was hit at `motion.pose.position` */

  /* Only from an instance made by rubble_create_with. */
  RUBBLE_EVENT_ESCAPE = 12,  /* let `body` pass through this instance's static things and islands, to leave its hole */
  RUBBLE_EVENT_ESCAPED = 13, /* make `body` collide with them again */
  RUBBLE_EVENT_DAMAGE = 14,  /* `chunk` lost health and has not broken. `volume` is the share lost so far */
  RUBBLE_EVENT_MOVE = 15     /* give `body` this `motion`, which it has on the peer that owns it */
} rubble_event_type;

/* Ignore types that you do not know. An index that does not apply is RUBBLE_NONE. */
typedef struct rubble_event {
  rubble_event_type type;
  uint32_t part, chunk, body;
  rubble_motion motion;                   /* before the impulses */
  rubble_body mass;                       /* SPAWN, BREAK, FALL, WAKE */
  rubble_float3 impulse, angular_impulse; /* SPAWN, BREAK, FALL, PUSH: at and about the centre of mass */
  uint32_t sound;                         /* SOUND, BREAK: a row of sounds */
  const char* clip;                       /* its impact, bullet or break name. Never null */
  float volume;                           /* 0 to 1 */
} rubble_event;

/* Returns 0 when there is none left. Events describe the present state, so none is lost however long they wait. */
RUBBLE_API int rubble_next_event(rubble_instance* instance, rubble_event* event);

/* Damage */

typedef struct rubble_bullet {
  uint32_t chunk;
  rubble_float3 point, impulse; /* N s */
  float energy;                 /* joules, taken from the health of a RUBBLE_BULLET chunk */
} rubble_bullet;

typedef struct rubble_blast {
  rubble_float3 centre;
  float force, radius; /* N at the centre, fading as (1 - distance / radius)^2 */
} rubble_blast;

typedef enum rubble_cause {
  RUBBLE_CAUSE_STRUCK = 0,  /* another body flew into the chunk */
  RUBBLE_CAUSE_THROWN = 1,  /* the chunk's own body flew into something */
  RUBBLE_CAUSE_HARMLESS = 2 /* only a sound: debris, or a collision that another peer reports */
} rubble_cause;

typedef struct rubble_impact {
  uint32_t chunk;
  rubble_cause cause;
  rubble_float3 point, impulse; /* N s, on the chunk */
  float radius;                 /* of the hole that a hard impact makes. 0 breaks the whole part */
  rubble_float3 velocity, spin; /* of the other body, before the contact */
} rubble_impact;

typedef struct rubble_outcome {
  int passes_through; /* if so, undo the bounce by giving the other body these */
  rubble_float3 velocity, spin;
} rubble_outcome;

RUBBLE_API rubble_result rubble_shoot(rubble_instance* instance, const rubble_bullet* bullet);
RUBBLE_API rubble_result rubble_explode(rubble_instance* instance, const rubble_blast* blast);
/* `outcome` may be null. */
RUBBLE_API rubble_result rubble_collide(rubble_instance* instance, const rubble_impact* impact,
                                        rubble_outcome* outcome);
/* Damage with no push, such as fire or a script. An infinite `energy` is allowed. */
RUBBLE_API rubble_result rubble_damage(rubble_instance* instance, uint32_t chunk, float energy);

/* Bodies. A body that has split since its event gives RUBBLE_ERROR_OUT_OF_RANGE, which does no harm. */

/* A point where a body touches something static. */
typedef struct rubble_contact {
  rubble_float3 point, normal; /* the normal points at the body */
  float depth;                 /* of penetration; negative for a gap */
  uint32_t chunk;              /* the chunk of this instance that is touched, or RUBBLE_NONE */
  uint64_t other;              /* failing that, your own number for the thing, for rubble_wake */
} rubble_contact;

/* Tells where the engine has moved a body. Call it each step. */
RUBBLE_API rubble_result rubble_move(rubble_instance* instance, uint32_t body, const rubble_motion* motion);
/* Tells all that a body touches in this step. Debris that these contacts hold up freezes. */
RUBBLE_API rubble_result rubble_touch(rubble_instance* instance, uint32_t body, const rubble_contact* contacts,
                                      uint32_t count);
/* Tells that something of the game's has gone or begun to move. Debris that rests on it wakes. */
RUBBLE_API rubble_result rubble_wake(rubble_instance* instance, uint64_t other);
/* Removes a body for good, say when its lifetime is over. */
RUBBLE_API rubble_result rubble_discard(rubble_instance* instance, uint32_t body);
/* Ask each step about each two chunks in contact. True for those that overlap at rest, until they have parted. */
RUBBLE_API int rubble_ignores_contact(rubble_instance* instance, uint32_t chunk, uint32_t other_chunk);

/* Queries */

typedef struct rubble_chunk_state {
  uint32_t body; /* RUBBLE_STANDING, a loose body, or RUBBLE_NONE once discarded */
  uint32_t next; /* the next chunk of a loose body, or RUBBLE_NONE. The first is the body's name */
  int broken;
  float health;     /* joules left */
  rubble_pose pose; /* of the chunk's mesh and colliders */
} rubble_chunk_state;

typedef struct rubble_spot {
  uint32_t chunk;
  rubble_float3 position, normal;
  rubble_float3 local; /* from the chunk's pose: with `chunk`, it fixes a decal wherever the chunk goes */
  float distance;      /* from the point asked about; negative inside a collider */
} rubble_spot;

RUBBLE_API rubble_result rubble_get_chunk(const rubble_instance* instance, uint32_t chunk, rubble_chunk_state* state);
/* The nearest spot on the visible meshes of the chunks of `part`, or of any part for RUBBLE_NONE. */
RUBBLE_API rubble_result rubble_find_chunk(const rubble_instance* instance, uint32_t part, rubble_float3 point,
                                           rubble_spot* spot);
/* The nearest spot on the surface of a chunk's colliders, margin included. */
RUBBLE_API rubble_result rubble_closest_point(const rubble_instance* instance, uint32_t chunk, rubble_float3 point,
                                              rubble_spot* spot);

#ifdef __cplusplus
}
#endif
#endif
