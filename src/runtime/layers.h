/* SPDX-License-Identifier: MIT
 * What the runtime's files offer each other. Each calls only those above it. state.h includes this, after the types. */
#ifndef RUBBLE_LAYERS_H
#define RUBBLE_LAYERS_H

/* ranking.c */
void rbl_rank(ranking* heap, uint32_t chunk, float key);
ranked_chunk rbl_take_nearest(ranking* heap);

/* chance.c. The same for a chunk on every peer. */
vec3 rbl_turned(const rubble_instance* in, uint32_t chunk, vec3 kick);
vec3 rbl_random_direction(const rubble_instance* in, uint32_t chunk);

/* queries.c */
/* From a point in model space to the bounding box of a chunk's mesh. */
float rbl_squared_gap(const rubble_instance* in, uint32_t chunk, vec3 point);

/* mass.c */
rubble_body rbl_mass_properties(const rubble_instance* in, uint32_t body);

/* sounds.c. Points are in model space. */
float rbl_volume(const rubble_instance* in, uint32_t chunk, float force);
void rbl_sound(rubble_instance* in, uint32_t chunk, vec3 point, float volume, int is_bullet);
/* At most one for a body or a standing part in each sound_interval, unless it must sound. */
void rbl_contact_sound(rubble_instance* in, uint32_t chunk, vec3 point, float volume, int must_sound);
void rbl_choose_break_sounds(rubble_instance* in);

/* exits.c */
/* A unit vector in model space, for a break that has no direction of its own. */
vec3 rbl_way_out(rubble_instance* in, uint32_t chunk);
/* For a chunk that is about to break off. */
void rbl_plan_escape(rubble_instance* in, uint32_t chunk);

/* ledger.c */
void rbl_doom(rubble_instance* in, uint32_t chunk);
/* Raises one peer's damage to a chunk. */
void rbl_record(rubble_instance* in, uint32_t chunk, uint32_t peer, uint32_t lost);
/* Lists its chunks for rbl_break. */
void rbl_fail_bond(rubble_instance* in, uint32_t bond);
/* Lists it for rbl_show_discards. */
void rbl_record_discard(rubble_instance* in, uint32_t chunk);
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
void rbl_freeze(rubble_instance* in, uint32_t body);
void rbl_wake(rubble_instance* in, uint32_t body);
/* In model space. */
void rbl_push(rubble_instance* in, uint32_t chunk, vec3 point, vec3 impulse);
/* Has the owner tell its peers where a body is, if it is cover. */
void rbl_send_placement(rubble_instance* in, uint32_t body);
body_state* rbl_announced_body(rubble_instance* in, uint32_t body);
/* To and from the model space of `frame`. */
rubble_motion rbl_model_motion(const body_state* frame, rubble_motion motion);
rubble_motion rbl_world_motion(const body_state* frame, rubble_motion motion);

/* rest.c */
/* Follows every change that can leave debris in mid-air, before anything can freeze again. */
void rbl_wake_unsupported(rubble_instance* in);

/* support.c */
void rbl_place_whole(rubble_instance* in);
/* Breaks off the chunks in `breaking` with their groups, and frees what they and the failed bonds held up. */
void rbl_break(rubble_instance* in);

/* debris.c */
void rbl_discard(rubble_instance* in, uint32_t body, int tells_peers);
void rbl_show_discards(rubble_instance* in);
void rbl_end_lifetimes(rubble_instance* in);

/* placements.c */
void rbl_show_placements(rubble_instance* in);

/* damage.c. This player's. */
/* Returns whether it did any. */
int rbl_apply_damage(rubble_instance* in, uint32_t chunk, chunk_damage damage);
void rbl_finish_damage(rubble_instance* in, int did_damage);
void rbl_send_push(rubble_instance* in, unsent_push push);

/* loads.c */
void rbl_reset_loads(rubble_instance* in);
int rbl_is_settling(const rubble_instance* in);
void rbl_settle_loads(rubble_instance* in);

/* landings.c */
void rbl_notice_landing(rubble_instance* in, uint32_t body, pace before);

/* contacts.c */
void rbl_end_escapes(rubble_instance* in);
void rbl_notice_partings(rubble_instance* in);

/* instance.c */
void rbl_clear_ledger(rubble_instance* in);
/* Shows the object whole again, whatever the ledger says. */
void rbl_respawn(rubble_instance* in);

#endif
