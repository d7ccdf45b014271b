/* SPDX-License-Identifier: MIT
 * Makes holes open, bonds bear loads and fallen islands break up, and keeps debris within bounds. docs/collapse.md is
 * the guide. The rules of runtime.h hold here too.
 *
 * Each struct begins with its size: set that to sizeof the struct, also where the call fills in the rest. */
#ifndef RUBBLE_COLLAPSE_H
#define RUBBLE_COLLAPSE_H

#include "runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What each bond of a bundle can bear. It never changes, so all instances and threads share one. */
typedef struct rubble_structure rubble_structure;

/* The bytes that rubble_create_structure needs, or 0 if the bundle is unusable. */
RUBBLE_API size_t rubble_structure_size(const rubble_bundle* bundle);
/* Works out the loads in the whole model, so call it while a level loads. `memory` is aligned to 8, does not move, and
 * outlives the instances that use it. */
RUBBLE_API rubble_result rubble_create_structure(rubble_structure** structure, const rubble_bundle* bundle,
                                                 void* memory, size_t size);

/* Instances with options */

#define RUBBLE_HOLES 0x1u    /* a chunk that is knocked off finds a way out. The game must heed RUBBLE_EVENT_ESCAPE */
#define RUBBLE_LOADS 0x2u    /* bonds fail under what they bear */
#define RUBBLE_LANDINGS 0x4u /* a body of several chunks breaks up when rubble_move shows that it has been stopped */

typedef struct rubble_options {
  uint32_t size;
  uint32_t features;                 /* all three by default */
  const rubble_structure* structure; /* of the same bundle. Loads and landings need it */
  float scale;                       /* the game scales meshes and colliders. Masses in events are scaled already */
  float sturdiness;                  /* multiplies what bonds bear beyond the whole model's loads. Above 0 */
  float gravity;                     /* m/s^2 in the game's engine, against rubble_settings.up */
  float lifetime_scale;              /* multiplies the lifetimes in the bundle. 0 keeps debris for ever */
  uint32_t break_sounds;             /* the most breaks that sound within one sound_interval */
  uint32_t owner;                    /* the peer that decides loads and landings, and where cover lies */
  float cover_volume;                /* m^3: debris this large is cover, and rests in the same place for all peers */
} rubble_options;

/* Fills in all but `size`. */
RUBBLE_API rubble_result rubble_default_options(rubble_options* options);

/* As rubble_instance_size and rubble_create. Such an instance also gives the event types from RUBBLE_EVENT_ESCAPE on,
 * wakes frozen debris that is struck, and tells its peers of discards. */
RUBBLE_API size_t rubble_instance_size_with(const rubble_bundle* bundle, const rubble_settings* settings,
                                            const rubble_options* options);
RUBBLE_API rubble_result rubble_create_with(rubble_instance** instance, const rubble_bundle* bundle,
                                            const rubble_settings* settings, const rubble_options* options,
                                            void* memory, size_t size);
/* Changes any option but `structure` and `scale`. */
RUBBLE_API rubble_result rubble_set_options(rubble_instance* instance, const rubble_options* options);

/* Moves the origin of model space. The game moves what stands. Loose bodies that it has been told of stay where they
 * are, and those frozen on what stands wake. */
RUBBLE_API rubble_result rubble_place(rubble_instance* instance, const rubble_pose* pose);

typedef struct rubble_status {
  uint32_t size;
  uint32_t standing; /* chunks */
  uint32_t bodies;   /* loose ones, frozen or not */
  int is_settling;   /* loads are still being worked out, and more may fall */
  int is_idle;       /* rubble_advance may be skipped until the next call that changes the instance */
} rubble_status;

RUBBLE_API rubble_result rubble_get_status(const rubble_instance* instance, rubble_status* status);

/* Damage */

/* As rubble_collide, but the damage reaches as far as the impact is hard: chunks break nearest first, and each takes
 * its surface's break_impulse from the impulse. `radius` is the least hole, such as that of the ball that must pass. */
RUBBLE_API rubble_result rubble_strike(rubble_instance* instance, const rubble_impact* impact, rubble_outcome* outcome);

/* As rubble_explode on each instance, but standing chunks that outlast the blast shield what is behind them. */
RUBBLE_API rubble_result rubble_detonate(rubble_instance* const* instances, uint32_t count, const rubble_blast* blast);

/* Loads */

/* Sets a lasting force, in newtons, on a standing chunk, in place of its last one. Zero takes it off. */
RUBBLE_API rubble_result rubble_set_load(rubble_instance* instance, uint32_t chunk, rubble_float3 point,
                                         rubble_float3 force);

typedef struct rubble_bond_state {
  uint32_t size;
  int holds;                   /* it has not failed, and neither of its chunks has broken off */
  float strain;                /* its load over its strength: it fails above 1. 0 unless both chunks stand */
  rubble_float3 force, moment; /* N and N m about its centre, that its second chunk puts on its first */
} rubble_bond_state;

/* Needs a structure. The figures are final once the instance is no longer settling. */
RUBBLE_API rubble_result rubble_get_bond(const rubble_instance* instance, uint32_t bond, rubble_bond_state* state);

/* Debris */

/* Discards the smallest and oldest debris of these instances until at most `most_bodies` are left. Whole props and
 * movable parts neither count nor go. Take the instances' events before and after. */
RUBBLE_API rubble_result rubble_limit_debris(rubble_instance* const* instances, uint32_t count, uint32_t most_bodies);

/* Whether to drop a contact between two chunks: they overlap at rest and have not parted, or one is escaping. Ask this
 * in place of rubble_ignores_contact. It changes nothing, so any number of threads may ask between other calls. */
RUBBLE_API int rubble_skips_contact(const rubble_instance* instance, uint32_t chunk, uint32_t other_chunk);

/* What a chunk is made of at the point of its mesh nearest to `point`. */
RUBBLE_API rubble_result rubble_point_hit(const rubble_instance* instance, uint32_t chunk, rubble_float3 point,
                                          rubble_hit* hit);

#ifdef __cplusplus
}
#endif
#endif
