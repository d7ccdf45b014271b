/* SPDX-License-Identifier: MIT
 * Decides what breaks and falls, and reports it as events. The game's engine simulates. docs/runtime.md is the guide.
 *
 * These hold for every call, here and in network.h and drawing.h:
 *  - A world and its instances are for one thread at a time. Calls that take them as const may run at once, unless a
 *    bundle is of RUBBLE_TIER_ON_DEMAND.
 *  - No pointer may be null unless its comment says so. A null, or a number that is not finite, is
 *    RUBBLE_ERROR_ARGUMENT. A chunk or body that does not exist, or no longer does, is RUBBLE_ERROR_OUT_OF_RANGE.
 *  - A call that returns an error has changed nothing in play. After RUBBLE_ERROR_OUT_OF_MEMORY it may keep the memory
 *    that it did get.
 *  - Vectors are in world space unless called local, and rotations are unit quaternions (x, y, z, w). */
#ifndef RUBBLE_RUNTIME_H
#define RUBBLE_RUNTIME_H

#include "bundle.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A level: its instances, what joins them, and their budgets. */
typedef struct rubble_world rubble_world;
/* One copy of a bundle in a world. */
typedef struct rubble_instance rubble_instance;

/* A body is a rigid set of chunks, and is named by the lowest of them. This one is all that stands in place. */
#define RUBBLE_STANDING 0xfffffffeu

typedef struct rubble_pose {
  rubble_float3 position;
  rubble_float4 rotation; /* from the model's axes */
} rubble_pose;

typedef struct rubble_motion {
  rubble_pose pose; /* of a body's centre of mass, or of the origin of an instance's model space */
  rubble_float3 velocity, spin;
  int is_driven; /* for rubble_move: a script set this motion, so a change in it is no landing */
} rubble_motion;

typedef struct rubble_box {
  rubble_pose pose; /* of its centre */
  rubble_float3 half_extents;
} rubble_box;

/* The world */

/* An allocator over `memory`, which holds its books too. It never gives more than `size` bytes in all. */
RUBBLE_API rubble_allocator rubble_arena(void* memory, size_t size);

typedef struct rubble_ray_hit {
  rubble_float3 point, normal;
  uint64_t other; /* your own number for the thing, which rubble_wake takes */
} rubble_ray_hit;

/* Questions for the game. The first three are about its own static geometry, of which destructibles are no part. Any
 * may be null. They are asked from within the calls that change a world, and must not call it in turn. */
typedef struct rubble_level {
  /* Whether anything static meets the convex hull of these points, which lie round some of `instance`. */
  int (*touches)(void* user, const rubble_instance* instance, const rubble_float3* points, uint32_t count);
  /* Whether anything static lies on the line from a blast to a chunk. */
  int (*shields)(void* user, rubble_float3 from, rubble_float3 to);
  /* Whether anything static lies on the line that a loose chip is about to take, and if so the first such thing. */
  int (*stops)(void* user, rubble_float3 from, rubble_float3 to, rubble_ray_hit* hit);
  /* The file that `instance` was created from, opened as RUBBLE_TIER_WHOLE, or null. It is asked when the intact tier
   * is no longer enough. All the instances of that bundle then use the whole one, which must outlive them. Given none,
   * the world decodes just the chunks that it needs, and asks again in rubble_write_indices. */
  const rubble_bundle* (*open_whole)(void* user, const rubble_instance* instance);
  void* user;
} rubble_level;

typedef struct rubble_world_settings {
  rubble_allocator allocator;
  rubble_level level;
  rubble_float3 gravity;     /* m/s^2, as in the game's engine. At zero nothing has weight */
  uint64_t seed;             /* of the angles that debris scatters by */
  uint32_t peer, peer_count; /* this player's number, and how many numbers there are: 1 to 256 */
  uint32_t owner;            /* the peer that decides loads, joins and landings, and where cover lies */
  uint32_t most_debris;      /* bodies in the whole world, frozen or not. Props and what is fading do not count */
  uint32_t most_chips;       /* loose chips in the whole world. Beyond that the oldest shrink away */
  uint32_t break_sounds;     /* the most breaks that sound within one sound_interval */
  float cover_volume;        /* m^3: debris this large is cover. It never expires, and lies alike for all peers */
  float fade_seconds;        /* from RUBBLE_EVENT_FADE to the body's removal. At 0 there is no such event */
  float least_break_speed;   /* m/s that a hit gives a chunk as it breaks off, however heavy */
  float most_break_speed;    /* m/s, however light */
  float least_impact_speed;  /* m/s: a slower contact is resting or sliding */
  float slide_speed;         /* m/s: debris that slides faster has not landed yet */
  float sound_interval;      /* seconds between the contact sounds of one body, or of what stands of one instance */
  float arrival_distance;    /* metres from the place of a remote collision at which a body has reached it */
} rubble_world_settings;

