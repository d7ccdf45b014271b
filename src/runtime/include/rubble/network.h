/* SPDX-License-Identifier: MIT
 * Keeps instances in step across peers and saved games. Messages are bytes, and the game carries them. They may be
 * late, out of order or repeated. docs/network.md is the guide and the specification. */
#ifndef RUBBLE_NETWORK_H
#define RUBBLE_NETWORK_H

#include "runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RUBBLE_MESSAGE_VERSION 1u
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

/* Tells which instance to give a message to, and who sent it. */
RUBBLE_API rubble_result rubble_read_header(const void* bytes, size_t size, rubble_message_header* header);

/* Merges a message of any type. `delay` is how many seconds the sender's bodies are estimated to lag on this peer. */
RUBBLE_API rubble_result rubble_receive(rubble_instance* instance, const void* bytes, size_t size, float delay);

/* Replaces the state with that of a saved snapshot, whichever instance and peer wrote it. */
RUBBLE_API rubble_result rubble_load(rubble_instance* instance, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif
#endif
