/* SPDX-License-Identifier: MIT
 * The fields and the envelope of messages. docs/network.md specifies them. */
#ifndef RUBBLE_WIRE_H
#define RUBBLE_WIRE_H

#include "../world/instance.h"

#define CHECKSUM_BYTES 4u

/* Goes on counting past its capacity, and so also measures. */
typedef struct writer {
  uint8_t* bytes;
  size_t capacity, size;
} writer;

/* Gives zeros once it has failed. */
typedef struct reader {
  const uint8_t* bytes;
  size_t left;
  int failed;
} reader;

typedef struct envelope {
  rubble_message_header header;
  uint64_t layout_hash;
  uint32_t version, epoch;
  reader payload;
  uint32_t* notes; /* working space by chunk, zeroed for each pass */
  /* Filled in as it is checked: */
  rubble_claim claim;
  int has_content; /* it says more than that an instance is untouched */
  int is_founded;
  int lacks_memory;    /* for the chips that it names */
  uint32_t own_latest; /* the number of this peer's last message, as the sender knows it */
} envelope;

/* wire.c */
void rbl_put_fixed(writer* out, uint64_t value, int size);
void rbl_put_varint(writer* out, uint64_t value);
void rbl_put_vector(writer* out, vec3 value);
/* As 16 bits, in steps of 1 / `steps`. */
void rbl_put_rounded(writer* out, float value, float steps);
uint64_t rbl_get_fixed(reader* from, int size);
/* Fails unless the value is below `limit`. */
uint32_t rbl_get_index(reader* from, uint64_t limit);
vec3 rbl_get_vector(reader* from);
float rbl_get_rounded(reader* from, float steps);

#define ANY_INDEX 0x100000000ull

void rbl_begin_message(writer* out, const rubble_instance* in, rubble_message_type type);
rubble_result rbl_end_message(writer* out, size_t* size);
rubble_result rbl_open_message(envelope* message, const void* bytes, size_t size);

/* Each kind of payload is read twice: first only to check it, so that a bad message changes nothing. */
typedef enum pass { PASS_CHECK, PASS_APPLY } pass;

static inline rubble_result outcome_of(const reader* from) {
  return from->failed || from->left > 0 ? RUBBLE_ERROR_CORRUPT : RUBBLE_OK;
}

/* Beside the ledger's flags. */
enum {
  NOTE_WAITING = 0x20,
  NOTE_WAS_DOOMED = 0x40,
  NOTE_HAS_KICK = 0x80,
  NOTE_IS_CLAIMED = 0x100,
  NOTE_SAME_HEALTH = 0x200 /* once for each peer */
};

/* Counters wrap, so they are compared by their distance. */
static inline int is_after(uint32_t a, uint32_t b) { return a != b && a - b < 0x80000000u; }

enum {
  STATE_IS_PACKET = 1,  /* it covers a range of chunks */
  STATE_IS_ANSWER = 2,  /* to a correction, and so is not answered in turn */
  STATE_IS_FOUNDED = 4, /* the instance stands on its baked anchors */
  STATE_HAS_CHIPS = 8,  /* it has a list of lost chips */
  STATE_FLAGS_END = 16
};

/* What corrections and snapshots hold. They leave out what no longer matters once a chunk has broken. */

static inline int health_is_sent(const rubble_instance* in, uint32_t chunk, uint32_t peer) {
  return lost_by(in, chunk, peer) > 0 && !(in->ledger.chunks[chunk] & (CHUNK_DOOMED | CHUNK_BROKEN));
}

/* A bond goes with the range that has its first chunk. */
static inline int failure_is_sent(const rubble_instance* in, uint32_t bond, uint32_t first, uint32_t end) {
  if (!(in->ledger.bonds[bond] & BOND_DOOMED)) return 0;
  const uint32_t chunk = bond_row(in->bundle, bond)->chunks[0];
  return chunk >= first && chunk < end && !(in->ledger.bonds[bond] & BOND_BROKEN);
}

/* The owner's frozen cover, and what the others hold frozen at its word. */
static inline int rests_for_all(const rubble_instance* in, const body_state* body) {
  return is_owner(in->world) ? body->flags & BODY_FROZEN && is_cover(in, body) : (body->flags & BODY_PINNED) != 0;
}

/* Widens what rubble_write_damage has yet to send. */
static inline void send_state(rubble_instance* in, rubble_message_type type, uint32_t first, uint32_t end) {
  unsent_state* range = &in->outbox.state;
  rbl_enlist(in, ROSTER_SENDING);
  if (range->first == range->end) *range = LITERAL(unsent_state){type, first, end};
  if (type == RUBBLE_MESSAGE_SNAPSHOT) range->type = type;
  if (first < range->first) range->first = first;
  if (end > range->end) range->end = end;
}

/* records.c */
void rbl_put_speed(writer* out, vec3 speed);
vec3 rbl_get_speed(reader* from);
/* The next index of a list that lies below `end`, or RUBBLE_NONE at its end. */
uint32_t rbl_get_next(reader* from, uint32_t* passed, uint32_t end);
void rbl_put_loudness(writer* out, float loudness);
float rbl_get_loudness(reader* from);
/* With the break's loudness. */
void rbl_put_kick(writer* out, const chunk_hit* hit);
void rbl_get_kick(reader* from, chunk_hit* hit);
void rbl_put_placement(writer* out, const rubble_instance* in, uint32_t body);
placement rbl_get_placement(reader* from, const rubble_instance* in, uint32_t version);
/* A damage message's stamp is twice its number, and that of a correction written after it is one more. */
void rbl_record_placement(rubble_instance* in, uint32_t body, placement place, uint32_t sender, uint32_t stamp);

/* chip_records.c */
/* Those of a range of chunks that a correction holds. */
uint32_t rbl_count_sent_chips(const rubble_instance* in, uint32_t first_chunk, uint32_t end_chunk);
void rbl_put_lost_chips(writer* out, const rubble_instance* in, uint32_t first_chunk, uint32_t end_chunk);
/* When it applies them, it returns how many of them a correction from here would hold too. */
uint32_t rbl_get_lost_chips(reader* from, rubble_instance* in, envelope* message, rubble_span chunks, pass mode);
/* One record of a damage message. */
void rbl_put_unsent_chips(writer* out, rubble_instance* in);
void rbl_get_knocked_chips(reader* from, rubble_instance* in, envelope* message, pass mode);

/* claims.c */
/* `peer` is RUBBLE_NONE if the message does not say. */
void rbl_claim_damage(const rubble_instance* in, envelope* message, uint32_t chunk, uint32_t peer, uint32_t lost);
void rbl_claim_chip(const rubble_instance* in, envelope* message, uint32_t chip);
void rbl_claim_bond(const rubble_instance* in, envelope* message, uint32_t bond);
/* `flags` are the ledger's, for the chunk in the message. */
void rbl_claim_chunk(const rubble_instance* in, envelope* message, uint32_t chunk, uint32_t flags);

/* state_writer.c */
/* Writes the start of a range that is not empty, and takes that from it. */
rubble_result rbl_write_packet(const rubble_instance* in, unsent_state* range, uint32_t flags, writer out,
                               size_t* size);

/* state_reader.c */
rubble_result rbl_read_state(rubble_instance* in, envelope* message, int is_saved_game, pass mode);

/* messages.c */
rubble_result rbl_read_damage(rubble_instance* in, envelope* message, float delay, pass mode);

#endif