/* For one player, under Earth's gravity along -Y. */
RUBBLE_API rubble_world_settings rubble_default_world_settings(void);

/* Makes an empty world, and copies `settings`. */
RUBBLE_API rubble_result rubble_create_world(rubble_world** world, const rubble_world_settings* settings);

/* Frees the world and every instance in it. `world` may be null. */
RUBBLE_API void rubble_destroy_world(rubble_world* world);

/* Changes any setting but the allocator, which is ignored. `peer` and `peer_count` can change only while the world has
 * no instance. */
RUBBLE_API rubble_result rubble_set_world_settings(rubble_world* world, const rubble_world_settings* settings);

/* Call once after each step of the engine. It joins what has been placed, drops what has lost its support, does a
 * bounded share of working out loads, ages debris and moves loose chips. It visits only the instances that have
 * something to do. If it runs out of memory it says so once. From the next call on it goes on, and only the falls and
 * loads that lack memory wait. */
RUBBLE_API rubble_result rubble_advance(rubble_world* world, float seconds);

/* Walks every invariant of the world, for tests. Returns null, or the first that does not hold. It is slow. */
RUBBLE_API const char* rubble_check_world(const rubble_world* world);

/* Instances */

/* As an id: the next that is free, counting from 0. Peers get the same ones if they create in the same order. */
#define RUBBLE_NEXT_ID UINT64_MAX

typedef struct rubble_settings {
  uint64_t id;          /* unique in the world, and the same on every peer */
  void* user;           /* the game's, given back in events. It may be null */
  rubble_pose pose;     /* of the origin of model space */
  rubble_float3 scale;  /* along the model's axes, each of size 1e-4 to 1e4. A negative one mirrors */
  float toughness;      /* above 0: multiplies what it takes to damage it, by any means */
  float sturdiness;     /* above 0: multiplies what bonds bear beyond the loads that they had as placed */
  float lifetime_scale; /* multiplies the lifetimes of small debris. 0 keeps it for ever */
  int joins;            /* it is held by the instances and the level that it touches. If 0, by its baked anchors */
} rubble_settings;

/* At the origin, as baked, and joined. */
RUBBLE_API rubble_settings rubble_default_settings(void);

/* Places a copy of a bundle, whose bytes must outlive it. The events that build it follow. It has no state for each
 * chunk until it is first hit. An id that is in use gives RUBBLE_ERROR_ID_TAKEN. */
RUBBLE_API rubble_result rubble_create(rubble_world* world, const rubble_bundle* bundle,
                                       const rubble_settings* settings, rubble_instance** instance);

/* Takes an instance out of its world and frees it. It gives no more events, so the game removes what it holds of it.
 * What it alone held falls in the next rubble_advance. `instance` may be null. */
RUBBLE_API void rubble_destroy(rubble_instance* instance);

/* Changes `user`, `toughness`, `sturdiness`, `lifetime_scale` and `joins`. The other fields are ignored. */
RUBBLE_API rubble_result rubble_set_settings(rubble_instance* instance, const rubble_settings* settings);

/* Moves the origin of model space. The game moves what stands. Loose bodies that it has been told of stay where they
 * are, and those frozen on what stands wake. What breaks off from now on starts with this velocity and spin.
 * While those are not zero it is being carried: it keeps its anchors, and its joins to what moves with it. At rest it
 * is joined and anchored afresh. If the level round it has changed, place it again where it is: what the level no
 * longer holds then falls. */
RUBBLE_API rubble_result rubble_place(rubble_instance* instance, const rubble_motion* motion);

/* Makes it whole again, for other peers too, as if it had just been placed. */
RUBBLE_API rubble_result rubble_reset(rubble_instance* instance);

typedef struct rubble_status {
  uint32_t instances, standing; /* standing chunks */
  uint32_t bodies, debris;      /* loose bodies, frozen or not; and those of them that count against most_debris */
  uint32_t chips;               /* that are loose, at rest or not */
  int is_settling;              /* joins or loads are still being worked out, and more may fall */
  int is_idle;                  /* rubble_advance has nothing to do for it, and all its debris is frozen */
  size_t bytes;                 /* from the allocator. An instance's leave out what it shares with others */
  /* An instance's tables as they now are, which hold every row that the world names. The pointer lasts as long as the
   * instance. They differ from the bundle that it was made from only if that was of RUBBLE_TIER_INTACT. */
  const rubble_bundle* bundle;
} rubble_status;

