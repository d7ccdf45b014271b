/* SPDX-License-Identifier: MIT
 * Removes debris: when the game says, when its lifetime is over, when there is too much, and when a peer has. */
#include "state.h"

#define HALF_WORTH_SECONDS 5.0f /* the age at which debris is worth as much as new debris of half its size */
#define BISECTIONS 40

void rbl_discard(rubble_instance* in, uint32_t id, int tells_peers) {
  for (uint32_t chunk = id; in->has_options && chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    in->links[chunk].flags |= CHUNK_DISCARDED;
    if (tells_peers) set_add(&in->unsent_discards, chunk);
  }
  rbl_remove_body(in, id, RUBBLE_NONE);
}

rubble_result rubble_discard(rubble_instance* in, uint32_t id) {
  if (!in) return RUBBLE_ERROR_ARGUMENT;
  if (!rbl_announced_body(in, id)) return RUBBLE_ERROR_OUT_OF_RANGE;
  rbl_discard(in, id, 1);
  rbl_wake_unsupported(in);
  return RUBBLE_OK;
}

/* A peer may have discarded a chunk that still stands here, or is still in a larger island. It goes once its body has
 * nothing else in it, and the game holds nothing of it that only BREAK or FALL would take away. */
static int is_ready_to_go(const rubble_instance* in, uint32_t id) {
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    const int is_told =
        in->bodies[id].flags & (BODY_ANNOUNCED | BODY_WHOLE) || in->swapped.contains[chunk_row(in, chunk)->part];
    if (!(in->links[chunk].flags & CHUNK_DISCARDED) || !is_told) return 0;
  }
  return 1;
}

void rbl_show_discards(rubble_instance* in) {
  if (in->discarding.count == 0) return;
  for (uint32_t i = in->discarding.count; i-- > 0;) {
    const uint32_t chunk = in->discarding.items[i];
    if (in->links[chunk].body == chunk && is_ready_to_go(in, chunk)) rbl_remove_body(in, chunk, RUBBLE_NONE);
    if (in->links[chunk].body == RUBBLE_NONE) set_remove_at(&in->discarding, i);
  }
  rbl_wake_unsupported(in);
}

/* Only the owner takes cover away. */
static int is_expendable(const rubble_instance* in, uint32_t id) {
  const body_state* body = &in->bodies[id];
  return in->links[id].body == id && !(body->flags & BODY_WHOLE) && (is_owner(in) || !is_cover(in, body));
}

void rbl_end_lifetimes(rubble_instance* in) {
  if (in->time < in->next_expiry) return;
  in->next_expiry = INFINITY;
  for (uint32_t id = 0; id < in->bundle.chunks.count; ++id) {
    if (!is_expendable(in, id)) continue;
    const double expiry = expiry_of(in, &in->bodies[id]);
    if (expiry <= in->time && in->bodies[id].flags & BODY_ANNOUNCED)
      rbl_discard(in, id, 1);
    else if (expiry < in->next_expiry)
      in->next_expiry = expiry;
  }
  rbl_wake_unsupported(in);
}

/* INFINITY for what cannot be dropped. */
static float worth_of(const rubble_instance* in, uint32_t id) {
  const body_state* body = &in->bodies[id];
  if (!is_expendable(in, id) || !(body->flags & BODY_ANNOUNCED)) return INFINITY;
  return clamp(body->size / (1 + (float)(in->time - body->loose_since) / HALF_WORTH_SECONDS), 1e-9f, 1e9f);
}

/* Lists each instance's expendable bodies in its `ranked`, in no order. */
static void list_worths(rubble_instance* in) {
  in->ranked.count = 0;
  for (uint32_t id = 0; in->debris_count > 0 && id < in->bundle.chunks.count; ++id) {
    const float worth = worth_of(in, id);
    if (worth < INFINITY) in->ranked.rows[in->ranked.count++] = LITERAL(ranked_chunk){id, worth};
  }
}

static uint64_t count_up_to(rubble_instance* const* instances, uint32_t count, float worth) {
  uint64_t found = 0;
  for (uint32_t i = 0; i < count; ++i)
    for (uint32_t k = 0; k < instances[i]->ranked.count; ++k) found += instances[i]->ranked.rows[k].key <= worth;
  return found;
}

static void drop_up_to(rubble_instance* const* instances, uint32_t count, float worth, uint64_t* excess) {
  for (uint32_t i = 0; i < count; ++i) {
    rubble_instance* in = instances[i];
    for (uint32_t k = 0; k<in->ranked.count&& * excess> 0; ++k) {
      const ranked_chunk body = in->ranked.rows[k];
      if (body.key > worth || in->links[body.chunk].body == RUBBLE_NONE) continue;
      rbl_discard(in, body.chunk, 1);
      --*excess;
    }
    rbl_wake_unsupported(in);
  }
}

rubble_result rubble_limit_debris(rubble_instance* const* instances, uint32_t count, uint32_t most_bodies) {
  if (!are_instances(instances, count)) return RUBBLE_ERROR_ARGUMENT;
  uint64_t total = 0;
  for (uint32_t i = 0; i < count; ++i) total += instances[i]->debris_count;
  if (total <= most_bodies) return RUBBLE_OK;
  uint64_t excess = total - most_bodies;

  /* There is no memory to sort all instances' bodies in, so the worth that parts those to go is found by bisection. */
  for (uint32_t i = 0; i < count; ++i) list_worths(instances[i]);
  float too_few = 1e-10f, enough = 1e9f;
  for (int i = 0; i < BISECTIONS; ++i) {
    const float middle = sqrtf(too_few * enough);
    const uint64_t found = count_up_to(instances, count, middle);
    *(found >= excess ? &enough : &too_few) = middle;
    if (found == excess) break;
  }
  drop_up_to(instances, count, too_few, &excess);
  drop_up_to(instances, count, enough, &excess);
  return RUBBLE_OK;
}
