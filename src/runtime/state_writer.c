/* SPDX-License-Identifier: MIT
 * Writes corrections, which hold the ledger, and snapshots, which add what is shown and where the bodies are. Either
 * may cover only a range of chunks, so as to fit a packet. */
#include "wire.h"

#define RECENT_SECONDS 10 /* a correction tells how chunks broke for this long */

typedef struct state_message {
  rubble_message_type type;
  uint32_t flags, first, end;
} state_message;

typedef enum chunk_set { SET_DOOMED, SET_CRACKED, SET_WAITING, SET_DISCARDED } chunk_set;

static int is_in(const rubble_instance* in, const state_message* m, chunk_set set, uint32_t chunk) {
  if (set == SET_WAITING) return rbl_break_is_unshown(in, chunk);
  if (set != SET_DISCARDED) return (in->links[chunk].flags & (set == SET_DOOMED ? CHUNK_DOOMED : CHUNK_CRACKED)) != 0;
  return (in->has_options && in->links[chunk].flags & CHUNK_DISCARDED) ||
         (m->type == RUBBLE_MESSAGE_SNAPSHOT && in->links[chunk].body == RUBBLE_NONE);
}

/* The lengths of runs, in turn outside and inside the set. */
static void put_set(writer* out, const rubble_instance* in, const state_message* m, chunk_set set) {
  int inside = 0;
  for (uint32_t chunk = m->first; chunk < m->end; inside = !inside) {
    const uint32_t first = chunk;
    while (chunk < m->end && is_in(in, m, set, chunk) == inside) ++chunk;
    rbl_put_varint(out, chunk - first);
  }
}

/* Lists give each index as its distance from the one before, and end with 0. */
static void put_next(writer* out, uint32_t index, uint32_t* passed) {
  rbl_put_varint(out, index + 1 - *passed);
  *passed = index + 1;
}

static void put_health(writer* out, const rubble_instance* in, const state_message* m) {
  rbl_put_varint(out, in->settings.peer_count);
  for (uint32_t peer = 0; peer < in->settings.peer_count; ++peer) {
    rbl_put_varint(out, in->peers[peer].latest);
    for (uint32_t chunk = m->first, passed = m->first; chunk < m->end; ++chunk) {
      if (!health_is_sent(in, chunk, peer)) continue;
      put_next(out, chunk, &passed);
      rbl_put_fixed(out, *lost_by(in, chunk, peer), 2);
    }
    rbl_put_varint(out, 0);
  }
}

static void put_kicks(writer* out, const rubble_instance* in, const state_message* m) {
  for (uint32_t chunk = m->first, passed = m->first; m->type == RUBBLE_MESSAGE_CORRECTION && chunk < m->end; ++chunk) {
    if ((in->links[chunk].flags & (CHUNK_DOOMED | CHUNK_DISCARDED)) != CHUNK_DOOMED ||
        in->time - in->hits[chunk].doomed_at > RECENT_SECONDS)
      continue;
    put_next(out, chunk, &passed);
    rbl_put_kick(out, &in->hits[chunk]);
  }
  rbl_put_varint(out, 0);
}

/* Returns how many. */
static uint32_t put_bonds(writer* out, const rubble_instance* in, const state_message* m) {
  uint32_t count = 0;
  for (uint32_t bond = 0, passed = 0; bond < in->bundle.bonds.count; ++bond) {
    if (!failure_is_sent(in, bond, m->first, m->end)) continue;
    put_next(out, bond, &passed);
    ++count;
  }
  rbl_put_varint(out, 0);
  return count;
}

static void put_bodies(writer* out, const rubble_instance* in, const state_message* m) {
  for (uint32_t id = m->first, passed = m->first; id < m->end; ++id) {
    if (in->links[id].body != id) continue;
    if (m->type != RUBBLE_MESSAGE_SNAPSHOT && !(is_owner(in) && is_cover(in, &in->bodies[id]))) continue;
    put_next(out, id, &passed);
    rbl_put_placement(out, in, id);
  }
  rbl_put_varint(out, 0);
}

/* Version 1 is written where it can say all, so that release 1 can read it. */
static int needs_version_2(const rubble_instance* in, const state_message* m) {
  writer measure = {NULL, 0, 0};
  return in->has_options || m->flags != 0 || (m->type == RUBBLE_MESSAGE_SNAPSHOT && in->body_count > 0) ||
         put_bonds(&measure, in, m) > 0;
}

static rubble_result write_state(const rubble_instance* in, const state_message* m, writer out, size_t* size) {
  const int version = needs_version_2(in, m) ? 2 : 1;
  rbl_begin_message(&out, in, m->type, version);
  if (version > 1) rbl_put_varint(&out, m->flags);
  if (m->flags & STATE_IS_PACKET) {
    rbl_put_varint(&out, m->first);
    rbl_put_varint(&out, m->end - m->first);
  }
  put_set(&out, in, m, SET_DOOMED);
  put_set(&out, in, m, SET_CRACKED);
  put_health(&out, in, m);
  if (m->type == RUBBLE_MESSAGE_SNAPSHOT) put_set(&out, in, m, SET_WAITING);
  if (version > 1) {
    put_set(&out, in, m, SET_DISCARDED);
    put_kicks(&out, in, m);
    put_bonds(&out, in, m);
  }
  if (version > 1 || m->type == RUBBLE_MESSAGE_SNAPSHOT) put_bodies(&out, in, m);
  return rbl_end_message(&out, size);
}

static rubble_result write_whole(const rubble_instance* in, rubble_message_type type, writer out, size_t* size) {
  if (!in || !size || (!out.bytes && out.capacity > 0)) return RUBBLE_ERROR_ARGUMENT;
  const state_message whole = {type, 0, 0, in->bundle.chunks.count};
  return write_state(in, &whole, out, size);
}

rubble_result rubble_write_correction(const rubble_instance* in, void* bytes, size_t capacity, size_t* size) {
  return write_whole(in, RUBBLE_MESSAGE_CORRECTION, LITERAL(writer){(uint8_t*)bytes, capacity, 0}, size);
}

rubble_result rubble_write_snapshot(const rubble_instance* in, void* bytes, size_t capacity, size_t* size) {
  return write_whole(in, RUBBLE_MESSAGE_SNAPSHOT, LITERAL(writer){(uint8_t*)bytes, capacity, 0}, size);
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
  if (*cursor >= in->bundle.chunks.count) return RUBBLE_OK;
  unsent_state range = {type, *cursor, in->bundle.chunks.count};
  const rubble_result result = rbl_write_packet(in, &range, 0, LITERAL(writer){(uint8_t*)bytes, capacity, 0}, size);
  *cursor = range.first;
  return result;
}
