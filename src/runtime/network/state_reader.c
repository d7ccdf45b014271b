/* SPDX-License-Identifier: MIT
 * Merges corrections and snapshots. The note for each chunk in a message's range holds the ledger's flags in the
 * message. */
#include "wire.h"

#define UNTOLD_LOUDNESS 0.5f /* of a break that a correction says no more about */

typedef struct state_reading {
  rubble_instance* instance;
  envelope* message;
  reader from;
  pass mode;
  uint32_t flags, first, end;
  int is_snapshot, is_saved_game;
  uint32_t stamp;      /* for placements */
  uint32_t same_bonds; /* failures that the message has, and that one from here would have */
  uint32_t same_chips;
} state_reading;

static void get_set(state_reading* r, uint32_t note) {
  int inside = 0;
  for (uint32_t chunk = r->first; chunk < r->end && !r->from.failed; inside = !inside) {
    const uint32_t end = chunk + rbl_get_index(&r->from, (uint64_t)r->end - chunk + 1);
    for (; chunk < end; ++chunk) r->message->notes[chunk] |= inside ? note : 0;
  }
}

static rubble_result get_health(state_reading* r) {
  rubble_instance* in = r->instance;
  const uint32_t peers = rbl_get_index(&r->from, MOST_PEERS + 1);
  if (peers > in->world->settings.peer_count && !r->is_saved_game) return RUBBLE_ERROR_OUT_OF_RANGE;
  for (uint32_t sent_peer = 0; sent_peer < peers; ++sent_peer) {
    /* A game saved with more players gives their damage to those there are. */
    const uint32_t peer = sent_peer % in->world->settings.peer_count, latest = rbl_get_index(&r->from, ANY_INDEX);
    if (sent_peer == r->message->header.sender) r->stamp = 2 * latest + 1;
    /* A joiner skips the pushes that the snapshot has seen, and any player goes on from its own last number. */
    if (peer == in->world->settings.peer && is_after(latest, r->message->own_latest)) r->message->own_latest = latest;
    if (r->mode == PASS_APPLY && r->is_snapshot && is_after(latest, in->inbox.peers[peer].latest))
      in->inbox.peers[peer] = LITERAL(peer_state){UINT64_MAX, latest};
    for (uint32_t passed = r->first, chunk; (chunk = rbl_get_next(&r->from, &passed, r->end)) != RUBBLE_NONE;) {
      const uint32_t lost = (uint32_t)rbl_get_fixed(&r->from, 2);
      rbl_claim_damage(in, r->message, chunk, peer, lost);
      if (r->mode == PASS_CHECK) continue;
      rbl_record(in, chunk, peer, lost + (r->is_saved_game ? lost_by(in, chunk, peer) : 0u));
      if (lost > 0 && lost == lost_by(in, chunk, peer)) r->message->notes[chunk] += NOTE_SAME_HEALTH;
    }
  }
  return RUBBLE_OK;
}

static int is_newly_doomed(const state_reading* r, uint32_t chunk) {
  return r->instance->ledger.chunks[chunk] & CHUNK_DOOMED && !(r->message->notes[chunk] & NOTE_WAS_DOOMED);
}

/* A correction may overtake the news of a collision, so what only it has told waits as long as a collision can. It
 * leaves alone a break that is waiting already. A snapshot shows what its writer showed, and the rest waits. */
static void merge_chunk(const state_reading* r, uint32_t chunk) {
  rubble_instance* in = r->instance;
  const uint32_t note = r->message->notes[chunk], before = in->ledger.chunks[chunk];
  if (!(chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE)) {
    if (note & CHUNK_DOOMED) rbl_doom(in, chunk);
    in->ledger.chunks[chunk] |= note & CHUNK_CRACKED;
  }
  if (note & CHUNK_DISCARDED) rbl_record_discard(in, chunk);
  if (note & CHUNK_RELEASED) rbl_record_release(in, chunk);
  if (r->is_snapshot) rbl_show_crack(in, chunk);
  const int newly_cracked =
      in->ledger.chunks[chunk] & ~before & CHUNK_CRACKED && in->ledger.hits[chunk].wait == WAIT_NONE;
  if (r->is_snapshot && note & CHUNK_DOOMED && !(note & NOTE_WAITING))
    rbl_show(in, chunk);
  else if (is_newly_doomed(r, chunk) || newly_cracked)
    rbl_wait(in, chunk, WAIT_CORRECTION, LONGEST_WAIT);
}

static void get_kicks(state_reading* r) {
  rubble_instance* in = r->instance;
  for (uint32_t passed = r->first, chunk; (chunk = rbl_get_next(&r->from, &passed, r->end)) != RUBBLE_NONE;) {
    chunk_hit unused;
    rbl_get_kick(&r->from, r->mode == PASS_APPLY && is_newly_doomed(r, chunk) ? &in->ledger.hits[chunk] : &unused);
    r->message->notes[chunk] |= NOTE_HAS_KICK;
  }
}

