/* SPDX-License-Identifier: MIT
 * Removes debris: when the game says, when its lifetime is over, when there is too much, and when a peer has. All go
 * the same way, into the ledger as discarded, and all but the first then fade. */
#include "../world/instance.h"

#define HALF_WORTH_SECONDS 5.0f /* the age at which debris is worth as much as new debris of half its size */

static void discard(rubble_instance* in, uint32_t id) {
  FOR_CHAIN (chunk, in->bodies.links, id) {
    rbl_record_discard(in, chunk);
    set_add(&in->outbox.discards, chunk);
  }
  rbl_enlist(in, ROSTER_CHANGED);
}

rubble_result rubble_discard(rubble_instance* in, uint32_t id) {
  if (!in) return RUBBLE_ERROR_ARGUMENT;
  if (!rbl_announced_body(in, id)) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (!rbl_rouse(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  discard(in, id);
  rbl_remove_body(in, id, RUBBLE_NONE);
  rbl_commit(in->world);
  return RUBBLE_OK;
}

/* A peer may have discarded a chunk that still stands here, or is still in a larger island. It goes once its body has
 * nothing else in it, and the game holds nothing of it that only BREAK or FALL would take away. */
static int is_ready_to_go(const rubble_instance* in, uint32_t id) {
  const uint32_t flags = body_named(in, id)->flags;
  FOR_CHAIN (chunk, in->bodies.links, id) {
    const int is_told =
        flags & (BODY_ANNOUNCED | BODY_WHOLE) || in->events.swapped.contains[chunk_row(in->bundle, chunk)->part];
    if (!(in->ledger.chunks[chunk] & CHUNK_DISCARDED) || !is_told) return 0;
  }
  return !(flags & BODY_FADING);
}

static void begin_to_go(rubble_instance* in, uint32_t id) {
  body_state* body = body_named(in, id);
  if ((body->flags & (BODY_ANNOUNCED | BODY_PROP)) != BODY_ANNOUNCED || in->world->settings.fade_seconds == 0) {
    rbl_remove_body(in, id, RUBBLE_NONE);
    return;
  }
  rbl_count_debris(in, body, -1);
  body->flags |= BODY_FADING;
  body->gone_at = in->world->time + in->world->settings.fade_seconds;
  in->bodies.next_expiry = fmin(in->bodies.next_expiry, body->gone_at);
  set_add(&in->events.faded, id);
}

void rbl_show_discards(rubble_instance* in) {
  index_set* discarding = &in->ledger.discarding;
  for (uint32_t i = discarding->count; i-- > 0;) {
    const uint32_t chunk = discarding->items[i];
    if (is_body(in, chunk) && is_ready_to_go(in, chunk)) begin_to_go(in, chunk);
    if (!is_present(in, chunk)) set_remove_at(discarding, i);
  }
}

double rbl_expiry(const rubble_instance* in, const body_state* body) {
  if (body->flags & BODY_FADING) return body->gone_at;
  const float lifetime = body->lifetime * in->settings.lifetime_scale;
  return lifetime > 0 && !(body->flags & BODY_PROP) && !is_cover(in, body) ? body->loose_since + lifetime : INFINITY;
}

void rbl_review_lifetimes(rubble_instance* in) {
  if (!is_roused(in)) return;
  in->bodies.next_expiry = 0;
  rbl_enlist(in, ROSTER_AWAKE);
}

void rbl_end_lifetimes(rubble_instance* in) {
  if (in->world->time < in->bodies.next_expiry) return;
  in->bodies.next_expiry = INFINITY;
  for (uint32_t id = 0; id < chunk_count(in); ++id) {
    if (!is_body(in, id)) continue;
    const body_state* body = body_named(in, id);
    const double expiry = rbl_expiry(in, body);
    if (expiry > in->world->time || !(body->flags & BODY_ANNOUNCED))
      in->bodies.next_expiry = fmin(in->bodies.next_expiry, expiry);
    else if (body->flags & BODY_FADING)
      rbl_remove_body(in, id, RUBBLE_NONE);
    else
      discard(in, id);
  }
}

/* Small debris goes before cover, and of each, what lies still goes first. Then the small and old. */
static float worth_of(const rubble_instance* in, const body_state* body) {
  const float aged = body->size / (1 + (float)(in->world->time - body->loose_since) / HALF_WORTH_SECONDS);
  const int lies_still = body->flags & BODY_FROZEN || in->world->time - body->still_since >= 1;
  return (float)(2 * is_cover(in, body) + !lies_still) + clamp(aged / (1 + aged), 0, 0.999f);
}

void rbl_limit_debris(rubble_world* world) {
  if (world->debris_count <= world->settings.most_debris) return;
  world->ranked.count = 0;
  FOR_ROSTER (in, world, ROSTER_LOOSE) {
    for (uint32_t id = 0; in->bodies.debris_count > 0 && id < chunk_count(in); ++id) {
      const body_state* body = rbl_announced_body(in, id);
      if (body && !(body->flags & (BODY_PROP | BODY_FADING)) && (is_owner(world) || !is_cover(in, body)))
        rbl_rank(&world->ranked, in, id, worth_of(in, body));
    }
  }
  for (uint32_t excess = world->debris_count - world->settings.most_debris; excess > 0 && world->ranked.count > 0;
       --excess) {
    const ranked_chunk cheapest = rbl_take_nearest(&world->ranked);
    discard(cheapest.instance, cheapest.chunk);
  }
}
