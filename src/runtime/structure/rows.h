/* SPDX-License-Identifier: MIT
 * A bundle's rows, by index. Points are in unscaled model space, or in that of a mesh. */
#ifndef RUBBLE_ROWS_H
#define RUBBLE_ROWS_H

#include "../base/vectors.h"
#include "../unpack/on_demand.h"

static inline const rubble_chunk* chunk_row(const rubble_bundle* b, uint32_t chunk) {
  RBL_ASSERT(chunk < b->chunks.count);
  return RUBBLE_ROW(rubble_chunk, b->chunks, chunk);
}

static inline const rubble_part* part_row(const rubble_bundle* b, uint32_t part) {
  RBL_ASSERT(part < b->parts.count);
  return RUBBLE_ROW(rubble_part, b->parts, part);
}

static inline const rubble_bond* bond_row(const rubble_bundle* b, uint32_t bond) {
  RBL_ASSERT(bond < b->bonds.count);
  return RUBBLE_ROW(rubble_bond, b->bonds, bond);
}

static inline const rubble_surface* surface_of(const rubble_bundle* b, uint32_t chunk) {
  return RUBBLE_ROW(rubble_surface, b->surfaces, chunk_row(b, chunk)->surface);
}

static inline const rubble_mesh* mesh_of(const rubble_bundle* b, uint32_t chunk) {
  const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, b->meshes, chunk_row(b, chunk)->mesh);
  if (b->tier == RUBBLE_TIER_ON_DEMAND && mesh->vertices.count == 0) rbl_unpack_chunk(b, chunk);
  return mesh;
}

static inline vec3 mesh_corner(const rubble_bundle* b, const rubble_mesh* mesh, uint32_t triangle, int corner) {
  const rubble_triangle* row = RUBBLE_ROW(rubble_triangle, b->triangles, mesh->triangles.first + triangle);
  return *RUBBLE_ROW(vec3, b->positions, mesh->vertices.first + row->corners[corner]);
}

/* As side_crossed, for a line from `start`. */
static inline int crosses_triangle(const rubble_bundle* b, const rubble_mesh* mesh, uint32_t triangle, vec3 start,
                                   vec3 path, float* along) {
  return side_crossed(sub(mesh_corner(b, mesh, triangle, 0), start), sub(mesh_corner(b, mesh, triangle, 1), start),
                      sub(mesh_corner(b, mesh, triangle, 2), start), path, along);
}

static inline box mesh_box(const rubble_bundle* b, uint32_t chunk) {
  box bounds = box_between(vec_of(mesh_of(b, chunk)->bounds_min), vec_of(mesh_of(b, chunk)->bounds_max));
  bounds.centre = add(bounds.centre, vec_of(chunk_row(b, chunk)->body.centre));
  return bounds;
}

/* Colliders. A box is taken as a hull of eight corners, so that one code serves both. */

#define MOST_CORNERS 256u /* a face can name no more */

static inline const rubble_collider* collider_row(const rubble_bundle* b, uint32_t collider) {
  return RUBBLE_ROW(rubble_collider, b->colliders, collider);
}

static inline rubble_span standing_colliders(const rubble_bundle* b, uint32_t chunk) {
  return *RUBBLE_ROW(rubble_span, b->standing_colliders, chunk);
}

static inline uint32_t corner_count(const rubble_collider* collider) {
  if (collider->type == RUBBLE_COLLIDER_BOX) return 8;
  return collider->points.count < MOST_CORNERS ? collider->points.count : MOST_CORNERS;
}

static inline vec3 collider_corner(const rubble_bundle* b, const rubble_collider* collider, uint32_t index) {
  if (collider->type == RUBBLE_COLLIDER_HULL) return *RUBBLE_ROW(vec3, b->hull_points, collider->points.first + index);
  const box own = {vec(0, 0, 0), vec_of(collider->half_extents)};
  return add(vec_of(collider->centre), rotate(quat_of(collider->rotation), box_corner(own, index)));
}

static inline uint32_t face_count(const rubble_collider* collider) {
  return collider->type == RUBBLE_COLLIDER_BOX ? 12 : collider->faces.count;
}

/* Three corners, anticlockwise from outside. */
static inline const uint8_t* collider_face(const rubble_bundle* b, const rubble_collider* collider, uint32_t index) {
  static const uint8_t of_box[12][3] = {{0, 2, 6}, {0, 6, 4}, {1, 7, 3}, {1, 5, 7}, {0, 4, 5}, {0, 5, 1},
                                        {2, 7, 6}, {2, 3, 7}, {0, 1, 3}, {0, 3, 2}, {4, 7, 5}, {4, 6, 7}};
  if (collider->type == RUBBLE_COLLIDER_BOX) return of_box[index];
  return RUBBLE_ROW(rubble_hull_face, b->hull_faces, collider->faces.first + index)->corners;
}

#endif
