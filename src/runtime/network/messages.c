/* SPDX-License-Identifier: MIT
 * Damage messages. Each gives the sender's whole damage to a chunk so far, so a repeat or a late one does no harm. */
#include "wire.h"

enum {
  RECORD_DAMAGE,
  RECORD_CRACK,
  RECORD_WAIT,
  RECORD_PUSH,
  RECORD_FAILURE,
  RECORD_DISCARD,
  RECORD_PLACEMENT,
  RECORD_RELEASE,
  RECORD_CHIPS,
  RECORD_TYPES
};

#define LONGEST_RECORDS 32u /* bytes: a wait and a damage, or a push */
#define LONGEST_PLACEMENT 44u
#define SEEN_WINDOW 64u

/* Returns whether the message is new. One too old to tell counts as a repeat. */
static int mark_seen(peer_state* peer, uint32_t number) {
  if (is_after(number, peer->latest)) {
    const uint32_t ahead = number - peer->latest;
    peer->seen = ahead < SEEN_WINDOW ? peer->seen << ahead : 0;
    peer->latest = number;
  }
  const uint32_t age = peer->latest - number;
  if (age >= SEEN_WINDOW || peer->seen >> age & 1) return 0;
  peer->seen |= (uint64_t)1 << age;
  return 1;
}

/* Writing */

/* The oldest gives way if the game sends too seldom. */
void rbl_send_push(rubble_instance* in, unsent_push push) {
  in->outbox.pushes[(in->outbox.first_push + in->outbox.push_count) % MOST_PUSHES] = push;
  if (in->outbox.push_count < MOST_PUSHES)
    ++in->outbox.push_count;
  else
    ++in->outbox.first_push;
  rbl_enlist(in, ROSTER_CHANGED);
}

/* Holds for the damage records that follow it. */
typedef struct wait_record {
  wait_type type;
  vec3 position;
} wait_record;

static void put_damage(writer* out, const rubble_instance* in, uint32_t chunk, wait_record* wait) {
  const chunk_hit* hit = &in->ledger.hits[chunk];
  const int has_position = hit->unsent_wait == WAIT_ARRIVAL;
  if (hit->unsent_wait != wait->type || (has_position && length(sub(hit->unsent_position, wait->position)) > 0)) {
    *wait = LITERAL(wait_record){(wait_type)hit->unsent_wait, hit->unsent_position};
    rbl_put_varint(out, RECORD_WAIT);
    rbl_put_varint(out, wait->type);
    if (has_position) rbl_put_vector(out, wait->position);
  }
  rbl_put_varint(out, in->ledger.chunks[chunk] & CHUNK_CRACKED ? RECORD_CRACK : RECORD_DAMAGE);
  rbl_put_varint(out, chunk);
  rbl_put_fixed(out, lost_by(in, chunk, in->world->settings.peer), 2);
  rbl_put_kick(out, hit);
}

static void put_oldest_push(writer* out, rubble_instance* in) {
  const unsent_push* push = &in->outbox.pushes[in->outbox.first_push++ % MOST_PUSHES];
  --in->outbox.push_count;
  rbl_put_varint(out, RECORD_PUSH);
  rbl_put_varint(out, push->chunk);
  rbl_put_vector(out, unstretch(push->point, in->settings.scale));
  rbl_put_vector(out, push->impulse);
  rbl_put_loudness(out, push->loudness);
}

static int has_room(const writer* out, size_t bytes) { return out->size + bytes + CHECKSUM_BYTES <= out->capacity; }

static void put_indices(writer* out, index_set* unsent, uint32_t record) {
  while (unsent->count > 0 && has_room(out, LONGEST_RECORDS)) {
    rbl_put_varint(out, record);
    rbl_put_varint(out, set_pop(unsent));
  }
}

static void put_placements(writer* out, rubble_instance* in) {
  while (in->outbox.placements.count > 0 && has_room(out, LONGEST_PLACEMENT)) {
    const uint32_t id = set_pop(&in->outbox.placements);
    if (body_of(in, id) != id) continue;
    rbl_put_varint(out, RECORD_PLACEMENT);
    rbl_put_varint(out, id);
    rbl_put_placement(out, in, id);
  }
}

static int has_unsent_chips(const rubble_instance* in) { return in->chips && in->chips->unsent.count > 0; }

