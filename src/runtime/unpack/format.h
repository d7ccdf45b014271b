/* SPDX-License-Identifier: MIT
 * The constants of a packed bundle, and the odds that its streams learn. docs/bundle-format.md tells what they mean.
 *
 * The baker's encoder includes this header, grid.h, piece.h and shading.h, so that both sides predict with one code. */
#ifndef RUBBLE_UNPACK_FORMAT_H
#define RUBBLE_UNPACK_FORMAT_H

#include "rubble/bundle.h"

/* The streams, in the order of their sections. The first six are the intact tier. The last two start afresh for each
 * region, which is a run of chunks. */
enum { PK_CHUNKS, PK_BONDS, PK_INTACT, PK_STANDING, PK_DEBRIS, PK_REGIONS, PK_FACES, PK_CHIPS, PK_STREAMS };
#define PK_STREAM_TYPES "PCHKPBNDPINTPSTNPDEBPREGPFACPCHP"

/* The most rows that a tier has in each table, and that decoding it keeps in mind. */
typedef struct pk_counts {
  uint32_t vertices, triangles, ranges, colliders, hull_points, hull_faces, chips, links;
  uint32_t points, piece_triangles, offers, offer_corners, styles;
} pk_counts;

/* The one row of PACK. Point q of the grid lies at (q + base) * 2^step_exponent in model space. */
typedef struct pk_header {
  int32_t step_exponent, base[3];
  uint32_t chunks, bonds, overlaps, part_colliders;
  uint32_t has_clusters, has_tangents, uv_sets, colour_sets;
  pk_counts tiers[2]; /* by rubble_tier */
} pk_header;

/* What a region has of the tables, and of its two streams. */
enum {
  PK_REGION_CHUNKS,
  PK_REGION_VERTICES,
  PK_REGION_TRIANGLES,
  PK_REGION_RANGES,
  PK_REGION_HULL_POINTS,
  PK_REGION_LINKS,
  PK_REGION_FACE_BYTES,
  PK_REGION_CHIP_BYTES,
  PK_REGION_SPANS
};

/* A file may not ask for more memory than this many times its size without images, so a small one cannot take much. */
#define PK_MOST_GROWTH 256u

/* Bytes that are no fewer than decoding takes, for its tables and its work, but for a fixed 64 KiB. */
static inline uint64_t pk_memory_bound(const pk_header* h, const pk_counts* n, uint32_t parts) {
  const uint64_t vertex =
      24 + 16 * (uint64_t)h->has_tangents + 8 * (uint64_t)h->uv_sets + 16 * (uint64_t)h->colour_sets;
  const uint64_t small_rows = (uint64_t)h->overlaps + n->ranges + n->hull_points + n->hull_faces + n->links;
  const uint64_t large_rows = (uint64_t)parts + h->bonds + n->colliders + n->chips + n->offers + n->styles;
  return vertex * n->vertices + 16 * small_rows + 72 * large_rows + 300 * (uint64_t)h->chunks +
         20 * (uint64_t)n->triangles + 36 * (uint64_t)h->tiers[RUBBLE_TIER_INTACT].triangles +
         28 * (uint64_t)n->points + 180 * (uint64_t)n->piece_triangles + 8 * (uint64_t)n->offer_corners;
}

/* Limits. Those on coordinates keep every product within 64 bits, and those on searches keep the time linear. */
#define PK_MOST_EXPONENT 100
#define PK_GRID_REACH (1 << 24)
#define PK_HULL_REACH (1 << 19) /* from a hull's first point */
#define PK_MOST_HULL_POINTS 256u
#define PK_MOST_CORNERS 1024u   /* of a face */
#define PK_MOST_STEPS 16u       /* along a list of edges or vertices */
#define PK_GATE_WINDOW 96u      /* the latest edges, among which an intact triangle finds its gate */
#define PK_MOST_CANDIDATES 256u /* points that a hull is offered, or that a face may take from a hull */
#define PK_MOST_COVERS 64u      /* that predict a chip's links */

/* Precision. A direction is a vector of whole numbers, the largest of which is 2^bits. */
#define PK_FLAT_NORMAL_BITS 14 /* also turns a cut face's UVs, far from their origin */
#define PK_NORMAL_BITS 9
#define PK_TANGENT_BITS 8
#define PK_BOND_NORMAL_BITS 8
#define PK_INERTIA_ROTATION_BITS 10
#define PK_CHANNEL_UNIT 16384 /* of UVs and colours */
#define PK_SCALE_UNIT 65536   /* of the scale from a standing hull to its debris */
/* The low bits that these floats lose. */
#define PK_INERTIA_DROP 13
#define PK_CHIP_VOLUME_DROP 8
#define PK_AREA_DROP 14
#define PK_HINT_DROP 15

#define PK_HINTS 6 /* the floats of rubble_hints */
enum { PK_HINT_BETWEEN, PK_HINT_LEAST, PK_HINT_MOST };

/* How a collider is told. The first is the usual way for its stream: by shared points, by a scale, or as a subset. */
enum { PK_DERIVED_HULL, PK_FREE_HULL, PK_BOX };

