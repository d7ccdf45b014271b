/* SPDX-License-Identifier: MIT
 * Tells the game how the state differs from what it was last told. Removals come before additions, which may reuse a
 * body's name. */
#include "state.h"

void rbl_sound(rubble_instance* in, uint32_t chunk, vec3 model_position, float volume, int is_bullet) {
  chunk_hit* hit = &in->hits[chunk];
  if (in->sounding.contains[chunk] && hit->sound_volume > volume) return;
  hit->sound_point = model_position;
  hit->sound_volume = volume;
  hit->sound_is_bullet = (uint8_t)is_bullet;
  set_add(&in->sounding, chunk);
}

static int about_part(const rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t part) {
  const rubble_part* row = part_row(in, part);
  const body_state* body = row->chunks.count > 0 ? carrier(in, row->chunks.first) : &in->standing;
  event->type = type;
  event->part = part;
  event->motion.pose = (rubble_pose){world_point(body, vec_of(row->body.centre)), body->motion.pose.rotation};
  return 1;
}

static int about_body(const rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t id) {
  event->type = type;
  event->part = chunk_row(in, id)->part;
  event->chunk = event->body = id;
  event->motion = in->bodies[id].motion;
  return 1;
}

static void hand_over_impulses(body_state* body, rubble_event* event) {
  event->impulse = body->impulse;
  event->angular_impulse = body->angular_impulse;
  /* Or the body would seem still until its next move, and might freeze in place. */
  if (body->mass > 0) body->motion.velocity = add(body->motion.velocity, scale(body->impulse, 1 / body->mass));
  body->impulse = body->angular_impulse = vec(0, 0, 0);
}

static const rubble_sound* name_sound(const rubble_instance* in, rubble_event* event, float volume) {
  event->sound = chunk_row(in, event->chunk)->sound;
  event->volume = volume;
  return RUBBLE_ROW(rubble_sound, in->bundle.sounds, event->sound);
}

static int next_standing_part(rubble_instance* in, rubble_event* event) {
  while (in->next_to_stand < in->bundle.parts.count) {
    const uint32_t part = in->next_to_stand++;
    const rubble_span chunks = part_row(in, part)->chunks;
    if (!(in->parts[part].flags & PART_SWAPPED) &&
        (chunks.count == 0 || in->links[chunks.first].body == RUBBLE_STANDING))
      return about_part(in, event, RUBBLE_EVENT_STAND, part);
  }
  return 0;
}

static int next_new_body(rubble_instance* in, rubble_event* event) {
  while (in->added.count > 0) {
    const uint32_t id = set_pop(&in->added);
    body_state* body = &in->bodies[id];
    if (!(body->flags & BODY_ALIVE)) continue;
    body->flags |= BODY_ANNOUNCED;
    about_body(in, event, body->flags & BODY_WHOLE ? RUBBLE_EVENT_SPAWN : RUBBLE_EVENT_FALL, id);
    event->mass = rbl_mass_properties(in, id);
    hand_over_impulses(body, event);
    if (body->flags & BODY_BROKEN_OFF) {
      event->type = RUBBLE_EVENT_BREAK;
      event->clip = rubble_text(&in->bundle, name_sound(in, event, in->hits[id].break_volume)->breaking);
    }
    return 1;
  }
  return 0;
}

static int next_freeze_or_wake(rubble_instance* in, rubble_event* event) {
  while (in->toggled.count > 0) {
    const uint32_t id = set_pop(&in->toggled);
    body_state* body = &in->bodies[id];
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

static int next_push(rubble_instance* in, rubble_event* event) {
  while (in->pushed.count > 0) {
    const uint32_t id = set_pop(&in->pushed);
    body_state* body = &in->bodies[id];
    if (!(body->flags & BODY_ALIVE) || !(length(body->impulse) + length(body->angular_impulse) > 0)) continue;
    about_body(in, event, RUBBLE_EVENT_PUSH, id);
    hand_over_impulses(body, event);
    return 1;
  }
  return 0;
}

static int next_sound(rubble_instance* in, rubble_event* event) {
  if (in->sounding.count == 0) return 0;
  event->type = RUBBLE_EVENT_SOUND;
  event->chunk = set_pop(&in->sounding);
  event->part = chunk_row(in, event->chunk)->part;
  event->body = in->links[event->chunk].body;
  const chunk_hit* hit = &in->hits[event->chunk];
  event->motion.pose.position = world_point(carrier(in, event->chunk), hit->sound_point);
  const rubble_sound* sound = name_sound(in, event, hit->sound_volume);
  event->clip = rubble_text(&in->bundle, hit->sound_is_bullet ? sound->bullet : sound->impact);
  return 1;
}

int rubble_next_event(rubble_instance* in, rubble_event* event) {
  if (!in || !event) return 0;
  *event = (rubble_event){.type = RUBBLE_EVENT_CLEAR,
                          .part = RUBBLE_NONE,
                          .chunk = RUBBLE_NONE,
                          .body = RUBBLE_NONE,
                          .motion = {.pose = {.rotation = {{0, 0, 0, 1}}}},
                          .sound = RUBBLE_NONE,
                          .clip = ""};
  if (in->must_clear) {
    in->must_clear = 0;
    return 1;
  }
  if (next_standing_part(in, event)) return 1;
  if (in->swapped.count > 0) return about_part(in, event, RUBBLE_EVENT_SWAP, set_pop(&in->swapped));
  if (in->removed.count > 0) return about_body(in, event, RUBBLE_EVENT_REMOVE, set_pop(&in->removed));
  if (next_new_body(in, event)) return 1;
  if (in->cracked.count > 0) return about_part(in, event, RUBBLE_EVENT_CRACK, set_pop(&in->cracked));
  return next_freeze_or_wake(in, event) || next_push(in, event) || next_sound(in, event);
}