/* Of one instance or, if that is null, of the whole world, which visits them all. */
RUBBLE_API rubble_result rubble_get_status(const rubble_world* world, const rubble_instance* instance,
                                           rubble_status* status);

/* Events */

typedef enum rubble_event_type {
  RUBBLE_EVENT_CLEAR = 0,    /* remove everything of this instance: the first event, and after a reset or a load */
  RUBBLE_EVENT_STAND = 1,    /* `part` stands intact and static, at `motion.pose` */
  RUBBLE_EVENT_CRACK = 2,    /* show the cracked materials of `part` */
  RUBBLE_EVENT_SWAP = 3,     /* remove the intact `part`, and add those of its chunks that stand, as static */
  RUBBLE_EVENT_REMOVE = 4,   /* remove `body`. The bodies that it split into follow */
  RUBBLE_EVENT_SPAWN = 5,    /* add `body`: a whole prop or movable part, still intact */
  RUBBLE_EVENT_BREAK = 6,    /* add `body`: one chunk that broke off. Remove its static collider if it has one */
  RUBBLE_EVENT_FALL = 7,     /* the same for an island: chunks that lost their support, or what is left of a prop */
  RUBBLE_EVENT_FREEZE = 8,   /* make `body` static, at `motion.pose` */
  RUBBLE_EVENT_WAKE = 9,     /* make `body` dynamic again */
  RUBBLE_EVENT_PUSH = 10,    /* apply the impulses to `body` */
  RUBBLE_EVENT_SOUND = 11,   /* `chunk` was hit at `motion.pose.position` */
  RUBBLE_EVENT_ESCAPE = 12,  /* to leave its hole, `body` passes through what is static, and the islands, of this
                                instance and those joined to it. rubble_ignores_contact says the same */
  RUBBLE_EVENT_ESCAPED = 13, /* `body` collides with them again */
  RUBBLE_EVENT_DAMAGE = 14,  /* `chunk` lost health and has not broken */
  RUBBLE_EVENT_MOVE = 15,    /* give `body` this `motion`, which it has on the peer that owns it */
  RUBBLE_EVENT_FADE = 16,    /* `body` will be removed in `seconds`, so shrink or sink it */
  RUBBLE_EVENT_PARTED = 17,  /* `body` has come clear of a chunk that it overlapped: rubble_list_overlaps may differ */
  RUBBLE_EVENT_CHIP = 18,    /* `chunk` lost chips, which are drawn from now on */
  RUBBLE_EVENT_SHATTER =
      19, /* `chunk` has burst into chips, and is no body. Remove its static collider if it has one */
  RUBBLE_EVENT_RESHAPE = 20,  /* replace the colliders of the standing `chunk` with rubble_write_standing_shape's */
  RUBBLE_EVENT_CHIP_MOVE = 21 /* `chip` is out of its chunk, and has a new `motion.pose` and `size` */
} rubble_event_type;

/* What kind of thing a body is. One with neither is small debris. */
#define RUBBLE_BODY_PROP 0x1u  /* whole, or a third or more of what was. It never freezes or expires */
#define RUBBLE_BODY_COVER 0x2u /* debris of at least cover_volume */

/* Ignore types that you do not know. An index that does not apply is RUBBLE_NONE.
 * For CHIP and SHATTER, `motion` has the middle of the chips that came away and the velocity that the hit gave them,
 * and `mass` their volume and mass. Those two are 0 for chips that a snapshot told of. */
typedef struct rubble_event {
  rubble_event_type type;
  rubble_instance* instance;
  void* user; /* from the instance's settings */
  uint32_t part, chunk, body, chip;
  uint32_t body_flags;
  rubble_motion motion;                   /* before the impulses */
  rubble_body mass;                       /* SPAWN, BREAK, FALL, WAKE. Scaled, but for `centre` */
  rubble_float3 impulse, angular_impulse; /* SPAWN, BREAK, FALL, PUSH: at and about the centre of mass */
  uint32_t material;                      /* SOUND: a row of materials, if a bullet hit it */
  uint32_t sound;                         /* SOUND, BREAK, SHATTER: a row of sounds. For a bullet, its material's */
  const char* clip;                       /* its impact, bullet or break name. Empty if silent, and never null */
  float loudness;                         /* SOUND, BREAK, SHATTER: 0 to 1 */
  float lost;                             /* DAMAGE: the share of its health that is gone */
  float seconds;                          /* FADE */
  float size; /* CHIP_MOVE: 1, and down to 0 as it shrinks away. Scale its vertices by this before the pose */
  int rests;  /* CHIP_MOVE: it lies still */
} rubble_event;