/* How a face names its next corner. */
enum { PK_CLOSE, PK_FOLLOW, PK_BACK, PK_ON_EDGE, PK_OF_HULL, PK_OF_SOURCE, PK_FRESH, PK_USED, PK_KNOWN, PK_MOVES };

/* How an intact triangle names a corner. */
enum { PK_THIRD_FRESH, PK_THIRD_FOLLOW, PK_THIRD_BACK, PK_THIRD_KNOWN };

/* How a face names the chunk or chip that covers it. A near chunk is bonded, and a near chip is of that chunk. */
enum { PK_NEAR_ROW, PK_NO_ROW, PK_OWN_ROW, PK_ANY_ROW };

enum { PK_SKIN, PK_INNER }; /* the kinds of face: cut from an intact triangle, or not */

/* Odds. All start at zero. */

typedef struct pk_odds {
  int16_t lean;  /* the chance of a 0 is (32768 + lean) / 65536 */
  uint16_t seen; /* how many bits it has learnt from, up to 15 */
} pk_odds;

static inline uint32_t pk_chance(pk_odds odds) { return (uint32_t)(32768 + odds.lean); }

/* The first bits teach the most, so that a short stream packs well. The chance stays between 31 and 65505. */
static inline void pk_learn(pk_odds* odds, uint32_t bit) {
  static const uint8_t shifts[16] = {1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 5};
  const uint32_t chance = pk_chance(*odds), shift = shifts[odds->seen];
  const uint32_t mask = 0 - bit, step = ((chance & mask) | ((65536 - chance) & ~mask)) >> shift;
  odds->lean = (int16_t)((int32_t)(chance + ((step ^ mask) - mask)) - 32768);
  odds->seen = (uint16_t)(odds->seen + (odds->seen < 15));
}

typedef struct pk_number {
  pk_odds odds[32]; /* of its being above zero, and then a binary tree of its length */
} pk_number;

#define PK_RANK_ODDS 10u

typedef struct pk_rank {
  pk_odds odds[PK_RANK_ODDS]; /* of its being above 0, 1, 2... The last serves all that follow */
} pk_rank;

typedef struct pk_label {
  pk_odds changes;
  pk_number value;
} pk_label;

typedef struct pk_float {
  pk_odds negative;
  pk_number exponent;
} pk_float;

typedef struct pk_direction {
  pk_odds turns;
  pk_number first, second[2];
} pk_direction;

#define PK_SIZE_CLASSES 9

typedef struct pk_offset {
  pk_number first[PK_SIZE_CLASSES], second[PK_SIZE_CLASSES], third[2][PK_SIZE_CLASSES];
} pk_offset;

typedef struct pk_chunk_odds {
  pk_label flags, group, surface, sound, cluster;
  pk_float volume, centre[3];
  pk_odds same_mass;
  pk_number mass, health, inertia[3], hints[PK_HINTS];
  pk_rank hint_kinds[PK_HINTS];
} pk_chunk_odds;

typedef struct pk_bond_odds {
  pk_number first, second[2], area, centre[3];
  pk_direction normal;
} pk_bond_odds;

typedef struct pk_layout_odds {
  pk_label has_tangents, uv_sets, colour_sets;
  pk_number ranges, material, triangles;
} pk_layout_odds;

/* Of vertices that are spelt out. */
typedef struct pk_vertex_odds {
  pk_odds as_twin[2], same_tangent, mirrored[2];
  pk_number channels[2][2][4]; /* by whether they are colours, whether three vertices predict them, and component */
  pk_direction normal, tangent;
} pk_vertex_odds;

typedef struct pk_intact_odds {
  pk_layout_odds layout;
  pk_rank gate[3], third[3][2], follow, anchor, vertex[3][2];
  pk_odds as_gate[2][2];
  pk_number known;
  pk_offset offset[2];
  pk_vertex_odds attributes;
} pk_intact_odds;

typedef struct pk_collider_odds {
  pk_rank kind, count;
  pk_odds taken[3], known;
  pk_number points, exponent, coordinate, half_extent, rotation_bits, shrink, shift, bounds;
  pk_offset offset;
} pk_collider_odds;

typedef struct pk_region_odds {
  pk_number chips, counts[PK_REGION_SPANS];
} pk_region_odds;

typedef struct pk_face_odds {
  pk_layout_odds layout;
  pk_odds mirrors, beyond[2][2], seed[2], across, whole[3][2];
  pk_number source, style, range, bond;
  pk_rank move[2][3][3], follow, back, edge, vertex[2][2];
  pk_odds ear[2][3], same_range[3], same_cover[2], flat[2], same_normal[3], same_style[2];
  pk_rank chunk, chip[3];
  pk_number beside_edge[2], lender[2];
  pk_odds borrows[2][2][2];
  pk_offset offset[2];
  pk_direction normal;
  pk_vertex_odds attributes;
} pk_face_odds;

typedef struct pk_chip_odds {
  pk_number volume, centre, link_count, link;
  pk_odds covers;
  pk_rank passed;
  pk_collider_odds collider;
} pk_chip_odds;

#endif
