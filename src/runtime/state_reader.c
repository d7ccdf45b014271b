/* SPDX-License-Identifier: MIT
 * Merges corrections and snapshots. Until the first break, `scratch` holds a note for each chunk in the message's
 * range: the ledger's flags in the message, and those below. */
#include "wire.h"

#define UNTOLD_VOLUME 0.5f /* of a break that a correction says no more about */

enum { NOTE_WAITING = 16, NOTE_WAS_DOOMED = 32, NOTE_HAS_KICK = 64, NOTE_SAME_HEALTH = 256 /* once for each peer */ };

typedef struct state_reading {
  rubble_instance* instance;
  const envelope* message;
  reader from;
  pass mode;
  uint32_t flags, first, end;
  int is_snapshot, is_saved_game;
  uint32_t stamp;      /* for placements */
  uint32_t same_bonds; /* failures that the message has, and that one from here would have */
} state_reading;

static void get_set(state_reading* r, uint32_t note) {
  int inside = 0;
  for (uint32_t chunk = r->first; chunk < r->end && !r->from.failed; inside = !inside) {
    const uint32_t end = chunk + rbl_get_index(&r->from, (uint64_t)r->end - chunk + 1);
    for (; chunk < end; ++chunk) r->instance->scratch[chunk] |= inside ? note : 0;
  }
}

static uint32_t get_next(reader* from, uint32_t* passed, uint32_t end) {
  const uint32_t distance = rbl_get_index(from, (uint64_t)end - *passed + 1);
  *passed += distance;
  return distance > 0 ? *passed - 1 : RUBBLE_NONE;
}

static rubble_result get_health(state_reading* r) {
  rubble_instance* in = r->instance;
  const uint32_t peers = rbl_get_index(&r->from, MOST_PEERS + 1);
  if (peers > in->settings.peer_count && !r->is_saved_game) return RUBBLE_ERROR_OUT_OF_RANGE;
  for (uint32_t sent_peer = 0; sent_peer < peers; ++sent_peer) {
    /* A game saved with more players gives their damage to those there are. */
    const uint32_t peer = sent_peer % in->settings.peer_count, latest = rbl_get_index(&r->from, ANY_INDEX);
    if (sent_peer == r->message->header.sender) r->stamp = 2 * latest + 1;
    /* A joiner skips the pushes that the snapshot has seen, and any player goes on from its own last number. */
    const int adopts = r->is_snapshot || peer == in->settings.peer;
    if (r->mode == PASS_APPLY && adopts && is_after(latest, in->peers[peer].latest))
      in->peers[peer] = LITERAL(peer_state){UINT64_MAX, latest};
    for (uint32_t passed = r->first, chunk; (chunk = get_next(&r->from, &passed, r->end)) != RUBBLE_NONE;) {
      const uint32_t lost = (uint32_t)rbl_get_fixed(&r->from, 2);
      rbl_claim_damage(in, r->message, chunk, peer, lost);
      if (r->mode == PASS_CHECK) continue;
      rbl_record(in, chunk, peer, lost + (r->is_saved_game ? *lost_by(in, chunk, peer) : 0u));
      if (lost > 0 && lost == *lost_by(in, chunk, peer)) in->scratch[chunk] += NOTE_SAME_HEALTH;
    }
  }
  return RUBBLE_OK;
}

static int is_newly_doomed(const rubble_instance* in, uint32_t chunk) {
  return in->links[chunk].flags & CHUNK_DOOMED && !(in->scratch[chunk] & NOTE_WAS_DOOMED);
}

/* A correction may overtake the news of a collision, so what only it has told waits as long as a collision can. It
 * leaves alone a break that is waiting already. A snapshot shows what its writer showed, and the rest waits. */
