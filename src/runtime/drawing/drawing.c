/* SPDX-License-Identifier: MIT
 * The table of poses, and the compound shape of what stands. */
#include "rubble/drawing.h"

#include "../world/instance.h"

/* Returns 0 if a vertex has a pose already. */
static int claim_vertices(rubble_span vertices, uint32_t pose, uint32_t* pose_indices) {
  for (uint32_t i = vertices.first; i < vertices.first + vertices.count; ++i) {
    if (pose_indices[i] != RUBBLE_NONE) return 0;
    pose_indices[i] = pose;
  }
  return 1;
}

static uint32_t first_chip_row(const rubble_bundle* bundle) { return bundle->chunks.count + bundle->parts.count; }

rubble_result rubble_write_pose_indices(const rubble_bundle* bundle, uint32_t* pose_indices, size_t capacity) {
  if (!bundle || !pose_indices) return RUBBLE_ERROR_ARGUMENT;
  if (capacity < bundle->positions.count) return RUBBLE_ERROR_TOO_SMALL;
  const uint32_t chunks = bundle->chunks.count;
  for (uint32_t i = 0; i < bundle->positions.count; ++i) pose_indices[i] = RUBBLE_NONE;
  for (uint32_t pose = 0; pose < chunks + bundle->parts.count; ++pose) {
    const rubble_mesh* mesh = pose < chunks
                                  ? mesh_of(bundle, pose)
                                  : RUBBLE_ROW(rubble_mesh, bundle->meshes, part_row(bundle, pose - chunks)->mesh);
    if (!claim_vertices(mesh->vertices, pose, pose_indices)) return RUBBLE_ERROR_CORRUPT;
  }
  for (uint32_t chip = 0; chip < bundle->chips.count; ++chip) {
    const rubble_chip* row = chip_row(bundle, chip);
    uint32_t* of_mesh = pose_indices + mesh_of(bundle, row->chunk)->vertices.first;
    FOR_SPAN (vertex, row->vertices) of_mesh[vertex] = first_chip_row(bundle) + chip;
  }
  /* A vertex that no mesh uses is never drawn, but an engine may still pose it. */
  for (uint32_t i = 0; i < bundle->positions.count; ++i)
    if (pose_indices[i] == RUBBLE_NONE) pose_indices[i] = 0;
  return RUBBLE_OK;
}

static rubble_matrix mesh_matrix(const rubble_instance* in, rubble_pose pose, float size) {
  vec3 columns[4];
  for (int axis = 0; axis < 3; ++axis)
    columns[axis] = rotate(pose.rotation, on_axis(axis, size * in->settings.scale.v[axis]));
  columns[3] = pose.position;
  rubble_matrix matrix;
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 4; ++column) matrix.rows[row][column] = columns[column].v[row];
  return matrix;
}

static rubble_matrix chip_matrix(const rubble_instance* in, uint32_t chip) {
  const chip_pose state = rbl_chip_pose(in, chip);
  return mesh_matrix(in, state.pose, state.size);
}

rubble_result rubble_write_poses(const rubble_instance* in, rubble_matrix* poses, size_t capacity) {
  if (!in || !poses) return RUBBLE_ERROR_ARGUMENT;
  if (capacity < (size_t)first_chip_row(in->bundle) + in->bundle->chips.count) return RUBBLE_ERROR_TOO_SMALL;
  rubble_matrix* of_chips = poses + first_chip_row(in->bundle);
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk) {
    poses[chunk] = mesh_matrix(in, rbl_shown_pose(in, chunk), 1);
    FOR_SPAN (chip, chips_of(in->bundle, chunk))
      of_chips[chip] = is_off(in, chip) || !is_present(in, chunk) ? chip_matrix(in, chip) : poses[chunk];
  }
  for (uint32_t part = 0; part < in->bundle->parts.count; ++part)
    poses[chunk_count(in) + part] = mesh_matrix(in, part_pose(in, part), 1);
  return RUBBLE_OK;
}

/* Goes on counting past its capacity. */
typedef struct shape_writer {
  rubble_child_shape* children;
  size_t capacity, count;
} shape_writer;

static void add_child(shape_writer* out, const rubble_instance* in, uint32_t chunk, uint32_t collider) {
  if (out->count < out->capacity)
    out->children[out->count] =
        LITERAL(rubble_child_shape){chunk, collider, vec_of(chunk_row(in->bundle, chunk)->body.centre)};
  ++out->count;
}

static void add_children(shape_writer* out, const rubble_instance* in, uint32_t chunk) {
  if (!stands(in, chunk)) return;
  if (in->chips && in->chips->chunks[chunk].is_at_a_hole) {
    FOR_SPAN (chip, chips_of(in->bundle, chunk)) {
      if (!is_off(in, chip)) add_child(out, in, chunk, chip_row(in->bundle, chip)->collider);
    }
  } else {
    FOR_SPAN (collider, standing_colliders(in->bundle, chunk)) add_child(out, in, chunk, collider);
  }
}

rubble_result rubble_write_standing_shape(const rubble_instance* in, uint32_t chunk, rubble_child_shape* children,
                                          size_t capacity, size_t* count) {
  if (!in || !count || (!children && capacity > 0)) return RUBBLE_ERROR_ARGUMENT;
  if (chunk >= chunk_count(in) && chunk != RUBBLE_NONE) return RUBBLE_ERROR_OUT_OF_RANGE;
  shape_writer out = {children, capacity, 0};
  if (chunk != RUBBLE_NONE) add_children(&out, in, chunk);
  for (uint32_t each = 0; chunk == RUBBLE_NONE && each < chunk_count(in); ++each)
    if (in->ledger.parts[chunk_row(in->bundle, each)->part] & PART_SWAPPED) add_children(&out, in, each);
  *count = out.count;
  return capacity < *count ? RUBBLE_ERROR_TOO_SMALL : RUBBLE_OK;
}
