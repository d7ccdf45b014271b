/* SPDX-License-Identifier: MIT
 * The table of poses, and the compound shape of what stands. */
#include "rubble/drawing.h"

#include "../world/instance.h"

/* Returns 0 if a vertex has a pose already. */
static int claim_vertices(const rubble_bundle* bundle, uint32_t mesh, uint32_t pose, uint32_t* pose_indices) {
  const rubble_span vertices = RUBBLE_ROW(rubble_mesh, bundle->meshes, mesh)->vertices;
  for (uint32_t i = vertices.first; i < vertices.first + vertices.count; ++i) {
    if (pose_indices[i] != RUBBLE_NONE) return 0;
    pose_indices[i] = pose;
  }
  return 1;
}

rubble_result rubble_write_pose_indices(const rubble_bundle* bundle, uint32_t* pose_indices, size_t capacity) {
  if (!bundle || !pose_indices) return RUBBLE_ERROR_ARGUMENT;
  if (capacity < bundle->positions.count) return RUBBLE_ERROR_TOO_SMALL;
  const uint32_t chunks = bundle->chunks.count;
  for (uint32_t i = 0; i < bundle->positions.count; ++i) pose_indices[i] = RUBBLE_NONE;
  for (uint32_t pose = 0; pose < chunks + bundle->parts.count; ++pose) {
    const uint32_t mesh = pose < chunks ? RUBBLE_ROW(rubble_chunk, bundle->chunks, pose)->mesh
                                        : RUBBLE_ROW(rubble_part, bundle->parts, pose - chunks)->mesh;
    if (!claim_vertices(bundle, mesh, pose, pose_indices)) return RUBBLE_ERROR_CORRUPT;
  }
  /* A vertex that no mesh uses is never drawn, but an engine may still pose it. */
  for (uint32_t i = 0; i < bundle->positions.count; ++i)
    if (pose_indices[i] == RUBBLE_NONE) pose_indices[i] = 0;
  return RUBBLE_OK;
}

static rubble_matrix mesh_matrix(const rubble_instance* in, rubble_pose pose) {
  vec3 columns[4];
  for (int axis = 0; axis < 3; ++axis) columns[axis] = rotate(pose.rotation, on_axis(axis, in->settings.scale.v[axis]));
  columns[3] = pose.position;
  rubble_matrix matrix;
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 4; ++column) matrix.rows[row][column] = columns[column].v[row];
  return matrix;
}

rubble_result rubble_write_poses(const rubble_instance* in, rubble_matrix* poses, size_t capacity) {
  if (!in || !poses) return RUBBLE_ERROR_ARGUMENT;
  const uint32_t chunks = chunk_count(in);
  if (capacity < (size_t)chunks + in->bundle->parts.count) return RUBBLE_ERROR_TOO_SMALL;
  for (uint32_t chunk = 0; chunk < chunks; ++chunk) poses[chunk] = mesh_matrix(in, chunk_pose(in, chunk));
  for (uint32_t part = 0; part < in->bundle->parts.count; ++part)
    poses[chunks + part] = mesh_matrix(in, part_pose(in, part));
  return RUBBLE_OK;
}

/* Returns how many there are. `children` may be null. */
static size_t list_standing_shapes(const rubble_instance* in, rubble_child_shape* children) {
  size_t count = 0;
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk) {
    const rubble_chunk* row = chunk_row(in->bundle, chunk);
    if (body_of(in, chunk) != RUBBLE_STANDING || !(in->ledger.parts[row->part] & PART_SWAPPED)) continue;
    const rubble_span colliders = standing_colliders(in->bundle, chunk);
    for (uint32_t i = 0; children && i < colliders.count; ++i)
      children[count + i] = LITERAL(rubble_child_shape){chunk, colliders.first + i, vec_of(row->body.centre)};
    count += colliders.count;
  }
  return count;
}

rubble_result rubble_write_standing_shape(const rubble_instance* in, rubble_child_shape* children, size_t capacity,
                                          size_t* count) {
  if (!in || !count || (!children && capacity > 0)) return RUBBLE_ERROR_ARGUMENT;
  *count = list_standing_shapes(in, NULL);
  if (capacity < *count) return RUBBLE_ERROR_TOO_SMALL;
  list_standing_shapes(in, children);
  return RUBBLE_OK;
}
