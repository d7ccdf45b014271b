/* SPDX-License-Identifier: MIT
 * Checks a packed bundle's header, lays out its tables and the working memory, and reads its streams in turn. */
#include "unpack.h"

#include <stdlib.h>

/* Memory is laid out twice: with a null `base` to measure it, and then in a block of that size. */
typedef struct pk_block {
  uint8_t* base;
  uint64_t size;
} pk_block;

static void* pk_carve(pk_block* block, uint64_t count, size_t row_size) {
  void* rows = block->base ? block->base + block->size : NULL;
  block->size += (count * row_size + 7) / 8 * 8;
  return rows;
}

#define PK_CARVE(block, count, type) ((type*)pk_carve(block, count, sizeof(type)))

static void* pk_carve_table(pk_block* block, rubble_table* table, uint64_t count, size_t row_size) {
  void* rows = pk_carve(block, count, row_size);
  table->rows = (const uint8_t*)rows;
  table->count = (uint32_t)count;
  table->stride = (uint32_t)row_size;
  return rows;
}

#define PK_TABLE(table, count, type) ((type*)pk_carve_table(block, &b->table, count, sizeof(type)))

static void pk_lay_out_tables(pk_decoder* d, rubble_bundle* b, pk_block* block) {
  const pk_header* h = &d->header;
  const pk_counts* n = &d->room;
  d->chunks = PK_TABLE(chunks, h->chunks, rubble_chunk);
  d->clusters = PK_TABLE(sections[RUBBLE_SECTION_CHUNK_CLUSTERS], h->has_clusters ? h->chunks : 0, uint32_t);
  d->bonds = PK_TABLE(bonds, h->bonds, rubble_bond);
  d->chunk_bonds = PK_TABLE(chunk_bonds, 2 * (uint64_t)h->bonds, uint32_t);
  d->overlaps = PK_TABLE(overlaps, h->overlaps, rubble_overlap);
  d->meshes = PK_TABLE(meshes, (uint64_t)b->parts.count + h->chunks, rubble_mesh);
  d->ranges = PK_TABLE(ranges, n->ranges, rubble_range);
  d->triangles = PK_TABLE(triangles, n->triangles, rubble_triangle);
  d->triangle_neighbours = PK_TABLE(sections[RUBBLE_SECTION_TRIANGLE_NEIGHBOURS], n->triangles, uint32_t);
  d->positions = PK_TABLE(positions, n->vertices, rubble_float3);
  d->shades.normals = (float*)PK_TABLE(normals, n->vertices, rubble_float3);
  d->shades.tangents = (float*)PK_TABLE(tangents, h->has_tangents ? n->vertices : 0, rubble_float4);
  for (uint32_t set = 0; set < RUBBLE_MAX_SETS; ++set) {
    d->shades.uvs[set] = (float*)PK_TABLE(uvs[set], set < h->uv_sets ? n->vertices : 0, rubble_float2);
    d->shades.colours[set] = (float*)PK_TABLE(colours[set], set < h->colour_sets ? n->vertices : 0, rubble_float4);
  }
  d->colliders = PK_TABLE(colliders, n->colliders, rubble_collider);
  d->standing = PK_TABLE(sections[RUBBLE_SECTION_STANDING_COLLIDERS], h->chunks, rubble_span);
  d->hull_points = PK_TABLE(hull_points, n->hull_points, rubble_float3);
  d->hull_faces = PK_TABLE(hull_faces, n->hull_faces, rubble_hull_face);
  d->chips = PK_TABLE(chips, n->chips, rubble_chip);
  d->chunk_chips = PK_TABLE(chunk_chips, n->chips > 0 ? h->chunks : 0, rubble_span);
  d->chip_links = PK_TABLE(chip_links, n->links, uint32_t);
  d->triangle_chips = PK_TABLE(triangle_chips, n->chips > 0 ? n->triangles : 0, uint32_t);
}

static void pk_lay_out_work(pk_decoder* d, pk_block* block) {
  const pk_counts *n = &d->room, *intact = &d->header.tiers[RUBBLE_TIER_INTACT];
  const uint64_t corners = 3 * (uint64_t)n->piece_triangles;
  d->hull_work = (pk_hull_work*)pk_carve(block, 1, rbl_hull_work_size());
  d->piece.points = PK_CARVE(block, n->points, pk_point);
  d->piece.edges = PK_CARVE(block, corners, pk_edge);
  d->piece.vertices = PK_CARVE(block, corners, pk_vertex);
  d->piece.used = PK_CARVE(block, corners + 1, uint32_t); /* an outline uses a corner before it counts it */
  d->facings = (int64_t(*)[3])pk_carve(block, corners, sizeof *d->facings);
  d->range_ends = PK_CARVE(block, n->ranges, uint32_t);
  d->sources = PK_CARVE(block, intact->triangles, pk_source);
  d->bond_planes = PK_CARVE(block, d->header.bonds, pk_bond_plane);
  d->hull_point_numbers = PK_CARVE(block, n->hull_points, uint32_t);
  d->chunk_points = PK_CARVE(block, d->header.chunks, rubble_span);
  d->mailboxes = PK_CARVE(block, (uint64_t)d->header.chunks + n->chips, uint32_t);
  d->offers = PK_CARVE(block, n->offers, pk_offer);
  d->offer_corners = PK_CARVE(block, n->offer_corners, pk_corner);
  d->styles = PK_CARVE(block, n->styles, pk_style);
}

