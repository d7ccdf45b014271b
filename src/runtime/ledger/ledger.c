/* SPDX-License-Identifier: MIT
 * Adds up each peer's damage, and holds back remote breaks until the collision behind them is seen here. */
#include <string.h>

#include "../world/instance.h"

void rbl_clear_ledger(rubble_instance* in) {
  in->outbox.push_count = in->outbox.batch_messages = in->outbox.state.first = in->outbox.state.end = 0;
  if (!is_roused(in)) return;
  memset(in->ledger.lost, 0, sizeof(uint16_t) * chunk_count(in) * in->world->settings.peer_count);
  memset(in->ledger.chunks, 0, chunk_count(in));
  memset(in->ledger.bonds, 0, in->bundle->bonds.count);
  rbl_clear_chip_ledger(in);
  set_clear(&in->outbox.damage);
  set_clear(&in->outbox.bonds);
  set_clear(&in->outbox.releases);
  set_clear(&in->outbox.discards);
}

void rbl_doom(rubble_instance* in, uint32_t chunk) {
  if (in->ledger.chunks[chunk] & CHUNK_DOOMED) return;
  in->ledger.chunks[chunk] |= CHUNK_DOOMED;
  in->ledger.hits[chunk].doomed_at = in->world->time;
}

void rbl_record(rubble_instance* in, uint32_t chunk, uint32_t peer, uint32_t lost) {
  RBL_ASSERT(is_roused(in));
  if (lost > FULL_HEALTH) lost = FULL_HEALTH;
  if (lost <= lost_by(in, chunk, peer) || chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE) return;
  in->ledger.lost[(size_t)chunk * in->world->settings.peer_count + peer] = (uint16_t)lost;
  uint32_t total = 0;
  for (uint32_t each = 0; each < in->world->settings.peer_count; ++each) total += lost_by(in, chunk, each);
  if (total >= FULL_HEALTH)
    rbl_doom(in, chunk);
  else
    set_add(&in->events.damaged, chunk);
}

void rbl_fail_bond(rubble_instance* in, uint32_t bond) {
  if (in->ledger.bonds[bond] & BOND_FAILED) return;
  const int held = bond_holds(in, bond);
  in->ledger.bonds[bond] |= BOND_DOOMED | BOND_FAILED;
  for (int end = 0; held && end < 2; ++end) set_add(&in->ledger.loosened, bond_row(in->bundle, bond)->chunks[end]);
}

void rbl_record_release(rubble_instance* in, uint32_t chunk) {
  if (stands(in, chunk) && !(in->ledger.chunks[chunk] & CHUNK_RELEASED)) set_add(&in->ledger.loosened, chunk);
  in->ledger.chunks[chunk] |= CHUNK_RELEASED;
}

void rbl_record_discard(rubble_instance* in, uint32_t chunk) {
  in->ledger.chunks[chunk] |= CHUNK_DISCARDED;
  if (body_of(in, chunk) != RUBBLE_NONE) set_add(&in->ledger.discarding, chunk);
}

static int crack_is_unshown(const rubble_instance* in, uint32_t chunk) {
  return in->ledger.chunks[chunk] & CHUNK_CRACKED &&
         !(in->ledger.parts[chunk_row(in->bundle, chunk)->part] & PART_CRACKED);
}

int rbl_break_is_unshown(const rubble_instance* in, uint32_t chunk) {
  return (in->ledger.chunks[chunk] & (CHUNK_DOOMED | CHUNK_BROKEN)) == CHUNK_DOOMED;
}

int rbl_is_unshown(const rubble_instance* in, uint32_t chunk) {
  return crack_is_unshown(in, chunk) || rbl_break_is_unshown(in, chunk);
}

void rbl_show_crack(rubble_instance* in, uint32_t chunk) {
  if (!crack_is_unshown(in, chunk)) return;
  const rubble_chunk* row = chunk_row(in->bundle, chunk);
  in->ledger.parts[row->part] |= PART_CRACKED;
  set_add(&in->events.cracked, row->part);
  const float loudness = in->ledger.hits[chunk].loudness;
  if (loudness > 0) rbl_sound(in, chunk, chunk_centre(in, chunk), loudness, 0);
}

void rbl_show(rubble_instance* in, uint32_t chunk) {
  in->ledger.hits[chunk].wait = WAIT_NONE;
  rbl_show_crack(in, chunk);
  if (rbl_break_is_unshown(in, chunk)) set_add(&in->ledger.breaking, chunk);
}

static int has_arrived(const rubble_instance* in, uint32_t chunk, vec3 from, vec3 to) {
  /* A fast body can pass the place between two steps. */
  const vec3 path = sub(to, from), target = sub(in->ledger.hits[chunk].awaited_position, from);
  const float along = dot(path, path) > 0 ? clamp(dot(target, path) / dot(path, path), 0, 1) : 0;
  return length(sub(target, scale(path, along))) <= in->world->settings.arrival_distance;
}

void rbl_wait(rubble_instance* in, uint32_t chunk, wait_type type, float seconds) {
  if (!rbl_is_unshown(in, chunk)) return;
  const vec3 position = carrier(in, chunk)->motion.pose.position;
  if (type == WAIT_NONE || seconds <= 0 || (type == WAIT_ARRIVAL && has_arrived(in, chunk, position, position))) {
    rbl_show(in, chunk);
    return;
  }
  in->ledger.hits[chunk].wait = (uint8_t)type;
  in->ledger.hits[chunk].due = in->world->time + seconds;
  set_add(&in->ledger.waiting, chunk);
  if (type == WAIT_ARRIVAL && is_loose(in, body_of(in, chunk)))
    body_named(in, body_of(in, chunk))->flags |= BODY_AWAITED;
}

/* A wait that came with a correction goes on: the collision that it stands for has not been heard of yet. */
void rbl_end_collision_waits(rubble_instance* in) {
  for (uint32_t i = 0; i < in->ledger.waiting.count; ++i) {
    const uint32_t chunk = in->ledger.waiting.items[i];
    if (in->ledger.hits[chunk].wait == WAIT_DELAY || in->ledger.hits[chunk].wait == WAIT_ARRIVAL) rbl_show(in, chunk);
  }
}

void rbl_end_due_waits(rubble_instance* in) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < in->ledger.waiting.count; ++i) {
    const uint32_t chunk = in->ledger.waiting.items[i];
    if (in->ledger.hits[chunk].wait != WAIT_NONE && in->ledger.hits[chunk].due <= in->world->time) rbl_show(in, chunk);
    if (in->ledger.hits[chunk].wait == WAIT_NONE)
      in->ledger.waiting.contains[chunk] = 0;
    else
      in->ledger.waiting.items[kept++] = chunk;
  }
  in->ledger.waiting.count = kept;
}

void rbl_end_arrival_waits(rubble_instance* in, uint32_t body, vec3 came_from) {
  const vec3 position = body_named(in, body)->motion.pose.position;
  FOR_CHAIN (chunk, in->bodies.links, body)
    if (in->ledger.hits[chunk].wait == WAIT_ARRIVAL && has_arrived(in, chunk, came_from, position)) rbl_show(in, chunk);
}
