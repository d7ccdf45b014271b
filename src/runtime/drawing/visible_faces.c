/* SPDX-License-Identifier: MIT
 * Lists the triangles that can be seen. A cut face is hidden while the chunk or chip across it is in
 * the same body. A loose chip is in a body of its own. */
#include <string.h>

#include "../world/instance.h"
#include "rubble/drawing.h"

typedef struct index_writer {
  const rubble_instance* in;
  rubble_span* lists;
  uint32_t* indices; /* null while the lists are being measured */
} index_writer;

/* What is the same for all the triangles of a chunk. */
typedef struct shown_chunk {
  uint32_t chunk, body, first_triangle;
  int is_chipped;
  const rubble_chip* chip; /* of the last triangle, which is most often that of the next too */
  uint32_t chip_number;
} shown_chunk;

static int is_hidden(const rubble_instance* in, shown_chunk* own, uint32_t triangle) {
  const rubble_bundle* b = in->bundle;
  const uint32_t other = *RUBBLE_ROW(uint32_t, b->triangle_neighbours, triangle);
  if (!own->is_chipped && (other == RUBBLE_NONE || !is_chipped(in, other)))
    return other != RUBBLE_NONE && body_of(in, other) == own->body;

  const uint32_t across = *RUBBLE_ROW(uint32_t, b->triangle_chips, triangle);
  if (own->is_chipped) {
    if (!own->chip ||
        !is_in_span(own->chip->vertices, RUBBLE_ROW(rubble_triangle, b->triangles, triangle)->corners[0])) {
      own->chip_number = chip_of_triangle(b, own->chunk, triangle - own->first_triangle);
      own->chip = chip_row(b, own->chip_number);
    }
    if (across == own->chip_number || (across == RUBBLE_NONE && other == own->chunk)) return 1;
    if (is_off(in, own->chip_number)) return !is_loose_chip(in, own->chip_number);
    if (own->body == RUBBLE_NONE) return 1;
  }
  if (across != RUBBLE_NONE) return !is_off(in, across) && body_of(in, chunk_of_chip(b, across)) == own->body;
  return other != RUBBLE_NONE && body_of(in, other) == own->body && !is_chipped(in, other);
}

/* `chunk` is RUBBLE_NONE for an intact mesh. */
static void list_mesh(const index_writer* out, uint32_t mesh_row, uint32_t chunk, int is_cracked) {
  const rubble_bundle* bundle = out->in->bundle;
  const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, bundle->meshes, mesh_row);
  const int is_chunk = chunk != RUBBLE_NONE;
  shown_chunk own = {chunk,
                     is_chunk ? body_of(out->in, chunk) : RUBBLE_NONE,
                     mesh->triangles.first,
                     is_chunk && is_chipped(out->in, chunk),
                     NULL,
                     0};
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
      if (is_chunk && is_hidden(out->in, &own, triangle)) continue;
      const uint32_t* corners = RUBBLE_ROW(rubble_triangle, bundle->triangles, triangle)->corners;
      for (int k = 0; k < 3; ++k) out->indices[list->first + list->count++] = mesh->vertices.first + corners[k];
    }
  }
}

/* Returns how many triangles the meshes have, hidden ones included. */
static uint64_t list_shown_meshes(const index_writer* out) {
  const rubble_instance* in = out->in;
  uint64_t triangles = 0;
  for (uint32_t part = 0; part < in->bundle->parts.count; ++part) {
    const rubble_part* row = part_row(in->bundle, part);
    const int is_cracked = (in->ledger.parts[part] & PART_CRACKED) != 0;
    if (!(in->ledger.parts[part] & PART_SWAPPED)) {
      if (row->chunks.count > 0 && body_of(in, row->chunks.first) == RUBBLE_NONE) continue;
      list_mesh(out, row->mesh, RUBBLE_NONE, is_cracked);
      triangles += RUBBLE_ROW(rubble_mesh, in->bundle->meshes, row->mesh)->triangles.count;
      continue;
    }
    for (uint32_t chunk = row->chunks.first; chunk < row->chunks.first + row->chunks.count; ++chunk) {
      if (!is_present(in, chunk) && !is_chipped(in, chunk)) continue;
      list_mesh(out, chunk_row(in->bundle, chunk)->mesh, chunk, is_cracked);
      triangles += RUBBLE_ROW(rubble_mesh, in->bundle->meshes, chunk_row(in->bundle, chunk)->mesh)->triangles.count;
    }
  }
  return triangles;
}

rubble_result rubble_write_indices(const rubble_instance* in, uint32_t* indices, size_t capacity, rubble_span* lists,
                                   size_t list_capacity) {
  if (!in || !indices || !lists) return RUBBLE_ERROR_ARGUMENT;
  rbl_open_all_chunks(in);
  const uint32_t materials = in->bundle->materials.count;
  if (capacity / 3 < in->bundle->triangles.count || list_capacity < materials) return RUBBLE_ERROR_TOO_SMALL;
  index_writer out = {in, lists, NULL};

  /* Each list first gets room for all its triangles, so that each triangle is judged only once. */
  memset(lists, 0, materials * sizeof *lists);
  /* More than the bundle has means that chunks share a mesh. */
  if (list_shown_meshes(&out) > in->bundle->triangles.count) return RUBBLE_ERROR_CORRUPT;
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
    case RUBBLE_EVENT_CHIP:
    case RUBBLE_EVENT_SHATTER:
      return 1;
    default:
      return 0;
  }
}