static int has_batch(const rubble_instance* in) {
  const outbox* unsent = &in->outbox;
  return has_unsent_chips(in) || unsent->damage.count > 0 || unsent->bonds.count > 0 || unsent->releases.count > 0 ||
         unsent->discards.count > 0 || unsent->placements.count > 0 || unsent->push_count > 0 || unsent->has_reset;
}

static void write_batch(rubble_instance* in, writer out, size_t* size) {
  outbox* unsent = &in->outbox;
  rbl_begin_message(&out, in, RUBBLE_MESSAGE_DAMAGE);
  rbl_put_varint(&out, ++unsent->latest);
  rbl_put_varint(&out, unsent->batch_messages);
  wait_record wait = {WAIT_NONE, {{0, 0, 0}}};
  while (unsent->damage.count > 0 && has_room(&out, LONGEST_RECORDS))
    put_damage(&out, in, set_pop(&unsent->damage), &wait);
  while (has_unsent_chips(in) && has_room(&out, LONGEST_RECORDS)) {
    rbl_put_varint(&out, RECORD_CHIPS);
    rbl_put_unsent_chips(&out, in);
  }
  put_indices(&out, &unsent->bonds, RECORD_FAILURE);
  put_indices(&out, &unsent->releases, RECORD_RELEASE);
  while (unsent->push_count > 0 && has_room(&out, LONGEST_RECORDS)) put_oldest_push(&out, in);
  put_indices(&out, &unsent->discards, RECORD_DISCARD);
  put_placements(&out, in);
  unsent->batch_messages = unsent->damage.count > 0 ? unsent->batch_messages + 1 : 0;
  unsent->has_reset = 0;
  rbl_end_message(&out, size);
  RBL_ASSERT(*size <= out.capacity);
}

/* Returns 0 if it has nothing to say. */
static int write_next(rubble_instance* in, writer out, size_t* size) {
  if (has_batch(in)) {
    write_batch(in, out, size);
    return 1;
  }
  /* With very many peers a small packet may not hold even one chunk, which is then left to the next correction. */
  for (unsent_state* range = &in->outbox.state; range->first < range->end; ++range->first)
    if (rbl_write_packet(in, range, STATE_IS_ANSWER, out, size) == RUBBLE_OK) return 1;
  return 0;
}

rubble_result rubble_write_damage(rubble_world* world, void* bytes, size_t capacity, size_t* size) {
  if (!world || !bytes || !size) return RUBBLE_ERROR_ARGUMENT;
  *size = 0;
  if (capacity < RUBBLE_LEAST_CAPACITY) return RUBBLE_ERROR_TOO_SMALL;
  for (rubble_instance* in; (in = world->rosters[ROSTER_SENDING].first); rbl_delist(in, ROSTER_SENDING))
    if (write_next(in, LITERAL(writer){(uint8_t*)bytes, capacity, 0}, size)) return RUBBLE_OK;
  *size = 0;
  return RUBBLE_OK;
}

/* Reading */

typedef struct delivery {
  rubble_instance* instance;
  envelope* message;
  reader from;
  pass mode;
  uint32_t sender, number;
  uint64_t batch;
  int is_new;
  float delay;
  wait_record wait;
} delivery;

static void read_damage_record(delivery* d, int cracks) {
  rubble_instance* in = d->instance;
  const uint32_t chunk = rbl_get_index(&d->from, chunk_count(in));
  const uint32_t lost = (uint32_t)rbl_get_fixed(&d->from, 2);
  chunk_hit sent;
  rbl_get_kick(&d->from, &sent);
  if (!d->from.failed) rbl_claim_damage(in, d->message, chunk, d->sender, lost);
  if (d->mode == PASS_CHECK || chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE) return;

  /* A new message counts even if a correction brought its figures first: only it says what to wait for. */
  const int is_news =
      d->is_new || lost > lost_by(in, chunk, d->sender) || (cracks && !(in->ledger.chunks[chunk] & CHUNK_CRACKED));
  if (!is_news) return;
  if (d->batch != in->inbox.last_batch) rbl_end_collision_waits(in);
  in->inbox.last_batch = d->batch;
  rbl_record(in, chunk, d->sender, lost);
  if (cracks) in->ledger.chunks[chunk] |= CHUNK_CRACKED;
  if (!rbl_is_unshown(in, chunk) || in->ledger.breaking.contains[chunk]) return;
  in->ledger.hits[chunk].kick = sent.kick;
  in->ledger.hits[chunk].loudness = sent.loudness;
  in->ledger.hits[chunk].awaited_position = d->wait.position;
  rbl_wait(in, chunk, d->wait.type, d->wait.type == WAIT_DELAY ? d->delay : LONGEST_WAIT);
}

