/* SPDX-License-Identifier: MIT
 * Keeps instances in step across peers and saved games. Messages are bytes, and the game carries them. They may be
 * late, out of order or repeated. docs/network.md is the guide and the specification. */
#ifndef RUBBLE_NETWORK_H
#define RUBBLE_NETWORK_H

#include "runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RUBBLE_MESSAGE_VERSION 2u  /* the latest that is read */
#define RUBBLE_LEAST_CAPACITY 128u /* for rubble_write_damage */

typedef enum rubble_message_type {
  RUBBLE_MESSAGE_DAMAGE = 0,
  RUBBLE_MESSAGE_CORRECTION = 1,
  RUBBLE_MESSAGE_SNAPSHOT = 2
} rubble_message_type;

typedef struct rubble_message_header {
  rubble_message_type type;
  uint32_t sender;
  uint64_t instance; /* rubble_settings.id */
} rubble_message_header;

/* What this player has done since the last call, for every other peer. What does not fit waits for the next call, so
 * call until `*size` is 0. */
RUBBLE_API rubble_result rubble_write_damage(rubble_instance* instance, void* bytes, size_t capacity, size_t* size);

/* The health of every chunk. Sent now and then by the host, it makes up for lost messages.
 * With RUBBLE_ERROR_TOO_SMALL, `*size` is the capacity needed, and `bytes` may be null to ask for it. */
RUBBLE_API rubble_result rubble_write_correction(const rubble_instance* instance, void* bytes, size_t capacity,
                                                 size_t* size);

/* The same, and where each loose body is: for a late joiner or a saved game. */
RUBBLE_API rubble_result rubble_write_snapshot(const rubble_instance* instance, void* bytes, size_t capacity,
                                               size_t* size);

/* A correction or a snapshot in packets of at most `capacity` bytes, each of which is a message of its own. Start with
 * `*cursor` at 0, and call until `*size` is 0. */
RUBBLE_API rubble_result rubble_write_packet(const rubble_instance* instance, rubble_message_type type,
                                             uint32_t* cursor, void* bytes, size_t capacity, size_t* size);

/* Tells which instance to give a message to, and who sent it. */
RUBBLE_API rubble_result rubble_read_header(const void* bytes, size_t size, rubble_message_header* header);

/* Merges a message of any type. `delay` is how many seconds the sender's bodies are estimated to lag on this peer. */
RUBBLE_API rubble_result rubble_receive(rubble_instance* instance, const void* bytes, size_t size, float delay);

/* What a message would change that this instance has not heard of. */
typedef struct rubble_claim {
  uint32_t size; /* set it to sizeof(rubble_claim) */
  int resets;
  uint32_t damaged, discarded; /* chunks */
  uint32_t failed_bonds;
  float energy;                         /* joules of health lost */
  rubble_float3 bounds_min, bounds_max; /* of the centres of the damaged chunks */
} rubble_claim;

/* Lets a host judge a message before it receives or refuses it. */
RUBBLE_API rubble_result rubble_preview(rubble_instance* instance, const void* bytes, size_t size, rubble_claim* claim);

/* In place of rubble_receive: the next rubble_write_damage calls put every peer back to this instance's state. */
RUBBLE_API rubble_result rubble_refuse(rubble_instance* instance, const void* bytes, size_t size);

/* Replaces the state with that of a saved snapshot, whichever instance and peer wrote it, and for other peers too. */
RUBBLE_API rubble_result rubble_load(rubble_instance* instance, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif
#endif
