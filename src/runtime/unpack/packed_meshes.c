/* SPDX-License-Identifier: MIT
 * What the intact meshes and those of chunks have in common: their ranges, and vertices that are spelt out. */
#include "unpack.h"

void rbl_unpack_layout(pk_decoder* d, pk_reader* r, pk_layout_odds* m, const rubble_mesh* like, rubble_mesh* mesh) {
  const pk_header* h = &d->header;
  mesh->has_tangents = pk_get_label(r, &m->has_tangents, like->has_tangents);
  mesh->uv_sets = pk_get_label(r, &m->uv_sets, like->uv_sets);
  mesh->colour_sets = pk_get_label(r, &m->colour_sets, like->colour_sets);
  pk_require(r, mesh->has_tangents <= h->has_tangents && mesh->uv_sets <= h->uv_sets);
  pk_require(r, mesh->colour_sets <= h->colour_sets);
  mesh->vertices.first = d->used.vertices;
  mesh->triangles.first = d->used.triangles;
  PK_TAKE_ROWS(d, r, ranges, pk_get_number(r, &m->ranges), &mesh->ranges);
  for (uint32_t i = 0, material = 0; i < mesh->ranges.count && !r->failed; ++i) {
    rubble_span rows;
    material += (uint32_t)pk_get_signed(r, &m->material);
    pk_require(r, material < d->file.materials.count);
    PK_TAKE_ROWS(d, r, triangles, pk_get_number(r, &m->triangles), &rows);
    const rubble_range range = {rows.first - mesh->triangles.first, rows.count, material};
    d->ranges[mesh->ranges.first + i] = range;
    d->range_ends[mesh->ranges.first + i] = rows.first;
  }
  mesh->triangles.count = d->used.triangles - mesh->triangles.first;
}

uint32_t rbl_unpack_vertex(pk_decoder* d, pk_reader* r, uint32_t point, uint64_t key, const float centre[3]) {
  if (!pk_require(r, d->used.vertices < d->room.vertices)) return RUBBLE_NONE;
  pk_add_vertex(&d->piece, point, key);
  pk_place(&d->grid, d->piece.points[point].at, centre, d->positions[d->used.vertices].v);
  return d->used.vertices++;
}

/* Only of vertices that were spelt out, whose channels are whole numbers of units below 2^32. */
static uint32_t channel_units(const pk_decoder* d, const rubble_mesh* mesh, uint32_t set, uint32_t vertex, uint32_t i) {
  if (vertex == RUBBLE_NONE) return 0;
  return (uint32_t)(int64_t)(pk_channels(&d->shades, mesh, set, vertex)[i] * PK_CHANNEL_UNIT);
}

void rbl_unpack_channels(pk_decoder* d, pk_reader* r, pk_vertex_odds* m, const rubble_mesh* mesh, const pk_kin* kin,
                         uint32_t vertex) {
  const int has_three = kin->opposite != RUBBLE_NONE;
  const int as_twin = pk_set_count(mesh) > 0 && kin->twin != RUBBLE_NONE && pk_get_bit(r, &m->as_twin[has_three]);
  for (uint32_t set = 0; set < pk_set_count(mesh); ++set) {
    float* channels = pk_channels(&d->shades, mesh, set, vertex);
    for (uint32_t i = 0; i < pk_set_width(mesh, set); ++i) {
      uint32_t units = channel_units(d, mesh, set, as_twin ? kin->twin : kin->from, i);
      if (!as_twin) {
        units += channel_units(d, mesh, set, kin->other, i) - channel_units(d, mesh, set, kin->opposite, i);
        units += (uint32_t)pk_get_signed(r, &m->channels[set >= mesh->uv_sets][has_three][i]);
      }
      channels[i] = (float)((int64_t)(units ^ 0x80000000u) - 0x80000000u) / PK_CHANNEL_UNIT;
    }
  }
}

void rbl_unpack_tangent(pk_decoder* d, pk_reader* r, pk_vertex_odds* m, const rubble_mesh* mesh, uint32_t vertex) {
  if (!mesh->has_tangents) return;
  pk_last_tangent* last = &d->last_tangent;
  if (!pk_get_bit(r, &m->same_tangent)) {
    const int64_t guess[3] = {last->direction[0], last->direction[1], last->direction[2]};
    pk_get_direction(r, &m->tangent, guess, PK_TANGENT_BITS, last->direction);
    last->is_mirrored = pk_get_bit(r, &m->mirrored[last->is_mirrored]);
  }
  float* tangent = d->shades.tangents + 4 * (size_t)vertex;
  pk_unit_vector(last->direction, tangent);
  tangent[3] = last->is_mirrored ? -1.0f : 1.0f;
}

static void zero_rows(float* table, size_t width, rubble_span rows) {
  memset(table + width * rows.first, 0, sizeof *table * width * rows.count);
}

void rbl_finish_mesh(pk_decoder* d, rubble_mesh* mesh) {
  const pk_header* h = &d->header;
  mesh->vertices.count = d->used.vertices - mesh->vertices.first;
  if (mesh->has_tangents < h->has_tangents) zero_rows(d->shades.tangents, 4, mesh->vertices);
  for (uint32_t set = mesh->uv_sets; set < h->uv_sets; ++set) zero_rows(d->shades.uvs[set], 2, mesh->vertices);
  for (uint32_t set = mesh->colour_sets; set < h->colour_sets; ++set)
    zero_rows(d->shades.colours[set], 4, mesh->vertices);
}
