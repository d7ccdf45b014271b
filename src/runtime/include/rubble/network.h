/* SPDX-License-Identifier: MIT
 * Keeps worlds in step across peers and saved games. Messages are bytes, and the game carries them. They may be
 * late, out of order or repeated. docs/network.md is the guide and the specification. */
#ifndef RUBBLE_NETWORK_H
#define RUBBLE_NETWORK_H

#include "runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RUBBLE_MESSAGE_VERSION 3u  /* what is written. Every earlier version is read */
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

/* One message of what this player has done since the last call, to any instance, for every other peer. What does not
 * fit waits for the next call, so call until `*size` is 0. */
RUBBLE_API rubble_result rubble_write_damage(rubble_world* world, void* bytes, size_t capacity, size_t* size);

/* An instance's damage and where each of its loose bodies is, as one message: for a saved game or a late joiner.
 * With RUBBLE_ERROR_TOO_SMALL, `*size` is the capacity needed, and `bytes` may be null to ask for it. */
RUBBLE_API rubble_result rubble_write_snapshot(const rubble_instance* instance, void* bytes, size_t capacity,
                                               size_t* size);

/* A snapshot or a correction in packets of at most `capacity` bytes, each of which is a message of its own. Start with
 * `*cursor` at 0, and call until `*size` is 0. A correction has the damage alone, and where cover lies. Sent now and
 * then by any one peer, it makes up for lost messages. */
RUBBLE_API rubble_result rubble_write_packet(const rubble_instance* instance, rubble_message_type type,
                                             uint32_t* cursor, void* bytes, size_t capacity, size_t* size);

/* Tells who sent a message and which instance it is for, once its checksum holds. */
RUBBLE_API rubble_result rubble_read_header(const void* bytes, size_t size, rubble_message_header* header);

/* Merges a message of any type into the instance that it is for, or gives RUBBLE_ERROR_OTHER_INSTANCE if the world has
 * none with that id. `delay` is how many seconds the sender's bodies are estimated to lag on this peer. */
RUBBLE_API rubble_result rubble_receive(rubble_world* world, const void* bytes, size_t size, float delay);

/* What a message would change that this world has not heard of. */
typedef struct rubble_claim {
  rubble_instance* instance;
  int resets;
  uint32_t damaged, discarded, released; /* chunks. One that is released is no longer held by its joins or the level */
  uint32_t failed_bonds, chips;
  float energy;                         /* joules of health lost */
  rubble_float3 bounds_min, bounds_max; /* of the centres of the chunks that are damaged or chipped */
} rubble_claim;

/* Lets a host judge a message before it receives or refuses it. It gives the errors that rubble_receive would. */
RUBBLE_API rubble_result rubble_preview(rubble_world* world, const void* bytes, size_t size, rubble_claim* claim);

/* In place of rubble_receive: the next rubble_write_damage calls put every peer back to the state that the message's
 * instance has here. */
RUBBLE_API rubble_result rubble_refuse(rubble_world* world, const void* bytes, size_t size);

/* Replaces an instance's state with that of a whole snapshot, whichever instance and peer wrote it, and for other peers
 * too. Place the whole level first, and load all of it before the next rubble_advance, since pieces hold each other. */
RUBBLE_API rubble_result rubble_load(rubble_instance* instance, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif
#endif
