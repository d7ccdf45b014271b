/* SPDX-License-Identifier: MIT
 * Writes corrections, which hold the ledger, and snapshots, which add what is shown and where the bodies are. Either
 * may cover only a range of chunks, so as to fit a packet. */
#include "wire.h"

#define RECENT_SECONDS 10 /* a correction tells how chunks broke for this long */

typedef struct state_message {
  rubble_message_type type;
  uint32_t flags, first, end;
} state_message;

/* `set` is a flag of the ledger, or NOTE_WAITING. */
static int is_in(const rubble_instance* in, uint32_t set, uint32_t chunk) {
  return set == NOTE_WAITING ? rbl_break_is_unshown(in, chunk) : (in->ledger.chunks[chunk] & set) != 0;
}

/* The lengths of runs, in turn outside and inside the set. */
static void put_set(writer* out, const rubble_instance* in, const state_message* m, uint32_t set) {
  int inside = 0;
  for (uint32_t chunk = m->first; chunk < m->end; inside = !inside) {
    const uint32_t first = chunk;
    while (chunk < m->end && is_in(in, set, chunk) == inside) ++chunk;
    rbl_put_varint(out, chunk - first);
  }
}

/* Lists give each index as its distance from the one before, and end with 0. */
static void put_next(writer* out, uint32_t index, uint32_t* passed) {
  rbl_put_varint(out, index + 1 - *passed);
  *passed = index + 1;
}

static void put_health(writer* out, const rubble_instance* in, const state_message* m) {
  rbl_put_varint(out, in->world->settings.peer_count);
  for (uint32_t peer = 0; peer < in->world->settings.peer_count; ++peer) {
    const uint32_t heard = is_roused(in) ? in->inbox.peers[peer].latest : 0;
    rbl_put_varint(out, peer == in->world->settings.peer ? in->outbox.latest : heard);
    for (uint32_t chunk = m->first, passed = m->first; chunk < m->end; ++chunk) {
      if (!health_is_sent(in, chunk, peer)) continue;
      put_next(out, chunk, &passed);
      rbl_put_fixed(out, lost_by(in, chunk, peer), 2);
    }
    rbl_put_varint(out, 0);
  }
}

static void put_kicks(writer* out, const rubble_instance* in, const state_message* m) {
  for (uint32_t chunk = m->first, passed = m->first; m->type == RUBBLE_MESSAGE_CORRECTION && chunk < m->end; ++chunk) {
    if ((in->ledger.chunks[chunk] & (CHUNK_DOOMED | CHUNK_DISCARDED)) != CHUNK_DOOMED ||
        in->world->time - in->ledger.hits[chunk].doomed_at > RECENT_SECONDS)
      continue;
    put_next(out, chunk, &passed);
    rbl_put_kick(out, &in->ledger.hits[chunk]);
  }
  rbl_put_varint(out, 0);
}

static void put_bonds(writer* out, const rubble_instance* in, const state_message* m) {
  for (uint32_t bond = 0, passed = 0; bond < in->bundle->bonds.count; ++bond) {
    if (!failure_is_sent(in, bond, m->first, m->end)) continue;
    put_next(out, bond, &passed);
  }
  rbl_put_varint(out, 0);
}

static void put_bodies(writer* out, const rubble_instance* in, const state_message* m) {
  for (uint32_t id = m->first, passed = m->first; id < m->end; ++id) {
    if (!is_body(in, id)) continue;
    const body_state* body = body_named(in, id);
    if (m->type != RUBBLE_MESSAGE_SNAPSHOT && !(is_owner(in->world) ? is_cover(in, body) : rests_for_all(in, body)))
      continue;
    put_next(out, id, &passed);
    rbl_put_placement(out, in, id);
  }
  rbl_put_varint(out, 0);
}

static rubble_result write_state(const rubble_instance* in, const state_message* m, writer out, size_t* size) {
  rbl_begin_message(&out, in, m->type);
  const int has_chips = rbl_count_sent_chips(in, m->first, m->end) > 0;
  rbl_put_varint(&out, m->flags | (in->footing.is_founded ? STATE_IS_FOUNDED : 0) | (has_chips ? STATE_HAS_CHIPS : 0));
  if (m->flags & STATE_IS_PACKET) {
    rbl_put_varint(&out, m->first);
    rbl_put_varint(&out, m->end - m->first);
  }
  put_set(&out, in, m, CHUNK_DOOMED);
  put_set(&out, in, m, CHUNK_CRACKED);
  put_health(&out, in, m);
  if (m->type == RUBBLE_MESSAGE_SNAPSHOT) put_set(&out, in, m, NOTE_WAITING);
  put_set(&out, in, m, CHUNK_DISCARDED);
  put_set(&out, in, m, CHUNK_RELEASED);
  put_kicks(&out, in, m);
  put_bonds(&out, in, m);
  if (has_chips) rbl_put_lost_chips(&out, in, m->first, m->end);
  put_bodies(&out, in, m);
  return rbl_end_message(&out, size);
}

rubble_result rubble_write_snapshot(const rubble_instance* in, void* bytes, size_t capacity, size_t* size) {
  if (!in || !size || (!bytes && capacity > 0)) return RUBBLE_ERROR_ARGUMENT;
  const state_message whole = {RUBBLE_MESSAGE_SNAPSHOT, 0, 0, chunk_count(in)};
  return write_state(in, &whole, LITERAL(writer){(uint8_t*)bytes, capacity, 0}, size);
}

/* Bisects for the most chunks that fit, and at least one. */
rubble_result rbl_write_packet(const rubble_instance* in, unsent_state* range, uint32_t flags, writer out,
                               size_t* size) {
  state_message m = {range->type, flags | STATE_IS_PACKET, range->first, range->end};
  uint32_t fits = range->first + 1, too_many = range->end + 1;
  for (; too_many - fits > 1; m.end = fits + (too_many - fits) / 2) {
    write_state(in, &m, LITERAL(writer){NULL, 0, 0}, size);
    *(*size <= out.capacity ? &fits : &too_many) = m.end;
  }
  m.end = fits;
  const rubble_result result = write_state(in, &m, out, size);
  if (result == RUBBLE_OK) range->first = m.end;
  return result;
}

rubble_result rubble_write_packet(const rubble_instance* in, rubble_message_type type, uint32_t* cursor, void* bytes,
                                  size_t capacity, size_t* size) {
  if (!in || !cursor || !bytes || !size || (type != RUBBLE_MESSAGE_CORRECTION && type != RUBBLE_MESSAGE_SNAPSHOT))
    return RUBBLE_ERROR_ARGUMENT;
  *size = 0;
  if (*cursor >= chunk_count(in)) return RUBBLE_OK;
  unsent_state range = {type, *cursor, chunk_count(in)};
  const rubble_result result = rbl_write_packet(in, &range, 0, LITERAL(writer){(uint8_t*)bytes, capacity, 0}, size);
  *cursor = range.first;
  return result;
}
