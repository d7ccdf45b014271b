/* SPDX-License-Identifier: MIT
 * Damage messages. Each gives the sender's whole damage to a chunk so far, so a repeat or a late one does no harm. */
#include "wire.h"

enum { RECORD_DAMAGE, RECORD_CRACK, RECORD_WAIT, RECORD_PUSH, RECORD_TYPES };

#define LONGEST_RECORDS 32u /* bytes: a wait and a damage, or a push */
#define KICK_STEPS 100.0f   /* in 1 m/s */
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

/* Holds for the damage records that follow it. */
typedef struct wait_record {
  wait_type type;
  vec3 position;
} wait_record;

static void put_volume(writer* out, float volume) { rbl_put_fixed(out, (uint64_t)ceilf(clamp(volume, 0, 1) * 255), 1); }

static void put_damage(writer* out, const rubble_instance* in, uint32_t chunk, wait_record* wait) {
  const chunk_hit* hit = &in->hits[chunk];
  const int has_position = hit->unsent_wait == WAIT_ARRIVAL;
  if (hit->unsent_wait != wait->type || (has_position && length(sub(hit->unsent_position, wait->position)) > 0)) {
    *wait = (wait_record){(wait_type)hit->unsent_wait, hit->unsent_position};
    rbl_put_varint(out, RECORD_WAIT);
    rbl_put_varint(out, wait->type);
    if (has_position) rbl_put_vector(out, wait->position);
  }
  rbl_put_varint(out, in->links[chunk].flags & CHUNK_CRACKED ? RECORD_CRACK : RECORD_DAMAGE);
  rbl_put_varint(out, chunk);
  rbl_put_fixed(out, *lost_by(in, chunk, in->settings.peer), 2);
  for (int axis = 0; axis < 3; ++axis) rbl_put_rounded(out, hit->kick.v[axis], KICK_STEPS);
  put_volume(out, hit->break_volume);
}

static void put_oldest_push(writer* out, rubble_instance* in) {
  const unsent_push* push = &in->pushes[in->first_push++ % MOST_PUSHES];
  --in->push_count;
  rbl_put_varint(out, RECORD_PUSH);
  rbl_put_varint(out, push->chunk);
  rbl_put_vector(out, push->point);
  rbl_put_vector(out, push->impulse);
  put_volume(out, push->volume);
}

static int has_room(const writer* out) { return out->size + LONGEST_RECORDS + CHECKSUM_BYTES <= out->capacity; }

rubble_result rubble_write_damage(rubble_instance* in, void* bytes, size_t capacity, size_t* size) {
  if (!in || !bytes || !size) return RUBBLE_ERROR_ARGUMENT;
  *size = 0;
  if (capacity < RUBBLE_LEAST_CAPACITY) return RUBBLE_ERROR_TOO_SMALL;
  if (in->unsent.count == 0 && in->push_count == 0 && !in->reset_is_unsent) return RUBBLE_OK;

  peer_state* self = &in->peers[in->settings.peer];
  mark_seen(self, self->latest + 1);
  writer out = {bytes, capacity, 0};
  rbl_begin_message(&out, in, RUBBLE_MESSAGE_DAMAGE);
  rbl_put_varint(&out, self->latest);
  rbl_put_varint(&out, in->batch_messages);
  wait_record wait = {WAIT_NONE, {{0, 0, 0}}};
  while (in->unsent.count > 0 && has_room(&out)) put_damage(&out, in, set_pop(&in->unsent), &wait);
  while (in->push_count > 0 && has_room(&out)) put_oldest_push(&out, in);
  in->batch_messages = in->unsent.count > 0 ? in->batch_messages + 1 : 0;
  in->reset_is_unsent = 0;
  return rbl_end_message(&out, size);
}

/* Reading */

typedef struct delivery {
  rubble_instance* instance;
  reader from;
  pass mode;
  uint32_t sender;
  uint64_t batch;
  int is_new;
  float delay;
  wait_record wait;
} delivery;

static float get_volume(reader* from) { return (float)rbl_get_fixed(from, 1) / 255; }

static void read_damage_record(delivery* d, int cracks) {
  rubble_instance* in = d->instance;
  const uint32_t chunk = rbl_get_index(&d->from, in->bundle.chunks.count);
  const uint32_t lost = (uint32_t)rbl_get_fixed(&d->from, 2);
  vec3 kick;
  for (int axis = 0; axis < 3; ++axis) kick.v[axis] = rbl_get_rounded(&d->from, KICK_STEPS);
  const float volume = get_volume(&d->from);
  if (d->mode == PASS_CHECK || chunk_row(in, chunk)->flags & RUBBLE_UNBREAKABLE) return;

  /* A new message counts even if a correction brought its figures first: only it says what to wait for. */
  const int is_news =
      d->is_new || lost > *lost_by(in, chunk, d->sender) || (cracks && !(in->links[chunk].flags & CHUNK_CRACKED));
  if (!is_news) return;
  if (d->batch != in->last_batch) rbl_end_collision_waits(in);
  in->last_batch = d->batch;
  rbl_record(in, chunk, d->sender, lost);
  if (cracks) in->links[chunk].flags |= CHUNK_CRACKED;
  if (!rbl_is_unshown(in, chunk) || in->breaking.contains[chunk]) return;
  in->hits[chunk].kick = kick;
  in->hits[chunk].break_volume = volume;
  in->hits[chunk].awaited_position = d->wait.position;
  rbl_wait(in, chunk, d->wait.type, d->wait.type == WAIT_DELAY ? d->delay : LONGEST_WAIT);
}

static void read_push_record(delivery* d) {
  rubble_instance* in = d->instance;
  const uint32_t chunk = rbl_get_index(&d->from, in->bundle.chunks.count);
  const vec3 point = rbl_get_vector(&d->from);
  const vec3 impulse = rbl_get_vector(&d->from);
  const float volume = get_volume(&d->from);
  if (d->mode == PASS_CHECK || !d->is_new || in->links[chunk].body == RUBBLE_NONE) return;
  rbl_break(in); /* so that it pushes the chunk and not what it broke from */
  rbl_push(in, chunk, point, impulse);
  if (volume > 0) rbl_sound(in, chunk, point, volume, 1);
}

rubble_result rbl_read_damage(rubble_instance* in, const envelope* message, float delay, pass mode) {
  delivery d = {
      .instance = in, .from = message->payload, .mode = mode, .sender = message->header.sender, .delay = delay};
  const uint32_t number = rbl_get_index(&d.from, ANY_INDEX);
  d.batch = (uint64_t)(d.sender + 1) << 32 | (uint32_t)(number - rbl_get_index(&d.from, ANY_INDEX));
  d.is_new = mode == PASS_APPLY && mark_seen(&in->peers[d.sender], number);
  while (d.from.left > 0) {
    const uint32_t record = rbl_get_index(&d.from, RECORD_TYPES);
    if (record == RECORD_PUSH) {
      read_push_record(&d);
    } else if (record == RECORD_WAIT) {
      d.wait.type = (wait_type)rbl_get_index(&d.from, WAIT_CORRECTION);
      if (d.wait.type == WAIT_ARRIVAL) d.wait.position = rbl_get_vector(&d.from);
    } else {
      read_damage_record(&d, record == RECORD_CRACK);
    }
  }
  if (mode == PASS_APPLY) {
    rbl_break(in);
    rbl_wake_unsupported(in);
  }
  return outcome_of(&d.from);
}
