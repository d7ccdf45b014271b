/* SPDX-License-Identifier: MIT
 * Adds up each peer's damage, and holds back remote breaks until the collision behind them is seen here. */
#include "state.h"

void rbl_doom(rubble_instance* in, uint32_t chunk) {
  if (in->links[chunk].flags & CHUNK_DOOMED) return;
  in->links[chunk].flags |= CHUNK_DOOMED;
  in->hits[chunk].doomed_at = in->time;
}

void rbl_record(rubble_instance* in, uint32_t chunk, uint32_t peer, uint32_t lost) {
  if (lost > FULL_HEALTH) lost = FULL_HEALTH;
  if (lost <= *lost_by(in, chunk, peer) || chunk_row(in, chunk)->flags & RUBBLE_UNBREAKABLE) return;
  *lost_by(in, chunk, peer) = (uint16_t)lost;
  uint32_t total = 0;
  for (uint32_t each = 0; each < in->settings.peer_count; ++each) total += *lost_by(in, chunk, each);
  if (total >= FULL_HEALTH)
    rbl_doom(in, chunk);
  else if (in->has_options)
    set_add(&in->damaged, chunk);
}

void rbl_fail_bond(rubble_instance* in, uint32_t bond) {
  if (in->bond_flags[bond] & BOND_FAILED) return;
  in->bond_flags[bond] = BOND_DOOMED | BOND_FAILED;
  for (int end = 0; end < 2; ++end) set_add(&in->loosened, bond_row(in, bond)->chunks[end]);
}

void rbl_record_discard(rubble_instance* in, uint32_t chunk) {
  in->links[chunk].flags |= CHUNK_DISCARDED;
  if (in->links[chunk].body != RUBBLE_NONE) set_add(&in->discarding, chunk);
}

static int crack_is_unshown(const rubble_instance* in, uint32_t chunk) {
  return in->links[chunk].flags & CHUNK_CRACKED && !(in->parts[chunk_row(in, chunk)->part].flags & PART_CRACKED);
}

int rbl_break_is_unshown(const rubble_instance* in, uint32_t chunk) {
  return (in->links[chunk].flags & (CHUNK_DOOMED | CHUNK_BROKEN)) == CHUNK_DOOMED;
}

int rbl_is_unshown(const rubble_instance* in, uint32_t chunk) {
  return crack_is_unshown(in, chunk) || rbl_break_is_unshown(in, chunk);
}

void rbl_show_crack(rubble_instance* in, uint32_t chunk) {
  if (!crack_is_unshown(in, chunk)) return;
  const rubble_chunk* row = chunk_row(in, chunk);
  in->parts[row->part].flags |= PART_CRACKED;
  set_add(&in->cracked, row->part);
  const float volume = in->hits[chunk].break_volume;
  if (volume > 0 && !in->sounding.contains[chunk]) rbl_sound(in, chunk, vec_of(row->body.centre), volume, 0);
}

void rbl_show(rubble_instance* in, uint32_t chunk) {
  in->hits[chunk].wait = WAIT_NONE;
  rbl_show_crack(in, chunk);
  if (rbl_break_is_unshown(in, chunk)) set_add(&in->breaking, chunk);
}

static int has_arrived(const rubble_instance* in, uint32_t chunk, vec3 from, vec3 to) {
  /* A fast body can pass the place between two steps. */
  const vec3 path = sub(to, from), target = sub(in->hits[chunk].awaited_position, from);
  const float along = dot(path, path) > 0 ? clamp(dot(target, path) / dot(path, path), 0, 1) : 0;
  return length(sub(target, scale(path, along))) <= in->settings.arrival_distance;
}

void rbl_wait(rubble_instance* in, uint32_t chunk, wait_type type, float seconds) {
  if (!rbl_is_unshown(in, chunk)) return;
  const vec3 position = carrier(in, chunk)->motion.pose.position;
  if (type == WAIT_NONE || seconds <= 0 || (type == WAIT_ARRIVAL && has_arrived(in, chunk, position, position))) {
    rbl_show(in, chunk);
    return;
  }
  in->hits[chunk].wait = (uint8_t)type;
  in->hits[chunk].due = in->time + seconds;
  set_add(&in->waiting, chunk);
  if (type == WAIT_ARRIVAL && is_loose(in, in->links[chunk].body))
    in->bodies[in->links[chunk].body].flags |= BODY_AWAITED;
}

/* A wait that came with a correction goes on: the collision that it stands for has not been heard of yet. */
void rbl_end_collision_waits(rubble_instance* in) {
  for (uint32_t i = 0; i < in->waiting.count; ++i) {
    const uint32_t chunk = in->waiting.items[i];
    if (in->hits[chunk].wait == WAIT_DELAY || in->hits[chunk].wait == WAIT_ARRIVAL) rbl_show(in, chunk);
  }
}

void rbl_end_due_waits(rubble_instance* in) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < in->waiting.count; ++i) {
    const uint32_t chunk = in->waiting.items[i];
    if (in->hits[chunk].wait != WAIT_NONE && in->hits[chunk].due <= in->time) rbl_show(in, chunk);
    if (in->hits[chunk].wait == WAIT_NONE)
      in->waiting.contains[chunk] = 0;
    else
      in->waiting.items[kept++] = chunk;
  }
  in->waiting.count = kept;
}

void rbl_end_arrival_waits(rubble_instance* in, uint32_t body, vec3 came_from) {
  const vec3 position = in->bodies[body].motion.pose.position;
  for (uint32_t chunk = body; chunk != RUBBLE_NONE; chunk = in->links[chunk].next)
    if (in->hits[chunk].wait == WAIT_ARRIVAL && has_arrived(in, chunk, came_from, position)) rbl_show(in, chunk);
}
