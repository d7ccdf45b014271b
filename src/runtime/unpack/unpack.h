/* SPDX-License-Identifier: MIT
 * Decodes a packed bundle into the tables of a plain one. unpack.c gets the memory, and calls the rest in this order:
 *
 *   packed_rows.c       chunks and bonds
 *   packed_intact.c     the intact meshes
 *   packed_colliders.c  the colliders of parts and chunks
 *   packed_regions.c    where each region has its rows. That ends the intact tier, and regions follow in any order:
 *   packed_faces.c      the meshes of a region's chunks, and with packed_chips.c their chips
 *
 * Nothing in the file is trusted. Every row is taken from a count that the header gave, and each loop ends once its
 * reader has failed. The loader then checks the tables as it does a plain bundle's. It never sees a region that is
 * decoded on demand, so a region checks every index that it writes. */
#ifndef RUBBLE_UNPACK_H
#define RUBBLE_UNPACK_H

#include "on_demand.h"
#include "piece.h"
#include "reader.h"
#include "shading.h"

/* The sections that only a packed bundle has. */
typedef struct pk_sections {
  rubble_table header, streams[PK_STREAMS];
} pk_sections;

/* `bundle` has the file's other sections and an allocator. It gains the decoded tables and their `memory`, which the
 * caller frees even after an error. */
rubble_result rbl_unpack(rubble_bundle* bundle, const pk_sections* sections, size_t file_size, rubble_tier tier);

/* The rest is for this folder alone. */

typedef struct pk_hull_work pk_hull_work;

typedef struct pk_region {
  rubble_span spans[PK_REGION_SPANS];
} pk_region;

/* It is the start of its bundle's `memory`. */
typedef struct pk_decoder {
  rubble_bundle file;
  pk_sections sections;
  pk_header header;
  pk_grid grid;
  pk_counts room, used;
  uint32_t intact_points;     /* each region numbers its own from here */
  uint32_t whole_hull_points; /* the row after the last region's */
  pk_reader readers[PK_STREAMS];

  /* The tables */
  rubble_chunk* chunks;
  uint32_t* clusters;
  rubble_bond* bonds;
  uint32_t* chunk_bonds;
  rubble_overlap* overlaps;
  rubble_mesh* meshes;
  rubble_range* ranges;
  rubble_triangle* triangles;
  uint32_t* triangle_neighbours;
  rubble_float3* positions;
  pk_shades shades;
  rubble_collider* colliders;
  rubble_span* standing;
  rubble_float3* hull_points;
  rubble_hull_face* hull_faces;
  rubble_chip* chips;
  rubble_span* chunk_chips;
  uint32_t *chip_links, *triangle_chips;

  /* What the intact tier keeps for the regions, along with the points of `piece` */
  pk_source* sources;           /* for each intact triangle */
  uint32_t* hull_point_numbers; /* the points of the grid that standing hulls are made of */
  rubble_span* chunk_points;    /* of those, for each chunk */
  rubble_span* chip_spans;      /* for each chunk */
  pk_region* regions;           /* for each chunk, the one that it is in */

  /* Working memory */
  pk_piece piece;
  uint32_t* range_ends;       /* for each range, the row after its latest triangle */
  int64_t (*facings)[3];      /* summed round each vertex of an intact mesh */
  pk_bond_plane* bond_planes; /* for each bond */
  uint8_t* is_decoded;        /* for the first chunk of each region */
  uint32_t* mailboxes;        /* for each piece, the latest offer to it */
  pk_offer* offers;
  pk_corner* offer_corners;
  pk_style* styles;
  pk_hull_work* hull_work;
  pk_last_tangent last_tangent;
} pk_decoder;

/* Takes `count` rows of a table. Fails, and takes none, if that is more than it has left. */
static inline int pk_take_rows(pk_reader* r, uint32_t* used, uint32_t room, uint32_t count, rubble_span* rows) {
  rows->first = *used;
  rows->count = pk_require(r, count <= room - *used) ? count : 0;
  *used += rows->count;
  return !r->failed;
}

#define PK_TAKE_ROWS(d, r, table, count, rows) pk_take_rows(r, &(d)->used.table, (d)->room.table, count, rows)

