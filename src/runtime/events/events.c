/* SPDX-License-Identifier: MIT
 * Tells the game how the state differs from what it was last told. Removals come before additions, which may reuse a
 * body's name. */
#include "../world/instance.h"

static int about_part(const rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t part) {
  event->type = type;
  event->part = part;
  event->motion.pose = part_pose(in, part);
  return 1;
}

static int about_body(const rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t id) {
  const body_state* body = body_named(in, id);
  event->type = type;
  event->part = chunk_row(in->bundle, id)->part;
  event->chunk = event->body = id;
  event->body_flags = (body->flags & BODY_PROP ? RUBBLE_BODY_PROP : 0) | (is_cover(in, body) ? RUBBLE_BODY_COVER : 0);
  event->motion = body->motion;
  event->motion.is_driven = 0;
  return 1;
}

static int about_chunk(const rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t chunk) {
  event->type = type;
  event->chunk = chunk;
  event->part = chunk_row(in->bundle, chunk)->part;
  event->body = body_of(in, chunk);
  event->motion.pose = rbl_shown_pose(in, chunk);
  return 1;
}

static int about_chips(rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t chunk) {
  chipped_chunk* state = &in->chips->chunks[chunk];
  about_chunk(in, event, type, chunk);
  event->motion.velocity = rotate(event->motion.pose.rotation, state->kick);
  event->mass.volume = state->untold_volume;
  event->mass.mass = chunk_mass(in, chunk) * share_of(state->untold_volume, chunk_volume(in, chunk));
  if (type == RUBBLE_EVENT_CHIP && state->untold_volume > 0)
    event->motion.pose.position =
        world_point(carrier(in, chunk), scale(state->untold_moment, 1 / state->untold_volume));
  state->untold_volume = 0;
  state->untold_moment = vec(0, 0, 0);
  return 1;
}

static void hand_over_impulses(body_state* body, rubble_event* event) {
  event->impulse = body->impulse;
  event->angular_impulse = body->angular_impulse;
  /* Or the body would seem still until its next move, and might freeze in place. */
  if (body->mass > 0) body->motion.velocity = add(body->motion.velocity, scale(body->impulse, 1 / body->mass));
  body->impulse = body->angular_impulse = vec(0, 0, 0);
}

static int next_standing_part(rubble_instance* in, rubble_event* event) {
  while (in->events.next_part < in->bundle->parts.count) {
    const uint32_t part = in->events.next_part++;
    const rubble_span chunks = part_row(in->bundle, part)->chunks;
    if (!(in->ledger.parts[part] & PART_SWAPPED) && (chunks.count == 0 || body_of(in, chunks.first) == RUBBLE_STANDING))
      return about_part(in, event, RUBBLE_EVENT_STAND, part);
  }
  return 0;
}

static int announce(rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t id) {
  body_state* body = body_named(in, id);
  body->flags |= BODY_ANNOUNCED;
  about_body(in, event, type, id);
  event->mass = rbl_mass_properties(in, id);
  hand_over_impulses(body, event);
  if (in->ledger.chunks[id] & CHUNK_DISCARDED) rbl_enlist(in, ROSTER_AWAKE); /* it can go now */
  return 1;
}

static int next_whole(rubble_instance* in, rubble_event* event) {
  while (in->events.next_whole < in->shared->whole_count) {
    const uint32_t id = in->shared->wholes[in->events.next_whole++];
    if (body_named(in, id)->flags & BODY_WHOLE) return announce(in, event, RUBBLE_EVENT_SPAWN, id);
  }
  return 0;
}

