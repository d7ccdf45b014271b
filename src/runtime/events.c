/* SPDX-License-Identifier: MIT
 * Tells the game how the state differs from what it was last told. Removals come before additions, which may reuse a
 * body's name. */
#include "state.h"

static int about_part(const rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t part) {
  const rubble_part* row = part_row(in, part);
  const body_state* body = row->chunks.count > 0 ? carrier(in, row->chunks.first) : &in->standing;
  event->type = type;
  event->part = part;
  event->motion.pose = LITERAL(rubble_pose){world_point(body, vec_of(row->body.centre)), body->motion.pose.rotation};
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
  if (in->has_new_breaks) rbl_choose_break_sounds(in);
  while (in->added.count > 0) {
    const uint32_t id = set_pop(&in->added);
    body_state* body = &in->bodies[id];
    if (!(body->flags & BODY_ALIVE)) continue;
    body->flags |= BODY_ANNOUNCED;
    about_body(in, event, body->flags & BODY_WHOLE ? RUBBLE_EVENT_SPAWN : RUBBLE_EVENT_FALL, id);
    event->mass = rbl_mass_properties(in, id);
    hand_over_impulses(body, event);
    if (!(body->flags & BODY_BROKEN_OFF)) return 1;
    event->type = RUBBLE_EVENT_BREAK;
    const rubble_sound* sound = name_sound(in, event, body->flags & BODY_SILENT ? 0 : in->hits[id].break_volume);
    if (!(body->flags & BODY_SILENT)) event->clip = rubble_text(&in->bundle, sound->breaking);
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

static int next_escape(rubble_instance* in, rubble_event* event) {
  while (in->escape_toggled.count > 0) {
    const uint32_t id = set_pop(&in->escape_toggled);
    body_state* body = &in->bodies[id];
    if (!(body->flags & BODY_ESCAPING) == !(body->flags & BODY_ANNOUNCED_ESCAPING)) continue;
    body->flags ^= BODY_ANNOUNCED_ESCAPING;
    return about_body(in, event, body->flags & BODY_ESCAPING ? RUBBLE_EVENT_ESCAPE : RUBBLE_EVENT_ESCAPED, id);
  }
  return 0;
}

static int next_move(rubble_instance* in, rubble_event* event) {
  while (in->moved.count > 0) {
    const uint32_t id = set_pop(&in->moved);
    if ((in->bodies[id].flags & (BODY_ALIVE | BODY_FROZEN)) == BODY_ALIVE)
      return about_body(in, event, RUBBLE_EVENT_MOVE, id);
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

static void about_chunk(const rubble_instance* in, rubble_event* event, rubble_event_type type, uint32_t chunk) {
  event->type = type;
  event->chunk = chunk;
  event->part = chunk_row(in, chunk)->part;
  event->body = in->links[chunk].body;
}

static int next_damage(rubble_instance* in, rubble_event* event) {
  while (in->damaged.count > 0) {
    const uint32_t chunk = set_pop(&in->damaged);
    if (!is_present(in, chunk) || health_left(in, chunk) == 0) continue;
    const body_state* body = carrier(in, chunk);
    about_chunk(in, event, RUBBLE_EVENT_DAMAGE, chunk);
    event->motion.pose =
        LITERAL(rubble_pose){world_point(body, vec_of(chunk_row(in, chunk)->body.centre)), body->motion.pose.rotation};
    event->volume = 1 - health_left(in, chunk);
    return 1;
  }
  return 0;
}

static int next_sound(rubble_instance* in, rubble_event* event) {
  if (in->sounding.count == 0) return 0;
  about_chunk(in, event, RUBBLE_EVENT_SOUND, set_pop(&in->sounding));
  const chunk_hit* hit = &in->hits[event->chunk];
  event->motion.pose.position = world_point(carrier(in, event->chunk), hit->sound_point);
  const rubble_sound* sound = name_sound(in, event, hit->sound_volume);
  event->clip = rubble_text(&in->bundle, hit->sound_is_bullet ? sound->bullet : sound->impact);
  return 1;
}

int rubble_next_event(rubble_instance* in, rubble_event* event) {
  if (!in || !event) return 0;
  *event = LITERAL(rubble_event){.type = RUBBLE_EVENT_CLEAR,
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
  return next_escape(in, event) || next_freeze_or_wake(in, event) || next_move(in, event) || next_push(in, event) ||
         next_damage(in, event) || next_sound(in, event);
}
