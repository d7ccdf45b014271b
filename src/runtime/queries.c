/* SPDX-License-Identifier: MIT
 * Where chunks are, and the nearest points on their meshes and colliders. */
#include "state.h"

/* Two chunks share a cut face. Of the two, the one that the point is inside wins by this share of the distance. */
#define INSIDE_BIAS 0.99f

/* In the space of a chunk's mesh. */
typedef struct nearest {
  vec3 point, normal;
  float distance;
  uint32_t triangle; /* on a mesh */
} nearest;

float rbl_squared_gap(const rubble_instance* in, uint32_t chunk, vec3 point) {
  const rubble_chunk* row = chunk_row(in, chunk);
  const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, in->bundle.meshes, row->mesh);
  float sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const float at = point.v[axis] - row->body.centre[axis];
    const float gap = at - clamp(at, mesh->bounds_min[axis], mesh->bounds_max[axis]);
    sum += gap * gap;
  }
  return sum;
}

static vec3 nearest_on_segment(vec3 point, vec3 a, vec3 b) {
  const vec3 edge = sub(b, a);
  return add(a, scale(edge, clamp(dot(sub(point, a), edge) / dot(edge, edge), 0, 1)));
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

static nearest nearest_on_mesh(const rubble_instance* in, uint32_t chunk, vec3 point) {
  const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, in->bundle.meshes, chunk_row(in, chunk)->mesh);
  nearest best = {vec(0, 0, 0), vec(0, 1, 0), INFINITY, 0};
  for (uint32_t i = 0; i < mesh->triangles.count; ++i) {
    const uint32_t* indices = RUBBLE_ROW(rubble_triangle, in->bundle.triangles, mesh->triangles.first + i)->corners;
    vec3 corners[3];
    for (int k = 0; k < 3; ++k) corners[k] = *RUBBLE_ROW(vec3, in->bundle.positions, mesh->vertices.first + indices[k]);
    const float before = best.distance;
    try_triangle(&best, point, corners);
    if (best.distance < before) best.triangle = i;
  }
  return best;
}

static nearest nearest_on_hull(const rubble_instance* in, const rubble_collider* hull, float margin, vec3 point) {
  nearest best = {vec(0, 0, 0), vec(0, 1, 0), INFINITY, 0};
  float highest = 0;
  for (uint32_t i = 0; i < hull->faces.count; ++i) {
    const uint8_t* indices = RUBBLE_ROW(rubble_hull_face, in->bundle.hull_faces, hull->faces.first + i)->corners;
    vec3 corners[3];
    for (int k = 0; k < 3; ++k) corners[k] = *RUBBLE_ROW(vec3, in->bundle.hull_points, hull->points.first + indices[k]);
    highest = most(try_triangle(&best, point, corners), highest);
  }
  if (highest > 0)
    best.normal = unit(sub(point, best.point), best.normal);
  else
    best.distance = -best.distance;
  return LITERAL(nearest){add(best.point, scale(best.normal, margin)), best.normal, best.distance - margin, 0};
}

static nearest nearest_on_box(const rubble_collider* collider, vec3 point) {
  const quat rotation = quat_of(collider->rotation);
  const vec3 centre = vec_of(collider->centre), at = rotate(inverse(rotation), sub(point, centre));
  vec3 surface = at, face = vec(0, 0, 0);
  int axis = 0; /* of the nearest face */
  for (int i = 0; i < 3; ++i) {
    surface.v[i] = clamp(at.v[i], -collider->half_extents[i], collider->half_extents[i]);
    if (fabsf(at.v[i]) - collider->half_extents[i] > fabsf(at.v[axis]) - collider->half_extents[axis]) axis = i;
  }
  face.v[axis] = at.v[axis] < 0 ? -1.0f : 1.0f;
  surface.v[axis] = face.v[axis] * collider->half_extents[axis];
  const vec3 normal = fabsf(at.v[axis]) > collider->half_extents[axis] ? unit(sub(at, surface), face) : face;
  return LITERAL(nearest){add(centre, rotate(rotation, surface)), rotate(rotation, normal),
                          dot(sub(at, surface), normal), 0};
}

static vec3 centre_of(const rubble_instance* in, uint32_t chunk) { return vec_of(chunk_row(in, chunk)->body.centre); }

