/* SPDX-License-Identifier: MIT
 * A region is a run of chunks, whose faces and chips decode with no help but the intact tier's. So a hit need not wait
 * for more than what it touches.
 *
 * Invariant: a region writes only its own rows, and what it writes does not depend on which others came before. */
#include "unpack.h"

static rubble_span chips_of_chunks(const pk_decoder* d, rubble_span chunks) {
  const rubble_span first = d->chip_spans[chunks.first], last = d->chip_spans[chunks.first + chunks.count - 1];
  const rubble_span chips = {first.first, last.first + last.count - first.first};
  return chips;
}

/* No faces, and chips that have only their chunk and its collider. */
static void leave_empty(pk_decoder* d, uint32_t chunk) {
  const rubble_span none = {0, 0}, chips = d->chip_spans[chunk];
  rubble_mesh* mesh = pk_chunk_mesh(d, chunk);
  mesh->vertices = mesh->triangles = mesh->ranges = none;
  mesh->has_tangents = mesh->uv_sets = mesh->colour_sets = 0;
  for (uint32_t chip = chips.first; chip < chips.first + chips.count; ++chip) {
    memset(&d->chips[chip], 0, sizeof *d->chips);
    d->chips[chip].chunk = chunk;
    d->chips[chip].collider = d->chunks[chunk].colliders.first;
  }
}

void rbl_unpack_regions(pk_decoder* d) {
  pk_reader* r = &d->readers[PK_REGIONS];
  pk_region_odds m;
  memset(&m, 0, sizeof m);
  const pk_counts *used = &d->used, *whole = &d->header.tiers[RUBBLE_TIER_WHOLE];
  const uint32_t chunks = d->header.chunks;
  uint32_t chips = 0;
  for (uint32_t chunk = 0; chunk < chunks; ++chunk)
    pk_take_rows(r, &chips, whole->chips, pk_get_number(r, &m.chips), &d->chip_spans[chunk]);
  pk_require(r, chips == whole->chips && whole->colliders - used->colliders == chips);

  const rubble_table* streams = d->sections.streams;
  uint32_t next[PK_REGION_SPANS] = {0, used->vertices, used->triangles, used->ranges, used->hull_points, 0, 0, 0};
  const uint32_t ends[PK_REGION_SPANS] = {
      chunks,       whole->vertices,         whole->triangles,       whole->ranges, whole->hull_points,
      whole->links, streams[PK_FACES].count, streams[PK_CHIPS].count};
  for (uint32_t chunk = 0; chunk < chunks && !r->failed;) {
    pk_region region;
    for (int i = 0; i < PK_REGION_SPANS; ++i)
      pk_take_rows(r, &next[i], ends[i], pk_get_number(r, &m.counts[i]), &region.spans[i]);
    pk_require(r, chunk < next[PK_REGION_CHUNKS]);
    while (chunk < next[PK_REGION_CHUNKS]) d->regions[chunk++] = region;
  }
  for (int i = 0; i < PK_REGION_SPANS; ++i) pk_require(r, next[i] == ends[i] || i == PK_REGION_HULL_POINTS);
  d->whole_hull_points = next[PK_REGION_HULL_POINTS];
  d->intact_points = used->points;
}

void rbl_start_regions(pk_decoder* d) {
  const uint32_t chunks = d->header.chunks;
  d->room = d->header.tiers[RUBBLE_TIER_WHOLE];
  for (uint32_t chunk = 0; chunk < chunks; ++chunk) leave_empty(d, chunk);
  memset(d->is_decoded, 0, chunks);
  memset(d->mailboxes, 0xff, ((size_t)chunks + d->room.chips) * sizeof *d->mailboxes);
  if (d->room.chips == 0) return;
  memcpy(d->chunk_chips, d->chip_spans, chunks * sizeof *d->chunk_chips);
  memset(d->triangle_chips, 0xff, d->used.triangles * sizeof *d->triangle_chips);
}

static void start_stream(pk_decoder* d, int stream, rubble_span bytes) {
  rubble_table own = d->sections.streams[stream];
  if (bytes.count > 0) own.rows += bytes.first;
  own.count = bytes.count;
  pk_start_reader(&d->readers[stream], own);
}

static void confine(uint32_t* used, uint32_t* room, rubble_span rows) {
  *used = rows.first;
  *room = rows.first + rows.count;
}

int rbl_unpack_region(pk_decoder* d, uint32_t chunk) {
  const rubble_span *spans = d->regions[chunk].spans, chunks = spans[PK_REGION_CHUNKS];
  if (d->is_decoded[chunks.first]) return 1;
  d->is_decoded[chunks.first] = 1;
  const rubble_span chips = chips_of_chunks(d, chunks);
  pk_counts *used = &d->used, *room = &d->room;
  confine(&used->vertices, &room->vertices, spans[PK_REGION_VERTICES]);
  confine(&used->triangles, &room->triangles, spans[PK_REGION_TRIANGLES]);
  confine(&used->ranges, &room->ranges, spans[PK_REGION_RANGES]);
  confine(&used->hull_points, &room->hull_points, spans[PK_REGION_HULL_POINTS]);
  confine(&used->links, &room->links, spans[PK_REGION_LINKS]);
  used->colliders = room->colliders - room->chips + chips.first;
  used->points = d->intact_points;
  used->offers = used->offer_corners = used->styles = 0;
  memset(d->mailboxes + chunks.first, 0xff, chunks.count * sizeof *d->mailboxes);
  memset(d->mailboxes + d->header.chunks + chips.first, 0xff, chips.count * sizeof *d->mailboxes);
  start_stream(d, PK_FACES, spans[PK_REGION_FACE_BYTES]);
  start_stream(d, PK_CHIPS, spans[PK_REGION_CHIP_BYTES]);

  rbl_unpack_faces(d, chunks);
  if (!d->readers[PK_FACES].failed && used->vertices == room->vertices && used->triangles == room->triangles &&
      used->ranges == room->ranges && used->hull_points == room->hull_points && used->links == room->links)
    return 1;
  for (chunk = chunks.first; chunk < chunks.first + chunks.count; ++chunk) leave_empty(d, chunk);
  return 0;
}
