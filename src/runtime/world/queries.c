/* SPDX-License-Identifier: MIT
 * Where chunks are, and the nearest points on their meshes and colliders. */
#include "instance.h"

/* Two chunks share a cut face. Of the two, the one that the point is inside wins by this share of the distance. */
#define INSIDE_BIAS 0.99f

/* In the scaled space of a chunk's mesh. */
typedef struct nearest {
  vec3 point, normal;
  float distance;
  uint32_t triangle; /* on a mesh */
} nearest;

static vec3 nearest_on_segment(vec3 point, vec3 a, vec3 b) {
  const vec3 side = sub(b, a);
  return add(a, scale(side, clamp(dot(sub(point, a), side) / dot(side, side), 0, 1)));
}

/* Returns the point's height over the triangle's plane, or 0 if it has no area. */
static float try_triangle(nearest* best, vec3 point, const vec3 corners[3]) {
  const vec3 normal = unit(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])), vec(0, 0, 0));
  const float height = dot(sub(point, corners[0]), normal);
  if (dot(normal, normal) == 0 || fabsf(height) >= best->distance) return height;
  int is_over = 1;
  for (int i = 0; i < 3; ++i) {
    const vec3 a = corners[i], b = corners[(i + 1) % 3];
    if (dot(cross(sub(b, a), sub(point, a)), normal) >= 0) continue;
    is_over = 0;
    const vec3 on_edge = nearest_on_segment(point, a, b);
    const float distance = length(sub(point, on_edge));
    if (distance < best->distance) *best = LITERAL(nearest){on_edge, normal, distance, 0};
  }
  if (is_over) *best = LITERAL(nearest){sub(point, scale(normal, height)), normal, fabsf(height), 0};
  return height;
}

/* A mirror turns a triangle over. */
static float try_scaled_triangle(const rubble_instance* in, nearest* best, vec3 point, vec3 a, vec3 b, vec3 c) {
  const int turns = is_mirrored(in->settings.scale);
  const vec3 corners[3] = {scaled(in, a), scaled(in, turns ? c : b), scaled(in, turns ? b : c)};
  return try_triangle(best, point, corners);
}

static nearest nearest_on_mesh(const rubble_instance* in, uint32_t chunk, vec3 point) {
  const rubble_bundle* b = in->bundle;
  const rubble_mesh* mesh = mesh_of(b, chunk);
  nearest best = {vec(0, 0, 0), vec(0, 1, 0), INFINITY, 0};
  for (uint32_t i = 0; i < mesh->triangles.count; ++i) {
    if (!is_on_surface(in, chunk, i)) continue;
    const float before = best.distance;
    try_scaled_triangle(in, &best, point, mesh_corner(b, mesh, i, 0), mesh_corner(b, mesh, i, 1),
                        mesh_corner(b, mesh, i, 2));
    if (best.distance < before) best.triangle = i;
  }
  return best;
}

static nearest nearest_on_collider(const rubble_instance* in, const rubble_collider* collider, float margin,
                                   vec3 point) {
  const rubble_bundle* b = in->bundle;
  nearest best = {vec(0, 0, 0), vec(0, 1, 0), INFINITY, 0};
  float highest = 0;
  for (uint32_t i = 0; i < face_count(collider); ++i) {
    const uint8_t* face = collider_face(b, collider, i);
    highest = most(try_scaled_triangle(in, &best, point, collider_corner(b, collider, face[0]),
                                       collider_corner(b, collider, face[1]), collider_corner(b, collider, face[2])),
                   highest);
  }
  if (highest > 0)
    best.normal = unit(sub(point, best.point), best.normal);
  else
    best.distance = -best.distance;
  return LITERAL(nearest){add(best.point, scale(best.normal, margin)), best.normal, best.distance - margin, 0};
}

static nearest nearest_on_colliders(const rubble_instance* in, rubble_span colliders, float margin, vec3 point) {
  nearest best = {vec(0, 0, 0), vec(0, 1, 0), INFINITY, 0};
  FOR_SPAN (row, colliders) {
    const rubble_collider* collider = collider_row(in->bundle, row);
    const nearest found = nearest_on_collider(in, collider, collider->type == RUBBLE_COLLIDER_HULL ? margin : 0, point);
    if (found.distance < best.distance) best = found;
  }
  return best;
}

/* The intact tier has no meshes of chunks. */
static nearest nearest_on_chunk(const rubble_instance* in, uint32_t chunk, vec3 point) {
  if (in->bundle->tier != RUBBLE_TIER_INTACT) return nearest_on_mesh(in, chunk, point);
  nearest found = nearest_on_colliders(in, standing_colliders(in->bundle, chunk), 0, point);
  found.distance = fabsf(found.distance);
  return found;
}

uint32_t rbl_nearest_chip(const rubble_instance* in, uint32_t chunk, vec3 point) {
  const nearest found = nearest_on_mesh(in, chunk, sub(point, chunk_centre(in, chunk)));
  return found.distance < INFINITY ? chip_of_triangle(in->bundle, chunk, found.triangle) : RUBBLE_NONE;
}

static vec3 in_mesh_space(const rubble_instance* in, uint32_t chunk, vec3 point) {
  return sub(local_point(carrier(in, chunk), point), chunk_centre(in, chunk));
}

