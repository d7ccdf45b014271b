/* SPDX-License-Identifier: MIT
 * What an instance has yet to tell its peers, and what it knows of theirs. */
#ifndef RUBBLE_OUTBOX_H
#define RUBBLE_OUTBOX_H

#include "../base/index_set.h"
#include "../bodies/bodies.h"
#include "rubble/network.h"

#define MOST_PEERS 256u
#define MOST_PUSHES 32u

typedef struct unsent_push {
  uint32_t chunk;
  vec3 point, impulse; /* local */
  float loudness;
} unsent_push;

/* Chunks whose state rubble_write_damage is to send. */
typedef struct unsent_state {
  rubble_message_type type;
  uint32_t first, end;
} unsent_state;

typedef struct outbox {
  index_set damage, bonds, releases, discards, placements;
  unsent_state state;
  unsent_push* pushes;
  uint32_t first_push, push_count;
  int has_reset;
  uint32_t latest;         /* the number of the last message */
  uint32_t batch_messages; /* written so far of a batch that did not fit in one */
} outbox;

typedef struct peer_state {
  uint64_t seen; /* bit n: message `latest - n` */
  uint32_t latest;
} peer_state;

/* Where another peer has a body. */
typedef struct placement {
  rubble_motion motion; /* in the local space of what stands */
  uint32_t chunk_count; /* 0 if there is none */
  uint32_t stamp;       /* orders those of one sender */
  uint8_t sender, rests, is_exact;
} placement;

typedef struct inbox {
  peer_state* peers;
  placement* placements;
  index_set placing;
  uint64_t last_batch; /* the sender and first message of the damage last received */
} inbox;

/* messages.c */
void rbl_send_push(rubble_instance* in, unsent_push push);

/* placements.c */
/* Has the owner tell its peers where a body is, if it is cover. */
void rbl_send_placement(rubble_instance* in, uint32_t id);
int rbl_lies_at(const body_state* body, rubble_pose pose);
void rbl_show_placements(rubble_instance* in);

#endif