static rubble_spot spot_of(const rubble_instance* in, uint32_t chunk, nearest found) {
  const body_state* body = carrier(in, chunk);
  return LITERAL(rubble_spot){chunk, world_point(body, add(centre_of(in, chunk), found.point)),
                              world_direction(body, found.normal), scale(found.point, body->scale),
                              found.distance * body->scale};
}

rubble_result rubble_closest_point(const rubble_instance* in, uint32_t chunk, vec3 point, rubble_spot* spot) {
  if (!in || !spot || !is_vector(point)) return RUBBLE_ERROR_ARGUMENT;
  if (chunk >= in->bundle.chunks.count || in->links[chunk].body == RUBBLE_NONE) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_chunk* row = chunk_row(in, chunk);
  const vec3 local = sub(model_point(carrier(in, chunk), point), centre_of(in, chunk));
  nearest best = {vec(0, 0, 0), vec(0, 1, 0), INFINITY, 0};
  for (uint32_t i = 0; i < row->colliders.count; ++i) {
    const rubble_collider* collider = RUBBLE_ROW(rubble_collider, in->bundle.colliders, row->colliders.first + i);
    const nearest found = collider->type == RUBBLE_COLLIDER_BOX
                              ? nearest_on_box(collider, local)
                              : nearest_on_hull(in, collider, row->hints.margin, local);
    if (found.distance < best.distance) best = found;
  }
  *spot = spot_of(in, chunk, best);
  return RUBBLE_OK;
}

rubble_result rubble_point_hit(const rubble_instance* in, uint32_t chunk, vec3 point, rubble_hit* hit) {
  if (!in || !hit || !is_vector(point)) return RUBBLE_ERROR_ARGUMENT;
  if (!is_present(in, chunk)) return RUBBLE_ERROR_OUT_OF_RANGE;
  const vec3 local = sub(model_point(carrier(in, chunk), point), centre_of(in, chunk));
  return rubble_chunk_hit(&in->bundle, chunk, nearest_on_mesh(in, chunk, local).triangle, hit);
}

/* A point in the model space of each chunk in turn. Neighbouring rows mostly share a body. */
typedef struct probe {
  vec3 world, model;
  const body_state* body;
} probe;

static float squared_gap_to(const rubble_instance* in, uint32_t chunk, probe* point) {
  if (in->links[chunk].body == RUBBLE_NONE) return INFINITY;
  if (carrier(in, chunk) != point->body) {
    point->body = carrier(in, chunk);
    point->model = model_point(point->body, point->world);
  }
  return rbl_squared_gap(in, chunk, point->model);
}

rubble_result rubble_find_chunk(const rubble_instance* in, uint32_t part, vec3 point, rubble_spot* spot) {
  if (!in || !spot || !is_vector(point)) return RUBBLE_ERROR_ARGUMENT;
  if (part >= in->bundle.parts.count && part != RUBBLE_NONE) return RUBBLE_ERROR_OUT_OF_RANGE;
  const rubble_span chunks =
      part == RUBBLE_NONE ? LITERAL(rubble_span){0, in->bundle.chunks.count} : part_row(in, part)->chunks;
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
    const vec3 local = sub(at.model, centre_of(in, chunk));
    const nearest found = nearest_on_mesh(in, chunk, local);
    const float score = found.distance * (dot(sub(local, found.point), found.normal) < 0 ? INSIDE_BIAS : 1);
    if (!(score < best)) continue;
    best = score;
    reach = score / INSIDE_BIAS;
    *spot = spot_of(in, chunk, found);
    result = RUBBLE_OK;
  }
  return result;
}

rubble_result rubble_get_chunk(const rubble_instance* in, uint32_t chunk, rubble_chunk_state* state) {
  if (!in || !state) return RUBBLE_ERROR_ARGUMENT;
  if (chunk >= in->bundle.chunks.count) return RUBBLE_ERROR_OUT_OF_RANGE;
  const chunk_links* links = &in->links[chunk];
  const body_state* body = carrier(in, chunk);
  *state = LITERAL(rubble_chunk_state){links->body,
                                       is_loose(in, links->body) ? links->next : RUBBLE_NONE,
                                       (links->flags & CHUNK_BROKEN) != 0,
                                       full_health(in, chunk) * health_left(in, chunk),
                                       {world_point(body, centre_of(in, chunk)), body->motion.pose.rotation}};
  return RUBBLE_OK;
}