/* Gives the next number to a new point, or RUBBLE_NONE if there is none left. */
static inline uint32_t pk_add_point(pk_decoder* d, pk_reader* r, const int32_t at[3]) {
  if (!pk_require(r, d->used.points < d->room.points)) return RUBBLE_NONE;
  pk_point* point = &d->piece.points[d->used.points];
  memcpy(point->at, at, sizeof point->at);
  point->piece = 0;
  return d->used.points++;
}

static inline const rubble_part* pk_part(const pk_decoder* d, uint32_t part) {
  return RUBBLE_ROW(rubble_part, d->file.parts, part);
}

static inline rubble_mesh* pk_chunk_mesh(const pk_decoder* d, uint32_t chunk) {
  return &d->meshes[d->chunks[chunk].mesh];
}

static inline void pk_start_hull(rubble_collider* collider) {
  memset(collider, 0, sizeof *collider);
  collider->type = RUBBLE_COLLIDER_HULL;
  collider->rotation[3] = 1;
}

/* packed_rows.c */
void rbl_unpack_chunks(pk_decoder* d);
void rbl_unpack_bonds(pk_decoder* d);

/* packed_meshes.c: what intact meshes and those of chunks have in common */
/* Its sets, which are mostly those of `like`, its ranges, and its rows of triangles. */
void rbl_unpack_layout(pk_decoder* d, pk_reader* r, pk_layout_odds* m, const rubble_mesh* like, rubble_mesh* mesh);
/* A new vertex at a point of the piece, with its position. Gives its row, or RUBBLE_NONE if there is none left. */
uint32_t rbl_unpack_vertex(pk_decoder* d, pk_reader* r, uint32_t point, uint64_t key, const float centre[3]);
/* Of a vertex that is spelt out. Each reads nothing for a mesh that has none. */
void rbl_unpack_channels(pk_decoder* d, pk_reader* r, pk_vertex_odds* m, const rubble_mesh* mesh, const pk_kin* kin,
                         uint32_t vertex);
void rbl_unpack_tangent(pk_decoder* d, pk_reader* r, pk_vertex_odds* m, const rubble_mesh* mesh, uint32_t vertex);
/* Counts its vertices, and zeroes their rows in the tables that mean nothing for it. */
void rbl_finish_mesh(pk_decoder* d, rubble_mesh* mesh);

/* packed_intact.c */
void rbl_unpack_intact(pk_decoder* d);

/* packed_colliders.c */
void rbl_unpack_standing(pk_decoder* d);
void rbl_unpack_debris(pk_decoder* d);
/* A box or a free hull. Without `has_faces` a hull's points are kept as they come. */
void rbl_unpack_collider(pk_decoder* d, pk_reader* r, pk_collider_odds* m, uint32_t kind, int has_faces,
                         rubble_collider* collider);

/* packed_hull.c */
size_t rbl_hull_work_size(void);
/* The convex hull of up to PK_MOST_HULL_POINTS, in zeroed `work` that it leaves fit for the next. Lists the points that
 * it is made of in `kept` and counts them; a hull of V has 2V - 4 `faces`. Gives 0 if they are flat or out of reach. */
uint32_t rbl_wrap_hull(pk_hull_work* work, const int32_t (*points)[3], uint32_t count, uint8_t* kept,
                       rubble_hull_face* faces);

/* packed_regions.c */
void rbl_unpack_regions(pk_decoder* d);
/* Readies tables that have room for the whole bundle, and hold its intact tier. */
void rbl_start_regions(pk_decoder* d);
/* Of this chunk, unless it has been decoded. Gives 0 if it turns out to be corrupt. */
int rbl_unpack_region(pk_decoder* d, uint32_t chunk);

/* packed_faces.c */
void rbl_unpack_faces(pk_decoder* d, rubble_span chunks);

/* packed_chips.c */
/* The row of the chip that is the current piece, but for its chunk and vertices. */
void rbl_unpack_chip(pk_decoder* d, pk_chip_odds* m, uint32_t chip, const pk_covers* covers);

#endif