static void merge_chunk(const state_reading* r, uint32_t chunk) {
  rubble_instance* in = r->instance;
  const uint32_t note = in->scratch[chunk], before = in->links[chunk].flags;
  if (!(chunk_row(in, chunk)->flags & RUBBLE_UNBREAKABLE)) {
    if (note & CHUNK_DOOMED) rbl_doom(in, chunk);
    in->links[chunk].flags |= note & CHUNK_CRACKED;
  }
  if (note & CHUNK_DISCARDED) rbl_record_discard(in, chunk);
  if (r->is_snapshot) rbl_show_crack(in, chunk);
  const int newly_cracked = in->links[chunk].flags & ~before & CHUNK_CRACKED && in->hits[chunk].wait == WAIT_NONE;
  if (r->is_snapshot && note & CHUNK_DOOMED && !(note & NOTE_WAITING))
    rbl_show(in, chunk);
  else if (is_newly_doomed(in, chunk) || newly_cracked)
    rbl_wait(in, chunk, WAIT_CORRECTION, LONGEST_WAIT);
}

static void get_kicks(state_reading* r) {
  rubble_instance* in = r->instance;
  for (uint32_t passed = r->first, chunk; (chunk = get_next(&r->from, &passed, r->end)) != RUBBLE_NONE;) {
    chunk_hit unused;
    rbl_get_kick(&r->from, r->mode == PASS_APPLY && is_newly_doomed(in, chunk) ? &in->hits[chunk] : &unused);
    in->scratch[chunk] |= NOTE_HAS_KICK;
  }
}

/* Or the sender would have a hole, and this peer none. */
static void make_up_kicks(const state_reading* r) {
  rubble_instance* in = r->instance;
  for (uint32_t chunk = r->first; chunk < r->end; ++chunk) {
    if (!is_newly_doomed(in, chunk) || in->scratch[chunk] & ((uint32_t)NOTE_HAS_KICK | CHUNK_DISCARDED)) continue;
    if (r->is_snapshot && !(in->scratch[chunk] & NOTE_WAITING)) continue;
    in->hits[chunk].kick = scale(rbl_way_out(in, chunk), in->settings.least_break_speed);
    in->hits[chunk].break_volume = UNTOLD_VOLUME;
  }
}

static void get_bonds(state_reading* r) {
  rubble_instance* in = r->instance;
  for (uint32_t passed = 0, bond; (bond = get_next(&r->from, &passed, in->bundle.bonds.count)) != RUBBLE_NONE;) {
    rbl_claim_bond(in, r->message, bond);
    if (r->mode == PASS_CHECK) continue;
    rbl_fail_bond(in, bond);
    r->same_bonds += (uint32_t)failure_is_sent(in, bond, r->first, r->end);
  }
}

/* What a correction lacks was lost on its way to the sender, or is still on it. Either way this peer answers. */
static void answer_what_it_lacks(const state_reading* r) {
  rubble_instance* in = r->instance;
  const uint32_t shared = CHUNK_DOOMED | CHUNK_CRACKED | (in->has_options ? CHUNK_DISCARDED : 0);
  for (uint32_t chunk = r->first; chunk < r->end; ++chunk) {
    uint32_t figures = 0;
    for (uint32_t peer = 0; peer < in->settings.peer_count; ++peer)
      figures += (uint32_t)health_is_sent(in, chunk, peer);
    if (in->links[chunk].flags & shared & ~in->scratch[chunk] || figures > in->scratch[chunk] / NOTE_SAME_HEALTH)
      send_state(in, RUBBLE_MESSAGE_CORRECTION, chunk, chunk + 1);
  }
  uint32_t failures = 0;
  for (uint32_t bond = 0; bond < in->bundle.bonds.count; ++bond)
    failures += (uint32_t)failure_is_sent(in, bond, r->first, r->end);
  if (failures > r->same_bonds) send_state(in, RUBBLE_MESSAGE_CORRECTION, r->first, r->end);
}

static int is_whole_snapshot(const state_reading* r) { return r->is_snapshot && !(r->flags & STATE_IS_PACKET); }

/* In a whole snapshot the bodies are those that have just been made, and any that is not listed was discarded. None
 * comes back frozen: each freezes again on what is there now. */