/* Or the sender would have a hole, and this peer none. */
static void make_up_kicks(const state_reading* r) {
  rubble_instance* in = r->instance;
  for (uint32_t chunk = r->first; chunk < r->end; ++chunk) {
    if (!is_newly_doomed(r, chunk) || r->message->notes[chunk] & ((uint32_t)NOTE_HAS_KICK | CHUNK_DISCARDED)) continue;
    if (r->is_snapshot && !(r->message->notes[chunk] & NOTE_WAITING)) continue;
    in->ledger.hits[chunk].kick = scale(rbl_way_out(in, chunk), in->world->settings.least_break_speed);
    in->ledger.hits[chunk].loudness = UNTOLD_LOUDNESS;
  }
}

static void get_bonds(state_reading* r) {
  rubble_instance* in = r->instance;
  for (uint32_t passed = 0, bond; (bond = rbl_get_next(&r->from, &passed, in->bundle->bonds.count)) != RUBBLE_NONE;) {
    rbl_claim_bond(in, r->message, bond);
    if (r->mode == PASS_CHECK) continue;
    rbl_fail_bond(in, bond);
    r->same_bonds += (uint32_t)failure_is_sent(in, bond, r->first, r->end);
  }
}

/* What a correction lacks was lost on its way to the sender, or is still on it. Either way this peer answers. */
static void answer_what_it_lacks(const state_reading* r) {
  rubble_instance* in = r->instance;
  for (uint32_t chunk = r->first; chunk < r->end; ++chunk) {
    uint32_t figures = 0;
    for (uint32_t peer = 0; peer < in->world->settings.peer_count; ++peer)
      figures += (uint32_t)health_is_sent(in, chunk, peer);
    if (in->ledger.chunks[chunk] & CHUNK_LEDGER & ~r->message->notes[chunk] ||
        figures > r->message->notes[chunk] / NOTE_SAME_HEALTH)
      send_state(in, RUBBLE_MESSAGE_CORRECTION, chunk, chunk + 1);
  }
  uint32_t failures = 0;
  for (uint32_t bond = 0; bond < in->bundle->bonds.count; ++bond)
    failures += (uint32_t)failure_is_sent(in, bond, r->first, r->end);
  if (failures > r->same_bonds || rbl_count_sent_chips(in, r->first, r->end) > r->same_chips)
    send_state(in, RUBBLE_MESSAGE_CORRECTION, r->first, r->end);
}

static int is_whole_snapshot(const state_reading* r) { return r->is_snapshot && !(r->flags & STATE_IS_PACKET); }

/* Before version 3 a snapshot does not say what was released, and a level may hold what baked anchors did not. */
static void free_listed_bodies(state_reading r) {
  rubble_instance* in = r.instance;
  for (uint32_t passed = r.first, id; (id = rbl_get_next(&r.from, &passed, r.end)) != RUBBLE_NONE;) {
    rbl_get_placement(&r.from, in, r.message->version);
    if (!stands(in, id) || in->footing.island_of[id] != id) continue;
    FOR_CHAIN (chunk, in->bodies.links, id) rbl_record_release(in, chunk);
  }
  rbl_break(in);
}

/* In a whole snapshot the bodies are those that have just been made. None comes back frozen: each freezes again on what
 * is there now. `place` is null for one that is not listed, which is how version 1 says that it was discarded. */
static void restore_body(const state_reading* r, uint32_t id, const placement* place) {
  rubble_instance* in = r->instance;
  if (place) {
    /* Version 1 has world space, and does not say where its writer stood. */
    body_named(in, id)->motion =
        r->message->version > 1 ? rbl_world_motion(&in->bodies.standing, place->motion) : place->motion;
    body_named(in, id)->impulse = vec(0, 0, 0);
  } else if (r->message->version == 1) {
    FOR_CHAIN (chunk, in->bodies.links, id) rbl_record_discard(in, chunk);
  }
}

/* Any peer's correction says where it has cover at rest. If that is not where the owner has it, the owner says so
 * again. A peer that differs from the sender answers, so that the owner sees its view too. */
static void compare_cover(const state_reading* r, uint32_t id, const placement* place) {
  rubble_instance* in = r->instance;
  const body_state* body = body_named(in, id);
  const int rests = place && place->rests;
  if (rests == rests_for_all(in, body) &&
      (!rests || rbl_lies_at(body, rbl_world_motion(&in->bodies.standing, place->motion).pose)))
    return;
  if (is_owner(in->world))
    rbl_send_placement(in, id);
  else if (!(r->flags & STATE_IS_ANSWER))
    send_state(in, RUBBLE_MESSAGE_CORRECTION, id, id + 1);
}

