/* SPDX-License-Identifier: MIT
 * Lists the triangles that can be seen. A cut face is hidden while the chunk across it is in the same body. */
#include <string.h>

#include "rubble/drawing.h"
#include "state.h"

#define LEAST_FACING_COSINE 0.999f /* between a cut face and its bond: allows for the rounding of a thin triangle */
#define ON_BOND_SHARE 0.001f       /* of a chunk's diagonal: how far a cut face may be from its bond's plane */

typedef struct index_writer {
  const rubble_instance* in;
  rubble_table neighbours;
  rubble_span* lists;
  uint32_t* indices; /* null while the lists are being measured */
} index_writer;

/* For a bundle that does not name the neighbours. A flat cut face lies in the plane of a bond within its part. Several
 * bonds can share a plane, as under a brick, and all must hold. A face that matches none, such as a rough one, shows.
 */
static int is_behind_bonds(const rubble_instance* in, uint32_t chunk, const rubble_mesh* mesh,
                           const uint32_t* corners) {
  const rubble_chunk* row = chunk_row(in, chunk);
  vec3 points[3];
  for (int k = 0; k < 3; ++k) points[k] = *RUBBLE_ROW(vec3, in->bundle.positions, mesh->vertices.first + corners[k]);
  const vec3 normal = unit(cross(sub(points[1], points[0]), sub(points[2], points[0])), vec(0, 0, 0));
  const vec3 point = add(points[0], vec_of(row->body.centre));
  const float tolerance = ON_BOND_SHARE * length(sub(vec_of(mesh->bounds_max), vec_of(mesh->bounds_min)));
  int is_covered = 0;
  for (uint32_t i = row->bonds.first; i < row->bonds.first + row->bonds.count; ++i) {
    const rubble_bond* bond =
        RUBBLE_ROW(rubble_bond, in->bundle.bonds, *RUBBLE_ROW(uint32_t, in->bundle.chunk_bonds, i));
    const vec3 outward = scale(vec_of(bond->normal), bond->chunks[0] == chunk ? 1.0f : -1.0f);
    if (!(dot(normal, outward) > LEAST_FACING_COSINE)) continue;
    if (!(fabsf(dot(sub(point, vec_of(bond->centre)), outward)) < tolerance)) continue;
    const uint32_t other = bond->chunks[0] ^ bond->chunks[1] ^ chunk;
    if (chunk_row(in, other)->part != row->part || in->links[other].body != in->links[chunk].body) return 0;
    is_covered = 1;
  }
  return is_covered;
}

static int is_hidden(const index_writer* out, uint32_t chunk, const rubble_mesh* mesh, uint32_t triangle,
                     const rubble_material* material) {
  const rubble_instance* in = out->in;
  if (out->neighbours.count == 0)
    return material->flags & RUBBLE_MATERIAL_INTERIOR &&
           is_behind_bonds(in, chunk, mesh, RUBBLE_ROW(rubble_triangle, in->bundle.triangles, triangle)->corners);
  const uint32_t neighbour = *RUBBLE_ROW(uint32_t, out->neighbours, triangle);
  return neighbour != RUBBLE_NONE && in->links[neighbour].body == in->links[chunk].body;
}

/* `chunk` is RUBBLE_NONE for an intact mesh. */
static void list_mesh(const index_writer* out, uint32_t mesh_row, uint32_t chunk, int is_cracked) {
  const rubble_bundle* bundle = &out->in->bundle;
  const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, bundle->meshes, mesh_row);
  for (uint32_t i = mesh->ranges.first; i < mesh->ranges.first + mesh->ranges.count; ++i) {
    const rubble_range* range = RUBBLE_ROW(rubble_range, bundle->ranges, i);
    const rubble_material* material = RUBBLE_ROW(rubble_material, bundle->materials, range->material);
    rubble_span* list = &out->lists[is_cracked ? material->cracked : range->material];
    if (!out->indices) {
      list->count += 3 * range->count;
      continue;
    }
    const uint32_t first = mesh->triangles.first + range->first;
    for (uint32_t triangle = first; triangle < first + range->count; ++triangle) {
      if (chunk != RUBBLE_NONE && is_hidden(out, chunk, mesh, triangle, material)) continue;
      const uint32_t* corners = RUBBLE_ROW(rubble_triangle, bundle->triangles, triangle)->corners;
      for (int k = 0; k < 3; ++k) out->indices[list->first + list->count++] = mesh->vertices.first + corners[k];
    }
  }
}

/* Returns how many triangles the meshes have, hidden ones included. */
static uint64_t list_shown_meshes(const index_writer* out) {
  const rubble_instance* in = out->in;
  uint64_t triangles = 0;
  for (uint32_t part = 0; part < in->bundle.parts.count; ++part) {
    const rubble_part* row = part_row(in, part);
    const int is_cracked = (in->parts[part].flags & PART_CRACKED) != 0;
    if (!(in->parts[part].flags & PART_SWAPPED)) {
      if (row->chunks.count > 0 && in->links[row->chunks.first].body == RUBBLE_NONE) continue;
      list_mesh(out, row->mesh, RUBBLE_NONE, is_cracked);
      triangles += RUBBLE_ROW(rubble_mesh, in->bundle.meshes, row->mesh)->triangles.count;
      continue;
    }
    for (uint32_t chunk = row->chunks.first; chunk < row->chunks.first + row->chunks.count; ++chunk) {
      if (in->links[chunk].body == RUBBLE_NONE) continue;
      list_mesh(out, chunk_row(in, chunk)->mesh, chunk, is_cracked);
      triangles += RUBBLE_ROW(rubble_mesh, in->bundle.meshes, chunk_row(in, chunk)->mesh)->triangles.count;
    }
  }
  return triangles;
}

rubble_result rubble_write_indices(const rubble_instance* in, uint32_t* indices, size_t capacity, rubble_span* lists,
                                   size_t list_capacity) {
  if (!in || !indices || !lists) return RUBBLE_ERROR_ARGUMENT;
  const uint32_t materials = in->bundle.materials.count;
  if (capacity / 3 < in->bundle.triangles.count || list_capacity < materials) return RUBBLE_ERROR_TOO_SMALL;
  index_writer out = {in, rubble_get_section(&in->bundle, RUBBLE_SECTION_TRIANGLE_NEIGHBOURS), lists, NULL};

  /* Each list first gets room for all its triangles, so that each triangle is judged only once. */
  memset(lists, 0, materials * sizeof *lists);
  /* More than the bundle has means that chunks share a mesh. */
  if (list_shown_meshes(&out) > in->bundle.triangles.count) return RUBBLE_ERROR_CORRUPT;
  uint32_t end = 0;
  for (uint32_t material = 0; material < materials; ++material) {
    const uint32_t room = lists[material].count;
    lists[material] = LITERAL(rubble_span){end, 0};
    end += room;
  }
  out.indices = indices;
  list_shown_meshes(&out);

  end = 0;
  for (uint32_t material = 0; material < materials; ++material) {
    memmove(indices + end, indices + lists[material].first, lists[material].count * sizeof *indices);
    lists[material].first = end;
    end += lists[material].count;
  }
  return RUBBLE_OK;
}

int rubble_changes_indices(const rubble_event* event) {
  if (!event) return 0;
  switch (event->type) {
    case RUBBLE_EVENT_CLEAR:
    case RUBBLE_EVENT_CRACK:
    case RUBBLE_EVENT_SWAP:
    case RUBBLE_EVENT_REMOVE:
    case RUBBLE_EVENT_BREAK:
    case RUBBLE_EVENT_FALL:
      return 1;
    default:
      return 0;
  }
}