static void get_bodies(state_reading* r) {
  rubble_instance* in = r->instance;
  uint32_t passed = r->first, listed = get_next(&r->from, &passed, r->end);
  for (uint32_t id = r->first; id < r->end; ++id) {
    const int rebuilds = r->mode == PASS_APPLY && is_whole_snapshot(r) && in->links[id].body == id;
    if (id != listed) {
      if (rebuilds) rbl_discard(in, id, 0);
      continue;
    }
    placement place = rbl_get_placement(&r->from, r->message->version);
    if (rebuilds) {
      /* Version 1 has world space, and does not say where its writer stood. */
      in->bodies[id].motion = r->message->version > 1 ? rbl_world_motion(&in->standing, place.motion) : place.motion;
      in->bodies[id].impulse = vec(0, 0, 0);
    } else if (r->mode == PASS_APPLY && !is_whole_snapshot(r)) {
      place.is_exact = (uint8_t)r->is_snapshot;
      rbl_record_placement(in, id, place, r->message->header.sender, r->stamp);
    }
    listed = get_next(&r->from, &passed, r->end);
  }
}

static void start_afresh(rubble_instance* in) {
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk)
    in->hits[chunk].was_broken = (in->links[chunk].flags & CHUNK_BROKEN) != 0;
  rbl_respawn(in);
}

/* What this peer had heard of and the snapshot's writer had not. */
static void show_the_rest(rubble_instance* in) {
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk)
    rbl_wait(in, chunk, WAIT_CORRECTION, in->hits[chunk].was_broken ? 0 : LONGEST_WAIT);
  for (uint32_t bond = 0; bond < in->bundle.bonds.count; ++bond)
    if (in->bond_flags[bond] & BOND_DOOMED) rbl_fail_bond(in, bond);
  rbl_break(in);
}

static rubble_result get_notes(state_reading* r) {
  rubble_instance* in = r->instance;
  if (r->message->version > 1) r->flags = rbl_get_index(&r->from, STATE_FLAGS_END);
  if (r->flags & STATE_IS_PACKET) {
    if (r->is_saved_game) return RUBBLE_ERROR_ARGUMENT;
    r->first = rbl_get_index(&r->from, r->end);
    r->end = r->first + rbl_get_index(&r->from, (uint64_t)r->end - r->first + 1);
  }
  for (uint32_t chunk = r->first; chunk < r->end; ++chunk)
    in->scratch[chunk] = in->links[chunk].flags & CHUNK_DOOMED ? NOTE_WAS_DOOMED : 0;
  get_set(r, CHUNK_DOOMED);
  get_set(r, CHUNK_CRACKED);
  const rubble_result result = get_health(r);
  if (r->is_snapshot) get_set(r, NOTE_WAITING);
  if (r->message->version > 1) get_set(r, CHUNK_DISCARDED);
  return result;
}

rubble_result rbl_read_state(rubble_instance* in, const envelope* message, int is_saved_game, pass mode) {
  state_reading r = {.instance = in,
                     .message = message,
                     .from = message->payload,
                     .mode = mode,
                     .end = in->bundle.chunks.count,
                     .is_snapshot = message->header.type == RUBBLE_MESSAGE_SNAPSHOT,
                     .is_saved_game = is_saved_game};
  const rubble_result result = get_notes(&r);
  if (result != RUBBLE_OK) return result;
  const int applies = mode == PASS_APPLY;
  if (applies && is_whole_snapshot(&r)) start_afresh(in);
  for (uint32_t chunk = r.first; chunk < r.end; ++chunk) {
    if (in->scratch[chunk] & CHUNK_DOOMED) rbl_claim_damage(in, message, chunk, RUBBLE_NONE, FULL_HEALTH);
    if (in->scratch[chunk] & CHUNK_DISCARDED) rbl_claim_discard(in, message, chunk);
    if (applies) merge_chunk(&r, chunk);
  }
  if (message->version > 1) {
    get_kicks(&r);
    get_bonds(&r);
  }
  if (applies) make_up_kicks(&r);
  if (applies && !r.is_snapshot && !(r.flags & STATE_IS_ANSWER) && message->header.sender != in->settings.peer)
    answer_what_it_lacks(&r);
  if (applies && r.is_snapshot) set_clear(&in->damaged);
  if (applies) rbl_break(in);
  if (message->version > 1 || r.is_snapshot) get_bodies(&r);
  if (applies && is_whole_snapshot(&r)) show_the_rest(in);
  return outcome_of(&r.from);
}