static void read_push_record(delivery* d) {
  rubble_instance* in = d->instance;
  const uint32_t chunk = rbl_get_index(&d->from, chunk_count(in));
  const vec3 point = scaled(in, rbl_get_vector(&d->from));
  const vec3 impulse = rbl_get_vector(&d->from);
  const float loudness = rbl_get_loudness(&d->from);
  if (d->mode == PASS_CHECK || !d->is_new || body_of(in, chunk) == RUBBLE_NONE) return;
  rbl_break(in); /* so that it pushes the chunk and not what it broke from */
  rbl_push(in, chunk, point, impulse);
  if (loudness > 0) rbl_sound(in, chunk, point, loudness, 1);
}

static void read_wait_record(delivery* d) {
  d->wait.type = (wait_type)rbl_get_index(&d->from, WAIT_CORRECTION);
  if (d->wait.type == WAIT_ARRIVAL) d->wait.position = rbl_get_vector(&d->from);
}

static void read_failure_record(delivery* d) {
  const uint32_t bond = rbl_get_index(&d->from, d->instance->bundle->bonds.count);
  if (d->from.failed) return;
  rbl_claim_bond(d->instance, d->message, bond);
  if (d->mode == PASS_APPLY) rbl_fail_bond(d->instance, bond);
}

static void read_flag_record(delivery* d, uint32_t flag) {
  const uint32_t chunk = rbl_get_index(&d->from, d->instance->bundle->chunks.count);
  if (d->from.failed) return;
  rbl_claim_chunk(d->instance, d->message, chunk, flag);
  if (d->mode == PASS_APPLY) (flag == CHUNK_DISCARDED ? rbl_record_discard : rbl_record_release)(d->instance, chunk);
}

static void read_placement_record(delivery* d) {
  const uint32_t id = rbl_get_index(&d->from, d->instance->bundle->chunks.count);
  const placement place = rbl_get_placement(&d->from, d->instance, d->message->version);
  if (d->is_new) rbl_record_placement(d->instance, id, place, d->sender, 2 * d->number);
}

static const uint32_t record_types[RUBBLE_MESSAGE_VERSION + 1] = {0, RECORD_FAILURE, RECORD_RELEASE, RECORD_TYPES};

rubble_result rbl_read_damage(rubble_instance* in, envelope* message, float delay, pass mode) {
  delivery d = {.instance = in,
                .message = message,
                .from = message->payload,
                .mode = mode,
                .sender = message->header.sender,
                .delay = delay};
  d.number = rbl_get_index(&d.from, ANY_INDEX);
  d.batch = (uint64_t)(d.sender + 1) << 32 | (uint32_t)(d.number - rbl_get_index(&d.from, ANY_INDEX));
  message->has_content |= d.from.left > 0;
  d.is_new =
      mode == PASS_APPLY && d.sender != in->world->settings.peer && mark_seen(&in->inbox.peers[d.sender], d.number);
  while (d.from.left > 0) {
    const uint32_t record = rbl_get_index(&d.from, record_types[message->version]);
    /* clang-format off */
    switch (record) {
      case RECORD_WAIT: read_wait_record(&d); break;
      case RECORD_PUSH: read_push_record(&d); break;
      case RECORD_FAILURE: read_failure_record(&d); break;
      case RECORD_DISCARD: read_flag_record(&d, CHUNK_DISCARDED); break;
      case RECORD_RELEASE: read_flag_record(&d, CHUNK_RELEASED); break;
      case RECORD_PLACEMENT: read_placement_record(&d); break;
      case RECORD_CHIPS: rbl_get_knocked_chips(&d.from, in, message, mode); break;
      default: read_damage_record(&d, record == RECORD_CRACK);
    }
    /* clang-format on */
  }
  return outcome_of(&d.from);
}