static int pk_header_holds(const pk_decoder* d, rubble_tier tier, size_t file_size) {
  const pk_header* h = &d->header;
  if (pk_abs(h->step_exponent) > PK_MOST_EXPONENT || h->has_clusters > 1 || h->has_tangents > 1 ||
      h->uv_sets > RUBBLE_MAX_SETS || h->colour_sets > RUBBLE_MAX_SETS || h->tiers[RUBBLE_TIER_INTACT].chips > 0)
    return 0;
  /* Under 2^33 bytes, so no count of rows that is worked out from these can overflow. */
  const uint64_t bound = pk_memory_bound(h, &h->tiers[tier], d->file->parts.count);
  return bound <= PK_MOST_GROWTH * (uint64_t)(file_size - d->file->image_bytes.count) && bound >> 33 == 0;
}

static int pk_allocate(const rubble_allocator* from, pk_block* block) {
  if (block->size > SIZE_MAX / 2) return 0;
  block->size += block->size == 0;
  const size_t size = (size_t)block->size;
  block->base = (uint8_t*)(from->allocate ? from->allocate(from->user, size) : malloc(size));
  return block->base != NULL;
}

static int pk_read_streams(pk_decoder* d, const pk_sections* sections, rubble_tier tier) {
  /* The stream of chips is read along with that of faces. */
  void (*const steps[])(pk_decoder*) = {rbl_unpack_chunks,   rbl_unpack_bonds,  rbl_unpack_intact,
                                        rbl_unpack_standing, rbl_unpack_debris, rbl_unpack_faces};
  for (int stream = 0; stream < PK_STREAMS; ++stream) pk_start_reader(&d->readers[stream], sections->streams[stream]);
  memset(d->hull_work, 0, rbl_hull_work_size());
  for (int stream = 0; stream <= (tier == RUBBLE_TIER_INTACT ? PK_STANDING : PK_FACES); ++stream) {
    steps[stream](d);
    if (d->readers[stream].failed) return 0;
  }
  return d->used.chips == 0 || !d->readers[PK_CHIPS].failed;
}

/* Only hulls may leave rows over, since they drop the points that rounding has put inside them. */
static int pk_fills_tables(const pk_decoder* d, rubble_bundle* b) {
  const pk_counts *used = &d->used, *room = &d->room;
  b->hull_points.count = used->hull_points;
  b->hull_faces.count = used->hull_faces;
  return used->vertices == room->vertices && used->triangles == room->triangles && used->ranges == room->ranges &&
         used->colliders == room->colliders && used->chips == room->chips && used->links == room->links;
}

rubble_result rbl_unpack(rubble_bundle* bundle, const pk_sections* sections, size_t file_size, rubble_tier tier) {
  pk_decoder d;
  memset(&d, 0, sizeof d);
  d.file = bundle;
  if (sections->header.count != 1) return RUBBLE_ERROR_CORRUPT;
  memcpy(&d.header, sections->header.rows, sizeof d.header);
  if (!pk_header_holds(&d, tier, file_size)) return RUBBLE_ERROR_CORRUPT;
  d.grid = pk_grid_of(&d.header);
  d.room = d.header.tiers[tier];

  pk_block tables = {NULL, 0}, work = {NULL, 0};
  pk_lay_out_tables(&d, bundle, &tables);
  pk_lay_out_work(&d, &work);
  const rubble_allocator* allocator = &bundle->allocator;
  if (!pk_allocate(allocator, &tables)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  bundle->memory = tables.base;
  bundle->memory_size = (size_t)tables.size;
  bundle->tier = (uint32_t)tier;
  if (!pk_allocate(allocator, &work)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  const size_t work_size = (size_t)work.size;
  tables.size = work.size = 0;
  pk_lay_out_tables(&d, bundle, &tables);
  pk_lay_out_work(&d, &work);

  const int holds = pk_read_streams(&d, sections, tier) && pk_fills_tables(&d, bundle);
  if (allocator->release)
    allocator->release(allocator->user, work.base, work_size);
  else
    free(work.base);
  return holds ? RUBBLE_OK : RUBBLE_ERROR_CORRUPT;
}
