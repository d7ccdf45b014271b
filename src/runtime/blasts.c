/* SPDX-License-Identifier: MIT
 * Turns explosions into lost health and pushes, and finds what is shielded from them. */
#include "state.h"

#define SKIN_METRES 0.02f /* a blast this far inside a surface is on it */

typedef struct explosion {
  rubble_blast blast;
  rubble_instance* const* shielding; /* each lists its shields in `ranked` */
  uint32_t shielding_count;
} explosion;

/* With nothing in the way. `centre` is the blast's, in the model space of the chunk's body. */
static float open_force(const rubble_instance* in, const rubble_blast* blast, uint32_t chunk, vec3 centre) {
  const float squared_gap = rbl_squared_gap(in, chunk, centre) * squared(in->options.scale);
  if (!(squared_gap < squared(blast->radius))) return 0;
  const float nearness = 1 - sqrtf(squared_gap) / blast->radius;
  return blast->force * nearness * nearness;
}

/* Energy goes with the square of a force. */
static float share_taken(const rubble_instance* in, uint32_t chunk, float force) {
  return squared(share_of(force, surface_of(in, chunk)->blast_force));
}

static void list_shields(rubble_instance* in, const rubble_blast* blast) {
  const vec3 centre = model_point(&in->standing, blast->centre);
  in->ranked.count = 0;
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) {
    const float force = in->links[chunk].body == RUBBLE_STANDING ? open_force(in, blast, chunk, centre) : 0;
    if (force > 0 && (!can_break(in, chunk) || share_taken(in, chunk, force) < health_left(in, chunk)))
      rbl_rank(&in->ranked, chunk, -force);
  }
}

static int misses(box bounds, vec3 from, vec3 path) {
  const vec3 half = scale(path, 0.5f), offset = sub(add(from, half), bounds.centre), swept = cross(half, offset);
  for (int a = 0, b = 1, c = 2; a < 3; b = c, c = a++)
    if (fabsf(offset.v[a]) > bounds.half.v[a] + fabsf(half.v[a]) ||
        fabsf(swept.v[a]) > bounds.half.v[b] * fabsf(half.v[c]) + bounds.half.v[c] * fabsf(half.v[b]))
      return 1;
  return 0;
}

/* Whether the path comes out of the chunk's mesh, which unlike its colliders leaves no gaps. Going in is not enough: a
 * blast on a wall's face enters nothing. */
static int passes_through(const rubble_instance* in, uint32_t chunk, vec3 from, vec3 path) {
  const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, in->bundle.meshes, chunk_row(in, chunk)->mesh);
  const vec3 start = sub(from, vec_of(chunk_row(in, chunk)->body.centre));
  const float skin = SKIN_METRES / (length(path) * in->options.scale);
  for (uint32_t i = 0; i < mesh->triangles.count; ++i) {
    const uint32_t* indices = RUBBLE_ROW(rubble_triangle, in->bundle.triangles, mesh->triangles.first + i)->corners;
    vec3 to[3];
    for (int k = 0; k < 3; ++k)
      to[k] = sub(*RUBBLE_ROW(vec3, in->bundle.positions, mesh->vertices.first + indices[k]), start);
    const float a = dot(cross(to[1], to[2]), path);
    if (a < 0) continue;
    const float b = dot(cross(to[2], to[0]), path), c = dot(cross(to[0], to[1]), path);
    const float along = dot(cross(to[0], to[1]), to[2]) / (a + b + c);
    if (b >= 0 && c >= 0 && along > skin && along < 1) return 1;
  }
  return 0;
}

static int is_shielded(const rubble_instance* in, const explosion* e, uint32_t chunk, vec3 centre) {
  /* Just inside the nearest point of its box, or the line would run along the seams of a flat wall. */
  const box bounds = chunk_box(in, chunk);
  vec3 nearest;
  for (int axis = 0; axis < 3; ++axis)
    nearest.v[axis] =
        clamp(centre.v[axis], bounds.centre.v[axis] - bounds.half.v[axis], bounds.centre.v[axis] + bounds.half.v[axis]);
  const vec3 target = world_point(carrier(in, chunk), between(nearest, bounds.centre, 0.01f));
  for (uint32_t i = 0; i < e->shielding_count; ++i) {
    const rubble_instance* other = e->shielding[i];
    if (other->ranked.count == 0) continue;
    const vec3 from = model_point(&other->standing, e->blast.centre),
               path = sub(model_point(&other->standing, target), from);
    for (uint32_t k = 0; k < other->ranked.count; ++k) {
      const uint32_t shield = other->ranked.rows[k].chunk;
      if ((other != in || shield != chunk) && !misses(chunk_box(other, shield), from, path) &&
          passes_through(other, shield, from, path))
        return 1;
    }
  }
  return 0;
}

