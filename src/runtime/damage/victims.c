/* SPDX-License-Identifier: MIT
 * Finds the chunks in a striker's way, and spends its energy on them. */
#include "strike.h"

#define ELASTIC_SHARE 0.1f /* of the health of the chunks that a blow meets: what they take unharmed */
#define FRAGILE_SHARE 0.1f /* of a fragile chunk: what a striker pays for and shoves. Cracks run through the rest */
#define BITE_METRES 0.1f   /* how deep one blow reaches, besides what the striker covers in a step */
#define GRAZE_METRES 0.02f /* a chunk that is no further than this inside the striker's path is beside it */

static float break_impulse(const rubble_instance* in, uint32_t chunk) {
  return surface_of(in->bundle, chunk)->break_impulse * in->settings.toughness;
}

static vec3 bite_of(const strike* s) { return scale(s->direction, BITE_METRES + s->speed * CONTACT_SECONDS); }

/* Round the path, along the axes of the space that `frame` takes to the world. */
static box path_bounds(const strike* s, rubble_pose frame) {
  const box start =
      outer_box(inner_pose(frame, s->bounds.pose), LITERAL(box){vec(0, 0, 0), absolute(s->bounds.half_extents)});
  return box_round(start, LITERAL(box){add(start.centre, rotate(inverse(frame.rotation), bite_of(s))), start.half});
}

/* Lists them on ROSTER_FOUND. */
static void find_instances_in_path(const strike* s) {
  rbl_enlist(s->struck.instance, ROSTER_FOUND);
  if (length(s->bounds.half_extents) > 0) rbl_find_near(s->world, path_bounds(s, no_pose()));
}

static int is_in_path(const strike* s, const rubble_instance* in, uint32_t chunk) {
  const rubble_span colliders = standing_colliders(in->bundle, chunk);
  const box path = grown(path_bounds(s, s->bounds.pose), -GRAZE_METRES);
  for (uint32_t i = colliders.first; i < colliders.first + colliders.count; ++i) {
    const rubble_collider* collider = collider_row(in->bundle, i);
    box bounds = {vec(0, 0, 0), vec(0, 0, 0)};
    float ahead = 0;
    for (uint32_t k = 0; k < corner_count(collider); ++k) {
      const vec3 corner = world_point(&in->bodies.standing, chunk_corner(in, chunk, collider, k));
      const box point = {inner_point(s->bounds.pose, corner), vec(0, 0, 0)};
      bounds = k == 0 ? point : box_round(bounds, point);
      ahead = most(dot(sub(corner, s->point), s->direction), ahead);
    }
    if (ahead > 0 && boxes_meet(bounds, path)) return 1;
  }
  return 0;
}

static float distance_to(const strike* s, const rubble_instance* in, uint32_t chunk) {
  return length(sub(chunk_centre(in, chunk), local_point(carrier(in, chunk), s->point)));
}

static int is_struck(const strike* s, const rubble_instance* in, uint32_t chunk) {
  return in == s->struck.instance && chunk == s->struck.chunk;
}

static float paid_share(const strike* s, const rubble_instance* in, uint32_t chunk) {
  return s->reach == 0 && surface_of(in->bundle, chunk)->flags & RUBBLE_SURFACE_FRAGILE ? FRAGILE_SHARE : 1;
}

static float price_of(const strike* s, const rubble_instance* in, uint32_t chunk) {
  return paid_share(s, in, chunk) * full_health(in, chunk);
}

float rbl_rank_victims(const strike* s) {
  rubble_instance* struck = s->struck.instance;
  ranking* victims = &s->world->ranked;
  victims->count = 0;
  rbl_rank(victims, struck, s->struck.chunk, -1);
  float met = price_of(s, struck, s->struck.chunk);
  for (uint32_t chunk = 0; s->reach > 0 && chunk < chunk_count(struck); ++chunk)
    if (chunk != s->struck.chunk && body_of(struck, chunk) == body_of(struck, s->struck.chunk) &&
        can_break(struck, chunk) && distance_to(s, struck, chunk) <= s->reach)
      rbl_rank(victims, struck, chunk, distance_to(s, struck, chunk));
  if (!(length(s->bounds.half_extents) > 0)) return ELASTIC_SHARE * met;

  const float toughness = surface_of(struck->bundle, s->struck.chunk)->toughness;
  find_instances_in_path(s);
  FOR_ROSTER (in, s->world, ROSTER_FOUND) {
    const box area = unscaled_box(in, grown(path_bounds(s, placed_pose(in)), -GRAZE_METRES));
    for (uint32_t cursor = 0, chunk;
         is_roused(in) && (chunk = rbl_next_in_box(&in->shared->tree, area, &cursor)) != RUBBLE_NONE;) {
      if (!stands(in, chunk) || is_struck(s, in, chunk) || !is_in_path(s, in, chunk)) continue;
      rbl_rank(victims, in, chunk, distance_to(s, in, chunk));
      /* A stone frame does not protect the pane that was hit. */
      if (surface_of(in->bundle, chunk)->toughness <= toughness) met += price_of(s, in, chunk);
    }
  }
  rbl_clear_roster(s->world, ROSTER_FOUND);
  return ELASTIC_SHARE * met;
}

bill rbl_spend(const strike* s, float joules) {
  ranking* victims = &s->world->ranked;
  bill paid = {joules, 0, 0};
  while (victims->count > 0) {
    const ranked_chunk victim = rbl_take_nearest(victims);
    const rubble_instance* in = victim.instance;
    const float health = price_of(s, in, victim.chunk), left = health_left(in, victim.chunk);
    const float hardness = squared(share_of(s->mass * s->speed, break_impulse(in, victim.chunk)));
    const int is_spared = !can_break(in, victim.chunk) || (hardness < 1 && !is_struck(s, in, victim.chunk));
    const float share = is_spared ? 0 : least(least(share_of(most(paid.joules, 0), health), hardness), left);
    victims->rows[victims->count].key = share > 0 && share >= left ? 1 : share;
    paid.joules -= share * health;
    paid.is_blocked |= share < left;
    if (share >= left) paid.broken_mass += paid_share(s, in, victim.chunk) * chunk_mass(in, victim.chunk);
  }
  return paid;
}

int rbl_rouse_victims(const strike* s) {
  if (!(s->joules > ELASTIC_SHARE * price_of(s, s->struck.instance, s->struck.chunk))) return 1;
  int is_ready = 1;
  find_instances_in_path(s);
  FOR_ROSTER (in, s->world, ROSTER_FOUND) {
    if (in == s->struck.instance || in->bodies.standing_count > 0) is_ready = is_ready && rbl_rouse(in);
  }
  rbl_clear_roster(s->world, ROSTER_FOUND);
  return is_ready;
}