static void take_body(const state_reading* r, uint32_t id, placement* place) {
  rubble_instance* in = r->instance;
  const uint32_t sender = r->message->header.sender;
  if (is_whole_snapshot(r)) {
    if (is_body(in, id)) restore_body(r, id, place);
  } else if (r->is_snapshot || sender == in->world->settings.owner) {
    if (!place) return;
    place->is_exact = (uint8_t)r->is_snapshot;
    rbl_record_placement(in, id, *place, sender, r->stamp);
  } else if (is_body(in, id) && sender != in->world->settings.peer) {
    compare_cover(r, id, place);
  }
}

static void get_bodies(state_reading* r) {
  uint32_t passed = r->first, listed = rbl_get_next(&r->from, &passed, r->end);
  r->message->has_content |= listed != RUBBLE_NONE || (is_whole_snapshot(r) && r->instance->shared->whole_count > 0);
  for (uint32_t id = r->first; id < r->end; ++id) {
    placement place = {.chunk_count = 0};
    if (id == listed) place = rbl_get_placement(&r->from, r->instance, r->message->version);
    if (r->mode == PASS_APPLY) take_body(r, id, id == listed ? &place : NULL);
    if (id == listed) listed = rbl_get_next(&r->from, &passed, r->end);
  }
}

static void start_afresh(rubble_instance* in) {
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk)
    in->ledger.hits[chunk].was_broken = (in->ledger.chunks[chunk] & CHUNK_BROKEN) != 0;
  rbl_respawn(in);
}

/* What this peer had heard of and the snapshot's writer had not. */
static void show_the_rest(rubble_instance* in) {
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk) {
    rbl_wait(in, chunk, WAIT_CORRECTION, in->ledger.hits[chunk].was_broken ? 0 : LONGEST_WAIT);
    if (in->ledger.chunks[chunk] & CHUNK_RELEASED && stands(in, chunk)) set_add(&in->ledger.loosened, chunk);
  }
  for (uint32_t bond = 0; bond < in->bundle->bonds.count; ++bond)
    if (in->ledger.bonds[bond] & BOND_DOOMED) rbl_fail_bond(in, bond);
  rbl_break(in);
}

static rubble_result get_notes(state_reading* r) {
  rubble_instance* in = r->instance;
  if (r->message->version > 1)
    r->flags = rbl_get_index(&r->from, r->message->version > 2 ? STATE_FLAGS_END : STATE_HAS_CHIPS);
  r->message->is_founded = (r->flags & STATE_IS_FOUNDED) != 0;
  if (r->flags & STATE_IS_PACKET) {
    if (r->is_saved_game) return RUBBLE_ERROR_ARGUMENT;
    r->first = rbl_get_index(&r->from, r->end);
    r->end = r->first + rbl_get_index(&r->from, (uint64_t)r->end - r->first + 1);
  }
  for (uint32_t chunk = r->first; chunk < r->end; ++chunk)
    r->message->notes[chunk] = in->ledger.chunks[chunk] & CHUNK_DOOMED ? NOTE_WAS_DOOMED : 0;
  get_set(r, CHUNK_DOOMED);
  get_set(r, CHUNK_CRACKED);
  const rubble_result result = get_health(r);
  if (r->is_snapshot) get_set(r, NOTE_WAITING);
  if (r->message->version > 1) get_set(r, CHUNK_DISCARDED);
  if (r->message->version > 2) get_set(r, CHUNK_RELEASED);
  return result;
}

rubble_result rbl_read_state(rubble_instance* in, envelope* message, int is_saved_game, pass mode) {
  state_reading r = {.instance = in,
                     .message = message,
                     .from = message->payload,
                     .mode = mode,
                     .end = chunk_count(in),
                     .is_snapshot = message->header.type == RUBBLE_MESSAGE_SNAPSHOT,
                     .is_saved_game = is_saved_game};
  const rubble_result result = get_notes(&r);
  if (result != RUBBLE_OK) return result;
  const int applies = mode == PASS_APPLY;
  if (applies && is_whole_snapshot(&r)) start_afresh(in);
  for (uint32_t chunk = r.first; chunk < r.end; ++chunk) {
    rbl_claim_chunk(in, message, chunk, message->notes[chunk]);
    if (applies) merge_chunk(&r, chunk);
  }
  if (message->version > 1) {
    get_kicks(&r);
    get_bonds(&r);
  }
  if (r.flags & STATE_HAS_CHIPS)
    r.same_chips = rbl_get_lost_chips(&r.from, in, message, LITERAL(rubble_span){r.first, r.end - r.first}, mode);
  if (applies) make_up_kicks(&r);
  if (applies && !r.is_snapshot && !(r.flags & STATE_IS_ANSWER) && message->header.sender != in->world->settings.peer)
    answer_what_it_lacks(&r);
  if (applies && r.is_snapshot) set_clear(&in->events.damaged);
  if (applies) rbl_break(in);
  if (applies && is_whole_snapshot(&r) && message->version < 3) free_listed_bodies(r);
  if (message->version > 1 || r.is_snapshot) get_bodies(&r);
  if (applies && is_whole_snapshot(&r)) show_the_rest(in);
  return outcome_of(&r.from);
}
