/* SPDX-License-Identifier: MIT
 * Casts a loose chip's ray at the colliders of what stands, or at the game's level. */
#include "../world/instance.h"

/* In the space of one chunk's mesh, unscaled. */
typedef struct chunk_ray {
  vec3 from, path;
  float along; /* the share of the path that is clear */
  vec3 normal;
} chunk_ray;

/* A chip's collider has no faces, so a chipped chunk is open wherever the nearest chip has gone. */
static int is_in_a_hole(const rubble_instance* in, uint32_t chunk, vec3 point) {
  if (!is_chipped(in, chunk)) return 0;
  float least_gap = INFINITY;
  int is_open = 0;
  FOR_SPAN (chip, chips_of(in->bundle, chunk)) {
    const vec3 offset = sub(vec_of(chip_row(in->bundle, chip)->centre), point);
    if (!(dot(offset, offset) < least_gap)) continue;
    least_gap = dot(offset, offset);
    is_open = is_off(in, chip);
  }
  return is_open;
}

/* Only going in counts, so a chip that starts inside gets out. Returns whether it has shortened the ray. */
static int enters_collider(const rubble_instance* in, uint32_t chunk, const rubble_collider* collider, chunk_ray* ray) {
  vec3 corners[MOST_CORNERS];
  for (uint32_t i = 0; i < corner_count(collider); ++i)
    corners[i] = sub(collider_corner(in->bundle, collider, i), ray->from);
  for (uint32_t i = 0; i < face_count(collider); ++i) {
    const uint8_t* face = collider_face(in->bundle, collider, i);
    const vec3 a = corners[face[0]], b = corners[face[1]], c = corners[face[2]];
    float along;
    if (side_crossed(a, b, c, ray->path, &along) >= 0) continue;
    if (!(along >= 0 && along < ray->along) || is_in_a_hole(in, chunk, add(ray->from, scale(ray->path, along))))
      return 0;
    ray->along = along;
    ray->normal = cross(sub(b, a), sub(c, a));
    return 1;
  }
  return 0;
}

/* Returns the share of the line that is clear, which is at most `along`. */
static float cast_at_instance(const rubble_instance* in, vec3 from, vec3 to, float along, vec3* normal) {
  const body_state* standing = &in->bodies.standing;
  const vec3 start = unstretch(local_point(standing, from), in->settings.scale);
  chunk_ray ray = {start, unstretch(local_direction(standing, sub(to, from)), in->settings.scale), along, *normal};
  for (uint32_t cursor = 0, chunk;
       (chunk = rbl_next_on_line(&in->shared->tree, start, ray.path, &cursor)) != RUBBLE_NONE;) {
    if (!stands(in, chunk)) continue;
    ray.from = sub(start, vec_of(chunk_row(in->bundle, chunk)->body.centre));
    FOR_SPAN (collider, standing_colliders(in->bundle, chunk)) {
      if (enters_collider(in, chunk, collider_row(in->bundle, collider), &ray))
        *normal = world_direction(standing, unstretch(ray.normal, in->settings.scale));
    }
  }
  return ray.along;
}

static int cast_at_chunks(rubble_world* world, vec3 from, vec3 to, rubble_ray_hit* hit) {
  float along = 1;
  rbl_find_near(world, LITERAL(box){between(from, to, 0.5f), absolute(scale(sub(to, from), 0.5f))});
  FOR_ROSTER (in, world, ROSTER_FOUND) {
    if (in->bodies.standing_count > 0 && !is_carried(in)) along = cast_at_instance(in, from, to, along, &hit->normal);
  }
  rbl_clear_roster(world, ROSTER_FOUND);
  hit->point = between(from, to, along);
  return along < 1;
}

int rbl_cast(rubble_world* world, obstacle kind, vec3 from, vec3 to, rubble_ray_hit* hit) {
  const rubble_level* level = &world->settings.level;
  *hit = LITERAL(rubble_ray_hit){to, world->up, 0};
  if (!is_vector(from) || !is_vector(to) || !(length(sub(to, from)) > 0)) return 0;
  const int meets = kind == OBSTACLE_CHUNK ? cast_at_chunks(world, from, to, hit)
                                           : level->stops && level->stops(level->user, from, to, hit);
  return meets && is_vector(hit->point) && is_vector(hit->normal);
}
