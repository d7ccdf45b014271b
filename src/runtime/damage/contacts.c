/* SPDX-License-Identifier: MIT
 * Sorts the engine's contacts into impacts, and the footholds of debris that has landed. */
#include "../world/instance.h"

typedef struct contact_note {
  uint32_t chunks[2]; /* as looked up. The first is RUBBLE_NONE for a contact that does not matter */
  foothold sides[2];
} contact_note;

static rubble_result check_contact(const rubble_world* world, const rubble_contact* c) {
  if (!c->instance || c->instance->world != world || !is_vector(c->point) || !is_vector(c->normal) ||
      !is_amount(fabsf(c->depth)) || !is_amount(fabsf(c->speed)))
    return RUBBLE_ERROR_ARGUMENT;
  const rubble_instance* other = c->other_instance;
  const vec3 half = c->other_box.half_extents;
  if (other ? other->world != world
            : !(c->other_mass >= 0) || !is_vector(half) || (length(half) > 0 && !is_pose(c->other_box.pose)))
    return RUBBLE_ERROR_ARGUMENT;
  const int is_in_range = (c->chunk < chunk_count(c->instance) || c->chunk == RUBBLE_NONE) &&
                          (!other || c->other_chunk < chunk_count(other) || c->other_chunk == RUBBLE_NONE);
  return is_in_range ? RUBBLE_OK : RUBBLE_ERROR_OUT_OF_RANGE;
}

static int is_impact(const rubble_contact* c) {
  return c->speed >= c->instance->world->settings.least_impact_speed && c->speed > 0 &&
         c->depth >= -c->speed * CONTACT_SECONDS;
}

static int may_rest(const rubble_instance* in, uint32_t chunk) {
  return in && chunk != RUBBLE_NONE && rbl_may_rest(in, body_of(in, chunk));
}

static void look_up_chunks(const rubble_contact* c, contact_note* note) {
  note->chunks[0] = note->chunks[1] = RUBBLE_NONE;
  if (!is_impact(c) && !may_rest(c->instance, c->chunk) && !may_rest(c->other_instance, c->other_chunk)) return;
  const uint32_t chunk = rbl_chunk_at(c->instance, c->chunk, c->point);
  if (c->other_instance) {
    const uint32_t other = note->chunks[1] = rbl_chunk_at(c->other_instance, c->other_chunk, c->point);
    if (chunk == RUBBLE_NONE || other == RUBBLE_NONE ||
        carrier(c->instance, chunk) == carrier(c->other_instance, other) ||
        rubble_ignores_contact(c->instance, chunk, c->other_instance, other))
      return;
  }
  note->chunks[0] = chunk;
}

static rubble_contact looked_up(rubble_contact c, const contact_note* note) {
  c.chunk = note->chunks[0];
  c.other_chunk = note->chunks[1];
  c.normal = unit(c.normal, c.instance->world->up);
  return c;
}

/* Chains each body's footholds. While it does, a body's `footholds` is the head of its chain. */
static void add_footholds(const rubble_contact* c, contact_note* note) {
  rubble_instance* const ends[2] = {c->instance, c->other_instance};
  for (int side = 0; side < 2; ++side) {
    rubble_instance* other = ends[!side];
    if (!may_rest(ends[side], note->chunks[side]) ||
        !(other ? is_static(other, note->chunks[!side]) : c->other_mass == 0))
      continue;
    body_state* body = body_named(ends[side], body_of(ends[side], note->chunks[side]));
    note->sides[side] = LITERAL(foothold){body->footholds,
                                          {other, other ? note->chunks[!side] : c->other},
                                          c->point,
                                          scale(c->normal, side ? -1.0f : 1.0f),
                                          c->depth};
    body->footholds = &note->sides[side];
  }
}

static void rest_on_footholds(rubble_instance* in, uint32_t chunk) {
  if (!in || !is_loose(in, body_of(in, chunk))) return;
  body_state* body = body_named(in, body_of(in, chunk));
  if (body->footholds) rbl_rest(in, body_of(in, chunk), body->footholds);
  body->footholds = NULL;
}

static void settle_debris(const rubble_contact* contacts, contact_note* notes, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i)
    if (notes[i].chunks[0] != RUBBLE_NONE) add_footholds(&contacts[i], &notes[i]);
  for (uint32_t i = 0; i < count; ++i) {
    if (notes[i].chunks[0] == RUBBLE_NONE) continue;
    rest_on_footholds(contacts[i].instance, notes[i].chunks[0]);
    rest_on_footholds(contacts[i].other_instance, notes[i].chunks[1]);
  }
}

rubble_result rubble_collide(rubble_world* world, const rubble_contact* contacts, uint32_t count,
                             rubble_outcome* outcomes) {
  if (!world || (!contacts && count > 0)) return RUBBLE_ERROR_ARGUMENT;
  for (uint32_t i = 0; i < count; ++i) {
    const rubble_result result = check_contact(world, &contacts[i]);
    if (result != RUBBLE_OK) return result;
  }
  if (count == 0) return RUBBLE_OK;
  contact_note* notes =
      rbl_find_footings(world, 0) ? (contact_note*)rbl_buffer(world, (uint64_t)count * sizeof *notes) : NULL;
  if (!notes) return RUBBLE_ERROR_OUT_OF_MEMORY;
  for (uint32_t i = 0; i < count; ++i) {
    look_up_chunks(&contacts[i], &notes[i]);
    const rubble_contact contact = looked_up(contacts[i], &notes[i]);
    if (contact.chunk != RUBBLE_NONE && is_impact(&contact) && !rbl_prepare_strike(&contact))
      return RUBBLE_ERROR_OUT_OF_MEMORY;
  }

  ++world->blows.call;
  for (uint32_t i = 0; i < count; ++i) {
    const rubble_contact contact = looked_up(contacts[i], &notes[i]);
    rubble_outcome outcome = {.passes_through = 0};
    if (contact.chunk != RUBBLE_NONE && is_impact(&contact)) outcome = rbl_strike(&contact);
    if (outcomes) outcomes[i] = outcome;
  }
  rbl_commit(world);
  settle_debris(contacts, notes, count);
  rbl_commit(world);
  return RUBBLE_OK;
}