/* Returns 0 when there is none left. Events describe the present state, so only sounds are lost however long they wait.
 * All those of one instance come together, but for its sounds. Other calls may be made between two events. */
RUBBLE_API int rubble_next_event(rubble_world* world, rubble_event* event);

/* Damage */

typedef struct rubble_bullet {
  uint32_t chunk;               /* or RUBBLE_NONE for the one at `point` */
  rubble_float3 point, impulse; /* N s */
  float energy;                 /* joules */
} rubble_bullet;

/* Sounds, pushes what is loose, and harms a RUBBLE_BULLET chunk. If that has chips, it knocks out those that lie along
 * the impulse from `point`, which may be up to 0.5 m short of them, as deep as its energy reaches. A shell of 25 kJ or
 * more harms the chunk as a whole, as does a round that can break it off with its group. */
RUBBLE_API rubble_result rubble_shoot(rubble_instance* instance, const rubble_bullet* bullet);

typedef struct rubble_blast {
  rubble_float3 centre;
  float force, radius;       /* N at the centre, fading as (1 - distance / radius)^2 */
  rubble_instance* instance; /* the only one that feels it, or null for all */
} rubble_blast;

/* Harms and pushes all within reach that neither the level nor a standing chunk that outlasts the blast shields. */
RUBBLE_API rubble_result rubble_explode(rubble_world* world, const rubble_blast* blast);

/* Damage with no push, such as fire or a script. An infinite `energy` is allowed. */
RUBBLE_API rubble_result rubble_damage(rubble_instance* instance, uint32_t chunk, float energy);

/* Contacts */

/* A point where a chunk touches another, or a thing of the game's. Either of two chunks may come first, and a contact
 * that is given from both sides counts once. A chunk of RUBBLE_NONE is looked up at `point`, as for an intact mesh. */
typedef struct rubble_contact {
  rubble_instance* instance;
  rubble_instance* other_instance; /* null for a thing of the game's */
  uint32_t chunk, other_chunk;
  rubble_float3 point, normal; /* the normal points from the other at `chunk` */
  float depth;                 /* of penetration; negative for a gap */
  float speed;                 /* at which the two were closing along the normal, before the engine solved it */
  int is_remote;               /* another peer reports this collision, so here it does no damage */

  /* Only of a thing of the game's: */
  uint64_t other;       /* your own number for it: the same in each step, and what rubble_wake takes */
  float other_mass;     /* kg. 0 if it stays still, so that debris can rest on it. INFINITY if nothing can slow it */
  rubble_box other_box; /* its bounds as it touches, which are the hole that it needs. All zero for a point */
} rubble_contact;

typedef struct rubble_outcome {
  int passes_through;            /* what it struck gave way. Undo the bounce, and have it ignore the shards */
  int is_other;                  /* it is the other thing that struck, and not the prop that `chunk` is in */
  rubble_float3 velocity_change; /* to add to the velocity that it had before the contact */
} rubble_outcome;

/* Takes contacts, and works out who struck whom and what rests on what. Give all of one body's contacts in one call.
 * A collision that is reported again over the next few steps counts once, and a contact that no longer applies is
 * passed over. `outcomes` is null, or has a row for each contact. */
RUBBLE_API rubble_result rubble_collide(rubble_world* world, const rubble_contact* contacts, uint32_t count,
                                        rubble_outcome* outcomes);

/* Whether the engine should drop a contact between two chunks, of one instance or two: they overlapped as placed and
 * have not parted, or one is leaving its hole. RUBBLE_NONE stands for an intact part. */
RUBBLE_API int rubble_ignores_contact(const rubble_instance* instance, uint32_t chunk,
                                      const rubble_instance* other_instance, uint32_t other_chunk);

typedef struct rubble_overlapped {
  rubble_instance* instance;
  uint32_t body;               /* of that instance. It may be RUBBLE_STANDING */
  uint32_t chunk, other_chunk; /* of the body asked about, and of this one */
} rubble_overlapped;

/* For an engine with no contact filter: each pair of chunks that overlapped as placed and has not parted, of which just
 * one is in `body`. Writes at most `capacity`, and returns how many there are. `pairs` may be null with a capacity of
 * 0. */