static int next_new_body(rubble_instance* in, rubble_event* event) {
  if (in->world->sounds.has_new_breaks) rbl_choose_break_sounds(in->world);
  while (in->events.added.count > 0) {
    const uint32_t id = set_pop(&in->events.added), flags = body_named(in, id)->flags;
    if (!(flags & (BODY_ALIVE | BODY_SHATTERED))) continue;
    if (!(flags & BODY_BROKEN_OFF)) return announce(in, event, RUBBLE_EVENT_FALL, id);
    event->sound = chunk_row(in->bundle, id)->sound;
    if (flags & BODY_AUDIBLE) {
      event->loudness = in->ledger.hits[id].loudness;
      event->clip = rubble_text(in->bundle, RUBBLE_ROW(rubble_sound, in->bundle->sounds, event->sound)->breaking);
    }
    if (flags & BODY_SHATTERED) return about_chips(in, event, RUBBLE_EVENT_SHATTER, id);
    return announce(in, event, RUBBLE_EVENT_BREAK, id);
  }
  return 0;
}

static int next_freeze_or_wake(rubble_instance* in, rubble_event* event) {
  while (in->events.toggled.count > 0) {
    const uint32_t id = set_pop(&in->events.toggled);
    body_state* body = body_named(in, id);
    if (body->flags & BODY_FROZEN) {
      body->flags |= BODY_ANNOUNCED_FROZEN;
      return about_body(in, event, RUBBLE_EVENT_FREEZE, id);
    }
    if (body->flags & BODY_ANNOUNCED_FROZEN) {
      body->flags &= ~(uint32_t)BODY_ANNOUNCED_FROZEN;
      event->mass = rbl_mass_properties(in, id);
      return about_body(in, event, RUBBLE_EVENT_WAKE, id);
    }
  }
  return 0;
}

static int next_escape(rubble_instance* in, rubble_event* event) {
  while (in->events.escape_toggled.count > 0) {
    const uint32_t id = set_pop(&in->events.escape_toggled);
    body_state* body = body_named(in, id);
    if (!(body->flags & BODY_ESCAPING) == !(body->flags & BODY_ANNOUNCED_ESCAPING)) continue;
    body->flags ^= BODY_ANNOUNCED_ESCAPING;
    return about_body(in, event, body->flags & BODY_ESCAPING ? RUBBLE_EVENT_ESCAPE : RUBBLE_EVENT_ESCAPED, id);
  }
  return 0;
}

static int next_move(rubble_instance* in, rubble_event* event) {
  while (in->events.moved.count > 0) {
    const uint32_t id = set_pop(&in->events.moved);
    if ((body_named(in, id)->flags & (BODY_ALIVE | BODY_FROZEN)) == BODY_ALIVE)
      return about_body(in, event, RUBBLE_EVENT_MOVE, id);
  }
  return 0;
}

static int next_push(rubble_instance* in, rubble_event* event) {
  while (in->events.pushed.count > 0) {
    const uint32_t id = set_pop(&in->events.pushed);
    body_state* body = body_named(in, id);
    if (!(body->flags & BODY_ALIVE) || !(length(body->impulse) + length(body->angular_impulse) > 0)) continue;
    about_body(in, event, RUBBLE_EVENT_PUSH, id);
    hand_over_impulses(body, event);
    return 1;
  }
  return 0;
}

static int next_fade(rubble_instance* in, rubble_event* event) {
  while (in->events.faded.count > 0) {
    const uint32_t id = set_pop(&in->events.faded);
    if (!(body_named(in, id)->flags & BODY_FADING)) continue;
    event->seconds = most((float)(body_named(in, id)->gone_at - in->world->time), 0);
    return about_body(in, event, RUBBLE_EVENT_FADE, id);
  }
  return 0;
}

static int next_parting(rubble_instance* in, rubble_event* event) {
  while (in->events.parted.count > 0) {
    const uint32_t id = set_pop(&in->events.parted);
    if (body_named(in, id)->flags & BODY_ALIVE) return about_body(in, event, RUBBLE_EVENT_PARTED, id);
  }
  return 0;
}

static int next_damage(rubble_instance* in, rubble_event* event) {
  while (in->events.damaged.count > 0) {
    const uint32_t chunk = set_pop(&in->events.damaged);
    if (!is_present(in, chunk) || health_left(in, chunk) == 0) continue;
    event->lost = 1 - health_left(in, chunk);
    return about_chunk(in, event, RUBBLE_EVENT_DAMAGE, chunk);
  }
  return 0;
}