/* The force on a chunk, and its direction in model space. */
static float blast_force(const rubble_instance* in, const explosion* e, uint32_t chunk, vec3 centre, vec3* direction) {
  const float force = open_force(in, &e->blast, chunk, centre);
  if (!(force > 0) || (e->shielding_count > 0 && is_shielded(in, e, chunk, centre))) return 0;
  *direction = unit(sub(vec_of(chunk_row(in, chunk)->body.centre), centre), vec(0, 1, 0));
  return force;
}

/* Chunks that are about to break off have their own impulse. */
static void blow_body(rubble_instance* in, const explosion* e, uint32_t id) {
  const body_state* body = &in->bodies[id];
  const vec3 centre = model_point(body, e->blast.centre);
  vec3 impulse = vec(0, 0, 0), point = vec(0, 0, 0);
  float total = 0;
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    vec3 direction = vec(0, 0, 0);
    const float force = in->breaking.contains[chunk] ? 0 : blast_force(in, e, chunk, centre, &direction);
    impulse = add(impulse, scale(direction, force * CONTACT_SECONDS));
    point = add(point, scale(vec_of(chunk_row(in, chunk)->body.centre), force));
    total += force;
  }
  if (!(total > 0)) return;
  point = scale(point, 1 / total);
  rbl_push(in, id, point, impulse);
  /* Each peer's debris lies elsewhere, but props and cover matter to play. */
  if (body->flags & BODY_WHOLE || (is_cover(in, body) && !is_owner(in)))
    rbl_send_push(in, LITERAL(unsent_push){id, point, impulse, 0});
}

static void take_blast(rubble_instance* in, const explosion* e) {
  const body_state* body = &in->standing;
  vec3 centre = model_point(body, e->blast.centre);
  uint32_t loudest = RUBBLE_NONE;
  float largest_force = 0;
  int did_damage = 0;
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk) {
    if (!is_present(in, chunk)) continue;
    if (carrier(in, chunk) != body) {
      body = carrier(in, chunk);
      centre = model_point(body, e->blast.centre);
    }
    chunk_damage damage = {.wait = WAIT_NONE};
    const float force = blast_force(in, e, chunk, centre, &damage.direction);
    if (!(force > 0)) continue;
    damage.share = share_taken(in, chunk, force);
    damage.speed = force * CONTACT_SECONDS / chunk_mass(in, chunk);
    damage.volume = rbl_volume(in, chunk, force);
    did_damage |= rbl_apply_damage(in, chunk, damage);
    if (force > largest_force) {
      largest_force = force;
      loudest = chunk;
    }
  }
  if (loudest == RUBBLE_NONE) return;
  rbl_sound(in, loudest, vec_of(chunk_row(in, loudest)->body.centre), rbl_volume(in, loudest, largest_force), 0);
  for (uint32_t id = 0; id < in->bundle.chunks.count; ++id)
    if (in->links[id].body == id) blow_body(in, e, id);
  rbl_finish_damage(in, did_damage);
  rbl_wake_unsupported(in);
}

static int is_blast(const rubble_blast* blast) {
  return blast && is_vector(blast->centre) && is_amount(blast->force) && is_amount(blast->radius);
}

rubble_result rubble_explode(rubble_instance* in, const rubble_blast* blast) {
  if (!in || !is_blast(blast)) return RUBBLE_ERROR_ARGUMENT;
  const explosion unshielded = {*blast, NULL, 0};
  take_blast(in, &unshielded);
  return RUBBLE_OK;
}

rubble_result rubble_detonate(rubble_instance* const* instances, uint32_t count, const rubble_blast* blast) {
  if (!are_instances(instances, count) || !is_blast(blast)) return RUBBLE_ERROR_ARGUMENT;
  for (uint32_t i = 0; i < count; ++i) list_shields(instances[i], blast);
  const explosion shielded = {*blast, instances, count};
  for (uint32_t i = 0; i < count; ++i) take_blast(instances[i], &shielded);
  return RUBBLE_OK;
}
