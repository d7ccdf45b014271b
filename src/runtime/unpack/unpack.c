/* SPDX-License-Identifier: MIT
 * Checks a packed bundle's header, lays out its tables and the working memory, and reads its streams in turn. */
#include "unpack.h"

#include <stdlib.h>

/* Memory is laid out twice: with a null `base` to measure it, and then in a block of that size. */
typedef struct pk_block {
  uint8_t* base;
  uint64_t size;
  int keeps_rows; /* a table that is laid out in it starts with the rows that it had */
} pk_block;

static void* pk_carve(pk_block* block, uint64_t count, size_t row_size) {
  void* rows = block->base ? block->base + block->size : NULL;
  block->size += (count * row_size + 7) / 8 * 8;
  return rows;
}

#define PK_CARVE(block, count, type) ((type*)pk_carve(block, count, sizeof(type)))

static void* pk_carve_table(pk_block* block, rubble_table* table, uint64_t count, size_t row_size) {
  void* rows = pk_carve(block, count, row_size);
  if (!rows) return NULL;
  if (block->keeps_rows) memcpy(rows, table->rows, table->count * row_size);
  table->rows = (const uint8_t*)rows;
  table->count = (uint32_t)count;
  table->stride = (uint32_t)row_size;
  return rows;
}

#define PK_TABLE(table, count, type) ((type*)pk_carve_table(block, &b->table, count, sizeof(type)))