static int about_moved_chip(const rubble_instance* in, rubble_event* event, uint32_t chip) {
  const chip_pose shown = rbl_chip_pose(in, chip);
  event->type = RUBBLE_EVENT_CHIP_MOVE;
  event->chip = chip;
  event->chunk = chunk_of_chip(in->bundle, chip);
  event->motion.pose = shown.pose;
  event->size = shown.size;
  event->rests = in->chips->flights[chip].stage == FLIGHT_RESTING;
  return 1;
}

/* The game hears which chips have left a chunk before it hears that the chunk has changed. */
static int next_chipping(rubble_instance* in, rubble_event* event) {
  if (!in->chips) return 0;
  if (in->chips->moved.count > 0) return about_moved_chip(in, event, set_pop(&in->chips->moved));
  while (in->chips->reshaped.count > 0) {
    const uint32_t chunk = set_pop(&in->chips->reshaped);
    if (stands(in, chunk) && in->ledger.parts[chunk_row(in->bundle, chunk)->part] & PART_SWAPPED)
      return about_chunk(in, event, RUBBLE_EVENT_RESHAPE, chunk);
  }
  while (in->chips->untold.count > 0) {
    const uint32_t chunk = set_pop(&in->chips->untold);
    if (is_present(in, chunk)) return about_chips(in, event, RUBBLE_EVENT_CHIP, chunk);
  }
  return 0;
}

static int next_of_instance(rubble_instance* in, rubble_event* event) {
  untold* news = &in->events;
  if (news->must_clear) {
    news->must_clear = 0;
    event->type = RUBBLE_EVENT_CLEAR;
    return 1;
  }
  if (next_standing_part(in, event)) return 1;
  if (news->swapped.count > 0) return about_part(in, event, RUBBLE_EVENT_SWAP, set_pop(&news->swapped));
  if (news->removed.count > 0) return about_body(in, event, RUBBLE_EVENT_REMOVE, set_pop(&news->removed));
  if (next_whole(in, event) || next_new_body(in, event)) return 1;
  if (news->cracked.count > 0) return about_part(in, event, RUBBLE_EVENT_CRACK, set_pop(&news->cracked));
  return next_escape(in, event) || next_freeze_or_wake(in, event) || next_move(in, event) || next_push(in, event) ||
         next_parting(in, event) || next_fade(in, event) || next_damage(in, event) || next_chipping(in, event);
}

static void about_sound(const waiting_sound* heard, rubble_event* event) {
  const rubble_instance* in = heard->instance;
  about_chunk(in, event, RUBBLE_EVENT_SOUND, heard->chunk);
  event->motion.pose.position = world_point(carrier(in, heard->chunk), heard->point);
  const rubble_hit hit = heard->hit;
  const rubble_sound* row = RUBBLE_ROW(rubble_sound, in->bundle->sounds, hit.sound);
  event->material = hit.material;
  event->sound = hit.sound;
  event->clip = rubble_text(in->bundle, heard->is_bullet ? row->bullet : row->impact);
  event->loudness = heard->loudness;
}

int rubble_next_event(rubble_world* world, rubble_event* event) {
  if (!world || !event) return 0;
  *event = LITERAL(rubble_event){.part = RUBBLE_NONE,
                                 .chunk = RUBBLE_NONE,
                                 .body = RUBBLE_NONE,
                                 .chip = RUBBLE_NONE,
                                 .motion = {.pose = {.rotation = {{0, 0, 0, 1}}}},
                                 .material = RUBBLE_NONE,
                                 .sound = RUBBLE_NONE,
                                 .clip = ""};
  while ((event->instance = world->rosters[ROSTER_ANNOUNCING].first) && !next_of_instance(event->instance, event))
    rbl_delist(event->instance, ROSTER_ANNOUNCING);
  if (!event->instance) {
    if (world->sounds.count == 0) return 0;
    const waiting_sound* heard = &world->sounds.waiting[--world->sounds.count];
    event->instance = heard->instance;
    about_sound(heard, event);
  }
  event->user = event->instance->settings.user;
  return 1;
}
