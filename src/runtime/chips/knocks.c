/* SPDX-License-Identifier: MIT
 * Chooses the chips that blasts, crashes and landings take. Short of shattering a chunk, they leave most of it. */
#include "../world/instance.h"

/* Shares of a chunk's volume that may be gone. */
#define DENTED_SHARE 0.3f
#define RIM_SHARE 0.35f
#define LANDED_SHARE 0.25f

#define RIM_CHANCE 0.3f       /* that a chip at the edge of a hole goes */
#define RIM_TOUGHNESS 1.5f    /* times that of what broke: a stone frame outlasts its pane */
#define SHATTERING_BLOWS 2.0f /* times its health: a landing that leaves nothing of a small fragile chunk */
#define LANDING_KICK 0.3f     /* of a landing's speed */

void rbl_shatter(rubble_instance* in, uint32_t chunk, vec3 kick) {
  if (!can_chip(in, chunk)) return;
  FOR_SPAN (chip, chips_of(in->bundle, chunk)) rbl_knock_out(in, chip, kick);
}

/* Takes the chips nearest to `point`, until the share that is gone is as near `wanted` as it gets within `limit`. */
static void wear_down(rubble_instance* in, uint32_t chunk, vec3 point, vec3 kick, float wanted, float limit) {
  for (float gone = rbl_share_gone(in, chunk); gone < wanted;) {
    uint32_t nearest = RUBBLE_NONE;
    float least_gap = INFINITY;
    FOR_SPAN (chip, chips_of(in->bundle, chunk)) {
      const vec3 offset = sub(chip_centre(in, chip), point);
      if (is_lost(in, chip) || !(dot(offset, offset) < least_gap)) continue;
      least_gap = dot(offset, offset);
      nearest = chip;
    }
    if (nearest == RUBBLE_NONE) return;
    const float share = chip_share(in, nearest);
    if (!(gone + share / 2 <= wanted && gone + share <= limit)) return;
    rbl_knock_out(in, nearest, kick);
    gone += share;
  }
}

void rbl_dent(rubble_instance* in, uint32_t chunk, vec3 point, vec3 kick) {
  if (can_chip(in, chunk) && health_left(in, chunk) > 0)
    wear_down(in, chunk, point, kick, DENTED_SHARE * (1 - health_left(in, chunk)), RIM_SHARE);
}

/* Takes by chance the chips of `holder` that touch `chunk`, while no more than `limit` is gone. */
static void fray(rubble_instance* in, uint32_t holder, uint32_t chunk, vec3 kick, float limit) {
  const rubble_bundle* b = in->bundle;
  if (!can_chip(in, holder)) return;
  float gone = rbl_share_gone(in, holder);
  FOR_SPAN (chip, chips_of(b, holder)) {
    if (is_lost(in, chip) || rbl_chance(in, chunk_count(in) + chip) >= RIM_CHANCE ||
        !(gone + chip_share(in, chip) <= limit))
      continue;
    int touches = 0;
    FOR_SPAN (link, chip_row(b, chip)->links) touches |= is_in_span(chips_of(b, chunk), linked_chip(b, link));
    if (!touches) continue;
    rbl_knock_out(in, chip, kick);
    gone += chip_share(in, chip);
  }
}

void rbl_chip_rim(rubble_instance* in, uint32_t chunk, vec3 kick) {
  const float toughest = RIM_TOUGHNESS * surface_of(in->bundle, chunk)->toughness;
  FOR_BONDS (listed, in->shared, chunk) {
    const uint32_t holder = listed->other;
    if (health_left(in, holder) > 0 && body_of(in, holder) == body_of(in, chunk) &&
        surface_of(in->bundle, holder)->toughness <= toughest)
      fray(in, holder, chunk, kick, RIM_SHARE);
  }
}

void rbl_chip_seam(rubble_instance* in, uint32_t bond, vec3 kick) {
  const uint32_t* ends = bond_row(in->bundle, bond)->chunks;
  for (int end = 0; end < 2; ++end) fray(in, ends[end], ends[!end], kick, LANDED_SHARE);
}

void rbl_chip_on_landing(rubble_instance* in, uint32_t chunk, vec3 direction, float speed) {
  if (!(speed > HARMLESS_SPEED) || !is_owner(in->world) || !can_chip(in, chunk)) return;
  const float size = cube_root(chunk_volume(in, chunk));
  const float joules = chunk_mass(in, chunk) * (squared(speed) - squared(HARMLESS_SPEED)) / 2;
  const float blows = joules / (rbl_toughness(in, chunk) * squared(size));
  /* A body keeps its colliders, and would hover if it lost the chips that it lies on. So they come off its side. */
  const vec3 chance = rbl_random_direction(in, chunk);
  const vec3 side = unit(sub(chance, scale(direction, dot(chance, direction))), perpendicular(direction));
  const vec3 away = sub(side, scale(direction, 0.6f));
  const vec3 kick = scale(away, least(LANDING_KICK * speed, in->world->settings.least_break_speed));
  const body_state* body = carrier(in, chunk);
  if (blows >= SHATTERING_BLOWS && surface_of(in->bundle, chunk)->flags & RUBBLE_SURFACE_FRAGILE &&
      body->flags & BODY_BROKEN_OFF && !is_cover(in, body))
    rbl_shatter(in, chunk, kick);
  else
    wear_down(in, chunk, add(chunk_centre(in, chunk), scale(away, size)), kick,
              least(DENTED_SHARE * blows, LANDED_SHARE), LANDED_SHARE);
}
