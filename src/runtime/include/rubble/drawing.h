/* SPDX-License-Identifier: MIT
 * Draws an instance in one call for each material, and gives all that stands as one compound shape.
 * docs/drawing.md is the guide.
 *
 * The vertex buffer is the bundle's own vertex tables and a pose index for each vertex. It serves every instance, and
 * changes only with the `tier` of rubble_status.bundle. The table of poses has a row for each chunk, then for each
 * intact part, and then for each chip.
 * Capacities count elements, not bytes. These calls read the present state, so take the events first. */
#ifndef RUBBLE_DRAWING_H
#define RUBBLE_DRAWING_H

#include "runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* From a mesh's space to the world: coordinate i is the dot product of rows[i] and (x, y, z, 1). It holds the
 * instance's scale, so a mirrored one turns the triangles over. */
typedef struct rubble_matrix {
  float rows[3][4];
} rubble_matrix;

/* A collider of a chunk, whose origin lies at `offset` in model space. */
typedef struct rubble_child_shape {
  uint32_t chunk, collider;
  rubble_float3 offset;
} rubble_child_shape;

/* Each vertex's row in the table of poses. Needs a capacity of positions.count.
 * Gives RUBBLE_ERROR_CORRUPT if two meshes share a vertex, which no baked bundle does. */
RUBBLE_API rubble_result rubble_write_pose_indices(const rubble_bundle* bundle, uint32_t* pose_indices,
                                                   size_t capacity);

/* The table of poses. Needs a capacity of chunks.count + parts.count + chips.count. Write it again whenever a body or a
 * chip has moved. A chip that is in place has its chunk's pose, and one that is gone has no size. */
RUBBLE_API rubble_result rubble_write_poses(const rubble_instance* instance, rubble_matrix* poses, size_t capacity);

/* The triangles that can be seen, as rows of the vertex tables, and for each material its span of `indices`. The spans
 * follow each other with no gap. Needs capacities of 3 * triangles.count and materials.count.
 * Write them again after an event for which rubble_changes_indices is true. */
RUBBLE_API rubble_result rubble_write_indices(const rubble_instance* instance, uint32_t* indices, size_t capacity,
                                              rubble_span* lists, size_t list_capacity);

/* Whether the triangles that can be seen of the event's instance may have changed. */
RUBBLE_API int rubble_changes_indices(const rubble_event* event);

/* The colliders that `chunk` stands with or, for RUBBLE_NONE, those of all the standing chunks of parts that are no
 * longer intact, in order of chunk. A chunk that has lost a chip, or borders on a hole, stands with the chips that it
 * has left. Place the compound at the instance's pose.
 * With RUBBLE_ERROR_TOO_SMALL, `*count` is the capacity needed, and `children` may be null to ask. */
RUBBLE_API rubble_result rubble_write_standing_shape(const rubble_instance* instance, uint32_t chunk,
                                                     rubble_child_shape* children, size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif
#endif