static rubble_spot spot_of(const rubble_instance* in, uint32_t chunk, nearest found) {
  const rubble_pose pose = chunk_pose(in, chunk);
  return LITERAL(rubble_spot){chunk, outer_point(pose, found.point), rotate(pose.rotation, found.normal), found.point,
                              found.distance};
}

rubble_result rubble_closest_point(const rubble_instance* in, uint32_t chunk, vec3 point, rubble_spot* spot) {
  if (!in || !spot || !is_vector(point)) return RUBBLE_ERROR_ARGUMENT;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_chunk* row = chunk_row(in->bundle, chunk);
  const float margin = row->hints.margin * sqrtf(in->area_scale);
  *spot = spot_of(in, chunk, nearest_on_colliders(in, row->colliders, margin, in_mesh_space(in, chunk, point)));
  return RUBBLE_OK;
}

rubble_result rubble_point_hit(const rubble_instance* in, uint32_t chunk, vec3 point, rubble_hit* hit) {
  if (!in || !hit || !is_vector(point)) return RUBBLE_ERROR_ARGUMENT;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (in->bundle->tier == RUBBLE_TIER_INTACT) return RUBBLE_ERROR_ONLY_INTACT;
  return rubble_chunk_hit(in->bundle, chunk, nearest_on_mesh(in, chunk, in_mesh_space(in, chunk, point)).triangle, hit);
}

/* A point in the local space of each chunk in turn. Neighbouring rows mostly share a body. */
typedef struct probe {
  vec3 world, local;
  const body_state* body;
} probe;

static float squared_gap_to(const rubble_instance* in, uint32_t chunk, probe* point) {
  if (body_of(in, chunk) == RUBBLE_NONE) return INFINITY;
  if (carrier(in, chunk) != point->body) {
    point->body = carrier(in, chunk);
    point->local = local_point(point->body, point->world);
  }
  const vec3 gap = sub(point->local, nearest_in_box(chunk_box(in, chunk), point->local));
  return dot(gap, gap);
}

rubble_result rubble_find_chunk(const rubble_instance* in, uint32_t part, vec3 point, rubble_spot* spot) {
  if (!in || !spot || !is_vector(point)) return RUBBLE_ERROR_ARGUMENT;
  if (part >= in->bundle->parts.count && part != RUBBLE_NONE) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_span chunks =
      part == RUBBLE_NONE ? LITERAL(rubble_span){0, chunk_count(in)} : part_row(in->bundle, part)->chunks;
  probe at = {point, point, NULL};

  /* The mesh in the nearest box gives a bound that rules out nearly all the others. */
  uint32_t first = RUBBLE_NONE;
  float least_gap = INFINITY;
  for (uint32_t chunk = chunks.first; chunk < chunks.first + chunks.count && least_gap > 0; ++chunk) {
    const float gap = squared_gap_to(in, chunk, &at);
    if (!(gap < least_gap)) continue;
    least_gap = gap;
    first = chunk;
  }
  if (first == RUBBLE_NONE) return RUBBLE_ERROR_OUT_OF_RANGE;

  rubble_result result = RUBBLE_ERROR_OUT_OF_RANGE;
  float best = INFINITY, reach = INFINITY;
  for (uint32_t i = 0; i <= chunks.count; ++i) {
    const uint32_t chunk = i == 0 ? first : chunks.first + i - 1;
    if ((i > 0 && chunk == first) || !(squared_gap_to(in, chunk, &at) < reach * reach)) continue;
    const vec3 local = sub(at.local, chunk_centre(in, chunk));
    const nearest found = nearest_on_chunk(in, chunk, local);
    const float score = found.distance * (dot(sub(local, found.point), found.normal) < 0 ? INSIDE_BIAS : 1);
    if (!(score < best)) continue;
    best = score;
    reach = score / INSIDE_BIAS;
    *spot = spot_of(in, chunk, found);
    result = RUBBLE_OK;
  }
  return result;
}

uint32_t rbl_chunk_at(const rubble_instance* in, uint32_t chunk, vec3 point) {
  if (chunk != RUBBLE_NONE) return is_present(in, chunk) ? chunk : RUBBLE_NONE;
  rubble_spot spot = {.chunk = RUBBLE_NONE};
  rubble_find_chunk(in, RUBBLE_NONE, point, &spot);
  return spot.chunk;
}

rubble_result rubble_get_chunk(const rubble_instance* in, uint32_t chunk, rubble_chunk_state* state) {
  if (!in || !state) return RUBBLE_ERROR_ARGUMENT;
  if (chunk >= chunk_count(in)) return RUBBLE_ERROR_OUT_OF_RANGE;
  const chunk_links links = in->bodies.links[chunk];
  *state = LITERAL(rubble_chunk_state){links.body,
                                       is_loose(in, links.body) ? links.next : RUBBLE_NONE,
                                       (in->ledger.chunks[chunk] & CHUNK_BROKEN) != 0,
                                       stands(in, chunk) && is_anchor(in, chunk),
                                       full_health(in, chunk) * health_left(in, chunk),
                                       is_chipped(in, chunk) ? rbl_share_gone(in, chunk) : 0,
                                       rbl_shown_pose(in, chunk)};
  return RUBBLE_OK;
}