static void pk_lay_out_tables(pk_decoder* d, rubble_bundle* b, pk_block* block) {
  const pk_header* h = &d->header;
  const pk_counts* n = &d->room;
  pk_carve(block, 1, sizeof *d);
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

static void pk_lay_out_what_regions_need(pk_decoder* d, pk_block* block) {
  const pk_counts* intact = &d->header.tiers[RUBBLE_TIER_INTACT];
  d->piece.points = PK_CARVE(block, d->room.points, pk_point);
  d->sources = PK_CARVE(block, intact->triangles, pk_source);
  d->hull_point_numbers = PK_CARVE(block, intact->hull_points, uint32_t);
  d->chunk_points = PK_CARVE(block, d->header.chunks, rubble_span);
  d->chip_spans = PK_CARVE(block, d->header.chunks, rubble_span);
  d->regions = PK_CARVE(block, d->header.chunks, pk_region);
}

static void pk_lay_out_work(pk_decoder* d, pk_block* block) {
  const pk_counts* n = &d->room;
  const uint64_t corners = 3 * (uint64_t)n->piece_triangles;
  d->hull_work = (pk_hull_work*)pk_carve(block, 1, rbl_hull_work_size());
  d->piece.edges = PK_CARVE(block, corners, pk_edge);
  d->piece.vertices = PK_CARVE(block, corners, pk_vertex);
  d->piece.used = PK_CARVE(block, corners + 1, uint32_t); /* an outline uses a corner before it counts it */
  d->facings = (int64_t(*)[3])pk_carve(block, corners, sizeof *d->facings);
  d->range_ends = PK_CARVE(block, n->ranges, uint32_t);
  d->bond_planes = PK_CARVE(block, d->header.bonds, pk_bond_plane);
  d->is_decoded = PK_CARVE(block, d->header.chunks, uint8_t);
  d->mailboxes = PK_CARVE(block, (uint64_t)d->header.chunks + n->chips, uint32_t);
  d->offers = PK_CARVE(block, n->offers, pk_offer);
  d->offer_corners = PK_CARVE(block, n->offer_corners, pk_corner);
  d->styles = PK_CARVE(block, n->styles, pk_style);
}

static void pk_lay_out(pk_decoder* d, rubble_bundle* b, pk_block* kept, pk_block* work) {
  pk_lay_out_tables(d, b, kept);
  pk_lay_out_work(d, work);
  if (b->tier == RUBBLE_TIER_ON_DEMAND)
    d->piece.points = PK_CARVE(work, d->room.points, pk_point);
  else
    pk_lay_out_what_regions_need(d, b->tier == RUBBLE_TIER_INTACT ? kept : work);
}

static int pk_header_holds(const pk_header* h, uint32_t parts, size_t size_without_images) {
  const pk_counts *intact = &h->tiers[RUBBLE_TIER_INTACT], *whole = &h->tiers[RUBBLE_TIER_WHOLE];
  uint32_t least[sizeof *intact / 4], most[sizeof *whole / 4];
  memcpy(least, intact, sizeof least);
  memcpy(most, whole, sizeof most);
  for (size_t i = 0; i < sizeof least / sizeof *least; ++i)
    if (least[i] > most[i]) return 0;
  if (pk_abs(h->step_exponent) > PK_MOST_EXPONENT || h->has_clusters > 1 || h->has_tangents > 1 ||
      h->uv_sets > RUBBLE_MAX_SETS || h->colour_sets > RUBBLE_MAX_SETS || intact->chips > 0 || intact->links > 0)
    return 0;
  /* Under 2^33 bytes, so no count of rows that is worked out from these can overflow. */
  const uint64_t bound = pk_memory_bound(h, whole, parts);
  return bound <= PK_MOST_GROWTH * (uint64_t)size_without_images && bound >> 33 == 0;
}

/* Readies a measured block for its second pass, and gives its size. That is 0 if there is no memory. */
static size_t pk_allocate(const rubble_allocator* from, pk_block* block) {
  if (block->size > SIZE_MAX / 2) return 0;
  const size_t size = (size_t)block->size;
  block->size = 0;
  block->base = (uint8_t*)(from->allocate ? from->allocate(from->user, size) : malloc(size));
  return block->base ? size : 0;
}

static int pk_read_intact_tier(pk_decoder* d) {
  void (*const steps[])(pk_decoder*) = {rbl_unpack_chunks,   rbl_unpack_bonds,  rbl_unpack_intact,
                                        rbl_unpack_standing, rbl_unpack_debris, rbl_unpack_regions};
  const pk_counts *used = &d->used, *room = &d->room;
  d->room = d->header.tiers[RUBBLE_TIER_INTACT];
  memset(d->hull_work, 0, rbl_hull_work_size());
  for (int stream = 0; stream <= PK_REGIONS; ++stream) {
    pk_start_reader(&d->readers[stream], d->sections.streams[stream]);
    steps[stream](d);
    if (d->readers[stream].failed) return 0;
  }
  return used->vertices == room->vertices && used->triangles == room->triangles && used->ranges == room->ranges &&
         used->colliders == room->colliders;
}

/* Only hulls may leave rows over, since they drop the points that rounding has put inside them. */
static void pk_count_hull_rows(const pk_decoder* d, rubble_bundle* b) {
  b->hull_points.count = b->tier == RUBBLE_TIER_INTACT ? d->used.hull_points : d->whole_hull_points;
  b->hull_faces.count = d->used.hull_faces;
}

rubble_result rbl_unpack(rubble_bundle* bundle, const pk_sections* sections, size_t file_size, rubble_tier tier) {
  pk_decoder d;
  memset(&d, 0, sizeof d);
  d.file = *bundle;
  d.sections = *sections;
  if (sections->header.count != 1) return RUBBLE_ERROR_CORRUPT;
  memcpy(&d.header, sections->header.rows, sizeof d.header);
  if (!pk_header_holds(&d.header, bundle->parts.count, file_size - bundle->image_bytes.count))
    return RUBBLE_ERROR_CORRUPT;
  d.grid = pk_grid_of(&d.header);
  pk_block whole = {NULL, 0, 0}, kept = {NULL, 0, 0}, work = {NULL, 0, 0};
  d.room = d.header.tiers[RUBBLE_TIER_WHOLE];
  pk_lay_out_tables(&d, bundle, &whole);
  bundle->whole_size = (size_t)whole.size;

  d.room = d.header.tiers[tier];
  bundle->tier = (uint32_t)tier;
  pk_lay_out(&d, bundle, &kept, &work);
  const rubble_allocator* allocator = &bundle->allocator;
  bundle->memory_size = pk_allocate(allocator, &kept);
  bundle->memory = kept.base;
  const size_t work_size = kept.base ? pk_allocate(allocator, &work) : 0;
  if (work_size == 0) return RUBBLE_ERROR_OUT_OF_MEMORY;
  pk_lay_out(&d, bundle, &kept, &work);

  int holds = pk_read_intact_tier(&d);
  pk_count_hull_rows(&d, bundle);
  if (holds && tier == RUBBLE_TIER_WHOLE) {
    rbl_start_regions(&d);
    for (uint32_t chunk = 0; holds && chunk < d.header.chunks; ++chunk) holds = rbl_unpack_region(&d, chunk);
  }
  memcpy(bundle->memory, &d, sizeof d);
  if (allocator->release)
    allocator->release(allocator->user, work.base, work_size);
  else
    free(work.base);
  return holds ? RUBBLE_OK : RUBBLE_ERROR_CORRUPT;
}

int rbl_unpack_on_demand(rubble_bundle* rest, const rubble_bundle* intact, const rubble_allocator* allocator) {
  const pk_decoder* before = (const pk_decoder*)intact->memory;
  pk_decoder d = *before;
  d.room = d.header.tiers[RUBBLE_TIER_WHOLE];
  *rest = *intact;
  rest->tier = RUBBLE_TIER_ON_DEMAND;
  rest->allocator = *allocator;

  pk_block block = {NULL, 0, 1};
  pk_lay_out(&d, rest, &block, &block);
  rest->memory_size = pk_allocate(allocator, &block);
  rest->memory = block.base;
  if (!block.base) return 0;
  pk_lay_out(&d, rest, &block, &block);
  rest->triangle_neighbours = rest->sections[RUBBLE_SECTION_TRIANGLE_NEIGHBOURS];
  rest->standing_colliders = rest->sections[RUBBLE_SECTION_STANDING_COLLIDERS];
  memcpy(d.piece.points, before->piece.points, d.used.points * sizeof *d.piece.points);
  pk_count_hull_rows(&d, rest);
  rbl_start_regions(&d);
  memcpy(rest->memory, &d, sizeof d);
  return 1;
}

void rbl_unpack_chunk(const rubble_bundle* rest, uint32_t chunk) {
  rbl_unpack_region((pk_decoder*)rest->memory, chunk);
}