RUBBLE_API uint32_t rubble_list_overlaps(const rubble_instance* instance, uint32_t body, rubble_overlapped* pairs,
                                         uint32_t capacity);

/* Bodies */

/* Tells where the engine has moved a body. Call it each step for each that is not frozen, asleep or not. A body of
 * several chunks that has been stopped hard breaks up. */
RUBBLE_API rubble_result rubble_move(rubble_instance* instance, uint32_t body, const rubble_motion* motion);

/* Tells that a thing of the game's has gone or begun to move. Debris and chips that rest on it wake. */
RUBBLE_API rubble_result rubble_wake(rubble_world* world, uint64_t other);

/* Removes a body at once and for good, for other peers too. */
RUBBLE_API rubble_result rubble_discard(rubble_instance* instance, uint32_t body);

/* Loads and joins */

/* Sets a lasting force, in newtons, on a standing chunk, in place of its last one. Zero takes it off, and so does the
 * chunk's fall. A reset does not. On a chunk that does not stand it does nothing. */
RUBBLE_API rubble_result rubble_set_load(rubble_instance* instance, uint32_t chunk, rubble_float3 point,
                                         rubble_float3 force);

typedef struct rubble_bond_state {
  int holds;                   /* it has not failed, and neither of its chunks has broken off */
  float strain;                /* its load over its strength: it fails above 1. 0 unless both chunks stand */
  rubble_float3 force, moment; /* N and N m about its centre, that its second chunk puts on its first */
  float strength;              /* Pa, in tension. 0 unless both chunks stand */
} rubble_bond_state;

/* The figures are final once the instance is no longer settling. If its loads have not been needed since something was
 * last placed, this works them out first, which costs what a hit does. */
RUBBLE_API rubble_result rubble_get_bond(rubble_instance* instance, uint32_t bond, rubble_bond_state* state);

/* A bond between chunks of two instances. */
typedef struct rubble_join {
  rubble_instance* other_instance;
  uint32_t chunk, other_chunk;
  rubble_float3 centre; /* where it was made */
  float area;
  int holds;
} rubble_join;

/* An instance's joins, as of the last rubble_advance. Writes at most `capacity`, and returns how many there are.
 * `joins` may be null with a capacity of 0. */
RUBBLE_API uint32_t rubble_list_joins(const rubble_instance* instance, rubble_join* joins, uint32_t capacity);

/* Queries */

typedef struct rubble_chunk_state {
  uint32_t body; /* RUBBLE_STANDING, a loose body, or RUBBLE_NONE once discarded or shattered */
  uint32_t next; /* the next chunk of a loose body, or RUBBLE_NONE. The first is the body's name */
  int broken;
  int is_anchor;    /* it stands, and the level or a baked anchor holds it */
  float health;     /* joules left */
  float chipped;    /* the share of its volume that it has lost as chips. 1 once it has shattered */
  rubble_pose pose; /* of the chunk's mesh and colliders, which the game scales first */
} rubble_chunk_state;

/* Works for a discarded chunk too, which is where it began, and a shattered one, which is amid its chips. */
RUBBLE_API rubble_result rubble_get_chunk(const rubble_instance* instance, uint32_t chunk, rubble_chunk_state* state);

typedef struct rubble_spot {
  uint32_t chunk;
  rubble_float3 position, normal;
  rubble_float3 local; /* from the chunk's pose: with `chunk`, it fixes a decal wherever the chunk goes */
  float distance;      /* from the point asked about; negative inside a collider */
} rubble_spot;

/* The nearest spot on the visible meshes of the chunks of `part`, or of any part for RUBBLE_NONE. With only the
 * intact tier of the bundle, it is on their standing colliders. */
RUBBLE_API rubble_result rubble_find_chunk(const rubble_instance* instance, uint32_t part, rubble_float3 point,
                                           rubble_spot* spot);

/* The nearest spot on the surface of a chunk's colliders, margin included. */
RUBBLE_API rubble_result rubble_closest_point(const rubble_instance* instance, uint32_t chunk, rubble_float3 point,
                                              rubble_spot* spot);

/* What a chunk is made of at the point of its mesh nearest to `point`. It needs more than the intact tier. */
RUBBLE_API rubble_result rubble_point_hit(const rubble_instance* instance, uint32_t chunk, rubble_float3 point,
                                          rubble_hit* hit);

#ifdef __cplusplus
}
#endif
#endif
